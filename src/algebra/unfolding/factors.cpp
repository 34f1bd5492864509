#include "algebra/unfolding/factors.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "algebra/unfolding/uniqueness.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

/// Most combinations are pruned, so many more are tried than may be kept.
constexpr std::size_t maxCombinations = 4096;
constexpr std::size_t maxUnprunedBranches = 256;
constexpr std::size_t maxBranches = 32;
constexpr std::size_t maxAliases = 16;
constexpr std::size_t maxRepeatingUses = 4;

/// How often each variable occurs.
using Occurrences = std::map<Variable, std::size_t>;

struct Partial {
    Factor factor;
    Occurrences occurrences;
};

Occurrences occurrencesIn(std::span<const rdf::TriplePattern> triples) {
    Occurrences occurrences;
    for (const rdf::TriplePattern& triple : triples) {
        for (const rdf::Argument* argument : mapping::placesOf(triple)) {
            if (const auto* variable = std::get_if<Variable>(argument)) {
                ++occurrences[*variable];
            }
        }
    }
    return occurrences;
}

std::optional<std::vector<Branch>> combinations(const std::vector<Branch>& left,
                                                const std::vector<Branch>& right) {
    if (left.size() * right.size() > maxCombinations) {
        return std::nullopt;
    }
    std::vector<Branch> branches;
    for (const Branch& first : left) {
        for (const Branch& second : right) {
            checkInterrupt();
            if (first.aliases.size() + second.aliases.size() > maxAliases ||
                branches.size() > maxUnprunedBranches) {
                return std::nullopt;
            }
            if (auto both = conjoin(first, second)) {
                branches.push_back(std::move(*both));
            }
        }
    }
    return branches;
}

class Factoring {
public:
    Factoring(std::span<const rdf::TriplePattern> triples, const Purpose& purpose)
        : total_(occurrencesIn(triples)), purpose_(&purpose) {}

    void add(const rdf::TriplePattern& triple, const Knowledge& knowledge) {
        Partial added{.occurrences = occurrencesIn({&triple, 1})};
        added.factor.variables = neededOf(added.occurrences);
        added.factor.branches = knowledge.branchesOf(triple, added.factor.variables);
        minimise(added.factor.branches, {added.factor.variables, purpose_->oneInstant});
        for (auto other = partials_.begin(); other != partials_.end();) {
            checkInterrupt();
            if (auto both = product(*other, added)) {
                added = std::move(*both);
                other = partials_.erase(other);
            } else {
                ++other;
            }
        }
        partials_.push_back(std::move(added));
    }

    std::vector<Factor> factors() && {
        std::vector<Factor> factors;
        factors.reserve(partials_.size());
        for (Partial& partial : partials_) {
            factors.push_back(std::move(partial.factor));
        }
        return factors;
    }

private:
    [[nodiscard]] VariableSet neededOf(const Occurrences& occurrences) const {
        VariableSet needed;
        for (const auto& [variable, count] : occurrences) {
            if (purpose_->needed.contains(variable) || count < total_.at(variable)) {
                needed.insert(variable);
            }
        }
        return needed;
    }

    [[nodiscard]] std::optional<Partial> product(const Partial& left, const Partial& right) const {
        if ((left.factor.variables & right.factor.variables).empty()) {
            return std::nullopt;
        }
        auto branches = combinations(left.factor.branches, right.factor.branches);
        if (!branches) {
            return std::nullopt;
        }
        Occurrences occurrences = left.occurrences;
        for (const auto& [variable, count] : right.occurrences) {
            occurrences[variable] += count;
        }
        VariableSet needed = neededOf(occurrences);
        minimise(*branches, {needed, purpose_->oneInstant});
        const auto multiplies = [](const Branch& branch) {
            return branch.aliases.size() > maxRepeatingUses &&
                   mostRepeatingUses(branch) > maxRepeatingUses;
        };
        if (std::ranges::any_of(*branches, multiplies) ||
            branches->size() > std::max({maxBranches, left.factor.branches.size(),
                                         right.factor.branches.size()})) {
            return std::nullopt;
        }
        return Partial{{std::move(*branches), std::move(needed)}, std::move(occurrences)};
    }

    Occurrences total_;
    const Purpose* purpose_;
    std::vector<Partial> partials_;
};

}  // namespace

std::vector<Factor> factorsOf(std::span<const rdf::TriplePattern> triples, const Purpose& purpose,
                              const Knowledge& knowledge) {
    Factoring factoring(triples, purpose);
    for (const rdf::TriplePattern& triple : triples) {
        factoring.add(triple, knowledge);
    }
    return std::move(factoring).factors();
}

}  // namespace starql::algebra::unfolding
