#include "engine/solving/answer_streams.hpp"

#include <algorithm>
#include <limits>

#include "engine/solving/clingo.hpp"

namespace starql::engine {
namespace {

using algebra::Clause;

class SolvingCursor final : public Cursor {
public:
    SolvingCursor(std::unique_ptr<Cursor> programs, std::size_t groundWidth,
                  algebra::Answers answers, Workspace& workspace)
        : programs_(std::move(programs)),
          workspace_(workspace),
          memory_(&workspace.account("the search for answer streams")),
          clingo_(answers, workspace, memory_),
          input_(groundWidth, memory_),
          program_(solvedWidth(groundWidth) - 1, memory_),
          models_(memory_) {}

    /// Solves one pulse at most, since that may take long.
    Instant fetch(Rows& rows, std::size_t limit) override {
        if (!giving_ && readProgram()) {
            solve();
        }
        for (std::size_t count = 0; giving_ && count < limit; ++count) {
            giveRow(rows);
        }
        if (!program_.empty()) {
            return time_ - 1;
        }
        return next_ < input_.size() ? input_.tag(next_) - 1 : complete_;
    }

private:
    /// False if the source must wait, or has got further without a row.
    bool readProgram() {
        for (;;) {
            checkInterrupt();
            for (; next_ < input_.size(); ++next_) {
                if (!program_.empty() && input_.tag(next_) != time_) {
                    return true;
                }
                time_ = input_.tag(next_);
                program_.add(input_[next_]);
            }
            if (complete_ == endOfTime || (!program_.empty() && complete_ >= time_)) {
                return !program_.empty();
            }
            input_.clear();
            next_ = 0;
            const Instant before =
                std::exchange(complete_, programs_->fetch(input_, workspace_.batchRows()));
            if (input_.empty() && (program_.empty() || complete_ == before)) {
                return false;
            }
        }
    }

    void solve() {
        program_.close(workspace_.terms());
        findModels();
        const auto before = [](const auto& left, const auto& right) {
            checkInterrupt();
            return left < right;
        };
        for (Propositions& model : models_) {
            std::ranges::sort(model, before);
        }
        std::ranges::sort(models_, before);
        model_ = 0;
        place_ = 0;
        giving_ = true;
        if (models_.size() == 1 && models_.front().empty()) {
            leavePulse();
        }
    }

    void findModels() {
        models_.clear();
        const Verdicts verdicts = propagate(program_, memory_);
        Propositions common(memory_);
        for (const auto& [head, clause, premise] : program_.rules()) {
            if (verdicts[head] == Verdict::True && clause == Clause::Never) {
                return;
            }
            if (verdicts[head] == Verdict::True &&
                (clause == Clause::Shown || clause == Clause::Certain)) {
                common.push_back(head);
            }
        }
        if (std::ranges::find(verdicts, Verdict::Open) == verdicts.end()) {
            models_.emplace_back();
        } else {
            models_ = clingo_.solve(writeAspif(program_, verdicts, memory_));
        }
        for (Propositions& model : models_) {
            checkInterrupt();
            model.insert(model.end(), common.begin(), common.end());
        }
    }

    void giveRow(Rows& rows) {
        Value* row = rows.append(time_);
        *row++ = Value::integer(models_.empty() ? 0 : static_cast<std::int64_t>(model_) + 1);
        const std::size_t shown = models_.empty() ? 0 : models_[model_].size();
        if (shown == 0) {
            std::fill_n(row, rows.width() - 1, Value());
        } else {
            std::ranges::copy(program_.termsOf(models_[model_][place_]), row);
        }
        if (++place_ >= shown) {
            place_ = 0;
            if (++model_ >= models_.size()) {
                leavePulse();
            }
        }
    }

    void leavePulse() {
        giving_ = false;
        program_.clear();
    }

    std::unique_ptr<Cursor> programs_;
    Workspace& workspace_;
    std::pmr::memory_resource* memory_;
    Clingo clingo_;

    Rows input_;
    std::size_t next_ = 0;  ///< The first row of `input_` that is in no program yet.
    Instant complete_ = std::numeric_limits<Instant>::min();

    Instant time_ = 0;
    GroundProgram program_;  ///< Of `time_`, until its last row has been given.
    Models models_;
    bool giving_ = false;
    std::size_t model_ = 0;  ///< With `place_`, where the next row comes from.
    std::size_t place_ = 0;
};

}  // namespace

std::unique_ptr<Cursor> solved(std::unique_ptr<Cursor> programs, std::size_t groundWidth,
                               algebra::Answers answers, Workspace& workspace) {
    return std::make_unique<SolvingCursor>(std::move(programs), groundWidth, answers, workspace);
}

}  // namespace starql::engine
