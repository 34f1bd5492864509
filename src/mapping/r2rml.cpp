#include "mapping/r2rml.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "mapping/target.hpp"
#include "rdf/iri.hpp"
#include "sql/print.hpp"
#include "syntax/obda_writer.hpp"
#include "syntax/r2rml_strings.hpp"

namespace starql::mapping {
namespace {

namespace r2rml = syntax::r2rml;
using syntax::Placeholder;
using syntax::TargetTerm;
using syntax::TargetTriple;

/// A logical table whose columns are known.
struct Table {
    const Outline* outline;
    bool isView;

    /// The W3C test cases require both that a regular identifier finds a column of a view as it is
    /// written (0003b) and that it does not find one of a table (0002f).
    [[nodiscard]] Placeholder strictly(const Placeholder& name) const {
        return isView ? name : Placeholder{r2rml::folded(name), true, name.span};
    }

    [[nodiscard]] const std::string& column(const Placeholder& name) const {
        return outline->columns[requireOutput(strictly(name), outline->columns)];
    }
};

/// The joint SQL query of section 8, with only the columns that are asked for.
class JointQuery {
public:
    JointQuery(Table child, Table parent) : child_(child), parent_(parent) {}

    /// The child's columns keep their names.
    std::string childOutput(const Placeholder& name) {
        const std::string& column = child_.column(name);
        outputs_.emplace(column, "child." + sql::quoteIdentifier(column));
        return column;
    }

    std::string parentOutput(const Placeholder& name) {
        const std::string& column = parent_.column(name);
        const std::string value = "parent." + sql::quoteIdentifier(column);
        std::string output = column;
        while (std::ranges::count(child_.outline->columns, output) > 0 ||
               outputs_.try_emplace(output, value).first->second != value) {
            output = fmt::format("parent_{}", ++renamed_);
        }
        return output;
    }

    [[nodiscard]] std::string text(std::span<const r2rml::JoinCondition> conditions) const {
        std::vector<std::string> columns;
        for (const auto& [output, value] : outputs_) {
            const std::string name = sql::quoteIdentifier(output);
            columns.push_back(value.ends_with('.' + name) ? value
                                                          : fmt::format("{} AS {}", value, name));
        }
        std::vector<std::string> equalities;
        for (const r2rml::JoinCondition& condition : conditions) {
            equalities.push_back(fmt::format(
                "child.{} = parent.{}", sql::quoteIdentifier(child_.column(condition.child)),
                sql::quoteIdentifier(parent_.column(condition.parent))));
        }
        return fmt::format("SELECT {} FROM ({}) AS child, ({}) AS parent WHERE {}",
                           fmt::join(columns, ", "), child_.outline->subquery,
                           parent_.outline->subquery, fmt::join(equalities, " AND "));
    }

private:
    Table child_;
    Table parent_;
    std::map<std::string, std::string> outputs_;  ///< Values by name.
    std::size_t renamed_ = 0;
};

/// Gives the exact name of the output that a column name stands for.
using Naming = std::function<std::string(const Placeholder&)>;

Naming namingOf(Table table) {
    return [table](const Placeholder& name) { return table.column(name); };
}

void refuseRepeatedColumns(const Outline& outline, Span span) {
    std::set<std::string_view> seen;
    for (const std::string& column : outline.columns) {
        if (!seen.insert(column).second) {
            throw Error(ErrorCode::AmbiguousColumn, "the source has several columns named \"{}\"",
                        column)
                .at(span)
                .hint("Give them different names with AS.");
        }
    }
}

class Translator {
public:
    Translator(const r2rml::Document& document, const Outliner& outline)
        : document_(&document), outline_(&outline) {}

    std::vector<TranslatedMap> translate() && {
        // A map's own faults come first, so that a child is not blamed for its parent's.
        for (const r2rml::TriplesMap& map : document_->maps) {
            blaming(*document_, map, [&] { check(map); });
        }
        for (const r2rml::TriplesMap& map : document_->maps) {
            blaming(*document_, map, [&] { translate(map); });
        }
        return std::move(result_);
    }

private:
    Table tableOf(const r2rml::TriplesMap& map) {
        const r2rml::LogicalTable& table = map.table;
        if (!outlines_.contains(table.query)) {
            try {
                outlines_.emplace(table.query, (*outline_)(table.query));
            } catch (Error& error) {
                std::optional<Span>& span = error.diagnostic().span;
                span = span ? spanInQuery(*document_, table, span->begin) : table.span;
                throw;
            }
            refuseRepeatedColumns(outlines_.at(table.query), table.span);
        }
        return {&outlines_.at(table.query), table.isView};
    }

    TargetTerm termOf(const r2rml::TermMap& map, const Naming& naming) {
        TargetTerm term = map.term;
        for (Placeholder& column : term.columns) {
            checkInterrupt();
            column = {.name = naming(column), .quoted = true, .span = column.span};
        }
        if (term.kind == rdf::TermKind::Iri && map.isTemplate) {
            completeTemplate(term);
        }
        checkTerm(term, document_->base);
        std::size_t size = term.datatype.size() + term.columns.size() * sizeof(Placeholder);
        for (const std::string& text : term.fixed) {
            size += text.size();
        }
        allowance_.charge(size);
        return term;
    }

    /// A target would take `{column}` for a whole IRI, and resolve a constant against the base.
    void completeTemplate(TargetTerm& term) const {
        if (!term.isColumn() && (!term.columns.empty() || rdf::isAbsolute(term.fixed[0]))) {
            return;
        }
        if (document_->base.empty()) {
            throw Error(ErrorCode::Syntax, "relative IRI without a base")
                .at(term.span)
                .hint(
                    "Give the document a base, or use rr:column if the column holds a whole IRI.");
        }
        term.fixed[0].insert(0, document_->base);
    }

    /// Adds a triple for each predicate and graph. `object` makes its object anew for each.
    void addTriples(const r2rml::TriplesMap& map, const r2rml::PredicateObjectMap& property,
                    const Naming& naming, const std::function<TargetTerm()>& object,
                    std::vector<TargetTriple>& triples) {
        const auto addTo = [&](const r2rml::TermMap* graph) {
            for (const r2rml::TermMap& predicate : property.predicates) {
                triples.push_back(
                    {termOf(map.subject, naming), termOf(predicate, naming), object()});
                if (graph != nullptr) {
                    triples.back().graph = termOf(*graph, naming);
                }
            }
        };
        if (map.graphs.empty() && property.graphs.empty()) {
            addTo(nullptr);
        }
        for (const auto* graphs : {&map.graphs, &property.graphs}) {
            for (const r2rml::TermMap& graph : *graphs) {
                const bool isDefault =
                    graph.term.columns.empty() && graph.term.fixed[0] == r2rml::defaultGraph;
                addTo(isDefault ? nullptr : &graph);
            }
        }
    }

    void check(const r2rml::TriplesMap& map) {
        const Naming naming = namingOf(tableOf(map));
        termOf(map.subject, naming);
        for (const r2rml::TermMap& graph : map.graphs) {
            termOf(graph, naming);
        }
        std::ranges::for_each(map.inverseColumns, naming);
        timeColumnOf(map);
    }

    void translate(const r2rml::TriplesMap& map) {
        const Table table = tableOf(map);
        const Naming naming = namingOf(table);
        std::vector<TargetTriple> triples;
        for (const r2rml::PredicateObjectMap& property : map.properties) {
            for (const r2rml::TermMap& object : property.objects) {
                addTriples(
                    map, property, naming, [&] { return termOf(object, naming); }, triples);
            }
            for (const r2rml::Reference& reference : property.references) {
                if (reference.conditions.empty()) {
                    const r2rml::TriplesMap& parent = parentInSameRow(table, reference);
                    const auto object = [&] {
                        return termOf(parent.subject, namingOf(tableOf(parent)));
                    };
                    addTriples(map, property, naming, object, triples);
                }
            }
        }
        if (!triples.empty()) {
            add(map, triples, map.table.query, map.time ? map.time->span : map.span);
        }
        for (const r2rml::PredicateObjectMap& property : map.properties) {
            for (const r2rml::Reference& reference : property.references) {
                if (!reference.conditions.empty()) {
                    addJoin(map, property, reference);
                }
            }
        }
    }

    const r2rml::TriplesMap& parentInSameRow(Table child, const r2rml::Reference& reference) {
        const r2rml::TriplesMap& parent = document_->maps[reference.parent];
        if (tableOf(parent).outline->subquery != child.outline->subquery) {
            throw Error(ErrorCode::Syntax, "referencing object map has no rr:joinCondition")
                .at(reference.span)
                .detail(fmt::format("Its parent \"{}\" has another logical table.", parent.name));
        }
        return parent;
    }

    void addJoin(const r2rml::TriplesMap& map, const r2rml::PredicateObjectMap& property,
                 const r2rml::Reference& reference) {
        const r2rml::TriplesMap& parent = document_->maps[reference.parent];
        JointQuery query(tableOf(map), tableOf(parent));
        const Naming inChild = [&](const Placeholder& name) { return query.childOutput(name); };
        const Naming inParent = [&](const Placeholder& name) { return query.parentOutput(name); };
        std::vector<TargetTriple> triples;
        addTriples(
            map, property, inChild, [&] { return termOf(parent.subject, inParent); }, triples);
        add(map, triples, query.text(reference.conditions), reference.span);
        result_.back().joint = true;
    }

    /// `span` is where faults lie that only the analysis of the whole mapping can find.
    void add(const r2rml::TriplesMap& map, std::span<const TargetTriple> triples,
             std::string source, Span span) {
        static const rdf::Prefixes prefixes = rdf::standardPrefixes();
        allowance_.charge(source.size());
        const syntax::Passage target(writeTriples(triples, prefixes), document_->text,
                                     map.span.begin);
        result_.push_back({.name = map.name,
                           .target = parseTarget(target, prefixes),
                           .source = {std::move(source), document_->text, span.begin},
                           .timeColumn = timeColumnOf(map)});
    }

    /// A view need not select the column, if it is one of a stream's relation.
    std::optional<std::string> timeColumnOf(const r2rml::TriplesMap& map) {
        if (!map.time) {
            return std::nullopt;
        }
        const Table table = tableOf(map);
        const bool unselected = table.isView && !findOutput(*map.time, table.outline->columns);
        return unselected ? r2rml::folded(*map.time) : table.column(*map.time);
    }

    const r2rml::Document* document_;
    const Outliner* outline_;
    std::map<std::string, Outline> outlines_;  ///< By query.
    r2rml::Allowance allowance_;
    std::vector<TranslatedMap> result_;
};

}  // namespace

std::vector<TranslatedMap> translate(const r2rml::Document& document, const Outliner& outline) {
    return Translator(document, outline).translate();
}

}  // namespace starql::mapping
