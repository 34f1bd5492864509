// What the rules of one query share while they are lowered.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "algebra/lars/predicates.hpp"
#include "algebra/lars/ticks.hpp"

namespace starql::algebra::lowering::lars {

/// What the queries of a program share.
struct Setting {
    const Predicates& predicates;
    const Ticks& ticks;
    Cascade& cascade;
    Clock clock;
    /// The query that tuple windows read, once one has needed it. See `StreamAtom`.
    std::optional<std::size_t> streamAtoms;
};

/// Where the atoms of a predicate with rules or facts are.
struct Place {
    std::optional<std::size_t> definition;  ///< None within its own fixpoint.
    /// Set if other predicates share the rows. Their first column is then the predicate's number,
    /// and they are filled up to this width.
    std::optional<std::size_t> sharedWidth;
};

class Lowering {
public:
    explicit Lowering(Setting& setting);

    [[nodiscard]] Setting& setting() const { return *setting_; }
    [[nodiscard]] const Predicates& predicates() const { return setting_->predicates; }
    [[nodiscard]] const Ticks& ticks() const { return setting_->ticks; }

    Variable newVariable(std::string name);
    std::vector<Variable> newVariables(std::size_t count, const std::string& name);
    /// Pays for a node of the rule at `span`.
    void spend() const { setting_->cascade.allowance().spend(0, span_); }
    void moveTo(Span span) { span_ = span; }

    /// The source that has the rows of a stream, or of a query, within `reach`.
    std::size_t sourceOver(Source stream, Reach reach);
    /// The rows of such a source, if it is a query.
    static Node scanOf(std::size_t source, const std::vector<Variable>& columns,
                       std::optional<Variable> state);

    /// Gives the index of the new definition.
    std::size_t define(std::vector<Variable> variables, Node node);
    std::map<const Predicate*, Place>& places() { return places_; }

    /// Adds the query to the script, and gives its index.
    std::size_t finish(Node result, const std::vector<Variable>& columns,
                       Duration stampOffset = 0) &&;

private:
    Setting* setting_;
    Query query_;
    With with_;
    std::vector<Node> definitions_;
    std::map<const Predicate*, Place> places_;
    Span span_;
};

}  // namespace starql::algebra::lowering::lars
