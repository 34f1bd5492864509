#include "algebra/planning/conjunction.hpp"

#include "algebra/planning/chain_rule.hpp"
#include "algebra/planning/equality_keys.hpp"
#include "algebra/planning/extremes.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

template <typename T>
T takeAt(std::vector<T>& items, std::size_t index) {
    T item = std::move(items[index]);
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
    return item;
}

template <typename T, typename Predicate>
std::optional<T> takeFirst(std::vector<T>& items, Predicate chosen) {
    const auto found = std::ranges::find_if(items, chosen);
    if (found == items.end()) {
        return std::nullopt;
    }
    return takeAt(items, static_cast<std::size_t>(found - items.begin()));
}

/// Each piece leaves the conjunction as it is planned, so `used` tells what must be kept.
class ConjunctionPlanner {
public:
    ConjunctionPlanner(StepGraph& graph, Conjunction conjunction,
                       const PlanDependent& planDependent)
        : graph_(graph), rest_(std::move(conjunction)), planDependent_(planDependent) {}

    Relation plan() {
        if (rest_.relations.empty()) {
            rest_.relations.push_back(graph_.values({.rows = {{}}}));
        }
        dropRepeats();
        planInPassing();
        if (addEqualityKeys(graph_, rest_)) {
            planInPassing();
        }
        joinPinnedStates();
        keepOutermostFacts();
        if (ignoresMultiplicity()) {
            while (formChain(graph_, rest_)) {
                checkInterrupt();
            }
        }
        Relation result = project(joinAll(), rest_.wanted);
        if (!rest_.conditions.empty() || !rest_.negations.empty() || !rest_.optionals.empty() ||
            !rest_.dependents.empty()) {
            throw Error(ErrorCode::Internal, "a conjunct needs a variable that nothing binds");
        }
        return result;
    }

private:
    [[nodiscard]] bool ignoresMultiplicity() const {
        return rest_.multiplicity == Multiplicity::Ignored;
    }

    void dropRepeats() {
        std::vector<Relation> kept;
        for (Relation& relation : rest_.relations) {
            const auto same = [&](const Relation& other) {
                return other.step == relation.step && other.columns == relation.columns;
            };
            if (!ignoresMultiplicity() || std::ranges::none_of(kept, same)) {
                kept.push_back(std::move(relation));
            }
        }
        rest_.relations = std::move(kept);
    }

    /// All that can be done while facts stay facts.
    void planInPassing() {
        do {
            for (Relation& relation : rest_.relations) {
                relation = applyStateless(std::move(relation));
            }
        } while (joinSameState() || joinStatic());
    }

    std::vector<Expression> takeConditionsOver(const VariableSet& variables) {
        return extract(rest_.conditions, [&](const Expression& condition) {
            return within(variablesOf(condition), variables);
        });
    }

    /// Applies whatever needs only this relation and keeps no state.
    Relation applyStateless(Relation relation) {
        for (;;) {
            checkInterrupt();
            const VariableSet bound = relation.variables();
            for (const Expression& condition : takeConditionsOver(bound)) {
                relation = graph_.filter(std::move(relation), condition);
            }
            if (auto negation = takeFirst(rest_.negations, [&](const Partners& each) {
                    return within(each.needs, bound) && joinsInPassing(relation, each.right);
                })) {
                relation = graph_.antiJoin(relation, negation->right, negation->conditions, bound);
            } else if (auto dependent = takeFirst(rest_.dependents, [&](const Dependent& each) {
                           return within(each.signature.needs, bound) &&
                                  comesEarly(*each.node, bound);
                       })) {
                relation = applyDependent(std::move(relation), *dependent);
            } else {
                return relation;
            }
        }
    }

    /// A series multiplies rows, so it waits for the joins, unless it is a test or gives one a key.
    [[nodiscard]] bool comesEarly(const Node& dependent, const VariableSet& bound) const {
        const auto* series = dependent.as<Series>();
        if (series == nullptr) {
            return dependent.as<Bind>() != nullptr;
        }
        return bound.contains(series->variable) ||
               std::ranges::any_of(rest_.relations, [&](const Relation& each) {
                   return each.columns.contains(series->variable);
               });
    }

    Relation applyDependent(Relation relation, const Dependent& dependent) {
        if (const auto* bind = dependent.node->as<Bind>()) {
            return graph_.extend(std::move(relation), bind->variable, bind->value);
        }
        if (const auto* series = dependent.node->as<Series>()) {
            return graph_.series(std::move(relation), *series);
        }
        const Relation seed = graph_.seed(project(relation, dependent.signature.all()));
        return join(std::move(relation), planDependent_(*dependent.node, seed));
    }

    Relation joinInPassing(const Relation& left, const Relation& right) {
        const VariableSet both = left.variables() | right.variables();
        return graph_.join(left, right.constant ? asChanges(right, both) : right, {}, both);
    }

    bool joinSameState() {
        auto& relations = rest_.relations;
        for (std::size_t right = 0; right < relations.size(); ++right) {
            for (std::size_t left = 0; left < right && !relations[right].constant; ++left) {
                if (joinsInPassing(relations[left], relations[right])) {
                    const Relation other = takeAt(relations, right);
                    relations[left] = joinInPassing(relations[left], other);
                    return true;
                }
            }
        }
        return false;
    }

    /// Looks a static relation up from the facts that it extends. One that only restricts them
    /// waits if there are several such relations, which then stay alike and share their steps.
    bool joinStatic() {
        auto& relations = rest_.relations;
        const bool several = std::ranges::count_if(relations, &Relation::holdsOrderedFacts) > 1;
        for (std::size_t i = 0; i < relations.size(); ++i) {
            const VariableSet variables = relations[i].variables();
            const auto extended = [&](const Relation& facts) {
                return facts.holdsOrderedFacts() && !(variables & facts.variables()).empty() &&
                       !(several && within(variables, facts.variables()));
            };
            if (!relations[i].constant || std::ranges::none_of(relations, extended)) {
                continue;
            }
            const Relation table = takeAt(relations, i);
            for (Relation& facts : relations) {
                if (extended(facts)) {
                    facts = joinInPassing(facts, table);
                    // Among sets, joining all of them is no different, and widens a chain's key.
                    if (!ignoresMultiplicity()) {
                        break;
                    }
                }
            }
            return true;
        }
        return false;
    }

    /// Facts that must be at one given state are few, and would be many in a chain.
    void joinPinnedStates() {
        auto& relations = rest_.relations;
        for (std::size_t i = relations.size(); i-- > 0;) {
            const auto pinned = [&](const Relation& facts) {
                return facts.state && relations[i].single &&
                       relations[i].columns.contains(*facts.state);
            };
            const auto facts = std::ranges::find_if(relations, pinned);
            if (facts != relations.end()) {
                const VariableSet both = facts->variables() | relations[i].variables();
                *facts =
                    applyStateless(graph_.join(asChanges(*facts, both), relations[i], {}, both));
                facts->pinned = true;
                takeAt(relations, i);
            }
        }
    }

    /// A subject's newest and oldest facts are few too. One that borders a gap needs its chain.
    void keepOutermostFacts() {
        for (Relation& relation : rest_.relations) {
            const Relation facts = relation;
            const auto negatesAround = [&](const Partners& each) {
                return facts.state && each.needs.contains(*facts.state);
            };
            const auto oneSided = [&](const Partners& each) {
                return negatesAround(each) && within(each.needs, facts.variables()) &&
                       thresholdOf(graph_, facts, each.right, each.conditions);
            };
            if (std::ranges::count_if(rest_.negations, negatesAround) ==
                std::ranges::count_if(rest_.negations, oneSided)) {
                for (const Partners& negation : extract(rest_.negations, oneSided)) {
                    relation = negate(relation, negation, facts.variables());
                    relation.pinned |= graph_.narrows(facts, negation.right);
                }
            }
        }
    }

    Relation negate(const Relation& relation, const Partners& negation, const VariableSet& kept) {
        const Relation rows = asChanges(relation, kept | negation.needs);
        if (const auto threshold = thresholdOf(graph_, rows, negation.right, negation.conditions)) {
            return project(applyThreshold(graph_, rows, negation.right, *threshold, true), kept);
        }
        const Relation partners =
            strongestOf(graph_, negation.right, rows.variables(), negation.conditions);
        return graph_.antiJoin(rows, graph_.set(partners), negation.conditions, kept);
    }

    Relation extend(const Relation& relation, const Partners& optional) {
        const VariableSet used = rest_.used();
        return graph_.outerJoin(asChanges(relation, used | optional.needs),
                                asChanges(optional.right, optional.right.variables()),
                                optional.conditions, used);
    }

    Relation asChanges(const Relation& relation, const VariableSet& kept) {
        Relation projected = project(relation, kept);
        return ignoresMultiplicity() ? graph_.set(std::move(projected))
                                     : graph_.bag(std::move(projected));
    }

    Relation joinAll() {
        auto changing = takeFirst(rest_.relations, std::not_fn(&Relation::constant));
        Relation current = changing ? std::move(*changing) : takeAt(rest_.relations, 0);
        for (;;) {
            current = applyStateless(std::move(current));
            const VariableSet bound = current.variables();
            const auto ready = [&](const Partners& each) { return within(each.needs, bound); };
            const auto served = [&](const Dependent& each) {
                return within(each.signature.needs, bound);
            };
            const auto narrows = [&](const Dependent& each) {
                return each.node->as<Absent>() != nullptr && served(each);
            };
            if (const auto negation = takeFirst(rest_.negations, ready)) {
                current = negate(current, *negation, rest_.used());
            } else if (const auto absence = takeFirst(rest_.dependents, narrows)) {
                current = applyDependent(std::move(current), *absence);
            } else if (const auto optional = takeFirst(rest_.optionals, ready)) {
                current = extend(current, *optional);
            } else if (const auto next = takeNext(current)) {
                current = join(std::move(current), *next);
            } else if (const auto dependent = takeFirst(rest_.dependents, served)) {
                current = applyDependent(std::move(current), *dependent);
            } else {
                return current;
            }
        }
    }

    /// The relation that shares most variables with `current`; cross products come last.
    std::optional<Relation> takeNext(const Relation& current) {
        const VariableSet bound = current.variables();
        const auto affinity = [&](const Relation& relation) {
            const VariableSet own = relation.variables();
            const auto conditions = std::ranges::count_if(rest_.conditions, [&](const auto& each) {
                return within(variablesOf(each), bound | own);
            });
            return std::pair((bound & own).size(), conditions);
        };
        auto& relations = rest_.relations;
        if (relations.empty()) {
            return std::nullopt;
        }
        const auto best = std::ranges::max_element(relations, {}, affinity);
        const bool unrelated = affinity(*best) == std::pair<std::size_t, std::ptrdiff_t>();
        Relation next = takeAt(relations, static_cast<std::size_t>(best - relations.begin()));
        return unrelated ? joinConnected(std::move(next)) : next;
    }

    /// Joins all that is connected to a factor of a cross product, before that multiplies it.
    Relation joinConnected(Relation factor) {
        while (auto next = takeFirst(rest_.relations, [&](const Relation& each) {
                   return !(each.variables() & factor.variables()).empty();
               })) {
            if (factor.constant) {
                std::swap(factor, *next);
            }
            factor = applyStateless(join(std::move(factor), std::move(*next)));
        }
        return factor;
    }

    Relation join(Relation left, Relation right) {
        const VariableSet shared = left.variables() & right.variables();
        const VariableSet kept = rest_.used() | shared;
        std::vector<Expression> conditions =
            takeConditionsOver(left.variables() | right.variables());
        const VariableSet used = rest_.used();
        left = project(std::move(left), kept);
        right = project(std::move(right), kept);
        for (const auto& [rows, partners] : {std::pair(&left, &right), std::pair(&right, &left)}) {
            const auto threshold = thresholdOf(graph_, *rows, *partners, conditions);
            if (threshold && (ignoresMultiplicity() || partners->single) &&
                !used.contains(threshold->partners)) {
                return applyThreshold(graph_, asChanges(*rows, kept), *partners, *threshold, false);
            }
        }
        if (ignoresMultiplicity() && !right.constant) {
            left = strongestOf(graph_, left, used | shared, conditions);
            right = strongestOf(graph_, right, used | shared, conditions);
        }
        return graph_.join(right.constant ? left : asChanges(left, kept), asChanges(right, kept),
                           std::move(conditions), used);
    }

    StepGraph& graph_;
    Conjunction rest_;
    const PlanDependent& planDependent_;
};

}  // namespace

VariableSet Conjunction::used() const {
    VariableSet result = wanted;
    for (const Relation& relation : relations) {
        result = std::move(result) | relation.variables();
    }
    for (const Expression& condition : conditions) {
        result = std::move(result) | variablesOf(condition);
    }
    for (const std::vector<Partners>* all : {&negations, &optionals}) {
        for (const Partners& partners : *all) {
            result = std::move(result) | partners.needs;
        }
    }
    for (const Dependent& dependent : dependents) {
        result = std::move(result) | dependent.signature.all();
    }
    return result;
}

Relation planConjunction(StepGraph& graph, Conjunction conjunction,
                         const PlanDependent& planDependent) {
    return ConjunctionPlanner(graph, std::move(conjunction), planDependent).plan();
}

}  // namespace starql::algebra
