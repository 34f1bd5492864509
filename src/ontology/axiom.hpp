// The normal form of OWL 2 QL, which is the same whatever syntax an ontology came in.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace starql::ontology {

constexpr std::string_view owlThing = "http://www.w3.org/2002/07/owl#Thing";
constexpr std::string_view owlNothing = "http://www.w3.org/2002/07/owl#Nothing";

/// A property, read forwards or backwards.
struct Role {
    std::string property;
    bool inverse = false;

    [[nodiscard]] Role inverted() const { return {property, !inverse}; }
    auto operator<=>(const Role&) const = default;
};

enum class ConceptKind : std::uint8_t {
    Class,     ///< The members of a class.
    Subjects,  ///< ∃P, the subjects of a property.
    Objects,   ///< ∃P⁻, the objects of a property.
};

/// A basic concept.
struct Concept {
    ConceptKind kind = ConceptKind::Class;
    std::string iri;

    auto operator<=>(const Concept&) const = default;
};

inline Concept namedClass(std::string_view iri) {
    return {ConceptKind::Class, std::string(iri)};
}

/// ∃R: whatever `role` leads away from.
inline Concept some(const Role& role) {
    return {role.inverse ? ConceptKind::Objects : ConceptKind::Subjects, role.property};
}

struct SubClass {
    Concept sub;
    std::string super;
};

/// What an existential restriction promises: a neighbour along `role` that is in all of `classes`.
struct Successor {
    Role role;
    std::vector<std::string> classes;

    auto operator<=>(const Successor&) const = default;
};

/// The concepts that such a neighbour is in by definition.
inline std::vector<Concept> conceptsOf(const Successor& successor) {
    std::vector<Concept> concepts{some(successor.role.inverted())};
    for (const std::string& iri : successor.classes) {
        concepts.push_back(namedClass(iri));
    }
    return concepts;
}

struct Existential {
    Concept sub;
    Successor successor;
};

struct SubRole {
    Role sub;
    Role super;
};

struct Reflexive {
    std::string property;
};

/// An axiom that derives facts.
using Axiom = std::variant<SubClass, Existential, SubRole, Reflexive>;

/// No individual is in two of them. One that is listed twice is empty.
struct DisjointConcepts {
    std::vector<Concept> concepts;
};

/// No pair is in two of them. An asymmetric property is disjoint from its inverse.
struct DisjointRoles {
    std::vector<Role> roles;
};

struct Irreflexive {
    std::string property;
};

/// An axiom that facts can violate. It has no effect on the answers over consistent facts.
struct NegativeAxiom {
    std::variant<DisjointConcepts, DisjointRoles, Irreflexive> condition;
    std::string text;  ///< The axiom that it comes from, in OWL's functional syntax.
};

}  // namespace starql::ontology
