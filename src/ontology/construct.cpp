#include "ontology/construct.hpp"

#include <algorithm>
#include <tuple>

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

std::strong_ordering operator<=>(const Construct& left, const Construct& right) {
    const auto order = std::tie(left.keyword, left.term) <=> std::tie(right.keyword, right.term);
    if (std::is_neq(order)) {
        return order;
    }
    return std::lexicographical_compare_three_way(
        left.arguments.begin(), left.arguments.end(), right.arguments.begin(),
        right.arguments.end(),
        [](const Construct& first, const Construct& second) { return first <=> second; });
}

std::string toString(const Construct& construct) {
    std::string text;
    print(construct, text);
    return text;
}

}  // namespace starql::ontology
