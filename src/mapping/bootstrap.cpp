#include "mapping/bootstrap.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "rdf/iri.hpp"
#include "sql/print.hpp"
#include "syntax/obda_writer.hpp"

namespace starql::mapping {
namespace {

using syntax::Placeholder;
using syntax::TargetTerm;
using syntax::TargetTriple;

bool hasLineBreak(std::string_view name) {
    return name.find_first_of("\r\n") != std::string_view::npos;
}

/// The format is read by lines, so a line break in a name needs an escape.
std::string identifier(std::string_view name) {
    std::string quoted = sql::quoteIdentifier(name);
    if (!hasLineBreak(name)) {
        return quoted;
    }
    boost::replace_all(quoted, "\\", "\\\\");
    boost::replace_all(quoted, "\n", "\\000A");
    boost::replace_all(quoted, "\r", "\\000D");
    return "U&" + quoted;
}

/// A relation in FROM.
struct Occurrence {
    const RelationSketch* relation;
    std::string alias;  ///< Empty where it is the only one.

    [[nodiscard]] std::string column(std::string_view name) const {
        return alias + (alias.empty() ? "" : ".") + identifier(name);
    }

    [[nodiscard]] std::string fromItem() const {
        return fmt::format("{}.{}{}{}", identifier(relation->name.schema),
                           identifier(relation->name.name), alias.empty() ? "" : " AS ", alias);
    }

    /// Of a row without a key. A place tells equal rows apart, but is used again once a row is
    /// deleted, which in a stream could join two events.
    [[nodiscard]] std::string rowIdentity() const {
        if (relation->storesRows && relation->timeColumn.empty()) {
            return fmt::format("{}::text || {}::text", column("tableoid"), column("ctid"));
        }
        std::vector<std::string> values;
        values.reserve(relation->columns.size());
        for (const std::string& name : relation->columns) {
            values.push_back(column(name));
        }
        return fmt::format("md5(ROW({})::text)", fmt::join(values, ", "));
    }
};

class SelectList {
public:
    /// The output that is `value`, called `name` if that is free and can stand in a target.
    Placeholder add(const std::string& value, std::string name) {
        if (const auto found = std::ranges::find(values_, value); found != values_.end()) {
            return {.name = names_[static_cast<std::size_t>(found - values_.begin())],
                    .quoted = true};
        }
        for (std::size_t number = names_.size() + 1;
             hasLineBreak(name) || std::ranges::count(names_, name) > 0; ++number) {
            name = fmt::format("column{}", number);
        }
        const std::string alias = identifier(name);
        const bool keepsName =
            value == alias || value == "child." + alias || value == "parent." + alias;
        items_.push_back(keepsName ? value : fmt::format("{} AS {}", value, alias));
        values_.push_back(value);
        names_.push_back(name);
        return {.name = name, .quoted = true};
    }

    Placeholder add(const Occurrence& occurrence, const std::string& column) {
        return add(occurrence.column(column), column);
    }

    [[nodiscard]] std::string text() const {
        return fmt::format("SELECT {}", fmt::join(items_, ", "));
    }

private:
    std::vector<std::string> values_;
    std::vector<std::string> names_;
    std::vector<std::string> items_;
};

std::string pathOf(const RelationSketch& relation) {
    return (relation.qualified ? rdf::encodeIriSafe(relation.name.schema) + '/' : "") +
           rdf::encodeIriSafe(relation.name.name);
}

/// The child's columns that spell the parent's key; none if it takes a join to find that.
std::vector<std::string> parentKeyIn(const ForeignKeySketch& link) {
    if (!link.sameSpelling || !std::ranges::is_permutation(link.parent.key, link.parentColumns)) {
        return {};
    }
    std::vector<std::string> columns;
    for (const std::string& column : link.parent.key) {
        const auto place =
            std::ranges::find(link.parentColumns, column) - link.parentColumns.begin();
        columns.push_back(link.columns[static_cast<std::size_t>(place)]);
    }
    return columns;
}

class DocumentWriter {
public:
    DocumentWriter(const RelationSketch& relation, std::string_view base)
        : relation_(&relation), base_(base), prefixes_{{"", base_}} {}

    [[nodiscard]] std::string rows() const {
        const Occurrence row{relation_, ""};
        SelectList select;
        for (const std::string& column : relation_->columns) {
            select.add(row, column);
        }
        const TargetTerm subject = nodeOf(row, select);
        std::vector<TargetTriple> triples{{subject,
                                           {.fixed = {std::string(rdf::type)}},
                                           {.fixed = {base_ + pathOf(*relation_)}}}};
        for (const std::string& column : relation_->columns) {
            const TargetTerm value{.kind = rdf::TermKind::Literal,
                                   .fixed = {"", ""},
                                   .columns = {select.add(row, column)}};
            triples.push_back({subject, property(rdf::encodeIriSafe(column)), value});
        }
        return entry(pathOf(*relation_), writeTriples(triples, prefixes_), select, row.fromItem());
    }

    [[nodiscard]] std::string links(const ForeignKeySketch& link) const {
        const std::vector<std::string> parentKey = parentKeyIn(link);
        const Occurrence child{relation_, parentKey.empty() ? "child" : ""};
        const Occurrence parent{&link.parent, "parent"};
        std::vector<std::string> names;
        std::vector<std::string> equalities;
        for (std::size_t place = 0; place < link.columns.size(); ++place) {
            names.push_back(rdf::encodeIriSafe(link.columns[place]));
            equalities.push_back(sql::equals(child.column(link.columns[place]),
                                             parent.column(link.parentColumns[place])));
        }
        SelectList select;
        const TargetTriple triple{
            nodeOf(child, select), property(fmt::format("ref-{}", fmt::join(names, ";"))),
            parentKey.empty() ? nodeOf(parent, select)
                              : keyedNode(link.parent, child, parentKey, select)};
        std::string target = syntax::writeTriples({&triple, 1}, prefixes_);
        std::string from = child.fromItem();
        if (parentKey.empty()) {
            from += fmt::format(" JOIN {} ON {}", parent.fromItem(), sql::conjunction(equalities));
            if (!relation_->timeColumn.empty() && !link.parent.timeColumn.empty()) {
                const Placeholder time = select.add(child, relation_->timeColumn);
                target = fmt::format("GRAPH {} {{ {} }}", writePlaceholder(time), target);
            }
        }
        return entry(pathOf(*relation_) + '#' + rdf::encodeIriSafe(link.name), target, select,
                     from);
    }

private:
    static std::string entry(std::string_view id, std::string_view target, const SelectList& select,
                             std::string_view from) {
        return fmt::format("mappingId   {}\ntarget      {}\nsource      {}\n            FROM {}\n",
                           id, target, select.text(), from);
    }

    /// An IRI has at most one `#`.
    [[nodiscard]] TargetTerm property(std::string_view name) const {
        const char separator = base_.find('#') == std::string::npos ? '#' : '/';
        return {.fixed = {fmt::format("{}{}{}{}", base_, pathOf(*relation_), separator, name)}};
    }

    TargetTerm nodeOf(const Occurrence& row, SelectList& select) const {
        const RelationSketch& relation = *row.relation;
        if (!relation.key.empty()) {
            return keyedNode(relation, row, relation.key, select);
        }
        return {.kind = rdf::TermKind::Blank,
                .fixed = {pathOf(relation) + '/', ""},
                .columns = {select.add(row.rowIdentity(), "row")}};
    }

    /// The IRI of the row of `relation` whose key is in `columns` of `row`.
    TargetTerm keyedNode(const RelationSketch& relation, const Occurrence& row,
                         std::span<const std::string> columns, SelectList& select) const {
        TargetTerm node{.fixed = {base_ + pathOf(relation)}};
        for (std::size_t place = 0; place < columns.size(); ++place) {
            node.fixed.back() +=
                (place == 0 ? '/' : ';') + rdf::encodeIriSafe(relation.key[place]) + '=';
            node.columns.push_back(select.add(row, columns[place]));
            node.fixed.emplace_back();
        }
        return node;
    }

    const RelationSketch* relation_;
    std::string base_;
    rdf::Prefixes prefixes_;
};

}  // namespace

std::string bootstrap(const RelationSketch& relation,
                      const std::vector<ForeignKeySketch>& foreignKeys, std::string_view base) {
    const DocumentWriter writer(relation, base);
    std::string mappings = writer.rows();
    for (const ForeignKeySketch& link : foreignKeys) {
        mappings += '\n' + writer.links(link);
    }
    return fmt::format(
        "[PrefixDeclaration]\n:           {}\n\n[MappingDeclaration] @collection [[\n{}]]\n", base,
        mappings);
}

}  // namespace starql::mapping
