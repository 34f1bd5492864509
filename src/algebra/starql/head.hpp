// What a query makes of its solutions: grouping, then SELECT or CONSTRUCT.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algebra/script.hpp"
#include "algebra/starql/conditions.hpp"

namespace starql::algebra::lowering {

/// The grammar reads the selection `x (a - b)` as a call. This makes two items of it, if `x` is a
/// variable of the query and no function.
void separateSelectItems(Tree& query);

class Head {
public:
    /// Reads the head, GROUP BY and HAVING AGGREGATE of a query whose body has been read.
    Head(const Tree& query, Scope& scope, ExpressionReader& expressions,
         ConditionReader& conditions);

    [[nodiscard]] bool aggregates() const { return group_.has_value(); }

    /// The variables that it takes from the body.
    [[nodiscard]] const VariableSet& needs() const { return needs_; }

    /// Sets the root, the columns and the template of `query`. `body` is a `Join`, and aggregates
    /// range over its distinct bindings of `counted`.
    void complete(Node body, const VariableSet& counted, Query& query) &&;

private:
    Variable bind(Expression value, std::string name, Span span);
    Expression read(const Tree& tree);
    void readSelection(const Tree& select);
    void readTemplate(const Tree& construct);
    rdf::Argument readPlace(const Tree& tree);
    void readGrouping(const Tree& query, ConditionReader& conditions);
    VariableSet readKeys(const Tree& query);

    Scope* scope_;
    ExpressionReader* expressions_;
    std::vector<ResultColumn> columns_;
    std::vector<rdf::TriplePattern> template_;
    std::vector<Node> filters_;
    std::vector<Node> binds_;
    std::optional<Group> group_;
    VariableSet plain_;  ///< Those used outside aggregates.
    VariableSet needs_;
};

}  // namespace starql::algebra::lowering
