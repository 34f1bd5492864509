#include "algebra/unfolding/minimise.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "algebra/unfolding/containment.hpp"
#include "algebra/unfolding/partition.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"
#include "sql/time_column.hpp"

namespace starql::algebra::unfolding {
namespace {

/// An alias that may be redundant, and the one that would make it so.
struct AliasPair {
    std::size_t gone = 0;
    std::size_t heir = 0;
};

bool mentions(const Facts& facts, Variable variable) {
    return match(
        facts,
        [&](const Values& values) { return std::ranges::count(values.variables, variable) > 0; },
        [&](const Constructed& constructed) {
            return std::ranges::any_of(constructed.places, [&](const auto& place) {
                return place.second == rdf::Argument(variable);
            });
        });
}

void dropUnusedVariables(Branch& branch, const VariableSet& needed) {
    const auto unused = [&](Variable variable) {
        return !needed.contains(variable) &&
               std::ranges::none_of(branch.facts,
                                    [&](const auto& facts) { return mentions(*facts, variable); });
    };
    std::erase_if(branch.constants, [&](const auto& entry) { return unused(entry.first); });
    std::map<rdf::Argument, int> occurrences;
    for (const Equation& equation : branch.equations) {
        ++occurrences[equation.argument];
    }
    std::erase_if(branch.equations, [&](const Equation& equation) {
        const auto* variable = std::get_if<Variable>(&equation.argument);
        return variable != nullptr && unused(*variable) && occurrences[equation.argument] == 1;
    });
}

bool sameInstant(const Branch& branch, sql::ColumnRef left, sql::ColumnRef right) {
    return std::ranges::any_of(branch.stamps, [&](const Stamp& first) {
        return first.time.column() == left &&
               sql::identifiesInstants(first.time.type, first.stream->timeZone) &&
               std::ranges::any_of(branch.stamps, [&](const Stamp& second) {
                   return second.time.column() == right && second.source == first.source;
               });
    });
}

bool sameKey(const DeclaredKey& left, const DeclaredKey& right) {
    const auto sameTable = [](const auto& first, const auto& second) {
        return sameRows(*first, *second);
    };
    return left.table == right.table && left.columns == right.columns &&
           std::ranges::equal(left.source->tables, right.source->tables, sameTable) &&
           left.source->equalities == right.source->equalities &&
           left.source->conditions == right.source->conditions;
}

/// Whether the two aliases of one table are the same row in every solution.
bool sameRow(const Branch& branch, AliasPair pair, const Purpose& purpose) {
    const auto agreeOn = [&](const sql::Key& key) {
        return std::ranges::all_of(key, [&](std::size_t column) {
            const sql::ColumnRef left{pair.gone, column};
            const sql::ColumnRef right{pair.heir, column};
            return branch.agree(left, right) ||
                   (purpose.oneInstant && sameInstant(branch, left, right));
        });
    };
    const Alias& gone = branch.aliases[pair.gone];
    const Alias& heir = branch.aliases[pair.heir];
    const auto sharedAndEqual = [&](const DeclaredKey& key) {
        return agreeOn(key.columns) &&
               std::ranges::any_of(heir.declaredKeys,
                                   [&](const DeclaredKey& other) { return sameKey(key, other); });
    };
    return std::ranges::any_of(gone.table->keys, agreeOn) ||
           std::ranges::any_of(gone.declaredKeys, sharedAndEqual);
}

/// False if the two aliases contradict each other.
bool mergeRows(Branch& branch, AliasPair pair) {
    Alias& heir = branch.aliases[pair.heir];
    const Alias& gone = branch.aliases[pair.gone];
    heir.declaredKeys.insert(heir.declaredKeys.end(), gone.declaredKeys.begin(),
                             gone.declaredKeys.end());
    std::vector<int> uses(branch.slotCount);
    for (const Alias& alias : branch.aliases) {
        for (const Slot slot : alias.slots) {
            ++uses[slot];
        }
    }
    const std::vector<Slot> former = gone.slots;
    for (std::size_t column = 0; column < heir.slots.size(); ++column) {
        // Nothing is asked of most columns of a wide table.
        const bool free = uses[former[column]] == 1 && !branch.fixed.contains(former[column]);
        if (!free && !equateSlots(branch, heir.slots[column], gone.slots[column])) {
            return false;
        }
    }
    return true;
}

/// Whether the heir satisfies all that is asked of the other alias of its table.
bool repeats(const Branch& branch, AliasPair pair) {
    std::vector<std::size_t> image = indexesBelow(branch.aliases.size());
    image[pair.gone] = pair.heir;
    return embeds(branch, branch, image);
}

/// For each column of the parent, the heir's column that references it and is joined to it.
using References = std::map<std::size_t, std::size_t>;

std::optional<References> joinAlong(const sql::ForeignKey& key, const Branch& branch,
                                    AliasPair pair) {
    const auto referenced = referencedColumns(key, *branch.aliases[pair.gone].table);
    if (!referenced) {
        return std::nullopt;
    }
    References references;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
        if (branch.slotOf({pair.gone, (*referenced)[i]}) !=
            branch.slotOf({pair.heir, key.columns[i]})) {
            return std::nullopt;
        }
        references[(*referenced)[i]] = key.columns[i];
    }
    return references;
}

/// Whether nothing is asked of the parent but the values of its referenced columns.
bool onlyKeyIsUsed(const Branch& branch, std::size_t parent, const References& references) {
    const std::vector<std::vector<sql::ColumnRef>> columns = branch.columnsBySlot();
    const std::vector<Slot>& slots = branch.aliases[parent].slots;
    for (std::size_t column = 0; column < slots.size(); ++column) {
        if (!references.contains(column) &&
            (columns[slots[column]].size() > 1 || branch.fixed.contains(slots[column]))) {
            return false;
        }
    }
    bool replaceable = std::ranges::none_of(branch.stamps, [&](const Stamp& stamp) {
        return std::ranges::count(stamp.time.expression.columns, parent, &sql::ColumnRef::table) >
               0;
    });
    forEachOperand(branch, [&](const Operand& operand) {
        for (const auto [alias, column] : operand.expression.columns) {
            replaceable &= alias != parent || (operand.column() && references.contains(column));
        }
    });
    return replaceable;
}

/// The branch with the heir's columns in place of those of a parent that a foreign key guarantees.
std::optional<Branch> bypassingParent(const Branch& branch, AliasPair pair) {
    for (const sql::ForeignKey& key : branch.aliases[pair.heir].table->foreignKeys) {
        const auto references = joinAlong(key, branch, pair);
        if (!references || !onlyKeyIsUsed(branch, pair.gone, *references)) {
            continue;
        }
        Branch result = branch;
        forEachOperand(result, [&](Operand& operand) {
            for (sql::ColumnRef& column : operand.expression.columns) {
                if (column.table == pair.gone) {
                    column = {pair.heir, references->at(column.column)};
                }
            }
        });
        return result;
    }
    return std::nullopt;
}

enum class Progress : std::uint8_t { None, Smaller, Empty };

Progress eliminate(Branch& branch, AliasPair pair, const Purpose& purpose) {
    std::optional<Branch> smaller;
    const bool sameTable =
        sameRows(*branch.aliases[pair.gone].table, *branch.aliases[pair.heir].table);
    if (sameTable && sameRow(branch, pair, purpose)) {
        smaller = branch;
        if (!mergeRows(*smaller, pair)) {
            return Progress::Empty;
        }
    } else if (sameTable && repeats(branch, pair)) {
        smaller = branch;
    } else {
        smaller = bypassingParent(branch, pair);
    }
    if (!smaller) {
        return Progress::None;
    }
    replaceAlias(*smaller, pair.gone, pair.heir);
    if (!decompose(*smaller)) {
        return Progress::Empty;
    }
    if (!separable(*smaller)) {
        return Progress::None;
    }
    branch = std::move(*smaller);
    return Progress::Smaller;
}

Progress eliminateOne(Branch& branch, const Purpose& purpose) {
    dropUnusedVariables(branch, purpose.needed);
    for (std::size_t gone = branch.aliases.size(); gone-- > 0;) {
        for (std::size_t heir = 0; heir < branch.aliases.size(); ++heir) {
            checkInterrupt();
            const Progress progress =
                gone == heir ? Progress::None : eliminate(branch, {gone, heir}, purpose);
            if (progress != Progress::None) {
                return progress;
            }
        }
    }
    return Progress::None;
}

}  // namespace

void minimise(std::vector<Branch>& branches, const Purpose& purpose) {
    for (Branch& branch : std::exchange(branches, {})) {
        Progress progress = Progress::Smaller;
        while (progress == Progress::Smaller) {
            progress = eliminateOne(branch, purpose);
        }
        if (progress == Progress::None) {
            branches.push_back(std::move(branch));
        }
    }
    dropContained(branches);
}

}  // namespace starql::algebra::unfolding
