#include "algebra/unfolding/containment.hpp"

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>

#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

constexpr std::size_t maxComparedBranches = 1000;
constexpr int maxSearchSteps = 500;

/// The checks of `embeds`. Whatever involves an alias without an image passes.
class Embedding {
public:
    Embedding(const Branch& general, const Branch& specific, std::span<const std::size_t> image)
        : general_(&general), specific_(&specific), image_(image) {}

    [[nodiscard]] bool holds() const {
        const auto all = [this](const auto& items, auto check) {
            return std::ranges::all_of(items,
                                       [&](const auto& item) { return (this->*check)(item); });
        };
        return keepsSlots() && all(general_->equations, &Embedding::keepsEquation) &&
               all(general_->valueTests, &Embedding::keepsValueTest) &&
               all(general_->stamps, &Embedding::keepsStamp) &&
               all(general_->conditions, &Embedding::keepsCondition) &&
               all(general_->present, &Embedding::keepsPresent);
    }

private:
    [[nodiscard]] bool hasImage(const Operand& operand) const {
        const auto mapped = [&](std::size_t alias) { return alias < image_.size(); };
        return std::ranges::all_of(operand.scope, mapped) &&
               std::ranges::all_of(operand.expression.columns, mapped, &sql::ColumnRef::table);
    }

    [[nodiscard]] sql::ColumnRef imageOf(sql::ColumnRef column) const {
        return {image_[column.table], column.column};
    }

    /// Whether the image of `wanted` is the text of `found`.
    [[nodiscard]] bool becomes(const Operand& wanted, const Operand& found) const {
        return wanted.expression.fixed == found.expression.fixed &&
               std::ranges::equal(wanted.expression.columns, found.expression.columns, {},
                                  [&](sql::ColumnRef column) { return imageOf(column); });
    }

    [[nodiscard]] bool agrees(const Operand& wanted, const Operand& found) const {
        const auto first = wanted.column();
        const auto second = found.column();
        return !hasImage(wanted) || (first && second ? specific_->agree(imageOf(*first), *second)
                                                     : becomes(wanted, found));
    }

    [[nodiscard]] bool keepsConstant(Slot slot, sql::ColumnRef image) const {
        const auto wanted = general_->fixed.find(slot);
        const auto found = specific_->fixed.find(specific_->slotOf(image));
        return wanted == general_->fixed.end() ||
               (found != specific_->fixed.end() && found->second == wanted->second);
    }

    [[nodiscard]] bool keepsSlots() const {
        std::vector<std::optional<sql::ColumnRef>> firstImages(general_->slotCount);
        for (std::size_t alias = 0; alias < image_.size(); ++alias) {
            const std::vector<Slot>& slots = general_->aliases[alias].slots;
            for (std::size_t column = 0; column < slots.size(); ++column) {
                const sql::ColumnRef image{image_[alias], column};
                auto& first = firstImages[slots[column]];
                if (first ? !specific_->agree(*first, image)
                          : !keepsConstant(slots[column], image)) {
                    return false;
                }
                first = image;
            }
        }
        return true;
    }

    /// Of two equations, or two value tests.
    template <typename Term>
    [[nodiscard]] bool sameTerm(const Term& general, const Term& specific) const {
        const auto sameOperand = [&](const Operand& wanted, const Operand& found) {
            return agrees(wanted, found);
        };
        return std::ranges::equal(general.operands, specific.operands, sameOperand) &&
               *general.shape == *specific.shape;
    }

    [[nodiscard]] bool keepsEquation(const Equation& equation) const {
        return std::ranges::any_of(specific_->equations, [&](const Equation& other) {
            return other.argument == equation.argument && sameTerm(equation, other);
        });
    }

    [[nodiscard]] bool keepsValueTest(const ValueTest& test) const {
        return std::ranges::any_of(specific_->valueTests, [&](const ValueTest& other) {
            return other.range == test.range && sameTerm(test, other);
        });
    }

    [[nodiscard]] bool keepsStamp(const Stamp& stamp) const {
        return std::ranges::any_of(specific_->stamps, [&](const Stamp& other) {
            return other.source == stamp.source &&
                   (!hasImage(stamp.time) || becomes(stamp.time, other.time));
        });
    }

    [[nodiscard]] bool keepsCondition(const Operand& condition) const {
        return !hasImage(condition) ||
               std::ranges::any_of(specific_->conditions,
                                   [&](const Operand& other) { return becomes(condition, other); });
    }

    [[nodiscard]] bool keepsPresent(const Operand& operand) const {
        return !hasImage(operand) ||
               std::ranges::any_of(specific_->present,
                                   [&](const Operand& other) { return agrees(operand, other); });
    }

    const Branch* general_;
    const Branch* specific_;
    std::span<const std::size_t> image_;
};

bool extends(const Branch& general, const Branch& specific, std::vector<std::size_t>& image,
             int& steps) {
    if (++steps > maxSearchSteps || !embeds(general, specific, image)) {
        return false;
    }
    if (image.size() == general.aliases.size()) {
        return true;
    }
    const sql::Table& table = *general.aliases[image.size()].table;
    for (std::size_t alias = 0; alias < specific.aliases.size(); ++alias) {
        image.push_back(alias);
        if (sameRows(table, *specific.aliases[alias].table) &&
            extends(general, specific, image, steps)) {
            return true;
        }
        image.pop_back();
    }
    return false;
}

bool isPresent(const Branch& branch, sql::ColumnRef column) {
    return branch.columnAt(column).notNull ||
           std::ranges::any_of(branch.present, [&](const Operand& operand) {
               return branch.agree(operand, {plainColumn(column)});
           });
}

/// Joins the row that a foreign key of `child` guarantees, which changes no solution.
void addParent(Branch& branch, std::size_t child, const sql::ForeignKey& key,
               const sql::Table& parent, const sql::Key& referenced) {
    Alias& added = addAlias(branch, parent);
    for (std::size_t i = 0; i < referenced.size(); ++i) {
        added.slots[referenced[i]] = branch.slotOf({child, key.columns[i]});
        branch.present.push_back({sql::plainColumn({branch.aliases.size() - 1, referenced[i]})});
    }
}

/// `specific` with the tables of `general` that its foreign keys lead to; none if there are none.
std::optional<Branch> withParents(const Branch& specific, const Branch& general) {
    std::optional<Branch> chased;
    for (std::size_t child = 0; child < specific.aliases.size(); ++child) {
        const auto present = [&](std::size_t column) {
            return isPresent(specific, {child, column});
        };
        for (const sql::ForeignKey& key : specific.aliases[child].table->foreignKeys) {
            const auto parent =
                std::ranges::find(general.aliases, key.parent,
                                  [](const Alias& each) -> auto& { return each.table->relation; });
            const auto referenced = parent == general.aliases.end()
                                        ? std::nullopt
                                        : referencedColumns(key, *parent->table);
            if (referenced && std::ranges::all_of(key.columns, present)) {
                addParent(chased ? *chased : chased.emplace(specific), child, key, *parent->table,
                          *referenced);
            }
        }
    }
    return chased;
}

bool contains(const Branch& general, const Branch& specific) {
    checkInterrupt();
    const auto shared = [&](const std::shared_ptr<const Facts>& facts) {
        return std::ranges::find(specific.facts, facts) != specific.facts.end();
    };
    if (!std::ranges::includes(specific.constants, general.constants) ||
        !std::ranges::all_of(general.facts, shared)) {
        return false;
    }
    const std::optional<Branch> chased = withParents(specific, general);
    std::vector<std::size_t> image;
    int steps = 0;
    return extends(general, chased ? *chased : specific, image, steps);
}

/// A branch of a union, with the names of its tables hashed to bits. They settle most comparisons.
struct Member {
    explicit Member(Branch& of) : branch(&of) {
        const auto bitOf = [&](std::string_view name) {
            return std::hash<std::string_view>{}(name) % needs.size();
        };
        for (const Alias& alias : of.aliases) {
            needs.set(bitOf(alias.table->subquery.empty() ? alias.table->relation.name
                                                          : alias.table->subquery));
            for (const sql::ForeignKey& key : alias.table->foreignKeys) {
                supplies.set(bitOf(key.parent.name));
            }
        }
        supplies |= needs;
    }

    [[nodiscard]] bool contains(const Member& other) const {
        return (needs & ~other.supplies).none() && unfolding::contains(*branch, *other.branch);
    }

    Branch* branch;
    std::bitset<256> needs;
    std::bitset<256> supplies;
};

}  // namespace

bool embeds(const Branch& general, const Branch& specific, std::span<const std::size_t> image) {
    return Embedding(general, specific, image).holds();
}

void dropContained(std::vector<Branch>& branches) {
    if (branches.size() > maxComparedBranches) {
        return;
    }
    std::vector<Member> kept;
    for (Branch& branch : branches) {
        const Member added(branch);
        if (std::ranges::none_of(kept,
                                 [&](const Member& other) { return other.contains(added); })) {
            std::erase_if(kept, [&](const Member& other) { return added.contains(other); });
            kept.push_back(added);
        }
    }
    std::vector<Branch> rest;
    rest.reserve(kept.size());
    for (const Member& member : kept) {
        rest.push_back(std::move(*member.branch));
    }
    branches = std::move(rest);
}

}  // namespace starql::algebra::unfolding
