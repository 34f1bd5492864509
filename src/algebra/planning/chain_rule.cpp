#include "algebra/planning/chain_rule.hpp"

#include "algebra/planning/trend.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

/// Facts whose order the query leaves open get a chain for each order, up to this many.
constexpr std::size_t maxOrders = 6;
constexpr std::size_t maxLinks = 16;

/// A negation that forbids facts strictly between two states.
struct Gap {
    Relation facts;
    Variable after{};
    Variable before{};
};

struct Sequence {
    std::vector<Relation> links;
    std::vector<Expression> conditions;
    std::vector<Gap> gaps;
    VariableSet key;
    VariableSet outputs;
};

using Order = std::vector<std::size_t>;

Expression compared(Function function, Variable left, Variable right) {
    return call(function, {valueOf(left), valueOf(right)});
}

bool says(const std::vector<Expression>& conditions, Function function, const Relation& left,
          const Relation& right) {
    return left.state && right.state &&
           std::ranges::count(conditions, compared(function, *left.state, *right.state)) > 0;
}

/// The relations that conditions connect with `relations[first]`, by their indexes.
std::vector<std::size_t> groupOf(const Conjunction& conjunction, std::size_t first) {
    const auto& relations = conjunction.relations;
    const auto eligible = [&](const Relation& relation) {
        return relation.holdsOrderedFacts() && relation.window == relations[first].window;
    };
    VariableSet available;
    for (const Relation& relation : relations) {
        available = eligible(relation) ? available | relation.variables() : available;
    }
    const auto tied = [&](const Relation& one, const Relation& other) {
        return std::ranges::any_of(conjunction.conditions, [&](const Expression& condition) {
            const VariableSet used = variablesOf(condition);
            return within(used, available) &&
                   !((used & one.variables()) - other.variables()).empty() &&
                   !((used & other.variables()) - one.variables()).empty();
        });
    };
    std::vector<std::size_t> group{first};
    for (std::size_t next = 0; next < group.size() && eligible(relations[first]); ++next) {
        for (std::size_t other = 0; other < relations.size(); ++other) {
            checkInterrupt();
            if (eligible(relations[other]) && std::ranges::count(group, other) == 0 &&
                tied(relations[group[next]], relations[other])) {
                group.push_back(other);
            }
        }
    }
    return group;
}

std::optional<Gap> gapOf(const Partners& negation, const Sequence& sequence) {
    const Relation& facts = negation.right;
    if (!facts.holdsOrderedFacts() || facts.window != sequence.links.front().window ||
        !facts.state || negation.conditions.size() != 2) {
        return std::nullopt;
    }
    std::optional<Variable> after;
    std::optional<Variable> before;
    for (const Relation& link : sequence.links) {
        if (says(negation.conditions, Function::Less, link, facts)) {
            after = link.state;
        } else if (says(negation.conditions, Function::Less, facts, link)) {
            before = link.state;
        }
    }
    if (!after || !before ||
        facts.variables() - VariableSet{*facts.state} !=
            negation.needs - VariableSet{*after, *before}) {
        return std::nullopt;
    }
    return Gap{.facts = facts, .after = *after, .before = *before};
}

/// Gaps can only be looked up by the whole key, so the key shrinks to that of the first one.
void takeGaps(Conjunction& conjunction, Sequence& sequence) {
    std::erase_if(conjunction.negations, [&](const Partners& negation) {
        const std::optional<Gap> gap = gapOf(negation, sequence);
        if (!gap) {
            return false;
        }
        const VariableSet key = negation.needs - VariableSet{gap->after, gap->before};
        if (sequence.gaps.empty() ? !within(key, sequence.key) : key != sequence.key) {
            return false;
        }
        sequence.key = key;
        sequence.gaps.push_back(*gap);
        return true;
    });
}

Sequence takeSequence(Conjunction& conjunction, std::vector<std::size_t> group) {
    Sequence sequence;
    VariableSet all;
    std::ranges::sort(group, std::greater());
    for (const std::size_t index : group) {
        const auto relation = conjunction.relations.begin() + static_cast<std::ptrdiff_t>(index);
        sequence.key =
            sequence.links.empty() ? relation->variables() : sequence.key & relation->variables();
        all = std::move(all) | relation->variables();
        sequence.links.push_back(std::move(*relation));
        conjunction.relations.erase(relation);
    }
    sequence.conditions = extract(conjunction.conditions, [&](const Expression& condition) {
        return within(variablesOf(condition), all);
    });
    takeGaps(conjunction, sequence);
    sequence.outputs = all & conjunction.used();
    return sequence;
}

/// Adds the orders that begin with `prefix` and that the conditions allow, or one too many.
void collectOrders(const Sequence& sequence, Order& prefix, std::vector<Order>& orders) {
    const auto& links = sequence.links;
    if (prefix.size() == links.size()) {
        orders.push_back(prefix);
        return;
    }
    const auto waiting = [&](std::size_t link) { return std::ranges::count(prefix, link) == 0; };
    for (std::size_t next = 0; next < links.size(); ++next) {
        bool free = waiting(next);
        for (std::size_t other = 0; other < links.size(); ++other) {
            free = free &&
                   (other == next || !waiting(other) ||
                    !(says(sequence.conditions, Function::Less, links[other], links[next]) ||
                      says(sequence.conditions, Function::LessOrEqual, links[other], links[next])));
        }
        if (!free) {
            continue;
        }
        prefix.push_back(next);
        collectOrders(sequence, prefix, orders);
        prefix.pop_back();
        // None at all means that the conditions go round in a circle, whatever comes next.
        if (orders.empty() || orders.size() > maxOrders) {
            return;
        }
    }
}

bool saysDifferent(const Expression& condition) {
    return condition.function == Function::NotEqual ||
           (condition.function == Function::Not &&
            condition.operands.front().function == Function::Equal);
}

/// Between two facts, each side of an OR may have a monotone stack where the whole has none.
std::vector<Sequence> variantsOf(const Sequence& sequence) {
    if (sequence.links.size() == 2 && sequence.gaps.empty() &&
        within(sequence.outputs, sequence.key)) {
        for (std::size_t i = 0; i < sequence.conditions.size(); ++i) {
            const std::vector<Expression> disjuncts = disjunctsOf(sequence.conditions[i]);
            if (disjuncts.size() == 2) {
                std::vector<Sequence> variants(2, sequence);
                variants[0].conditions[i] = disjuncts[0];
                variants[1].conditions[i] = disjuncts[1];
                return variants;
            }
        }
    }
    return {sequence};
}

/// Builds the chain for one order of a sequence's links.
class ChainBuilder {
public:
    ChainBuilder(Sequence sequence, const Order& order) : sequence_(std::move(sequence)) {
        for (const std::size_t index : order) {
            links_.push_back(sequence_.links[index]);
        }
        chain_.source = links_.front().window.value_or(0);
        chain_.links.resize(links_.size());
        chain_.bestOnly = within(sequence_.outputs, sequence_.key);
    }

    Relation build(StepGraph& graph) {
        absorbOrderConditions();
        addTracks();
        addGaps();
        addConditions();
        findDominance();
        const std::vector<Variable> outputs(sequence_.outputs.begin(), sequence_.outputs.end());
        for (const Variable output : outputs) {
            chain_.outputs.push_back(columns_.at(output));
        }
        Relation result = graph.add(chain_, inputs_, outputs);
        result.window = chain_.source;
        return result;
    }

private:
    void absorbOrderConditions() {
        for (std::size_t i = 0; i + 1 < links_.size(); ++i) {
            const auto earlier = links_[i].state;
            const auto later = links_[i + 1].state;
            if (earlier && later) {
                auto& conditions = sequence_.conditions;
                std::erase(conditions, compared(Function::LessOrEqual, *earlier, *later));
                chain_.links[i].strict =
                    std::erase(conditions, compared(Function::Less, *earlier, *later)) +
                        std::erase(conditions, compared(Function::NotEqual, *earlier, *later)) +
                        std::erase(conditions, compared(Function::NotEqual, *later, *earlier)) >
                    0;
            }
        }
    }

    /// Links and gaps over the same step with the same key share a track.
    std::size_t trackOf(const Relation& facts) {
        Columns key;
        for (const Variable variable : sequence_.key) {
            key.push_back(facts.columns.at(variable));
        }
        for (std::size_t track = 0; track < inputs_.size(); ++track) {
            if (inputs_[track] == facts.step && chain_.tracks[track].key == key) {
                return track;
            }
        }
        inputs_.push_back(facts.step);
        chain_.tracks.push_back({.key = std::move(key)});
        return inputs_.size() - 1;
    }

    [[nodiscard]] VariableSet storedVariables() const {
        VariableSet stored = sequence_.outputs;
        for (const Expression& condition : sequence_.conditions) {
            stored = std::move(stored) | variablesOf(condition);
        }
        VariableSet seen;
        for (const Relation& link : links_) {
            stored = std::move(stored) | (seen & link.variables());
            seen = std::move(seen) | link.variables();
        }
        return stored - sequence_.key;
    }

    /// A variable is read from the last link that has it, where the search meets it first.
    void addTracks() {
        const VariableSet stored = storedVariables();
        for (std::size_t i = 0; i < links_.size(); ++i) {
            chain_.links[i].track = trackOf(links_[i]);
            Columns& kept = chain_.tracks[chain_.links[i].track].kept;
            for (const std::size_t column : links_[i].columnsOf(stored)) {
                if (std::ranges::count(kept, column) == 0) {
                    kept.push_back(column);
                }
            }
        }
        std::size_t offset = 0;
        for (const ChainLink& link : chain_.links) {
            offset += chain_.tracks[link.track].kept.size();
        }
        for (const Variable variable : sequence_.key) {
            columns_.emplace(variable, offset + columns_.size());
            linkOf_.emplace(variable, links_.size() - 1);
        }
        for (std::size_t i = links_.size(); i-- > 0;) {
            const Columns& kept = chain_.tracks[chain_.links[i].track].kept;
            offset -= kept.size();
            for (const Variable variable : stored& links_[i].variables()) {
                const auto place = std::ranges::find(kept, links_[i].columns.at(variable));
                const std::size_t column = offset + static_cast<std::size_t>(place - kept.begin());
                const auto [known, fresh] = columns_.emplace(variable, column);
                linkOf_.emplace(variable, i);
                if (!fresh) {
                    chain_.links[i].conditions.push_back(
                        compared(Function::SameTerm, static_cast<Variable>(column),
                                 static_cast<Variable>(known->second)));
                }
            }
        }
    }

    void addGaps() {
        const auto linkAt = [&](Variable state) {
            return static_cast<std::size_t>(
                std::ranges::find(links_, std::optional(state), &Relation::state) - links_.begin());
        };
        for (const Gap& gap : sequence_.gaps) {
            // With its ends the other way round, nothing can lie in a gap.
            if (linkAt(gap.after) < linkAt(gap.before)) {
                chain_.links[linkAt(gap.after)].gaps.push_back(
                    {.track = trackOf(gap.facts), .until = linkAt(gap.before)});
            }
        }
    }

    void addConditions() {
        for (const Expression& condition : sequence_.conditions) {
            std::size_t link = links_.size() - 1;
            for (const Variable variable : variablesOf(condition)) {
                link = std::min(link, linkOf_.at(variable));
            }
            ChainLink& target = chain_.links[link];
            (boundsAge(condition, link) ? target.reach : target.conditions)
                .push_back(overColumns(condition, columns_));
            if (condition.function != Function::Equal) {
                continue;
            }
            for (const Function half : {Function::LessOrEqual, Function::GreaterOrEqual}) {
                if (const Expression implied = call(half, condition.operands);
                    boundsAge(implied, link)) {
                    target.reach.push_back(overColumns(implied, columns_));
                }
            }
        }
    }

    /// Whether the condition asks of a link only that it be recent enough.
    [[nodiscard]] bool boundsAge(const Expression& condition, std::size_t link) const {
        return link + 1 < links_.size() &&
               std::ranges::all_of(variablesOf(condition), [&](Variable variable) {
                   return linkOf_.at(variable) != link ||
                          (links_[link].clocks.contains(variable) &&
                           trendOf(condition, variable) == Trend::Rising);
               });
    }

    void findDominance() {
        const ChainLink& first = chain_.links.front();
        if (!chain_.bestOnly || links_.size() != 2 || !first.gaps.empty()) {
            return;
        }
        const Expression condition = call(Function::And, first.conditions);
        VariableSet own = variablesOf(condition);
        const auto width = static_cast<Variable>(chain_.tracks[first.track].kept.size());
        own.erase(own.lower_bound(width), own.end());
        if (own.size() != 1) {
            return;
        }
        const auto column = static_cast<std::size_t>(*own.begin());
        const Trend trend = trendOf(condition, *own.begin());
        if (trend == Trend::Rising) {
            chain_.dominance = {column, Dominance::Kind::Greater};
        } else if (trend == Trend::Falling) {
            chain_.dominance = {column, Dominance::Kind::Lesser};
        } else if (std::ranges::all_of(first.conditions, saysDifferent)) {
            chain_.dominance = {column, Dominance::Kind::Same};
        }
    }

    Sequence sequence_;
    std::vector<Relation> links_;
    ChainStep chain_;
    std::vector<std::size_t> inputs_;
    ColumnMap columns_;
    ColumnMap linkOf_;
};

}  // namespace

bool formChain(StepGraph& graph, Conjunction& conjunction) {
    for (std::size_t first = 0; first < conjunction.relations.size(); ++first) {
        const std::vector<std::size_t> group = groupOf(conjunction, first);
        if (group.size() < 2 || group.size() > maxLinks) {
            continue;
        }
        Conjunction rest = conjunction;
        const Sequence sequence = takeSequence(rest, group);
        Order prefix;
        std::vector<Order> orders;
        collectOrders(sequence, prefix, orders);
        if (orders.empty() || orders.size() > maxOrders) {
            continue;
        }
        std::vector<Relation> chains;
        for (const Sequence& variant : variantsOf(sequence)) {
            for (const Order& order : orders) {
                chains.push_back(ChainBuilder(variant, order).build(graph));
            }
        }
        rest.relations.insert(rest.relations.begin(), graph.unite(chains, sequence.outputs));
        conjunction = std::move(rest);
        return true;
    }
    return false;
}

}  // namespace starql::algebra
