#include "engine/near_order.hpp"

#include <numeric>
#include <vector>

namespace starql::engine {
namespace {

/// Holds back the newest `reach` rows, as a later row can overtake no others.
class SortingCursor final : public Cursor {
public:
    SortingCursor(std::unique_ptr<Cursor> input, std::size_t width, std::size_t reach,
                  std::pmr::memory_resource* memory)
        : input_(std::move(input)),
          reach_(reach),
          held_(width, memory),
          spare_(width, memory),
          order_(memory) {}

    Instant fetch(Rows& rows, std::size_t limit) override {
        while (input_ && held_.size() - given_ <= reach_) {
            checkInterrupt();
            refill();
        }
        const std::size_t count = std::min(limit, held_.size() - given_ - (input_ ? reach_ : 0));
        for (const std::size_t end = given_ + count; given_ < end; ++given_) {
            rows.append(held_.tag(given_), held_[given_]);
        }
        return given_ == held_.size() ? endOfTime : held_.tag(given_ - 1) - 1;
    }

private:
    void refill() {
        held_.dropFirst(std::exchange(given_, 0));
        if (input_->fetch(held_, reach_) == endOfTime) {
            input_.reset();
        }
        const RowsToRead held = held_.all();
        if (std::is_sorted(held.tags, held.tags + held.size)) {
            return;
        }
        order_.resize(held.size);
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, {}, [&](std::size_t row) { return held.tags[row]; });
        spare_.clear();
        for (const std::size_t row : order_) {
            spare_.append(held.tags[row], held[row]);
        }
        std::swap(held_, spare_);
    }

    std::unique_ptr<Cursor> input_;  ///< Null once it is exhausted.
    std::size_t reach_;
    Rows held_;  ///< In order.
    std::size_t given_ = 0;
    Rows spare_;
    std::pmr::vector<std::size_t> order_;
};

}  // namespace

std::unique_ptr<Cursor> inOrder(std::unique_ptr<Cursor> rows, std::size_t width, std::size_t reach,
                                std::pmr::memory_resource* memory) {
    return std::make_unique<SortingCursor>(std::move(rows), width, reach, memory);
}

}  // namespace starql::engine
