#include "ontology/axiom.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace starql::ontology {
namespace {

constexpr std::string_view fillerMark = "<filler ";

/// A name as it stands within an expression.
std::string operand(std::string_view name) {
    return isAuxiliary(name) ? toString(namedClass(name)) : fmt::format("<{}>", name);
}

std::string operand(const Role& role) {
    return role.inverse ? toString(role) : operand(role.property);
}

std::string intersection(std::string_view keyword, std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(),
                           [](const std::string& name) { return operand(name); });
    return names.size() == 1 ? names.front()
                             : fmt::format("{}({})", keyword, fmt::join(names, " "));
}

}  // namespace

std::string fillerClass(std::size_t digest, std::string_view expression) {
    return fmt::format("{}{:x}>{}", fillerMark, digest, expression);
}

bool isFillerClass(std::string_view name) {
    return name.starts_with(fillerMark);
}

std::string toString(const Role& role) {
    return role.inverse ? fmt::format("ObjectInverseOf(<{}>)", role.property) : role.property;
}

std::string toString(const Concept& basic) {
    if (basic.kind != ConceptKind::Class) {
        return toString(Successor{roleOf(basic)});
    }
    return isFillerClass(basic.iri) ? basic.iri.substr(basic.iri.find('>') + 1) : basic.iri;
}

std::string toString(const Successor& successor) {
    if (!successor.datatypes.empty()) {
        return fmt::format("DataSomeValuesFrom({} {})", operand(successor.role),
                           intersection("DataIntersectionOf", successor.datatypes));
    }
    return fmt::format("ObjectSomeValuesFrom({} {})", operand(successor.role),
                       successor.classes.empty()
                           ? operand(owlThing)
                           : intersection("ObjectIntersectionOf", successor.classes));
}

}  // namespace starql::ontology
