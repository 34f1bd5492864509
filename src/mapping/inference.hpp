// The hierarchies, domains, ranges and inverses of a TBox, as rules that each need one triple.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "ontology/tbox.hpp"
#include "rdf/pattern.hpp"
#include "rdf/triple_store.hpp"

namespace starql::mapping {

/// The places of a triple.
constexpr std::size_t subjectPlace = 0;
constexpr std::size_t predicatePlace = 1;
constexpr std::size_t objectPlace = 2;

inline std::array<const rdf::Argument*, 3> placesOf(const rdf::TriplePattern& triple) {
    return {&triple.subject, &triple.predicate, &triple.object};
}

inline rdf::TripleView placesOf(const rdf::Triple& triple) {
    return {&triple.subject, &triple.predicate, &triple.object};
}

/// The stated triples that a rule applies to.
struct Premise {
    std::optional<rdf::Term> predicate;
    std::optional<rdf::Term> object;  ///< A class; only with `rdf:type`.
    bool objectIsIndividual = false;  ///< It is no literal, and the predicate is not `rdf:type`.
    std::optional<rdf::Term> subject;
    ontology::DataRange datatypes;  ///< Unless empty: the object is a value of them all.

    [[nodiscard]] bool holdsOf(const rdf::TripleView& triple) const;
    /// Whether some instance of a CONSTRUCT template's triple could satisfy it.
    [[nodiscard]] bool mayHoldOf(const rdf::TriplePattern& triple) const;

    bool operator==(const Premise&) const = default;
};

/// A premise, and the place in which it finds an individual.
struct Occurrence {
    Premise premise;
    std::size_t place = subjectPlace;

    bool operator==(const Occurrence&) const = default;
};

/// Between them they find all named members of the concept.
std::vector<Occurrence> occurrencesOf(const ontology::TBox& tbox, const ontology::Concept& basic);

/// A place of the stated triple, or a constant.
using Origin = std::variant<std::size_t, rdf::Term>;

struct Rule {
    Premise premise;
    std::array<Origin, 3> conclusion;
};

using RuleVisitor = std::function<void(Rule)>;

/// Rules that conclude, among others, all entailed triples about named individuals that match
/// `pattern`. A variable class ranges over all classes but `owl:Thing`.
void visitRules(const ontology::TBox& tbox, const rdf::TriplePattern& pattern,
                const RuleVisitor& visit);

/// The same at once. Throws 54000 for too many: with a variable class or property, their number is
/// that of the pairs in a hierarchy.
std::vector<Rule> rulesFor(const ontology::TBox& tbox, const rdf::TriplePattern& pattern);

/// The pattern of all triples of a class, or of a property.
rdf::TriplePattern membersOf(std::string_view classIri);
rdf::TriplePattern pairsOf(std::string_view property);

bool isType(const rdf::Term& predicate);

}  // namespace starql::mapping
