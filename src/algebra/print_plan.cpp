#include "algebra/print_plan.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "algebra/print.hpp"
#include "algebra/variables.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

using Names = std::vector<std::string>;

Names namesOf(const Step& step, const Columns& columns) {
    Names names;
    for (const std::size_t column : columns) {
        names.push_back(step.columns[column]);
    }
    return names;
}

Naming byColumn(const Names& names) {
    return [&names](Variable column) { return names[static_cast<std::size_t>(column)]; };
}

std::string keyOf(const Step& input, const Columns& key) {
    return key.empty() ? "" : fmt::format(" by {}", fmt::join(namesOf(input, key), ", "));
}

std::string detailsOf(const QueryPlan& query, const ScanStep& scan) {
    Names terms;
    for (const mapping::TermMap& output : scan.outputs) {
        terms.push_back(toString(output));
    }
    return fmt::format(" of {}{}{}{}",
                       scan.source ? query.sources[*scan.source].name : "static data",
                       scan.read ? fmt::format(" through statement {}", *scan.read + 1) : "",
                       terms.empty() ? "" : ": ", fmt::join(terms, ", "));
}

std::string detailsOf(const Step& left, const Step& right, const JoinStep& join) {
    Names names = namesOf(left, join.left.kept);
    for (const std::string& name : namesOf(right, join.right.kept)) {
        names.push_back(std::ranges::count(names, name) == 0 ? name : name + '\'');
    }
    return keyOf(left, join.left.key) +
           (join.condition ? " where " + toString(*join.condition, byColumn(names)) : "");
}

/// Links share their track's names, so each name is marked with the number of its link.
std::string detailsOf(const QueryPlan& query, const Step& step, const ChainStep& chain) {
    Names names;
    std::string order;
    for (std::size_t i = 0; i < chain.links.size(); ++i) {
        const ChainLink& link = chain.links[i];
        for (const std::string& name :
             namesOf(query.steps[step.inputs[link.track]], chain.tracks[link.track].kept)) {
            names.push_back(fmt::format("{}@{}", name, i + 1));
        }
        order += fmt::format("@{}", i + 1);
        if (i + 1 < chain.links.size()) {
            order +=
                fmt::format(" {}{} ", link.strict ? "<" : "<=", link.gaps.empty() ? "" : " next");
        }
    }
    const Step& first = query.steps[step.inputs.front()];
    std::ranges::move(namesOf(first, chain.tracks.front().key), std::back_inserter(names));
    for (const ChainLink& link : chain.links) {
        for (const Expression& condition : link.conditions) {
            order += ", " + toString(condition, byColumn(names));
        }
        for (const Expression& condition : link.reach) {
            order += ", back while " + toString(condition, byColumn(names));
        }
    }
    return keyOf(first, chain.tracks.front().key) + " where " + order;
}

std::string detailsOf(const Step& rows, const Step& bounds, const ThresholdStep& threshold) {
    return fmt::format("{} where {}{} {}{} {}", keyOf(rows, threshold.rows.key),
                       threshold.anti ? "not " : "", rows.columns[threshold.state],
                       threshold.before ? '<' : '>', threshold.strict ? "" : "=",
                       bounds.columns[threshold.bound]);
}

std::string detailsOf(const QueryPlan& query, const Step& step) {
    const auto input = [&](std::size_t index) -> const Step& {
        return query.steps[step.inputs[index]];
    };
    return match(
        step.kind, [&](const ScanStep& scan) { return detailsOf(query, scan); },
        [&](const ValuesStep& values) { return fmt::format(": {} rows", values.rows.size()); },
        [&](const FilterStep& filter) {
            return " where " + toString(filter.condition, byColumn(step.columns));
        },
        [&](const ExtendStep& extend) {
            return " with " + toString(extend.value, byColumn(step.columns));
        },
        [&](const SeriesStep& series) {
            return fmt::format(" from {} to {}", toString(series.first, byColumn(step.columns)),
                               toString(series.last, byColumn(step.columns)));
        },
        [&](const SliceStep& slice) { return keyOf(step, slice.partition); },
        [&](const JoinStep& join) { return detailsOf(input(0), input(1), join); },
        [&](const ChainStep& chain) { return detailsOf(query, step, chain); },
        [&](const ThresholdStep& threshold) { return detailsOf(input(0), input(1), threshold); },
        [&](const GroupStep& group) {
            std::string text = keyOf(input(0), group.keys);
            for (const Aggregate& aggregate : group.aggregates) {
                text += ", " + toString(aggregate, byColumn(input(0).columns));
            }
            return text;
        },
        [](const auto&) { return std::string(); });
}

std::string_view nameOf(const JoinStep& join) {
    // By mode, then by type.
    constexpr std::array<std::array<std::string_view, 3>, 3> names{{
        {"Lookup", "Anti-lookup", "Outer lookup"},
        {"Same-state join", "Same-state anti-join", "Same-state outer join"},
        {"Join", "Anti-join", "Outer join"},
    }};
    return names.at(static_cast<std::size_t>(join.mode)).at(static_cast<std::size_t>(join.type));
}

/// Whether the newest fact with the key is the match: an equality between the two links is in the
/// key.
bool isHashed(const ChainStep& chain) {
    const ChainLink& first = chain.links.front();
    if (!chain.bestOnly || chain.links.size() != 2 || first.conditions.size() > 1) {
        return false;
    }
    if (first.conditions.empty()) {
        return true;
    }
    const Expression& condition = first.conditions.front();
    const auto width = static_cast<Variable>(chain.tracks[first.track].kept.size());
    const auto readsOneLink = [&](const Expression& side) {
        const VariableSet columns = variablesOf(side);
        return !columns.empty() && (*columns.rbegin() < width || *columns.begin() >= width);
    };
    return condition.function == Function::Equal && first.reach.empty() &&
           std::ranges::all_of(condition.operands, readsOneLink);
}

std::string_view costOf(const ChainStep& chain) {
    if (chain.dominance) {
        return chain.dominance->kind == Dominance::Kind::Same ? "constant (last different value)"
                                                              : "logarithmic (monotone stack)";
    }
    if (isHashed(chain) || std::all_of(chain.links.begin(), chain.links.end() - 1,
                                       [](const ChainLink& link) { return !link.gaps.empty(); })) {
        return "constant (previous fact)";
    }
    if (std::all_of(chain.links.begin(), chain.links.end() - 1, [](const ChainLink& link) {
            return !link.gaps.empty() || !link.reach.empty();
        })) {
        return "the key's facts within the stated distance";
    }
    if (chain.links.size() > 2) {
        return "up to the combinations of the key's facts in the window, so quadratic or worse";
    }
    return chain.bestOnly
               ? "up to the key's facts in the window (backward search), so quadratic at worst"
               : "the key's facts in the window, so quadratic in all";
}

std::string_view costOf(const GroupStep& group) {
    const bool sorts = std::ranges::any_of(group.aggregates, [&](const Aggregate& aggregate) {
        return aggregate.function == AggregateFunction::Median ||
               (!group.fifo && isExtreme(aggregate.function));
    });
    return sorts ? "logarithmic" : "constant";
}

}  // namespace

std::string_view nameOf(const Step& step) {
    using Name = std::string_view;
    return match(
        step.kind, [](const ScanStep&) { return Name("Scan"); },
        [](const ValuesStep&) { return Name("Values"); },
        [](const FilterStep&) { return Name("Filter"); },
        [](const ExtendStep&) { return Name("Extend"); },
        [](const UnionStep&) { return Name("Union"); },
        [](const JoinStep& join) { return nameOf(join); },
        [](const WindowStep&) { return Name("Window"); },
        [](const PresenceStep&) { return Name("Presence"); },
        [](const TallyStep&) { return Name("Tally"); },
        [](const DistinctStep&) { return Name("Distinct"); },
        [](const RankStep&) { return Name("Rank"); },
        [](const OrdinalStep&) { return Name("Ordinal"); },
        [](const GroupStep&) { return Name("Group"); },
        [](const SliceStep&) { return Name("Slice"); },
        [](const PulseStep&) { return Name("Pulse"); },
        [](const SeriesStep&) { return Name("Series"); },
        [](const LifetimeStep&) { return Name("Lifetime"); },
        [](const LoopStep&) { return Name("Loop"); },
        [](const FixpointStep&) { return Name("Fixpoint"); },
        [](const ChainStep&) { return Name("Chain"); },
        [](const ThresholdStep&) { return Name("Threshold"); });
}

std::string describe(const QueryPlan& query, const Step& step) {
    std::string text(nameOf(step));
    for (const std::size_t& input : step.inputs) {
        text += fmt::format("{} {}", &input == step.inputs.data() ? " of" : " and", input + 1);
    }
    return fmt::format("{}{} -> ({})", text, detailsOf(query, step), fmt::join(step.columns, ", "));
}

std::string_view costOf(const Step& step) {
    using Cost = std::string_view;
    return match(
        step.kind, [](const ChainStep& chain) { return costOf(chain); },
        [](const GroupStep& group) { return costOf(group); },
        [](const ThresholdStep&) { return Cost("logarithmic"); },
        [](const SliceStep&) { return Cost("logarithmic"); },
        [](const SeriesStep&) { return Cost("constant for each number"); },
        [](const FixpointStep& fixpoint) {
            return Cost(fixpoint.restarts ? "all its rows, at each pulse with a change"
                                          : "constant");
        },
        [](const RankStep&) { return Cost("the states of the window, at each pulse"); },
        [](const JoinStep& join) {
            return Cost(join.quadratic ? "the other input's rows with that key, so quadratic in all"
                                       : "constant for each match");
        },
        [](const auto&) { return Cost("constant"); });
}

}  // namespace starql::algebra
