// What the axioms of several ontologies imply together.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "ontology/axiom.hpp"
#include "ontology/hierarchy.hpp"
#include "ontology/ontology.hpp"

namespace starql::ontology {

/// Every function takes names that no axiom mentions, too.
class TBox {
public:
    TBox() = default;
    /// Keeps no reference to `ontologies`.
    explicit TBox(std::span<const Ontology* const> ontologies);

    [[nodiscard]] const Classes& classes() const { return classes_; }
    [[nodiscard]] const Properties& properties() const { return properties_; }

    /// The basic concepts whose members are all in the class, itself included. If `owl:Thing` is
    /// among them then every individual is, and so are all the concepts that the TBox knows.
    [[nodiscard]] std::set<Concept> conceptsBelow(std::string_view classIri) const;
    /// The concepts that a member of all of `concepts` is in, themselves included.
    [[nodiscard]] std::set<Concept> conceptsAbove(std::vector<Concept> concepts) const;

    /// The roles whose pairs are all in the property, itself included.
    [[nodiscard]] std::set<Role> rolesBelow(std::string_view property) const;
    [[nodiscard]] std::set<Role> rolesAbove(const Role& role) const;

    /// Whether the property relates every individual to itself, as stated or by inference.
    [[nodiscard]] bool isReflexive(std::string_view property) const;
    [[nodiscard]] bool isDataProperty(std::string_view property) const;

    /// The existential axioms: for each successor, the concepts that are stated to have it.
    using Existentials = std::map<Successor, std::vector<Concept>>;
    [[nodiscard]] const Existentials& existentials() const { return existentials_; }
    /// The basic concepts that are below any of `concepts`, themselves included.
    [[nodiscard]] std::set<Concept> conceptsBelowAny(std::vector<Concept> concepts) const;

private:
    void add(const Axiom& axiom);
    void propagatePropertyKinds();

    Classes classes_;
    Properties properties_;
    Hierarchy<Concept> concepts_;
    Hierarchy<Role> roles_;
    Existentials existentials_;
    std::set<Role> reflexive_;
};

}  // namespace starql::ontology
