#include "algebra/unfolding/factors.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "algebra/unfolding/uniqueness.hpp"
#include "algebra/unfolding/value_lists.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

/// Most combinations are pruned, so many more are tried than may be kept.
constexpr std::size_t maxCombinations = 4096;
constexpr std::size_t maxUnprunedBranches = 256;
constexpr std::size_t maxBranches = 32;
constexpr std::size_t maxAliases = 16;
constexpr std::size_t maxRepeatingUses = 4;
constexpr std::size_t maxAnchors = 2;
/// Among more factors, trying each with each triple would take quadratic time.
constexpr std::size_t maxRetriedFactors = 3;

/// How often each variable occurs.
using Occurrences = std::map<Variable, std::size_t>;

struct Partial {
    Factor factor;
    Occurrences occurrences;
    /// It has proved too large to be multiplied by this many branches.
    std::size_t refused = std::numeric_limits<std::size_t>::max();
};

bool isStatic(const Branch& branch) {
    return branch.stamps.empty();
}

/// Whether it picks the values of one variable from static tables by a constant.
bool isAnchor(const Factor& factor) {
    return factor.variables.size() == 1 && factor.branches.size() == 1 &&
           !factor.branches.front().fixed.empty() && isStatic(factor.branches.front());
}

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

bool readsTriples(const std::vector<Branch>& branches) {
    return std::ranges::any_of(branches,
                               [](const Branch& branch) { return branch.triples != nullptr; });
}

/// No key or template can simplify a join of two rows of RDF streams, so the operators do it, and
/// each row is read once.
std::optional<std::vector<Branch>> combinations(const std::vector<Branch>& left,
                                                const std::vector<Branch>& right) {
    if (left.size() * right.size() > maxCombinations ||
        (readsTriples(left) && readsTriples(right))) {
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
        listConstants(added.factor.branches);
        minimise(added.factor.branches, {added.factor.variables, purpose_->oneInstant});
        if (isAnchor(added.factor) && anchors_.size() < maxAnchors) {
            anchors_.push_back(added.factor);
        }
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

    std::vector<Factor> factors(std::span<const Factor> outerAnchors) && {
        std::vector<Factor> factors;
        factors.reserve(partials_.size());
        for (Partial& partial : partials_) {
            for (const Factor& anchor : anchors_) {
                if (partials_.size() > 1 && within(anchor.variables, partial.factor.variables)) {
                    restrict(partial.factor, anchor);
                }
            }
            for (const Factor& anchor :
                 outerAnchors.first(std::min(outerAnchors.size(), maxAnchors))) {
                if (within(anchor.variables, partial.factor.variables) &&
                    std::ranges::all_of(partial.factor.branches, isStatic)) {
                    restrict(partial.factor, anchor);
                }
            }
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

    /// The anchor is a conjunct already. Repeating it keeps a factor from reading whole tables.
    void restrict(Factor& factor, const Factor& anchor) const {
        if (auto branches = combinations(factor.branches, anchor.branches)) {
            minimise(*branches, {factor.variables, purpose_->oneInstant});
            factor.branches = std::move(*branches);
        }
    }

    [[nodiscard]] std::optional<Partial> product(Partial& left, const Partial& right) const {
        if ((left.factor.variables & right.factor.variables).empty() ||
            (partials_.size() > maxRetriedFactors &&
             right.factor.branches.size() >= left.refused)) {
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
        if (branches->size() >
            std::max({maxBranches, left.factor.branches.size(), right.factor.branches.size()})) {
            left.refused = right.factor.branches.size();
            return std::nullopt;
        }
        if (std::ranges::any_of(*branches, multiplies)) {
            return std::nullopt;
        }
        return Partial{{std::move(*branches), std::move(needed)}, std::move(occurrences)};
    }

    Occurrences total_;
    const Purpose* purpose_;
    std::vector<Partial> partials_;
    std::vector<Factor> anchors_;
};

}  // namespace

std::optional<Factor> anchorOf(const rdf::TriplePattern& triple, const Knowledge& knowledge) {
    Factor factor{.variables = variablesOf(triple)};
    factor.branches = knowledge.branchesOf(triple, factor.variables);
    minimise(factor.branches, {factor.variables});
    return isAnchor(factor) ? std::optional(std::move(factor)) : std::nullopt;
}

std::vector<Factor> factorsOf(std::span<const rdf::TriplePattern> triples, const Purpose& purpose,
                              const Knowledge& knowledge, std::span<const Factor> anchors) {
    Factoring factoring(triples, purpose);
    for (const rdf::TriplePattern& triple : triples) {
        factoring.add(triple, knowledge);
    }
    return std::move(factoring).factors(anchors);
}

}  // namespace starql::algebra::unfolding
