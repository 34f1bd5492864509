// The definitions and the fixpoints of a `Backtracker`.
#include "algebra/variables.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "engine/backtracker.hpp"
#include "engine/derivation_limit.hpp"

namespace starql::engine {
namespace {

using algebra::Descent;
using algebra::Node;
using rdf::Variable;

bool projects(const Node& node) {
    return node.as<algebra::Distinct>() != nullptr || node.as<algebra::Project>() != nullptr;
}

/// Whether each solution of the descent's first node rests on at most one row of its `Recursion`.
bool isLinear(const Descent& descent) {
    return std::all_of(descent.begin(), descent.end() - 1, [](const Node* node) {
        return node->as<algebra::Join>() != nullptr || node->as<algebra::Union>() != nullptr ||
               projects(*node);
    });
}

/// One alternative of a fixpoint's second input.
struct Rule {
    const Node* node;
    std::vector<Descent> recursions;
    bool linear;  ///< All of them are, so a new solution needs a fresh row in one of them.
};

void findRules(const Node& node, std::vector<Rule>& rules) {
    if (node.as<algebra::Union>() != nullptr || projects(node)) {
        for (const Node& input : node.inputs) {
            findRules(input, rules);
        }
        return;
    }
    std::vector<Descent> recursions = algebra::recursionsIn(node);
    const bool linear = std::ranges::all_of(recursions, isLinear);
    rules.push_back({&node, std::move(recursions), linear});
}

/// Adds those of `rows` that `seen` lacks to it and to `set`.
void addFresh(const Rows& rows, ColumnList columns, RowSet& seen, Rows& set) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        checkInterrupt();
        if (seen.insert(rows[i], columns).fresh) {
            set.append(1, rows[i]);
        }
    }
}

}  // namespace

bool Backtracker::solveWith(const algebra::With& with, const Node& node, const Visit& visit) {
    for (const std::size_t definition : algebra::usedDefinitions(node)) {
        const std::vector<Variable>& variables = with.definitions[definition];
        Table table{variables, Rows(variables.size(), memory_)};
        RowSet seen(variables.size(), memory_);
        addFresh(solutions(node.inputs[definition], variables), indexesBelow(variables.size()),
                 seen, table.rows);
        definitions_.emplace(definition, std::move(table));
    }
    return solve(node.inputs.back(), visit);
}

/// On the way to the `Recursion` in focus, the other inputs have nothing new to give.
bool Backtracker::solveUnion(const Node& node, const Visit& visit) {
    if (loop_.focus != nullptr) {
        if (const auto at = std::ranges::find(*loop_.focus, &node); at != loop_.focus->end()) {
            return solve(**std::next(at), visit);
        }
    }
    return std::ranges::all_of(node.inputs, [&](const Node& input) { return solve(input, visit); });
}

bool Backtracker::solveRecursion(const Node& node, const Visit& visit) {
    const bool focused = loop_.focus != nullptr && loop_.focus->back() == &node;
    return solveTable(*loop_.table, node.as<algebra::Recursion>()->variables, visit,
                      focused ? loop_.firstFresh : 0);
}

Backtracker::Table Backtracker::fixpoint(const algebra::Fixpoint& fixpoint, const Node& node) {
    const std::vector<Variable> variables = columnsOf(fixpoint);
    std::vector<Value> context = std::exchange(binding_, std::vector<Value>(binding_.size()));
    for (const Variable variable : fixpoint.given) {
        binding_[static_cast<std::size_t>(variable)] = context[static_cast<std::size_t>(variable)];
    }
    Rows derived = collect(node.inputs.front(), variables);
    std::ranges::fill(binding_, Value());

    Table table{variables, Rows(variables.size(), memory_)};
    const Loop outer = std::exchange(loop_, {.table = &table});
    const auto applyWhole = [&](const Rule& rule) {
        for (const Descent& descent : rule.recursions) {
            std::ranges::for_each(descent, [&](const Node* above) { tables_.erase(above); });
        }
        loop_.focus = nullptr;
        collect(*rule.node, variables, derived);
    };
    const auto applyToFresh = [&](const Rule& rule) {
        for (const Descent& descent : rule.recursions) {
            loop_.focus = &descent;
            collect(*rule.node, variables, derived);
        }
    };
    std::vector<Rule> rules;
    findRules(node.inputs.back(), rules);
    std::ranges::for_each(rules, applyWhole);

    const std::vector<std::size_t> columns = indexesBelow(variables.size());
    RowSet seen(variables.size(), memory_);
    for (addFresh(derived, columns, seen, table.rows); loop_.firstFresh < table.rows.size();
         addFresh(derived, columns, seen, table.rows)) {
        checkDerivedRows(fixpoint.name, table.rows.size());
        derived.clear();
        for (const Rule& rule : rules) {
            rule.linear ? applyToFresh(rule) : applyWhole(rule);
        }
        loop_.firstFresh = table.rows.size();
    }
    loop_ = outer;
    binding_ = std::move(context);
    return table;
}

}  // namespace starql::engine
