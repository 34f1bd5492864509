// Single operators over rows of integers.
#include <limits>
#include <map>
#include <ranges>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "engine/operators/operator.hpp"
#include "engine/query_generator.hpp"

namespace starql::test {
namespace {

using algebra::Variable;
using engine::Value;
using Numbers = std::vector<std::int64_t>;
using Bag = std::map<Numbers, std::int64_t>;

void addTo(Bag& bag, const Numbers& row, std::int64_t change) {
    bag[row] += change;
    if (bag[row] == 0) {
        bag.erase(row);
    }
}

/// Feeds an operator changes of two columns, and sums up what it gives.
class Rig {
public:
    Rig(const algebra::StepKind& step, std::size_t width)
        : output_(width, &memory_),
          operator_(engine::makeInner(step, {{&input_}, output_, memory_, terms_})) {}

    void change(const Numbers& row, std::int64_t copies) {
        input_.append(copies, std::array{Value::integer(row[0]), Value::integer(row[1])});
    }

    const Bag& advance() {
        operator_->advance({});
        for (std::size_t i = 0; i < output_.size(); ++i) {
            Numbers row;
            std::ranges::transform(output_[i], std::back_inserter(row), &Value::asInteger);
            addTo(sum_, row, output_.tag(i));
        }
        input_.clear();
        output_.clear();
        return sum_;
    }

    [[nodiscard]] std::size_t peakBytes() const { return budget_.peak(); }

private:
    Budget budget_{std::size_t{1} << 30};
    Account memory_{budget_, "test"};
    engine::TermPool terms_{&memory_};
    engine::Rows input_{2, &memory_};
    engine::Rows output_;
    engine::OperatorPtr operator_;
    Bag sum_;
};

/// For each value of the first column, the rows with the greatest second.
algebra::SliceStep latest(std::int64_t offset, std::optional<std::int64_t> limit, bool constant) {
    return {.columns = {0, 1},
            .order = {{Variable{1}, true}, {Variable{0}}},
            .partition = {0},
            .offset = offset,
            .limit = limit,
            .constant = constant};
}

Bag sliceOf(const Bag& bag, const algebra::SliceStep& step) {
    Bag slice;
    std::map<std::int64_t, std::int64_t> counts;
    for (const auto& [row, copies] : std::views::reverse(bag)) {
        for (std::int64_t copy = 0; copy < copies; ++copy) {
            const std::int64_t rank = ++counts[row.front()] - step.offset;
            addTo(slice, row, rank > 0 && rank <= step.limit.value_or(rank) ? 1 : 0);
        }
    }
    return slice;
}

TEST(SliceOperator, GivesWhatSortingEachPartitionDoes) {
    EXPECT_TRUE(rc::check([] {
        const algebra::SliceStep slice = latest(
            between(0, 3), chance(80) ? std::optional(between(0, 4)) : std::nullopt, chance(30));
        const algebra::StepKind step = slice;
        Rig rig(step, 2);
        Bag bag;
        for (int i = 0; i < 80; ++i) {
            const Numbers row{between(0, 2), between(0, 5)};
            const bool retracts = !slice.constant && bag.contains(row) && chance(70);
            const int change = retracts ? -between(1, static_cast<int>(bag[row])) : between(1, 3);
            addTo(bag, row, change);
            rig.change(row, change);
            if (chance(40)) {
                RC_ASSERT(rig.advance() == sliceOf(bag, slice));
            }
        }
    }));
}

TEST(SliceOperator, ForgetsTheRowsPastItsLimitIfNoneIsRetracted) {
    const auto peakAfter = [](int rows) {
        const algebra::StepKind step = latest(2, 1, true);
        Rig rig(step, 2);
        for (int i = 0; i < rows; ++i) {
            rig.change({i % 3, i}, 1);
            EXPECT_LE(rig.advance().size(), 3U);
        }
        return rig.peakBytes();
    };
    EXPECT_EQ(peakAfter(5000), peakAfter(500));
}

TEST(SeriesOperator, ReachesTheEndsOfTheIntegersAndRetracts) {
    constexpr std::int64_t low = std::numeric_limits<std::int64_t>::min();
    constexpr std::int64_t high = std::numeric_limits<std::int64_t>::max();
    const algebra::StepKind step =
        algebra::SeriesStep{algebra::valueOf(Variable{0}), algebra::valueOf(Variable{1})};
    Rig rig(step, 3);
    rig.change({high - 1, high}, 2);
    rig.change({low, low}, 1);
    rig.change({high, low}, 1);
    EXPECT_EQ(
        rig.advance(),
        (Bag{{{high - 1, high, high - 1}, 2}, {{high - 1, high, high}, 2}, {{low, low, low}, 1}}));
    rig.change({high - 1, high}, -2);
    EXPECT_EQ(rig.advance(), (Bag{{{low, low, low}, 1}}));
}

}  // namespace
}  // namespace starql::test
