#include "algebra/sparql/windows.hpp"

#include <algorithm>

#include "algebra/starql/schedule.hpp"
#include "base/characters.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

using Occasion = Report::Occasion;

constexpr std::int64_t maxElements = 1'000'000'000'000;

bool has(const Tree* clause, std::string_view word) {
    return clause != nullptr && std::ranges::any_of(clause->children, [&](const Tree& keyword) {
               return equalsIgnoringCase(keyword.text, word);
           });
}

std::int64_t positive(std::int64_t length, std::string_view what, Span span) {
    if (length <= 0) {
        throw Error(ErrorCode::Syntax, "the {} of a window must be positive", what).at(span);
    }
    return length;
}

std::int64_t countOf(const Tree& number, std::string_view what) {
    if (syntax::datatypeOfNumber(number.text) != rdf::xsd::integer) {
        throw Error(ErrorCode::Syntax, "the {} of a count window must be a whole number", what)
            .at(number.span);
    }
    const std::optional<std::int64_t> count = rdf::parseInteger(number.text);
    if (!count || *count > maxElements) {
        throw Error(ErrorCode::LimitExceeded, "the {} of a count window is more than {}", what,
                    maxElements)
            .at(number.span);
    }
    return positive(*count, what, number.span);
}

class ExtentReader {
public:
    ExtentReader(const Tree& extent, bool continuous, Constants& constants)
        : constants_(&constants),
          extent_(&extent),
          slide_(extent.find(Kind::Slide)),
          report_(option(Kind::Report, "REPORT")),
          tick_(option(Kind::Tick, "TICK")),
          start_(startOf(option(Kind::Start, "START"))),
          atClose_(has(report_, "ON_WINDOW_CLOSE")),
          periodic_(has(report_, "PERIODIC")),
          onChange_(has(report_, "ON_CONTENT_CHANGE")),
          slides_(slide_ != nullptr || extent.find(Kind::Tumbling) != nullptr || atClose_ ||
                  periodic_ ||
                  (!continuous && scope().kind != Kind::Now && scope().kind != Kind::Unbounded)) {}

    [[nodiscard]] std::optional<Instant> start() const { return start_; }

    Window window() {
        if (scope().kind == Kind::Elements) {
            return countWindow();
        }
        return slides_ ? slidingWindow() : movingWindow();
    }

private:
    [[nodiscard]] const Tree& scope() const { return (*extent_)[0]; }

    [[nodiscard]] const Tree* option(Kind kind, std::string_view name) const {
        const Tree* first = extent_->find(kind);
        for (const Tree& child : extent_->children) {
            if (child.kind == kind && &child != first) {
                throw Error(ErrorCode::Syntax, "{} is given twice", name).at(child.span);
            }
        }
        return first;
    }

    /// An instant without a zone is in UTC, and a number counts milliseconds.
    std::optional<Instant> startOf(const Tree* clause) {
        const mapping::Stream universal{.timeUnit = oneSecond / 1000};
        return clause == nullptr ? std::nullopt
                                 : std::optional(Clock{.stream = &universal}.resolve(
                                       constants_->instant((*clause)[0])));
    }

    Duration lengthOf(const Tree& clause, std::string_view what) {
        return positive(constants_->fixedDuration(clause[0]), what, clause[0].span);
    }

    Duration range() {
        return scope().kind == Kind::Unbounded ? forever : lengthOf(scope(), "range");
    }

    /// Whether a change is reported at once, and not at the next close.
    [[nodiscard]] bool eager() const { return onChange_ && !atClose_ && !periodic_; }

    [[nodiscard]] Report eagerReport(bool timeDriven) const {
        return {.occasion = timeDriven ? Occasion::Change : Occasion::Arrival,
                .onlyNonEmpty = timeDriven && has(report_, "NON_EMPTY_CONTENT"),
                .eachElement = has(tick_, "TUPLE_DRIVEN")};
    }

    [[nodiscard]] Window countWindow() const {
        Count count{.size = countOf(scope()[0], "size")};
        if (slide_ != nullptr) {
            const Tree& step = (*slide_)[0];
            if (step.kind != Kind::Amount || step.children.size() > 1) {
                throw Error(ErrorCode::Syntax, "the step of a count window counts elements")
                    .hint("Give a number without a unit.")
                    .at(step.span);
            }
            count.step = countOf(step[0], "step");
        } else if (slides_) {
            count.step = count.size;
        }
        count.step = eager() ? 1 : count.step;
        return {.from = forever,
                .slide = {.origin = start_.value_or(0)},
                .start = start_,
                .count = count,
                .report = Report{.eachElement = !has(tick_, "BATCH_DRIVEN")}};
    }

    /// It ends at the pulse, whenever that is.
    Window movingWindow() {
        const bool now = scope().kind == Kind::Now;
        return {.from = now ? 0 : range(),
                .fromOpen = scope().kind == Kind::Range,
                .slide = {.origin = start_.value_or(0)},
                .start = start_,
                .report = eagerReport(has(tick_, "TIME_DRIVEN"))};
    }

    Window slidingWindow() {
        if (scope().kind == Kind::Now) {
            throw Error(ErrorCode::Syntax, "a NOW window neither slides nor closes")
                .hint("Give it a RANGE.")
                .at(extent_->span);
        }
        const bool unbounded = scope().kind == Kind::Unbounded;
        if (unbounded && slide_ == nullptr) {
            throw Error(ErrorCode::Syntax, "an ALL window closes only with a SLIDE")
                .at(extent_->span);
        }
        if (unbounded && eager()) {
            return movingWindow();
        }
        const Instant start = start_.value_or(0);
        const Duration length = range();
        const Duration step = slide_ != nullptr ? lengthOf(*slide_, "step") : length;
        if (periodic_ && atClose_ && !unbounded && length % step != 0) {
            throw Error(ErrorCode::InvalidValue, "no window closes at the end of a period")
                .hint("Make the range a multiple of the step, or drop one of the two policies.")
                .at(report_->span);
        }
        const bool everyStep = unbounded || (periodic_ && !atClose_);
        return {.from = length,
                .toOpen = true,
                .slide = {start + (everyStep ? step : length), step},
                .start = start,
                .growing = eager(),
                .report = eager() ? eagerReport(tick_ == nullptr || has(tick_, "TIME_DRIVEN"))
                                  : Report{onChange_ ? Occasion::Change : Occasion::Close,
                                           has(report_, "NON_EMPTY_CONTENT")}};
    }

    Constants* constants_;
    const Tree* extent_;
    const Tree* slide_;
    const Tree* report_;
    const Tree* tick_;
    std::optional<Instant> start_;
    bool atClose_;
    bool periodic_;
    bool onChange_;
    bool slides_;  ///< By its step, or else by its own length.
};

}  // namespace

void scheduleWindows(std::span<const Tree* const> extents, bool continuous, Constants& constants,
                     Query& query) {
    std::optional<Instant> earliest = endOfTime;  // None unless every window has a START.
    for (std::size_t source = 0; source < extents.size(); ++source) {
        ExtentReader reader(*extents[source], continuous, constants);
        query.sources[source].window = reader.window();
        earliest = std::min(earliest, reader.start());
    }
    query.timing.start = earliest;
}

}  // namespace starql::algebra::lowering
