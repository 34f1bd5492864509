// A LARS program over tables in memory.
#pragma once

#include "engine/lars_case.hpp"
#include "engine/scenario.hpp"

namespace starql::test::lars {

enum class Mode : bool { Stored, Live };

class ProgramScenario final : public Scenario {
public:
    explicit ProgramScenario(Case example, Mode mode = Mode::Stored)
        : case_(std::move(example)), mode_(mode) {}

    [[nodiscard]] algebra::Script lower() const override;
    void unfold(algebra::Query& query, std::vector<algebra::Read>& reads) const override;
    [[nodiscard]] std::vector<StoredRow> rowsOf(const algebra::Read& read,
                                                TimeRange range) const override;
    [[nodiscard]] std::vector<Arrival> arrivals() const override;

private:
    Case case_;
    Mode mode_;
};

}  // namespace starql::test::lars
