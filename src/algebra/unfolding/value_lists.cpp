#include "algebra/unfolding/value_lists.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

/// All that tells apart the branches of one triple over RDF streams.
struct Outline {
    const sql::Table* table = nullptr;
    std::vector<std::size_t> sources;
    std::map<Slot, std::string> fixed;
    std::map<Variable, rdf::Term> constants;
    std::vector<sql::Expression> conditions;
    std::vector<std::pair<rdf::Argument, sql::Expression>> equations;
    std::vector<ontology::DataRange> ranges;

    auto operator<=>(const Outline&) const = default;
};

Outline outlineWithout(const Branch& branch, Slot slot) {
    Outline outline{.table = branch.aliases.front().table,
                    .fixed = branch.fixed,
                    .constants = branch.constants};
    outline.fixed.erase(slot);
    for (const Stamp& stamp : branch.stamps) {
        outline.sources.push_back(stamp.source);
    }
    for (const Operand& condition : branch.conditions) {
        outline.conditions.push_back(condition.expression);
    }
    for (const Equation& equation : branch.equations) {
        outline.equations.emplace_back(equation.argument, equation.operands.front().expression);
    }
    for (const ValueTest& test : branch.valueTests) {
        outline.ranges.push_back(test.range);
    }
    return outline;
}

/// The column that holds a place of the triple, if the branch gives it a constant.
std::optional<sql::ColumnRef> fixedColumn(const Branch& branch, std::size_t place) {
    const auto column =
        branch.triples == nullptr ? std::nullopt : asColumn(branch.triples->outputs[place].value);
    return column && branch.fixed.contains(branch.slotOf(*column)) ? column : std::nullopt;
}

struct List {
    std::size_t branch = 0;
    sql::ColumnRef column;
    std::set<std::string> constants;
};

void listConstantsOf(std::size_t place, std::vector<Branch>& branches) {
    std::map<Outline, List> lists;
    for (Branch& branch : std::exchange(branches, {})) {
        checkInterrupt();
        if (const auto column = fixedColumn(branch, place)) {
            const Slot slot = branch.slotOf(*column);
            const auto [entry, isNew] =
                lists.try_emplace(outlineWithout(branch, slot), List{branches.size(), *column});
            entry->second.constants.insert(branch.fixed.at(slot));
            if (!isNew) {
                continue;
            }
        }
        branches.push_back(std::move(branch));
    }
    for (const auto& [outline, list] : lists) {
        if (list.constants.size() > 1) {
            Branch& branch = branches[list.branch];
            branch.fixed.erase(branch.slotOf(list.column));
            const std::string test = fmt::format(" IN ({})", fmt::join(list.constants, ", "));
            branch.conditions.push_back({{.fixed = {"", test}, .columns = {list.column}}});
        }
    }
}

}  // namespace

void listConstants(std::vector<Branch>& branches) {
    listConstantsOf(mapping::objectPlace, branches);
    listConstantsOf(mapping::predicatePlace, branches);
}

}  // namespace starql::algebra::unfolding
