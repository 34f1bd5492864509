#include "engine/lars_oracle.hpp"

#include <fmt/format.h>

#include "engine/lars_answers.hpp"
#include "syntax/lars_parser.hpp"

namespace starql::test::lars {
namespace {

using syntax::lars::Declaration;
using syntax::lars::Program;
using syntax::lars::Rule;

std::optional<Fact> factOf(const Declaration& declaration, const Row& row, Point at) {
    Fact fact{at, declaration.predicate.name};
    for (const syntax::lars::Name& column : declaration.columns) {
        const auto& value =
            row.values.at(std::ranges::find(columnNames, column.text) - columnNames.begin());
        if (!value) {
            return std::nullopt;
        }
        fact.arguments.push_back(*value);
    }
    return fact;
}

/// Leaves one answer stream, if there is any, where #answers asks for that.
void combine(std::vector<Facts>& answers, Program::Answers mode) {
    const bool brave = mode == Program::Answers::Brave;
    for (; (brave || mode == Program::Answers::Cautious) && answers.size() > 1;
         answers.pop_back()) {
        if (brave) {
            answers.front().merge(answers.back());
        } else {
            std::erase_if(answers.front(),
                          [&](const Fact& fact) { return !answers.back().contains(fact); });
        }
    }
}

class Oracle {
public:
    explicit Oracle(const Case& example)
        : program_(syntax::parseLars(example.program)),
          tick_(program_.tick ? pointsIn(*program_.tick, 1) : oneSecond) {
        for (const Declaration& declaration : program_.declarations) {
            for (const Row& row : example.rows) {
                if (row.table == declaration.relation.text) {
                    read(declaration, row);
                }
            }
        }
        std::ranges::sort(stream_, {}, [&](const Fact* fact) {
            return std::tie(fact->at, orders_.at(*fact), *fact);
        });
        separateFacts();
    }

    [[nodiscard]] std::optional<Expectation> expectation(std::optional<TimeRange> live) const {
        const Point lookahead = pointsIn(program_.lookahead, tick_);
        const bool isExplicit = !program_.timeline.empty();
        TimeRange points =
            extent_.empty() ? noTime : TimeRange{extent_.first, extent_.last + lookahead};
        if (isExplicit) {
            points = {std::stoll(program_.timeline[0].text), std::stoll(program_.timeline[1].text)};
        } else if (live && !extent_.empty()) {
            points.last = pointAt(live->last);
        }
        Expectation expectation{.anyOne = program_.answers == Program::Answers::First,
                                .timeline = {points.first * tick_, points.last * tick_},
                                .tick = tick_};
        for (Point now = points.first; now <= points.last; ++now) {
            const Point last = live && !isExplicit ? now + lookahead : points.last;
            const Stream whole =
                streamOf(points.first, last, live || program_.hidesFuture ? now : last);
            std::optional<std::vector<Facts>> answers =
                answerStreams(program_.rules, {whole, background_, now, tick_});
            if (!answers) {
                return std::nullopt;
            }
            combine(*answers, program_.answers);
            if (const auto texts = textsOf(*answers); texts != std::vector<std::string>{""}) {
                expectation.outcome[now * tick_] = texts;
            }
        }
        return expectation;
    }

private:
    [[nodiscard]] Point pointAt(Instant time) const { return Grid{0, tick_}.floor(time) / tick_; }

    void read(const Declaration& declaration, const Row& row) {
        const Point at = pointAt(row.time);
        const std::optional<Fact> fact = factOf(declaration, row, at);
        if (declaration.isStream) {
            extent_ = extent_.spanning({at, at});
        }
        if (fact && declaration.isStream) {
            const auto [known, isNew] = orders_.emplace(*fact, row.order);
            known->second = std::min(known->second, row.order);
            if (isNew) {
                stream_.push_back(&known->first);
            }
        } else if (fact) {
            background_.insert(*fact);
        }
    }

    /// A predicate that only facts define is background.
    void separateFacts() {
        std::set<std::string> derived;
        for (const Rule& rule : program_.rules) {
            if (!rule.head || rule.head->kind != Formula::Kind::Atom ||
                !rule.body.operands.empty()) {
                derived.insert(predicateOf(rule));
            }
        }
        const auto isBackground = [&](const Rule& rule) {
            return !derived.contains(predicateOf(rule));
        };
        const World origin{{0, 0}, background_};
        for (const Rule& rule : program_.rules) {
            if (isBackground(rule)) {
                background_.insert(Instance(origin, {}).demandsOf(rule.head.value()).at(0));
            }
        }
        std::erase_if(program_.rules, isBackground);
    }

    [[nodiscard]] Stream streamOf(Point first, Point last, Point lastVisible) const {
        Stream stream{first, last, stream_};
        std::erase_if(stream.atoms,
                      [&](const Fact* fact) { return fact->at < first || fact->at > lastVisible; });
        return stream;
    }

    [[nodiscard]] std::vector<std::string> textsOf(const std::vector<Facts>& answers) const {
        std::vector<std::string> texts;
        for (const Facts& answer : answers) {
            std::vector<std::string> atoms;
            for (const Fact& fact : answer) {
                if (program_.shown.empty() ||
                    std::ranges::count(program_.shown, fact.predicate,
                                       &syntax::lars::Signature::name) > 0) {
                    std::vector<std::string> arguments(fact.arguments.size());
                    std::ranges::transform(fact.arguments, arguments.begin(), textOf);
                    atoms.push_back(atomText(fact.predicate, arguments, fact.at));
                }
            }
            texts.push_back(answerText(atoms));
        }
        std::ranges::sort(texts);
        return texts;
    }

    Program program_;
    Duration tick_;
    Facts background_;
    std::map<Fact, std::optional<int>> orders_;  ///< The least order of each stream atom.
    std::vector<const Fact*> stream_;
    TimeRange extent_ = noTime;  ///< In points.
};

}  // namespace

std::string Expectation::objectionTo(const Outcome& given, TimeRange times) const {
    const auto answersAt = [](const Outcome& all, Instant time) {
        return all.contains(time) ? all.at(time) : std::vector<std::string>{""};
    };
    Outcome both = given;
    both.insert(outcome.lower_bound(times.first),
                outcome.upper_bound(std::max(times.last, times.first - 1)));
    for (const auto& each : both) {
        const Instant time = each.first;
        const auto actual = answersAt(given, time);
        const auto expected =
            answersAt(times.within({time, time}).empty() ? Outcome() : outcome, time);
        const bool agrees = anyOne && !expected.empty()
                                ? actual.size() == 1 && std::ranges::count(expected, actual[0]) > 0
                                : actual == expected;
        if (!agrees) {
            return fmt::format("point {} has {} answers [{}] instead of {} [{}]", time / tick,
                               actual.size(), fmt::join(actual, " | "), expected.size(),
                               fmt::join(expected, " | "));
        }
    }
    return std::string(noObjection);
}

std::optional<Expectation> expectationOf(const Case& example, std::optional<TimeRange> live) {
    return Oracle(example).expectation(live);
}

}  // namespace starql::test::lars
