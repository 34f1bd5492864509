#include "engine/solving/propagation.hpp"

#include <numeric>

#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

using algebra::Clause;

/// Each round takes linear time, and a chain of negations needs one for every two links. The solver
/// is faster at long ones.
constexpr int maxRounds = 16;

/// By proposition, whether it is a member.
using Set = std::pmr::vector<bool>;

bool isPositive(const GroundRule& rule) {
    return rule.clause == Clause::If || rule.clause == Clause::IfAll;
}

class Consequences {
public:
    Consequences(const GroundProgram& program, std::pmr::memory_resource* memory)
        : rules_(program.rules()),
          memory_(memory),
          conjuncts_(program.propositions(), memory),
          starts_(program.propositions() + 1, memory),
          readers_(memory) {
        for (const GroundRule& rule : rules_) {
            conjuncts_[rule.head] += rule.clause == Clause::IfAll ? 1 : 0;
            starts_[rule.premise] += isPositive(rule) ? 1 : 0;
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        readers_.resize(starts_.back());
        for (const GroundRule& rule : rules_) {
            if (isPositive(rule)) {
                readers_[--starts_[rule.premise]] = &rule;
            }
        }
    }

    /// The least model, if negation is judged by `assumed`.
    [[nodiscard]] Set under(const Set& assumed) const {
        Set model(assumed.size(), false, memory_);
        Propositions fresh(memory_);
        const auto derive = [&](Proposition head) {
            if (!model[head]) {
                model[head] = true;
                fresh.push_back(head);
            }
        };
        for (const auto& [head, clause, premise] : rules_) {
            if (clause == Clause::Fact || clause == Clause::Certain ||
                (clause == Clause::Unless && !assumed[premise])) {
                derive(head);
            }
        }
        std::pmr::vector<std::uint32_t> missing(conjuncts_, memory_);
        while (!fresh.empty()) {
            checkInterrupt();
            const Proposition premise = fresh.back();
            fresh.pop_back();
            for (std::size_t index = starts_[premise]; index < starts_[premise + 1]; ++index) {
                const GroundRule& rule = *readers_[index];
                if (rule.clause == Clause::If || --missing[rule.head] == 0) {
                    derive(rule.head);
                }
            }
        }
        return model;
    }

private:
    std::span<const GroundRule> rules_;
    std::pmr::memory_resource* memory_;
    std::pmr::vector<std::uint32_t> conjuncts_;    ///< How many `IfAll` rules each head has.
    std::pmr::vector<std::size_t> starts_;         ///< Of each premise in `readers_`.
    std::pmr::vector<const GroundRule*> readers_;  ///< The positive rules, by premise.
};

}  // namespace

Verdicts propagate(const GroundProgram& program, std::pmr::memory_resource* memory) {
    const Consequences consequences(program, memory);
    Set certain(program.propositions(), false, memory);
    Set possible(memory);
    bool settled = false;
    for (int round = 0; round < maxRounds && !settled; ++round) {
        possible = consequences.under(certain);
        Set next = consequences.under(possible);
        settled = next == certain || next == possible;
        certain = std::move(next);
    }
    Verdicts verdicts(certain.size(), Verdict::False, memory);
    for (std::size_t proposition = 0; proposition < verdicts.size(); ++proposition) {
        if (possible[proposition]) {
            verdicts[proposition] = certain[proposition] ? Verdict::True : Verdict::Open;
        }
    }
    return verdicts;
}

}  // namespace starql::engine
