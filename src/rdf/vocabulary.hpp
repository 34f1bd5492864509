// The standard IRIs that more than one layer needs.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace starql::rdf {

constexpr std::string_view rdfNamespace = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
constexpr std::string_view rdfsNamespace = "http://www.w3.org/2000/01/rdf-schema#";
constexpr std::string_view owlNamespace = "http://www.w3.org/2002/07/owl#";
constexpr std::string_view xsdNamespace = "http://www.w3.org/2001/XMLSchema#";

constexpr std::string_view type = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
constexpr std::string_view langString = "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString";
constexpr std::string_view rdfsLiteral = "http://www.w3.org/2000/01/rdf-schema#Literal";

namespace xsd {
constexpr std::string_view string = "http://www.w3.org/2001/XMLSchema#string";
constexpr std::string_view boolean = "http://www.w3.org/2001/XMLSchema#boolean";
constexpr std::string_view integer = "http://www.w3.org/2001/XMLSchema#integer";
constexpr std::string_view decimal = "http://www.w3.org/2001/XMLSchema#decimal";
constexpr std::string_view doubleFloat = "http://www.w3.org/2001/XMLSchema#double";
constexpr std::string_view singleFloat = "http://www.w3.org/2001/XMLSchema#float";
constexpr std::string_view dateTime = "http://www.w3.org/2001/XMLSchema#dateTime";
constexpr std::string_view date = "http://www.w3.org/2001/XMLSchema#date";
constexpr std::string_view time = "http://www.w3.org/2001/XMLSchema#time";
constexpr std::string_view duration = "http://www.w3.org/2001/XMLSchema#duration";
constexpr std::string_view hexBinary = "http://www.w3.org/2001/XMLSchema#hexBinary";
}  // namespace xsd

/// Namespaces by prefix, the latter without its colon.
using Prefixes = std::map<std::string, std::string, std::less<>>;

/// The prefixes that need no declaration.
inline Prefixes standardPrefixes() {
    return {{"rdf", std::string(rdfNamespace)},
            {"rdfs", std::string(rdfsNamespace)},
            {"owl", std::string(owlNamespace)},
            {"xsd", std::string(xsdNamespace)}};
}

}  // namespace starql::rdf
