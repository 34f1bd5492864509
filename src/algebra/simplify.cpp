#include "algebra/simplify.hpp"

#include "algebra/correlations.hpp"
#include "algebra/index_arithmetic.hpp"
#include "algebra/references.hpp"
#include "algebra/shared_rows.hpp"
#include "algebra/variables.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// What is known of the variables that patterns bind.
struct Sorts {
    VariableSet states;
    VariableSet terms;  ///< Never unbound.
};

void collectTerms(const Node& node, VariableSet& terms) {
    if (const auto* pattern = node.as<Pattern>()) {
        terms.insert(pattern->outputs.begin(), pattern->outputs.end());
    }
    for (const Node& input : node.inputs) {
        collectTerms(input, terms);
    }
}

/// Pushes negations down to comparisons. Only those of states, and equalities of terms, absorb
/// them: `NOT x <= y` is not `x > y` for NaN or for a number and a string.
Expression normalised(Expression expression, bool negated, const Sorts& sorts) {
    if (expression.function == Function::Not) {
        return normalised(std::move(expression.operands.front()), !negated, sorts);
    }
    if (expression.function == Function::And || expression.function == Function::Or) {
        for (Expression& operand : expression.operands) {
            operand = normalised(std::move(operand), negated, sorts);
        }
        if (negated) {
            expression.function =
                expression.function == Function::And ? Function::Or : Function::And;
        }
        return expression;
    }
    const bool equality =
        expression.function == Function::Equal || expression.function == Function::NotEqual;
    if (!comparesOnly(expression, sorts.states) &&
        !(equality && expression.logic == Logic::TwoValued &&
          comparesOnly(expression, sorts.terms))) {
        return negated ? call(Function::Not, {std::move(expression)}) : expression;
    }
    if (negated) {
        expression.function = complementOf(expression.function);
    }
    if (expression.function == Function::Greater ||
        expression.function == Function::GreaterOrEqual) {
        expression.function = converseOf(expression.function);
        std::ranges::reverse(expression.operands);
    }
    return expression;
}

bool isFalse(const Node& node) {
    const auto* values = node.as<Values>();
    return (node.as<Union>() != nullptr && node.inputs.empty()) ||
           (values != nullptr && values->rows.empty());
}

bool enumeratesStates(const Node& node) {
    const auto* states = node.as<States>();
    return states != nullptr && !states->position;
}

/// A join that can be evaluated on its own stays a unit, as it usually is one pattern, whose
/// static tables belong with its own scan and no other.
bool dissolves(const Node& node) {
    return node.as<Join>() != nullptr && (node.inputs.empty() || !signatureOf(node).needs.empty() ||
                                          std::ranges::any_of(node.inputs, enumeratesStates));
}

void flattenJoin(Node& join) {
    std::vector<Node> conjuncts;
    for (Node& input : join.inputs) {
        if (dissolves(input)) {
            std::ranges::move(input.inputs, std::back_inserter(conjuncts));
        } else {
            conjuncts.push_back(std::move(input));
        }
    }
    join.inputs = std::move(conjuncts);
}

/// Whatever binds a state variable binds it to states of the window. A later conjunct that does so
/// moves up into the place of the enumeration, which keeps the join evaluable from left to right.
void dropEnumerations(std::vector<Node>& conjuncts) {
    for (auto at = conjuncts.begin(); at != conjuncts.end();) {
        const auto supplies = [&](const Node& other) {
            const Signature signature = signatureOf(other);
            return &other != &*at && signature.needs.empty() &&
                   signature.binds.contains(at->as<States>()->state);
        };
        const auto supplier =
            enumeratesStates(*at) ? std::ranges::find_if(conjuncts, supplies) : conjuncts.end();
        if (supplier == conjuncts.end()) {
            ++at;
        } else if (supplier < at) {
            at = conjuncts.erase(at);
        } else {
            *at = std::move(*supplier);
            conjuncts.erase(supplier);
        }
    }
}

void simplifyFilter(Node& node, const Sorts& sorts) {
    Expression condition = normalised(std::move(node.as<Filter>()->condition), false, sorts);
    if (condition.function != Function::And) {
        node.operation = Filter{std::move(condition)};
        return;
    }
    node.operation = Join{};
    for (Expression& operand : condition.operands) {
        node.inputs.push_back({.operation = Filter{std::move(operand)}});
    }
}

/// Whether a node other than a union gets nothing from an input that it cannot do without.
bool hasFalseInput(const Node& node) {
    if (node.as<Fixpoint>() != nullptr) {
        return isFalse(node.inputs.front()) && needsRecursion(node.inputs.back());
    }
    return node.as<With>() != nullptr ? isFalse(node.inputs.back())
                                      : std::ranges::any_of(node.inputs, isFalse);
}

/// What such a node comes to.
void foldFalseInput(Node& node) {
    if (const auto* optional = node.as<Optional>()) {
        Node unbound{.operation = Join{}};
        for (const Variable variable : optional->added) {
            unbound.inputs.push_back({.operation = Bind{variable, call(Function::Unbound, {})}});
        }
        node = std::move(unbound);
    } else if (node.as<Absent>() != nullptr) {
        node = {.operation = Join{}};
    } else if (const auto* group = node.as<Group>(); group == nullptr || !group->keepsEmpty) {
        node = {.operation = Union{}};
    }
}

/// `counted` says whether it matters how often a solution of the node occurs.
void simplifyNode(Node& node, const Sorts& sorts, bool counted) {
    checkInterrupt();
    if (node.as<Filter>() != nullptr) {
        simplifyFilter(node, sorts);
    }
    const bool countsInputs = node.as<Distinct>() == nullptr &&
                              (counted || (isolates(node) && node.as<States>() == nullptr));
    for (Node& input : node.inputs) {
        const bool defines = node.as<With>() != nullptr && &input != &node.inputs.back();
        simplifyNode(input, sorts, countsInputs && !defines);
    }
    if (node.as<Union>() != nullptr) {
        std::erase_if(node.inputs, isFalse);
    } else if (hasFalseInput(node)) {
        foldFalseInput(node);
    } else if (node.as<Join>() != nullptr) {
        flattenJoin(node);
        dropEnumerations(node.inputs);
        if (!counted) {
            mergeSharedRows(node);
        }
    }
    if (node.as<Distinct>() != nullptr && node.inputs.front().as<Distinct>() != nullptr) {
        node.inputs = std::vector(std::move(node.inputs.front().inputs));
    }
    if (node.inputs.size() == 1 && (node.as<Join>() != nullptr || node.as<Union>() != nullptr)) {
        node = Node(std::move(node.inputs.front()));
    }
}

}  // namespace

void simplify(Query& query) {
    Sorts sorts{.states = statesIn(query.root)};
    collectTerms(query.root, sorts.terms);
    declareCorrelations(query.root);
    simplifyNode(query.root, sorts, !query.distinct);
    simplifyIndexArithmetic(query);
    declareCorrelations(query.root);
    simplifyNode(query.root, sorts, !query.distinct);
    declareCorrelations(query.root);
}

}  // namespace starql::algebra
