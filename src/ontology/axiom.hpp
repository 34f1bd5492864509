// The normal form of OWL 2 QL, which is the same whatever syntax an ontology came in.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rdf/term.hpp"

namespace starql::ontology {

constexpr std::string_view owlThing = "http://www.w3.org/2002/07/owl#Thing";
constexpr std::string_view owlNothing = "http://www.w3.org/2002/07/owl#Nothing";
constexpr std::string_view topObjectProperty = "http://www.w3.org/2002/07/owl#topObjectProperty";
constexpr std::string_view topDataProperty = "http://www.w3.org/2002/07/owl#topDataProperty";
constexpr std::string_view bottomObjectProperty =
    "http://www.w3.org/2002/07/owl#bottomObjectProperty";
constexpr std::string_view bottomDataProperty = "http://www.w3.org/2002/07/owl#bottomDataProperty";

constexpr bool isBuiltInProperty(std::string_view iri) {
    return iri == topObjectProperty || iri == topDataProperty || iri == bottomObjectProperty ||
           iri == bottomDataProperty;
}

/// Whether a class stands for an expression, and so appears in no answer. Its name is no IRI.
constexpr bool isAuxiliary(std::string_view className) {
    return className.find('<') != std::string_view::npos || className.starts_with("ObjectOneOf(");
}

/// The auxiliary class for an expression within an existential restriction. Only unnamed
/// individuals are in it. `digest` tells apart the places in which the expression is used.
std::string fillerClass(std::size_t digest, std::string_view expression);
bool isFillerClass(std::string_view name);

/// The values that are in all of these datatypes.
using DataRange = std::vector<std::string>;

/// A property, read forwards or backwards.
struct Role {
    std::string property;
    bool inverse = false;

    [[nodiscard]] Role inverted() const { return {property, !inverse}; }
    auto operator<=>(const Role&) const = default;
};

inline bool isBottom(const Role& role) {
    return role.property == bottomObjectProperty || role.property == bottomDataProperty;
}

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

/// The R of ∃R.
inline Role roleOf(const Concept& existential) {
    return {existential.iri, existential.kind == ConceptKind::Objects};
}

struct SubClass {
    Concept sub;
    std::string super;
};

/// What an existential restriction promises: a neighbour along `role` that is in all of `classes`,
/// or a value that is in all of `datatypes`.
struct Successor {
    Role role;
    std::vector<std::string> classes;
    DataRange datatypes;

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

/// Defines the auxiliary class `name` as whatever has a value of the property in `range`.
struct DataRestriction {
    std::string property;
    DataRange range;
    std::string name;
};

/// Defines the auxiliary class `name` as having one member. An assertion must put that member in
/// `owl:Thing`.
struct Nominal {
    rdf::Term individual;
    std::string name;
};

struct DatatypeDefinition {
    std::string datatype;
    DataRange range;
    bool isExact = true;  ///< If not, the datatype has only some of the range's values.
};

/// An axiom that derives facts.
using Axiom = std::variant<SubClass, Existential, SubRole, Reflexive, DataRestriction, Nominal,
                           DatatypeDefinition>;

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

/// Every object of the property is a value in the range. This narrows promised values, too.
struct Range {
    std::string property;
    DataRange range;
};

/// The concept is empty if the range is, as each of its members is promised a value in it.
struct NeedsValue {
    Concept holder;
    DataRange range;
};

/// An axiom that facts can violate.
struct NegativeAxiom {
    using Condition = std::variant<DisjointConcepts, DisjointRoles, Irreflexive, Range, NeedsValue>;

    Condition condition;
    std::string text;  ///< The axiom that it comes from, in OWL's functional syntax.
};

/// A name is its IRI, and an expression is in OWL's functional syntax.
std::string toString(const Role& role);
std::string toString(const Concept& basic);
std::string toString(const Successor& successor);

}  // namespace starql::ontology
