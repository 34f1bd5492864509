// Reduces the class expressions, property expressions and data ranges of one axiom.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ontology/construct.hpp"
#include "ontology/ontology.hpp"

namespace starql::ontology {

/// Adds to an ontology what the parts of an axiom say, and remembers whether that is all they say.
class ExpressionReducer {
public:
    ExpressionReducer(const Construct& axiom, Ontology& ontology)
        : axiom_(&axiom), ontology_(&ontology) {}

    /// Adds that the members of `subs` are in the class expression `super`, as far as possible.
    void include(const std::vector<Concept>& subs, const Construct& super);

    /// Adds that no member of `subs` is in one of `others`.
    void exclude(const std::vector<Concept>& subs, const std::vector<Concept>& others);

    /// Basic concepts that together make up `sub`, or as much of it as they can.
    std::vector<Concept> subConcepts(const Construct& sub);

    /// The class whose only member is `individual`, if that is one.
    std::vector<Concept> nominal(const Construct& individual);

    std::optional<Role> roleOf(const Construct& property, PropertyKind kind);

    /// A data range that has all the values of `range`, and no others unless `isExact` is cleared.
    DataRange dataRangeOf(const Construct& range, bool& isExact);

    void noteClass(const std::string& iri);
    void noteProperty(const std::string& iri, PropertyKind kind);

    void emit(Axiom axiom);
    /// Adds what only gives a name its meaning, and so is no use of the axiom.
    void define(Axiom axiom);
    void forbid(NegativeAxiom::Condition condition);
    void state(const rdf::Term& subject, std::string_view predicate, const rdf::Term& object);

    /// Notes that a part is left out.
    void omit(const Construct& part, std::string_view where = {});
    void omit(std::string_view reason);

    /// Whether anything was emitted, forbidden or stated.
    [[nodiscard]] bool isUsed() const { return isUsed_; }
    /// Why the first part that was left out was; empty if none was.
    [[nodiscard]] const std::string& reason() const { return reason_; }

private:
    struct Restriction;

    static std::optional<Restriction> restrictionOf(const Construct& expression);

    void includeInClass(const std::vector<Concept>& subs, const std::string& iri);
    void includeInRestriction(const std::vector<Concept>& subs, const Construct& super);
    void promise(const std::vector<Concept>& subs, const Restriction& restriction);
    void collectClasses(const Construct& filler, std::vector<std::string>& classes);
    std::vector<Concept> subConcepts(const Restriction& restriction);
    std::optional<Role> roleOf(const Restriction& restriction);

    void checkSize() const;

    const Construct* axiom_;
    Ontology* ontology_;
    std::string text_;        ///< Of the axiom, once it is needed.
    std::size_t digest_ = 0;  ///< Of the axiom and the fillers that were named so far.
    bool isUsed_ = false;
    std::string reason_;
};

}  // namespace starql::ontology
