// The containers of the operators, against the standard library's.
#include <array>
#include <deque>
#include <map>
#include <random>

#include "engine/near_order.hpp"
#include "engine/row_queue.hpp"
#include "engine/row_set.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

class Containers : public ValueFixture {
protected:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    /// Multiples of 4096 share a hint.
    Value key(std::size_t number) {
        const auto integer = static_cast<std::int64_t>(number);
        switch (number % 4) {
        case 0: return Value::integer(integer * 4096);
        case 1: return Value::integer(integer);
        case 2: return Value::real(static_cast<double>(number));
        default: return pool.string(std::to_string(number));
        }
    }

private:
    std::seed_seq seed_{1};
    std::mt19937_64 random_{seed_};
};

TEST_F(Containers, SetFindsWhatItHoldsAndNothingThatHasLeft) {
    constexpr std::array<std::size_t, 1> only{};
    for (const std::size_t keys : {5, 100, 2000}) {
        RowSet set(1, &memory);
        std::map<std::size_t, Slot> held;
        for (int turn = 0; turn < 50'000; ++turn) {
            const std::size_t number = below(keys);
            const std::array row{key(number)};
            const auto known = held.find(number);
            ASSERT_EQ(set.find(row, only), known == held.end() ? noSlot : known->second);
            if (known == held.end()) {
                held[number] = set.insert(row, only).slot;
            } else if (below(3) == 0) {
                set.erase(known->second);
                held.erase(known);
            } else if (below(10 * keys) == 0) {
                set.clear();
                held.clear();
            }
        }
    }
}

TEST_F(Containers, QueueKeepsPositionsAsItWrapsAndGrows) {
    RowQueue queue(2, &memory);
    std::deque<std::pair<Instant, std::size_t>> held;
    Rows batch(2, &memory);
    Instant now = 0;
    for (std::size_t turn = 0; turn < 2000; ++turn) {
        batch.clear();
        for (std::size_t count = below(turn / 100 + 3); count > 0; --count) {
            now += static_cast<Instant>(below(2));
            const std::size_t position = queue.end() + batch.size();
            batch.append(now, std::array{key(position), key(position + 1)});
            held.emplace_back(now, position);
        }
        queue.append(batch.all());

        const RowQueue::Position first = queue.begin();
        const Instant oldest = now - static_cast<Instant>(below(turn / 20 + 2));
        queue.dropBefore(oldest);
        batch.clear();
        queue.moveDropped(first, batch.extend(queue.begin() - first).values);
        for (std::size_t i = 0; i < batch.size(); ++i, held.pop_front()) {
            ASSERT_LT(held.front().first, oldest);
            ASSERT_EQ(batch[i][1], key(held.front().second + 1));
        }

        ASSERT_EQ(queue.end() - queue.begin(), held.size());
        for (const auto& [time, position] : held) {
            ASSERT_GE(time, oldest);
            ASSERT_EQ(queue.time(position), time);
            ASSERT_EQ(queue[position][0], key(position));
            ASSERT_EQ(queue.endThrough(time - 1, queue.end()),
                      std::ranges::find(held, time, [](auto fact) { return fact.first; })->second);
        }
    }
}

/// Rows without values, whose times are given.
class Times final : public Cursor {
public:
    explicit Times(std::span<const Instant> times) : times_(times) {}

    Instant fetch(Rows& rows, std::size_t limit) override {
        for (; limit > 0 && !times_.empty(); --limit, times_ = times_.subspan(1)) {
            rows.append(times_.front());
        }
        return limit > 0 ? endOfTime : beginningOfTime;
    }

private:
    std::span<const Instant> times_;
};

TEST_F(Containers, AnySelectionOfRowsThatPassTheOrderCheckIsSorted) {
    int passed = 0;
    for (int turn = 0; turn < 3000; ++turn) {
        const std::size_t reach = 2 + below(12);
        const std::size_t jitter = 1 + below(20);
        OrderCheck check(reach);
        std::vector<Instant> times;
        bool admitted = true;
        for (std::size_t row = 0, count = below(60); row < count && admitted; ++row) {
            const auto time = static_cast<Instant>(row + below(jitter));
            admitted = check.admits(time);
            times.insert(times.end(), below(4) > 0 ? 1 : 0, time);
        }
        if (!admitted) {
            continue;
        }
        passed += std::ranges::is_sorted(times) ? 0 : 1;
        const auto cursor = inOrder(std::make_unique<Times>(times), 0, reach, &memory);
        Rows rows(0, &memory);
        for (Instant complete = beginningOfTime; complete != endOfTime;) {
            complete = cursor->fetch(rows, 1 + below(5));
            const auto isComplete = [=](Instant time) { return time <= complete; };
            ASSERT_EQ(std::count_if(rows.all().tags, rows.all().tags + rows.size(), isComplete),
                      std::ranges::count_if(times, isComplete));
        }
        ASSERT_TRUE(std::is_sorted(rows.all().tags, rows.all().tags + rows.size()));
    }
    EXPECT_GT(passed, 500);
}

}  // namespace
}  // namespace starql::engine
