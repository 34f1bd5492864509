#include "algebra/shared_rows.hpp"

#include "algebra/variables.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// A conjunct taken apart: one scan of a stream, and whatever it is joined with.
struct Unit {
    const Scan* scan = nullptr;
    std::vector<const Node*> rest;
};

bool takeApart(const Node& node, Unit& unit) {
    if (node.as<Join>() != nullptr || node.as<Distinct>() != nullptr) {
        return std::ranges::all_of(node.inputs,
                                   [&](const Node& in) { return takeApart(in, unit); });
    }
    if (const auto* scan = node.as<Scan>(); scan != nullptr && scan->source) {
        return std::exchange(unit.scan, scan) == nullptr;
    }
    unit.rest.push_back(&node);
    return true;
}

std::optional<Unit> unitOf(const Node& node) {
    Unit unit;
    const bool fits =
        takeApart(node, unit) && unit.scan != nullptr && signatureOf(node).needs.empty();
    return fits ? std::optional(std::move(unit)) : std::nullopt;
}

void addMissing(std::vector<std::size_t>& columns, const std::vector<std::size_t>& more) {
    columns.insert(columns.end(), more.begin(), more.end());
    std::ranges::sort(columns);
    columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
}

/// One scan that does the work of both, if they must be at the same row.
std::optional<Scan> merged(Scan scan, const Scan& other) {
    bool sameRow = false;
    for (const ScanOutput& output : other.outputs) {
        const auto known = std::ranges::find(scan.outputs, output.variable, &ScanOutput::variable);
        if (known == scan.outputs.end()) {
            scan.outputs.push_back(output);
        } else if (known->term != output.term) {
            return std::nullopt;
        } else {
            sameRow = sameRow || (known->identifiesRow && output.identifiesRow);
        }
    }
    if (!sameRow || scan.source != other.source || scan.read != other.read) {
        return std::nullopt;
    }
    addMissing(scan.present, other.present);
    addMissing(scan.truths, other.truths);
    scan.state = scan.state ? scan.state : other.state;
    return scan;
}

bool keepsApart(const std::vector<Node>& conjuncts, const VariableSet& states) {
    return std::ranges::any_of(conjuncts, [&](const Node& conjunct) {
        const auto* filter = conjunct.as<Filter>();
        if (filter == nullptr || variablesOf(filter->condition) != states) {
            return false;
        }
        const Expression& condition = filter->condition;
        return (condition.function == Function::Less || condition.function == Function::NotEqual) &&
               std::ranges::count(condition.operands, Function::Variable, &Expression::function) ==
                   2;
    });
}

Node joined(Scan scan, const Unit& first, const Unit& second, const VariableSet& visible) {
    const std::optional<Variable> state = scan.state;
    Node join = over(Join{}, {.operation = std::move(scan)});
    if (const auto other = second.scan->state; state && other && other != state) {
        join.inputs.push_back({.operation = Bind{*other, valueOf(*state)}});
    }
    for (const Unit* unit : {&first, &second}) {
        for (const Node* node : unit->rest) {
            join.inputs.push_back(*node);
        }
    }
    return over(Distinct{{visible.begin(), visible.end()}}, std::move(join));
}

}  // namespace

bool mergeSharedRows(std::vector<Node>& conjuncts) {
    for (auto first = conjuncts.begin(); first != conjuncts.end(); ++first) {
        std::optional<Unit> one = unitOf(*first);
        for (auto second = first + 1; one && second != conjuncts.end();) {
            checkInterrupt();
            const std::optional<Unit> other = unitOf(*second);
            std::optional<Scan> scan = other ? merged(*one->scan, *other->scan) : std::nullopt;
            if (!other || !scan) {
                ++second;
                continue;
            }
            const std::optional<Variable> state = scan->state;
            const std::optional<Variable> otherState = other->scan->state;
            if (state && otherState && keepsApart(conjuncts, {*state, *otherState})) {
                return false;
            }
            *first = joined(std::move(*scan), *one, *other,
                            signatureOf(*first).binds | signatureOf(*second).binds);
            second = conjuncts.erase(second);
            one = unitOf(*first);
        }
    }
    return true;
}

}  // namespace starql::algebra
