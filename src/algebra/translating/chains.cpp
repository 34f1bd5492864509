// A chain is joined from its last link to its first. Each join is on equalities: on the time of the
// key's previous fact where a gap names that, and otherwise on blocks of time as long as the
// window, two of which hold all facts in reach.
#include "algebra/translating/chains.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "algebra/translating/comparisons.hpp"
#include "algebra/translating/expressions.hpp"
#include "algebra/translating/order_breaks.hpp"
#include "algebra/translating/times.hpp"

namespace starql::algebra::translating {
namespace {

class ChainJoin {
public:
    ChainJoin(Draft& draft, const ChainStep& step, const Window& window,
              std::span<const Relation> inputs)
        : draft_(draft), step_(step), inputs_(inputs), length_(window.from - window.to) {}

    Relation matches() && {
        const std::size_t last = step_.links.size() - 1;
        const Link link = linkAt(last);
        Select select(draft_, std::vector{link.from});
        end(select, {.key = link.key, .newest = link.time}, link, last);
        for (std::size_t index = last; index-- > 0;) {
            join(index);
        }
        return {name_,
                {partial_.oldest, partial_.newest},
                pick(partial_.kept + partial_.key, step_.outputs)};
    }

private:
    /// By the link at which a gap ends and by its track: the time of the newest fact before that
    /// link's, or null.
    using Previous = std::map<std::pair<std::size_t, std::size_t>, Value>;

    /// The facts that can fill a link, under the alias `r`.
    struct Link {
        std::string from;
        Value time;
        Row key;
        Row kept;
        Previous previous;
    };

    /// The sequences that fill a link and all later ones.
    struct Partial {
        Row key;
        Value newest;
        Value oldest;
        Row kept;
        Previous previous;
    };

    /// Its columns are the key and then the others.
    [[nodiscard]] Relation trackAt(std::size_t track) const {
        const Relation& input = inputs_[track];
        const auto& [key, kept] = step_.tracks[track];
        return {input.name,
                {input.times.front()},
                pick(input.columns, key) + pick(input.columns, kept)};
    }

    [[nodiscard]] Row keyOf(const Row& columns) const {
        return {columns.begin(), columns.begin() + std::ssize(step_.tracks.front().key)};
    }

    /// Adds a column with the time of the key's previous fact in a track.
    Relation withPrevious(Relation rows, bool ownTrack, std::size_t track) {
        std::string counted = rows.oldest();
        if (!ownTrack) {
            Relation others = trackAt(track);
            others.columns = keyOf(others.columns);
            others.columns.resize(rows.columns.size());
            others.times.push_back(boundTo(Family::Boolean, std::string(never)));
            rows.times.push_back(boundTo(Family::Boolean, std::string(always)));
            rows = draft_.unite("tracks", {rows, others});
            counted = provided(negation(rows.newest()), rows.oldest());
        }
        Select select(draft_, rows);
        const std::string frame =
            rows.oldest() + " RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING";
        rows.columns.push_back(
            select.add(perhaps(Family::State,
                               fmt::format("max({})", counted) + over(keyOf(rows.columns), frame)),
                       "previous"));
        rows = select.give("previous", rows.times, rows.columns);
        return ownTrack ? rows
                        : Select(draft_, rows)
                              .where(rows.newest())
                              .give("track", {rows.times.front()}, rows.columns);
    }

    Link linkAt(std::size_t index) {
        const std::size_t track = step_.links[index].track;
        Relation rows = trackAt(track);
        const auto width = std::ssize(rows.columns);
        std::map<std::size_t, std::size_t> places;
        for (const ChainLink& link : step_.links) {
            for (const ChainGap& gap : link.gaps) {
                if (gap.until == index && places.emplace(gap.track, rows.columns.size()).second) {
                    rows = withPrevious(rows, gap.track == track, gap.track);
                }
            }
        }
        const Row columns = qualified("r", rows.columns);
        Link link{.from = rows.name + " AS r",
                  .time = qualified("r", rows.times).front(),
                  .key = keyOf(columns)};
        link.kept = {columns.begin() + std::ssize(link.key), columns.begin() + width};
        for (const auto& [gapTrack, place] : places) {
            link.previous[{index, gapTrack}] = columns[place];
        }
        return link;
    }

    /// Whether the link's fact can only be one of the state before the next link's in its track.
    [[nodiscard]] bool followsGap(std::size_t index) const {
        const ChainLink& link = step_.links[index];
        return link.strict && std::ranges::count(link.gaps, ChainGap{link.track, index + 1}) > 0;
    }

    void join(std::size_t index) {
        const ChainLink& rule = step_.links[index];
        const Link link = linkAt(index);
        const std::string& time = link.time.onlyPart();
        const std::string block = followsGap(index) ? "" : spreadOverBlocks();
        const Partial later =
            transformed([](const Value& value) { return qualified("l", {value}).front(); });

        Select select(draft_, {name_ + " AS l", link.from});
        select.where(sameKey(draft_.target(), later.key, link.key))
            .where(infix(time, ">=", shifted(later.newest.onlyPart(), -length_)));
        if (block.empty()) {
            select.where(infix(time, "=", later.previous.at({index + 1, rule.track}).onlyPart()));
        } else {
            select.where(infix(floorOn(blocks(), time), "=", "l." + block))
                .where(infix(time, rule.strict ? "<" : "<=", later.oldest.onlyPart()));
        }
        for (const ChainGap& gap : rule.gaps) {
            const std::string& previous = later.previous.at({gap.until, gap.track}).onlyPart();
            select.where(infix(time, ">=", firstKnown({previous, time})));
        }
        end(select, later, link, index);
    }

    [[nodiscard]] Grid blocks() const { return {.step = length_ + 1}; }

    /// Gives each sequence once for each block that the next fact can lie in, and returns that
    /// column.
    std::string spreadOverBlocks() {
        Select select(draft_, std::vector{name_});
        std::string block = select.add(
            draft_.target().series(floorOn(blocks(), partial_.newest.onlyPart(), -length_),
                                   partial_.oldest.onlyPart(), blocks().step),
            "block");
        keep(select, "blocks");
        return block;
    }

    /// Puts a link before the later ones, and ends the query.
    void end(Select& select, Partial later, const Link& link, std::size_t index) {
        partial_ = std::move(later);
        partial_.oldest = link.time;
        partial_.kept = link.kept + partial_.kept;
        partial_.previous.insert(link.previous.begin(), link.previous.end());
        std::size_t unfilled = 0;
        for (const ChainLink& earlier : std::span(step_.links).first(index)) {
            unfilled += step_.tracks[earlier.track].kept.size();
        }
        const Row row = Row(unfilled) + partial_.kept + partial_.key;
        const ChainLink& rule = step_.links[index];
        for (const auto* conditions : {&rule.conditions, &rule.reach}) {
            for (const Expression& condition : *conditions) {
                select.where(holds(draft_.target(), condition, row));
            }
        }
        keep(select, "links");
    }

    void keep(Select& select, std::string_view stem) {
        partial_ = transformed([&](const Value& value) { return select.add(value); });
        name_ = select.give(stem, {}, {}).name;
    }

    template <typename Function>
    [[nodiscard]] Partial transformed(Function function) const {
        Partial result = partial_;
        result.newest = function(result.newest);
        result.oldest = function(result.oldest);
        std::ranges::transform(result.key, result.key.begin(), function);
        std::ranges::transform(result.kept, result.kept.begin(), function);
        for (auto& [gap, time] : result.previous) {
            time = function(time);
        }
        return result;
    }

    Draft& draft_;
    const ChainStep& step_;
    std::span<const Relation> inputs_;
    Duration length_;
    std::string name_;  ///< Of the query that has `partial_`.
    Partial partial_;
};

}  // namespace

Relation chained(Draft& draft, const ChainStep& step, const Window& window,
                 std::span<const Relation> inputs) {
    std::optional<Relation> breaks = orderBreaks(draft, step, inputs.front());
    return breaks ? std::move(*breaks) : ChainJoin(draft, step, window, inputs).matches();
}

}  // namespace starql::algebra::translating
