// The server takes the JSON apart, so that numbers keep all their digits.
#include "pg/parameters.hpp"

#include <optional>
#include <string>

#include "base/error.hpp"
#include "pg/scope.hpp"
#include "pg/spi.hpp"
#include "rdf/iri.hpp"

namespace starql::pg {
namespace {

/// One key of the object, with the members of its value if that is a term object.
struct Entry {
    std::string key;
    std::string jsonType;
    std::string text;
    Field type;
    Field value;
    Field datatype;
    Field language;
};

Error invalid(const Entry& entry, std::string_view fault) {
    return Error(ErrorCode::InvalidValue, "parameter \"{}\" {}", entry.key, fault)
        .hint(R"(A value is a string, a number, a boolean or a term such as )"
              R"({"type": "uri", "value": "http://example.org/a"}.)");
}

std::string validIri(const Entry& entry, const std::string& iri) {
    if (!rdf::isValidIri(iri)) {
        throw invalid(entry, fmt::format("has the invalid IRI \"{}\"", iri));
    }
    return iri;
}

/// SPARQL 1.1 Query Results JSON Format, section 3.2.2.
rdf::Term termOfObject(const Entry& entry) {
    if (!entry.value) {
        throw invalid(entry, R"(has no "value")");
    }
    if (entry.type == "uri") {
        return rdf::iri(validIri(entry, *entry.value));
    }
    if (entry.type == "bnode") {
        return rdf::blank(*entry.value);
    }
    if (entry.type != "literal" && entry.type != "typed-literal") {
        throw invalid(entry, R"(needs the "type" "uri", "literal" or "bnode")");
    }
    if (!entry.language) {
        return rdf::literal(*entry.value,
                            entry.datatype ? validIri(entry, *entry.datatype) : rdf::xsd::string);
    }
    if (entry.datatype && *entry.datatype != rdf::langString) {
        throw invalid(entry, "has both a language and a datatype");
    }
    return rdf::languageLiteral(*entry.value, *entry.language);
}

rdf::Term termOf(const Entry& entry) {
    if (entry.jsonType == "string") {
        return rdf::literal(entry.text, rdf::xsd::string);
    }
    if (entry.jsonType == "boolean") {
        return rdf::literal(entry.text, rdf::xsd::boolean);
    }
    if (entry.jsonType == "number") {
        const bool whole = entry.text.find('.') == std::string::npos;
        return rdf::literal(entry.text, whole ? rdf::xsd::integer : rdf::xsd::decimal);
    }
    if (entry.jsonType == "object") {
        return termOfObject(entry);
    }
    throw invalid(entry, fmt::format("cannot be a JSON {}", entry.jsonType));
}

}  // namespace

algebra::Parameters readParameters(std::string_view json) {
    if (json == "{}") {
        return {};
    }
    if (!json.starts_with('{')) {
        throw Error(ErrorCode::InvalidValue, "argument \"params\" must be a JSON object");
    }
    const SettingsScope settings;
    const Spi spi;
    algebra::Parameters parameters;
    for (const Row& row : spi.read(R"(
        SELECT key, jsonb_typeof(value), value #>> '{}',
               value ->> 'type', value ->> 'value', value ->> 'datatype', value ->> 'xml:lang'
        FROM jsonb_each($1::jsonb))",
                                   {std::string(json)})) {
        const Entry entry{row.text(0),  row.text(1),  row.text(2), row.field(3),
                          row.field(4), row.field(5), row.field(6)};
        const bool marked = entry.key.starts_with('?') || entry.key.starts_with('$');
        const std::string name = entry.key.substr(marked ? 1 : 0);
        if (!parameters.emplace(name, termOf(entry)).second) {
            throw Error(ErrorCode::InvalidValue, "parameter \"{}\" is given twice", name);
        }
    }
    return parameters;
}

}  // namespace starql::pg
