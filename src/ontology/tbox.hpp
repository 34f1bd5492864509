// What the axioms of several ontologies imply together.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ontology/axiom.hpp"
#include "ontology/hierarchy.hpp"
#include "ontology/ontology.hpp"

namespace starql::ontology {

/// The existential axioms that have the same right side.
struct Promise {
    Successor successor;
    std::vector<Concept> holders;
};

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
    [[nodiscard]] std::set<Concept> conceptsBelowAny(std::vector<Concept> concepts) const;
    /// The concepts that a member of all of `concepts` is in, themselves included.
    [[nodiscard]] std::set<Concept> conceptsAbove(std::vector<Concept> concepts) const;

    /// The roles whose pairs are all in the property, itself included.
    [[nodiscard]] std::set<Role> rolesBelow(std::string_view property) const;
    [[nodiscard]] std::set<Role> rolesAbove(const Role& role) const;

    /// Whether the property relates every individual to itself, as stated or by inference.
    [[nodiscard]] bool isReflexive(std::string_view property) const;
    /// Whether it relates every individual to every other as well.
    [[nodiscard]] bool isUniversal(std::string_view property) const;
    [[nodiscard]] bool isDataProperty(std::string_view property) const;

    /// `range` without defined datatypes. Where a definition is not exact, it has further values.
    [[nodiscard]] DataRange resolve(DataRange range) const;
    /// The resolved ranges of the property and of those above it, together.
    [[nodiscard]] DataRange rangeOf(std::string_view property) const;

    /// What defines an auxiliary class, with its range resolved; null for any other class.
    [[nodiscard]] const DataRestriction* dataRestriction(std::string_view className) const;
    [[nodiscard]] const Nominal* nominal(std::string_view className) const;

    /// All that existential axioms promise, each once.
    [[nodiscard]] const std::vector<Promise>& promises() const { return promises_; }
    /// The indexes of the promises that are stated for `holder` itself.
    [[nodiscard]] std::span<const std::size_t> promisesTo(const Concept& holder) const;

private:
    void add(const Axiom& axiom);
    void add(const Existential& axiom);
    void propagatePropertyKinds();
    void classifyPromisedValues();
    [[nodiscard]] DataRange resolve(DataRange range, bool onlyExact) const;

    template <typename Value>
    using ByName = std::map<std::string, Value, std::less<>>;

    Classes classes_;
    Properties properties_;
    Hierarchy<Concept> concepts_;
    Hierarchy<Role> roles_;
    std::set<Role> reflexive_;
    std::set<Role> universal_;
    ByName<DataRange> ranges_;
    ByName<std::vector<DatatypeDefinition>> datatypes_;
    ByName<DataRestriction> dataRestrictions_;
    ByName<Nominal> nominals_;
    std::vector<Promise> promises_;
    std::map<Successor, std::size_t> promiseOf_;
    std::map<Concept, std::vector<std::size_t>> promisesTo_;
};

}  // namespace starql::ontology
