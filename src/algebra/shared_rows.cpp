#include "algebra/shared_rows.hpp"

#include "algebra/variables.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// A conjunct taken apart into its scans of streams, and whatever they are joined with.
struct Unit {
    std::vector<Scan> scans;
    std::vector<const Node*> rest;
};

void takeApart(const Node& node, Unit& unit) {
    if (node.as<Join>() != nullptr || node.as<Distinct>() != nullptr) {
        for (const Node& input : node.inputs) {
            takeApart(input, unit);
        }
    } else if (const auto* scan = node.as<Scan>(); scan != nullptr && scan->source) {
        unit.scans.push_back(*scan);
    } else {
        unit.rest.push_back(&node);
    }
}

/// Without scans if the conjunct depends on others.
Unit unitOf(const Node& node) {
    Unit unit;
    if (signatureOf(node).needs.empty()) {
        takeApart(node, unit);
    }
    return unit;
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

/// What replaces two conjuncts.
struct Merger {
    std::vector<Node> parts;
    VariableSet states;  ///< Of the scans that have become one.
    bool singleScan = false;
};

std::optional<Merger> mergerOf(Unit first, Unit second) {
    for (Scan& scan : first.scans) {
        for (auto other = second.scans.begin(); other != second.scans.end(); ++other) {
            std::optional<Scan> both = merged(scan, *other);
            if (!both) {
                continue;
            }
            scan = std::move(*both);
            const std::optional<Variable> state = scan.state;
            const std::optional<Variable> otherState = other->state;
            second.scans.erase(other);
            Merger merger{.singleScan = first.scans.size() + second.scans.size() == 1};
            for (Unit* unit : {&first, &second}) {
                for (Scan& each : unit->scans) {
                    merger.parts.push_back({.operation = std::move(each)});
                }
            }
            if (state && otherState && state != otherState) {
                merger.states = {*state, *otherState};
                merger.parts.push_back({.operation = Bind{*otherState, valueOf(*state)}});
            }
            for (const Unit* unit : {&first, &second}) {
                std::ranges::transform(unit->rest, std::back_inserter(merger.parts),
                                       [](const Node* node) { return *node; });
            }
            return merger;
        }
    }
    return std::nullopt;
}

enum class Outcome : std::uint8_t { Unchanged, Merged, Impossible };

Outcome mergeOnePair(std::vector<Node>& conjuncts) {
    std::vector<Unit> units;
    std::ranges::transform(conjuncts, std::back_inserter(units), unitOf);
    for (auto first = conjuncts.begin(); first != conjuncts.end(); ++first) {
        for (auto second = first + 1; second != conjuncts.end(); ++second) {
            checkInterrupt();
            std::optional<Merger> merger =
                mergerOf(units[first - conjuncts.begin()], units[second - conjuncts.begin()]);
            if (!merger) {
                continue;
            }
            if (!merger->states.empty() && keepsApart(conjuncts, merger->states)) {
                return Outcome::Impossible;
            }
            conjuncts.erase(second);
            // Several scans must stand beside the conditions between them, to form a chain.
            if (merger->singleScan) {
                *first = {Join{}, std::move(merger->parts)};
            } else {
                conjuncts.insert(conjuncts.erase(first), merger->parts.begin(),
                                 merger->parts.end());
            }
            return Outcome::Merged;
        }
    }
    return Outcome::Unchanged;
}

}  // namespace

void mergeSharedRows(Node& join) {
    const VariableSet visible = signatureOf(join).all();
    Outcome outcome = Outcome::Merged;
    while (outcome == Outcome::Merged) {
        outcome = mergeOnePair(join.inputs);
    }
    if (outcome == Outcome::Impossible) {
        join = {.operation = Union{}};
    } else if (signatureOf(join).all() != visible) {
        join = over(Distinct{{visible.begin(), visible.end()}}, std::move(join));
    }
}

}  // namespace starql::algebra
