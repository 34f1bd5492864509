// The values of datatypes as OWL 2 defines them (Structural Specification, section 4).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "rdf/term.hpp"

namespace starql::rdf {

/// The values that some datatypes have in common. Exact numbers, floats and doubles do not overlap.
/// The values of an unknown datatype are the literals that name it, and no other has them.
class ValueSpace {
public:
    /// All values: those of `rdfs:Literal`.
    ValueSpace() = default;
    explicit ValueSpace(std::string_view datatype);
    explicit ValueSpace(std::span<const std::string> datatypes);

    [[nodiscard]] bool empty() const { return cells_ == 0; }
    [[nodiscard]] bool isOfUnknownDatatype() const { return !unknown_.empty(); }

    /// False for an individual, and for an ill-typed literal, which has no value.
    [[nodiscard]] bool contains(const Term& term) const;
    [[nodiscard]] bool includes(const ValueSpace& other) const { return (*this & other) == other; }

    ValueSpace operator&(const ValueSpace& other) const;
    bool operator==(const ValueSpace&) const = default;

private:
    /// One bit for each set of values that no known datatype tells apart.
    std::uint64_t cells_ = ~std::uint64_t{0};
    std::string unknown_;
};

/// The same term for all literals of one value, such as `"5"^^xsd:int` and `5.0`.
Term canonicalValue(const Term& term);

}  // namespace starql::rdf
