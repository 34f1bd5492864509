// The SQL functions that define prefixes, ontologies, graphs and mappings, and that drop.
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <re2/re2.h>

#include "base/characters.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/documents.hpp"
#include "pg/model/model_arguments.hpp"
#include "pg/model/model_change.hpp"
#include "pg/model/stored_mappings.hpp"
#include "pg/model/streams.hpp"
#include "pg/search_path.hpp"
#include "rdf/encoding.hpp"
#include "syntax/obda.hpp"
#include "syntax/r2rml.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {
namespace {

/// A prefix may be written with its colon.
std::string withoutColon(std::string prefix) {
    if (prefix.ends_with(':')) {
        prefix.pop_back();
    }
    return prefix;
}

bool isPrefixName(const std::string& prefix) {
    static const RE2 pattern(R"((\pL([\pL\pN\pM_.-]*[\pL\pN\pM_-])?)?)");
    return RE2::FullMatch(prefix, pattern);
}

/// The arguments `(name, document, format, base)`, the document being `text` or `bytea`.
Document documentOf(const Arguments& arguments, rdf::Fallback fallback = rdf::Fallback::None) {
    return {.name = definitionName(arguments),
            .text = arguments.document(1, fallback),
            .format = arguments.text(2),
            .base = optionalIriArgument(arguments, 3)};
}

void warnOfIgnored(const std::string& name, std::size_t count) {
    if (count > 0) {
        warn(Error(ErrorCode::Unsupported, "ignored {} axiom{} of ontology \"{}\" outside OWL 2 QL",
                   count, count == 1 ? "" : "s", name)
                 .hint("The view starql.ignored_axioms lists them.")
                 .diagnostic());
    }
}

void notifyOfMissing(const std::string& name, const std::set<std::string>& imports) {
    if (!imports.empty()) {
        notify(
            Error(ErrorCode::UndefinedObject, "ontology \"{}\" imports <{}>{} not loaded", name,
                  *imports.begin(),
                  imports.size() == 1 ? ", which is"
                                      : fmt::format(" and {} more that are", imports.size() - 1))
                .hint("Nothing is fetched. Load what missing_imports in starql.ontologies lists.")
                .diagnostic());
    }
}

/// Any other text is taken for .obda, whose errors then say what is missing.
bool isR2rml(const Document& document) {
    constexpr std::array rdfFormats{"r2rml", "turtle", "ntriples", "trig", "nquads", "rdfxml"};
    if (document.format == "auto") {
        static const RE2 signOfRdf(R"(/r2rml#|(?m)^(@prefix|@base|<\?xml))");
        return !syntax::looksLikeObda(document.text) && RE2::PartialMatch(document.text, signOfRdf);
    }
    if (document.format != "obda" &&
        std::ranges::find(rdfFormats, document.format) == rdfFormats.end()) {
        throw Error(ErrorCode::InvalidValue, "\"{}\" is not a format of mappings", document.format)
            .hint("Use auto, obda or r2rml, or name the RDF syntax of an R2RML document.");
    }
    return document.format != "obda";
}

/// Checks the sources as the caller, stores them, and ends the change.
void defineMappings(ModelChange& change, const MappingDocument& document,
                    std::span<const MappingDefinition> definitions) {
    const auto descriptions = describe(definitions, loadStreams(change.spi()), OnFailure::Raise);
    storeMappings(change, document, definitions);
    change.finish();
    for (const Description& description : descriptions) {
        if (description.warning) {
            warn(*description.warning);
        }
    }
}

syntax::Passage passageOf(const Arguments& arguments, int position) {
    return syntax::Passage(std::string(rdf::withoutByteOrderMark(arguments.text(position))));
}

/// Returns the number of mappings.
std::size_t loadObda(const Document& text) {
    syntax::ObdaDocument parsed = syntax::parseObda(text.text);
    const MappingDocument document{.name = text.name,
                                   .prefixes = std::move(parsed.prefixes),
                                   .base = text.base,
                                   .searchPath = currentSearchPath()};
    std::vector<MappingDefinition> definitions;
    definitions.reserve(parsed.mappings.size());
    for (syntax::ObdaMapping& mapping : parsed.mappings) {
        definitions.push_back(document.define(std::move(mapping.id), std::move(mapping.target),
                                              std::move(mapping.source)));
    }
    std::ranges::for_each(parsed.notices, notify);
    warn(parsed.warnings);
    ModelChange change;
    defineMappings(change, document, definitions);
    return definitions.size();
}

/// Returns the number of triples maps.
std::size_t loadR2rml(const Document& text) {
    const rdf::Format format =
        rdf::formatOf(text.format == "r2rml" ? "auto" : text.format, text.text);
    const auto parsed = syntax::r2rml::parse(text.text, format, text.base.value_or(""));
    const MappingDocument document{.name = text.name,
                                   .prefixes = rdf::standardPrefixes(),
                                   .base = nonEmptyField(parsed.base),
                                   .searchPath = currentSearchPath()};
    warn(parsed.warnings);
    ModelChange change;
    const auto outline = [&](const std::string& sql) {
        return outlineOf(sql, document.searchPath);
    };
    std::vector<MappingDefinition> definitions;
    for (mapping::TranslatedMap& map : mapping::translate(parsed, outline)) {
        definitions.push_back(
            document.define(std::move(map.name), std::move(map.target), std::move(map.source)));
        definitions.back().timeColumn = std::move(map.timeColumn);
        definitions.back().isJoint = map.joint;
    }
    defineMappings(change, document, definitions);
    return parsed.maps.size();
}

/// Ends the change, and returns whether there was such a definition.
bool drop(ModelChange& change, const std::string& kind, const std::string& name) {
    const auto dropFrom = [&](std::string_view table, std::string_view key, Field value) {
        const auto sql = fmt::format("DELETE FROM starql.{} WHERE {} = $1 RETURNING 1", table, key);
        const bool found = !change.write(sql, {std::move(value)}).empty();
        change.finish();
        return found;
    };
    if (kind == "prefix") {
        return dropFrom("stored_prefixes", "prefix", withoutColon(name));
    }
    if (kind == "ontology") {
        return dropFrom("stored_ontologies", "name", name);
    }
    if (kind == "graph") {
        return dropFrom("stored_graphs", "name", name);
    }
    if (kind == "mappings" || kind == "mapping") {
        const bool found = dropMappings(change, name);
        change.finish();
        return found;
    }
    if (kind == "stream") {
        return dropStream(change, name);
    }
    throw Error(ErrorCode::InvalidValue, "unknown kind \"{}\"", kind)
        .hint(
            "The kinds are prefix, ontology, mappings, graph and stream. "
            "Use starql_unregister for a query.");
}

}  // namespace

STARQL_FUNCTION(starql_set_prefix) {
    const std::string prefix = withoutColon(arguments.text(0));
    if (!isPrefixName(prefix)) {
        throw Error(ErrorCode::InvalidValue, "\"{}\" is not a valid prefix", prefix)
            .hint(
                R"(A prefix is empty, or a letter followed by letters, digits, "_", "-" and ".".)");
    }
    const std::string iri = iriArgument(arguments, 1);
    ModelChange change;
    change.write(R"(
        INSERT INTO starql.stored_prefixes (prefix, iri) VALUES ($1, $2)
        ON CONFLICT (prefix) DO UPDATE SET iri = excluded.iri)",
                 {prefix, iri});
    change.finish();
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_load_ontology) {
    const Document document = documentOf(arguments);
    ModelChange change;
    const ontology::Ontologies& ontologies = storeOntology(change, document);
    const ontology::Ontology& loaded = ontologies.at(document.name);
    const std::size_t used = loaded.axiomsInUse;
    const std::size_t ignored = loaded.ignored.size();
    const std::set<std::string> missing = ontology::Imports(ontologies).missingFrom(loaded);
    change.finish();
    warnOfIgnored(document.name, ignored);
    notifyOfMissing(document.name, missing);
    PG_RETURN_INT64(used);
}

STARQL_FUNCTION(starql_load_graph) {
    const Document document = documentOf(arguments);
    const std::size_t triples = parseGraph(document).size();
    ModelChange change;
    storeGraph(change, document, triples);
    change.finish();
    PG_RETURN_INT64(triples);
}

STARQL_FUNCTION(starql_load_mappings) {
    const Document text = documentOf(arguments, rdf::Fallback::Latin1);
    // Only .obda may fall back to Latin-1.
    PG_RETURN_INT64(isR2rml(text) ? loadR2rml(documentOf(arguments)) : loadObda(text));
}

STARQL_FUNCTION(starql_add_mapping) {
    MappingDocument document{.name = definitionName(arguments), .searchPath = currentSearchPath()};
    const syntax::Passage target = passageOf(arguments, 1);
    const syntax::Passage source = passageOf(arguments, 2);
    if (!arguments.isNull(3) && arguments.boolean(5)) {
        throw Error(ErrorCode::InvalidValue, "a static mapping cannot have a time column");
    }
    ModelChange change;
    document.prefixes = loadPrefixes(change.spi());
    MappingDefinition definition =
        document.define(document.name, syntax::parseTarget(target, document.prefixes), source);
    definition.timeColumn = arguments.optionalName(3);
    definition.uniqueKey = arguments.names(4);
    definition.isStatic = arguments.boolean(5);
    defineMappings(change, document, {&definition, 1});
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_drop) {
    const std::string kind = foldCase(arguments.text(0));
    const std::string name = arguments.text(1);
    const bool ifExists = arguments.boolean(2);
    ModelChange change;
    if (!drop(change, kind, name)) {
        reportMissing(kind.starts_with("mapping") ? "mapping document" : kind, name, ifExists);
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_version) {
    return textDatum("0.1.0");
}

}  // namespace starql::pg
