#include "ontology/construct.hpp"

#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

constexpr std::size_t maxLength = 1000;

void print(const Construct& construct, std::string& out) {
    if (construct.keyword.empty()) {
        const rdf::Term& term = construct.term;
        out += term.datatype == rdf::xsd::integer ? term.text : rdf::toString(term);
        return;
    }
    out.append(construct.keyword).append("(");
    for (const Construct& argument : construct.arguments) {
        out += out.ends_with('(') ? "" : " ";
        if (out.size() > maxLength) {
            out += "...";
            break;
        }
        print(argument, out);
    }
    out += ')';
}

}  // namespace

std::string toString(const Construct& construct) {
    std::string text;
    print(construct, text);
    return text;
}

}  // namespace starql::ontology
