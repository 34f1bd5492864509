// How far the historic runs under way have come, for the view starql.progress.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/database.hpp"

namespace starql::pg {

/// Adds to the counts of a run, in its leader or, as a copy, in a worker. By default to none.
class ProgressMeter {
public:
    void addRowsRead(std::size_t rows) const;

    /// The same rows, counting the pulses of `times` that they leave behind.
    [[nodiscard]] std::unique_ptr<engine::Cursor> follow(std::unique_ptr<engine::Cursor> rows,
                                                         TimeRange times) const;

private:
    friend class Progress;

    std::optional<std::size_t> entry_;
    std::optional<Grid> pulses_;  ///< At the times of their results, if known in advance.
    std::size_t stride_ = 1;      ///< So many pulses go by between two updates, at most.
};

/// Shows a run for as long as it lives. One that a mapping starts within another is not shown.
class Progress {
public:
    static constexpr std::size_t shownQueryBytes = 1024;

    explicit Progress(std::string_view query);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// The run has a pulse for each point of `grid` within `times`.
    void expect(Grid grid, TimeRange times);

    [[nodiscard]] const ProgressMeter& meter() const { return meter_; }

private:
    ProgressMeter meter_;
};

}  // namespace starql::pg
