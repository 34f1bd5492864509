#include "syntax/r2rml.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/encoding.hpp"
#include "syntax/r2rml_graph.hpp"
#include "syntax/r2rml_strings.hpp"

namespace starql::syntax::r2rml {
namespace {

using rdf::TermKind;

/// What a term map is for. Its properties are `rr:<name>Map` and the shortcut `rr:<name>`.
struct Role {
    std::string_view name;
    bool takesBlank = false;
    bool takesLiteral = false;

    [[nodiscard]] std::string shortcut() const { return fmt::format("rr:{}", name); }
    [[nodiscard]] std::string property() const { return shortcut() + "Map"; }

    void check(TermKind kind, Span span) const {
        if ((kind == TermKind::Blank && !takesBlank) ||
            (kind == TermKind::Literal && !takesLiteral)) {
            throw Error(ErrorCode::Syntax, "a {} map cannot yield {}", name,
                        kind == TermKind::Blank ? "blank nodes" : "literals")
                .at(span);
        }
    }
};

constexpr Role subjectRole{.name = "subject", .takesBlank = true};
constexpr Role predicateRole{.name = "predicate"};
constexpr Role objectRole{.name = "object", .takesBlank = true, .takesLiteral = true};
constexpr Role graphRole{.name = "graph"};

const std::string& iriOf(Node value, std::string_view property) {
    if (value.term->kind != TermKind::Iri) {
        throw Error(ErrorCode::Syntax, "the value of {} must be an IRI", property).at(value.span);
    }
    return value.term->text;
}

TermKind termTypeOf(Node type) {
    if (type.is("rr:IRI")) {
        return TermKind::Iri;
    }
    if (!type.is("rr:BlankNode") && !type.is("rr:Literal")) {
        throw Error(ErrorCode::Syntax, "rr:termType must be rr:IRI, rr:BlankNode or rr:Literal")
            .at(type.span);
    }
    return type.is("rr:Literal") ? TermKind::Literal : TermKind::Blank;
}

Placeholder columnOf(Node name) {
    return parseColumnName(name.term->text, name.span);
}

TermMap constantOf(Node constant, const Role& role) {
    const rdf::Term& term = *constant.term;
    if (term.kind == TermKind::Blank) {
        throw Error(ErrorCode::Syntax, "a constant cannot be a blank node")
            .at(constant.span)
            .hint(fmt::format("A term map belongs in {}, not in {}.", role.property(),
                              role.shortcut()));
    }
    role.check(term.kind, constant.span);
    return {{.kind = term.kind,
             .fixed = {term.text},
             .datatype = term.datatype,
             .language = term.language,
             .span = constant.span}};
}

using Indexes = std::map<rdf::Term, std::size_t>;

class TriplesMapReader {
public:
    TriplesMapReader(MappingGraph& graph, const Indexes& maps, TriplesMap& map)
        : graph_(&graph), maps_(&maps), map_(&map) {}

    void read(Node node) {
        const auto table = graph_->atMostOne(node, "rr:logicalTable");
        if (!table) {
            throw Error(ErrorCode::Syntax, "triples map has no rr:logicalTable").at(node.span);
        }
        map_->table = logicalTable(*table);
        readSubject(node);
        for (const Node property : graph_->all(node, "rr:predicateObjectMap")) {
            map_->properties.push_back(predicateObjectMap(property));
        }
        if (const auto time = graph_->string(node, timeColumn)) {
            map_->time = columnOf(*time);
        }
    }

private:
    LogicalTable logicalTable(Node node) {
        const auto name = graph_->string(node, "rr:tableName");
        const auto query = graph_->string(node, "rr:sqlQuery");
        for (const Node version : graph_->all(node, "rr:sqlVersion")) {
            iriOf(version, "rr:sqlVersion");
        }
        if (name && !query) {
            return {.query = "SELECT * FROM " + delimitTableName(name->term->text, name->span),
                    .span = name->span};
        }
        if (query && !name) {
            return {.query = query->term->text, .isView = true, .span = query->span};
        }
        throw Error(ErrorCode::Syntax, "a logical table needs either rr:tableName or rr:sqlQuery")
            .at(node.span);
    }

    void readSubject(Node node) {
        const std::vector<TermMap> subjects = termMaps(node, subjectRole);
        if (subjects.size() != 1) {
            throw Error(ErrorCode::Syntax, "triples map has {} subject map",
                        subjects.empty() ? "no" : "more than one")
                .at(subjects.empty() ? node.span : subjects[1].term.span);
        }
        map_->subject = subjects[0];
        const auto subject = graph_->atMostOne(node, subjectRole.property());
        if (!subject) {
            return;
        }
        map_->graphs = termMaps(*subject, graphRole);
        PredicateObjectMap classes{.predicates = {{{.fixed = {std::string(rdf::type)}}}}};
        for (const Node name : graph_->all(*subject, "rr:class")) {
            classes.objects.push_back({{.fixed = {iriOf(name, "rr:class")}, .span = name.span}});
        }
        if (!classes.objects.empty()) {
            map_->properties.push_back(std::move(classes));
        }
    }

    PredicateObjectMap predicateObjectMap(Node node) {
        PredicateObjectMap map{.predicates = termMaps(node, predicateRole),
                               .objects = constants(node, objectRole),
                               .graphs = termMaps(node, graphRole)};
        for (const Node object : graph_->all(node, objectRole.property())) {
            if (const auto parent = graph_->atMostOne(object, "rr:parentTriplesMap")) {
                map.references.push_back(reference(object, *parent));
            } else {
                map.objects.push_back(termMap(object, objectRole));
            }
        }
        if (map.predicates.empty() || (map.objects.empty() && map.references.empty())) {
            throw Error(ErrorCode::Syntax, "predicate-object map has no {} map",
                        map.predicates.empty() ? "predicate" : "object")
                .at(node.span);
        }
        return map;
    }

    Reference reference(Node node, Node parent) {
        const auto found = maps_->find(*parent.term);
        if (found == maps_->end()) {
            throw Error(ErrorCode::UndefinedObject, "parent triples map {} does not exist",
                        rdf::toString(*parent.term))
                .at(parent.span);
        }
        for (const char* property : {"rr:constant", "rr:column", "rr:template"}) {
            if (const auto value = graph_->atMostOne(node, property)) {
                throw Error(ErrorCode::Syntax, "a referencing object map cannot have {}", property)
                    .at(value->span);
            }
        }
        Reference result{.parent = found->second, .span = parent.span};
        for (const Node condition : graph_->all(node, "rr:joinCondition")) {
            const auto ours = graph_->string(condition, "rr:child");
            const auto theirs = graph_->string(condition, "rr:parent");
            if (!ours || !theirs) {
                throw Error(ErrorCode::Syntax, "a join condition needs rr:child and rr:parent")
                    .at(condition.span);
            }
            result.conditions.push_back({columnOf(*ours), columnOf(*theirs)});
        }
        return result;
    }

    std::vector<TermMap> constants(Node owner, const Role& role) {
        std::vector<TermMap> maps;
        for (const Node constant : graph_->all(owner, role.shortcut())) {
            maps.push_back(constantOf(constant, role));
        }
        return maps;
    }

    std::vector<TermMap> termMaps(Node owner, const Role& role) {
        std::vector<TermMap> maps = constants(owner, role);
        for (const Node node : graph_->all(owner, role.property())) {
            maps.push_back(termMap(node, role));
        }
        return maps;
    }

    TermMap termMap(Node node, const Role& role) {
        TermMap map = valueOf(node, role);
        TargetTerm& term = map.term;
        const bool isConstant = term.columns.empty() && !map.isTemplate;
        const auto language = graph_->string(node, "rr:language");
        const auto datatype = graph_->atMostOne(node, "rr:datatype");
        if (const auto type = graph_->atMostOne(node, "rr:termType")) {
            const TermKind kind = termTypeOf(*type);
            role.check(kind, type->span);
            term.kind = isConstant ? term.kind : kind;
        } else if (!isConstant && role.takesLiteral && (!map.isTemplate || language || datatype)) {
            term.kind = TermKind::Literal;
        }
        if (map.isTemplate && term.kind == TermKind::Literal) {
            term.datatype = rdf::xsd::string;
        }
        annotate(term, language, datatype);
        if (const auto inverse = graph_->string(node, "rr:inverseExpression")) {
            std::ranges::move(parseTemplate(inverse->term->text, inverse->span).columns,
                              std::back_inserter(map_->inverseColumns));
        }
        return map;
    }

    /// A column or a template yields IRIs until more is known.
    TermMap valueOf(Node node, const Role& role) {
        const auto constant = graph_->atMostOne(node, "rr:constant");
        const auto column = graph_->string(node, "rr:column");
        const auto pattern = graph_->string(node, "rr:template");
        if (constant && !column && !pattern) {
            return constantOf(*constant, role);
        }
        if (column && !constant && !pattern) {
            return {{.fixed = {"", ""}, .columns = {columnOf(*column)}, .span = column->span}};
        }
        if (pattern && !constant && !column) {
            return {.term = parseTemplate(pattern->term->text, pattern->span), .isTemplate = true};
        }
        throw Error(ErrorCode::Syntax,
                    "a term map needs exactly one of rr:constant, rr:column and rr:template")
            .at(node.span);
    }

    static void annotate(TargetTerm& term, std::optional<Node> language,
                         std::optional<Node> datatype) {
        if (language && datatype) {
            throw Error(ErrorCode::Syntax,
                        "a term map cannot have both rr:language and rr:datatype")
                .at(datatype->span);
        }
        if (const auto given = language ? language : datatype;
            given && term.kind != TermKind::Literal) {
            throw Error(ErrorCode::Syntax, "only a term map that yields literals can have {}",
                        language ? "rr:language" : "rr:datatype")
                .at(given->span);
        }
        if (language) {
            term.language = parseLanguageTag(language->term->text, language->span);
            term.datatype = rdf::langString;
        } else if (datatype) {
            term.language.clear();
            term.datatype = iriOf(*datatype, "rr:datatype");
        }
    }

    MappingGraph* graph_;
    const Indexes* maps_;
    TriplesMap* map_;
};

Warnings warningsOf(const MappingGraph& graph, std::string_view text) {
    Warnings warnings;
    for (const auto& [name, span] : graph.unknownProperties()) {
        checkInterrupt();
        warnings.push_back(Error(ErrorCode::UndefinedObject, "ignoring unknown property {}", name)
                               .at(span)
                               .diagnostic());
        warnings.back().locate(text);
    }
    return warnings;
}

/// The bytes of the character, or its escape, that a Turtle string starts with.
std::size_t writtenSize(std::string_view text) {
    if (text.starts_with("\\u") || text.starts_with("\\U")) {
        return text[1] == 'u' ? 6 : 10;
    }
    return text.starts_with('\\') ? 2 : rdf::firstCharacter(text).size;
}

}  // namespace

Document parse(std::string text, rdf::Format format, std::string_view base) {
    Document document{.text = std::make_shared<const std::string>(std::move(text))};
    const rdf::Graph triples = rdf::readGraph(*document.text, format, base, "");
    document.base = base.empty() ? triples.declaredBase : base;
    MappingGraph graph(triples);
    if (graph.triplesMaps().empty()) {
        throw Error(ErrorCode::Syntax, "R2RML document has no triples map")
            .hint(
                "A triples map has an rr:logicalTable, where rr: is "
                "<http://www.w3.org/ns/r2rml#>.");
    }
    Indexes indexes;
    for (const Node node : graph.triplesMaps()) {
        indexes.emplace(*node.term, indexes.size());
    }
    for (const Node node : graph.triplesMaps()) {
        const bool named = node.term->kind == TermKind::Iri && !node.term->text.empty();
        TriplesMap map{
            .name = named ? node.term->text : fmt::format("_:map{}", document.maps.size() + 1),
            .span = node.span};
        blaming(document, map, [&] { TriplesMapReader(graph, indexes, map).read(node); });
        document.maps.push_back(std::move(map));
    }
    document.warnings = warningsOf(graph, *document.text);
    return document;
}

Span spanInQuery(const Document& document, const LogicalTable& table, std::size_t offset) {
    std::string_view written = std::string_view(*document.text).substr(table.span.begin);
    if (!table.isView || !(written.starts_with('"') || written.starts_with('\''))) {
        return table.span;
    }
    written.remove_prefix(written.starts_with(std::string(3, written[0])) ? 3 : 1);
    for (const char byte : std::string_view(table.query).substr(0, offset)) {
        checkInterrupt();
        if (startsCharacter(byte)) {
            written.remove_prefix(std::min(writtenSize(written), written.size()));
        }
    }
    const std::size_t at = document.text->size() - written.size();
    return {at, at};
}

void Allowance::charge(std::size_t bytes) {
    constexpr std::size_t overhead = 256;
    constexpr std::size_t limit = std::size_t{128} << 20U;
    checkInterrupt();
    used_ += overhead + bytes;
    if (used_ > limit) {
        throw Error(ErrorCode::LimitExceeded, "R2RML document expands to too many term maps")
            .hint("Split it into several documents.");
    }
}

}  // namespace starql::syntax::r2rml
