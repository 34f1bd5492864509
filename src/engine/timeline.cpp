#include "engine/timeline.hpp"

#include <limits>
#include <utility>

#include "algebra/atom_rows.hpp"

namespace starql::engine {
namespace {

/// Calls `amend(rows, index)` for each row of another cursor. No time may become earlier, so that
/// what was complete stays so.
template <typename Amend>
class AmendingCursor final : public Cursor {
public:
    AmendingCursor(std::unique_ptr<Cursor> input, Amend amend)
        : input_(std::move(input)), amend_(amend) {}

    Instant fetch(Rows& rows, std::size_t limit) override {
        const std::size_t first = rows.size();
        const Instant complete = input_->fetch(rows, limit);
        for (std::size_t index = first; index < rows.size(); ++index) {
            amend_(rows, index);
        }
        return complete;
    }

private:
    std::unique_ptr<Cursor> input_;
    Amend amend_;
};

template <typename Amend>
std::unique_ptr<Cursor> amended(std::unique_ptr<Cursor> input, Amend amend) {
    return std::make_unique<AmendingCursor<Amend>>(std::move(input), amend);
}

}  // namespace

std::unique_ptr<Cursor> movedToPulses(std::unique_ptr<Cursor> facts, Grid pulses) {
    return amended(std::move(facts), [pulses, pulse = std::numeric_limits<Instant>::min()](
                                         Rows& rows, std::size_t index) mutable {
        if (rows.tag(index) > pulse) {
            pulse = pulses.ceil(rows.tag(index));
        }
        rows.overwrite(index, pulse);
    });
}

std::unique_ptr<Cursor> withPointsFilledIn(std::unique_ptr<Cursor> result, Duration tick) {
    return amended(std::move(result), [tick](Rows& rows, std::size_t index) {
        using algebra::atom_column::at, algebra::atom_column::predicate;
        if (const Row row = rows[index]; row[predicate].bound() && !row[at].bound()) {
            const Instant time = rows.tag(index);
            rows.overwrite(index, time)[at] = Value::integer(time / tick);
        }
    });
}

}  // namespace starql::engine
