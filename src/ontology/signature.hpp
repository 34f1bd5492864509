// The arguments that each construct of OWL 2 takes ("OWL 2 Structural Specification", 13.2), and
// those of SWRL rules as the OWL API writes them. The functional syntax and OWL/XML share them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace starql::ontology {

/// A set of the constants in `sort`.
using Sorts = std::uint32_t;

namespace sort {
constexpr Sorts namedClass = 1U << 0U;
constexpr Sorts datatype = 1U << 1U;
constexpr Sorts objectProperty = 1U << 2U;
constexpr Sorts dataProperty = 1U << 3U;
constexpr Sorts annotationProperty = 1U << 4U;
constexpr Sorts namedIndividual = 1U << 5U;
constexpr Sorts iri = 1U << 6U;  ///< One that need not name an entity.
constexpr Sorts anonymousIndividual = 1U << 7U;
constexpr Sorts literal = 1U << 8U;
constexpr Sorts cardinality = 1U << 9U;
constexpr Sorts complexClass = 1U << 10U;
constexpr Sorts complexRange = 1U << 11U;
constexpr Sorts inverse = 1U << 12U;
constexpr Sorts chain = 1U << 13U;
constexpr Sorts facet = 1U << 14U;
constexpr Sorts entity = 1U << 15U;  ///< A name with its kind, as in `Class(:Pump)`.
constexpr Sorts annotation = 1U << 16U;
constexpr Sorts axiom = 1U << 17U;
constexpr Sorts import = 1U << 18U;
constexpr Sorts ontology = 1U << 19U;
constexpr Sorts variable = 1U << 20U;
constexpr Sorts atom = 1U << 21U;
constexpr Sorts body = 1U << 22U;
constexpr Sorts head = 1U << 23U;

/// Of an IRI that does not say what it names.
constexpr Sorts anyName = namedClass | datatype | objectProperty | dataProperty |
                          annotationProperty | namedIndividual | iri;
}  // namespace sort

struct Parameter {
    Sorts sorts = 0;
    std::string_view description;
    bool isOptional = false;
    bool repeats = false;
};

struct Signature {
    std::string_view keyword;
    Sorts sort = 0;
    /// Without the annotations that may precede the arguments of an axiom or an annotation.
    std::vector<Parameter> parameters;
};

/// Throws 42601 if there is no such construct. The result lasts as long as the process.
const Signature& signatureOf(std::string_view keyword);

/// Matches the arguments of one construct as they come. Errors are 42601, without a span.
class ArgumentCheck {
public:
    explicit ArgumentCheck(const Signature& signature);

    /// Takes an argument that may be of any of `sorts`, or returns false.
    [[nodiscard]] bool accept(Sorts sorts);
    [[nodiscard]] bool isComplete() const;
    /// Throws, saying what should have come in place of `found`.
    [[noreturn]] void refuse(std::string_view found) const;

private:
    void reach(std::size_t position);
    [[nodiscard]] bool isAt(std::size_t position) const { return (next_ >> position & 1U) != 0; }

    const Signature* signature_;
    /// The parameters that the next argument may match, as bits. The one past the last is the end.
    unsigned next_ = 0;
    bool takesAnnotation_;
};

}  // namespace starql::ontology
