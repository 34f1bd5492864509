#include "engine/solving/answer_streams.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "algebra/atom_rows.hpp"
#include "base/error.hpp"

namespace starql::engine {
namespace {

using algebra::Answers;
using algebra::Clause;
using testing::HasSubstr;
using enum Clause;

/// A proposition is a number, and an unbound value after it.
constexpr std::size_t groundWidth = 5;

struct Rule {
    Clause clause;
    int head;
    int premise = 0;
};
using Program = std::vector<Rule>;

Program operator+(Program left, const Program& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

/// Either that proposition or the next holds, and only the first is shown.
Program choice(int first) {
    return {{Unless, first, first + 1}, {Unless, first + 1, first}, {Shown, first}};
}

Program choices(int count, int first = 100) {
    return count == 0 ? Program() : choice(first) + choices(count - 1, first + 2);
}

/// The k-th program has the time 10k, from 10. Only the first `released` rows can be read.
class Programs final : public Cursor {
public:
    Programs(const std::vector<Program>& programs, const std::size_t& released)
        : released_(released) {
        Instant time = 0;
        for (const Program& program : programs) {
            time += 10;
            for (const Rule& rule : program) {
                rules_.emplace_back(time, rule);
            }
        }
    }

    Instant fetch(Rows& rows, std::size_t limit) override {
        for (; next_ < std::min(rules_.size(), released_) && limit > 0; ++next_, --limit) {
            const auto& [time, rule] = rules_[next_];
            rows.append(
                time,
                std::array{Value::integer(static_cast<int>(rule.clause)), Value::integer(rule.head),
                           Value(), rule.clause < Fact ? Value::integer(rule.premise) : Value(),
                           Value()});
        }
        return next_ < rules_.size() ? rules_[next_].first - 1 : endOfTime;
    }

private:
    std::vector<std::pair<Instant, Rule>> rules_;
    const std::size_t& released_;
    std::size_t next_ = 0;
};

/// Writes rows as `@time answer:proposition`, with each time once.
std::string textOf(const Rows& rows) {
    std::vector<std::string> words;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (rows.tag(index) != (index == 0 ? 10 : rows.tag(index - 1))) {
            words.push_back(fmt::format("@{}", rows.tag(index)));
        }
        const Row row = rows[index];
        EXPECT_FALSE(row[2].bound());
        words.push_back(std::to_string(row[0].asInteger()) +
                        (row[1].bound() ? fmt::format(":{}", row[1].asInteger()) : ""));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

class AnswerStreams : public testing::Test {
public:
    [[nodiscard]] std::string solve(const std::vector<Program>& programs,
                                    Answers answers = Answers::All) const {
        Workspace workspace(memoryLimit, {}, clingoPath);
        const std::size_t all = SIZE_MAX;
        Rows rows(solvedWidth(groundWidth), std::pmr::get_default_resource());
        readAll(*solved(std::make_unique<Programs>(programs, all), groundWidth, answers, workspace),
                rows, workspace.batchRows());
        return textOf(rows);
    }

    [[nodiscard]] std::string errorOf(const Program& program) const {
        try {
            return solve({program});
        } catch (const Error& error) {
            const Diagnostic& found = error.diagnostic();
            return fmt::format("{} {} {} {}", found.state(), found.message, found.detail,
                               found.hint);
        }
    }

    /// Puts a shell script in the place of clingo.
    void useSolver(std::string_view script) {
        clingoPath = directory / "solver";
        std::ofstream(clingoPath) << "#!/bin/sh\n" << script << '\n';
        std::filesystem::permissions(clingoPath, std::filesystem::perms::owner_all);
    }

    void SetUp() override { std::filesystem::create_directory(directory); }
    void TearDown() override { std::filesystem::remove_all(directory); }

    std::filesystem::path directory = testing::TempDir() + fmt::format("starql-{}", getpid());
    std::size_t memoryLimit = 1 << 26;
    std::string clingoPath = defaultClingoPath;
};

TEST_F(AnswerStreams, OfEachMode) {
    const struct {
        const char* name;
        Program program;
        const char* all;
        const char* cautious;
        const char* brave;
    } cases[] = {
        {"no rows", {}, "", "", ""},
        {"nothing shown", {{Fact, 1}}, "", "", ""},
        {"certain", {{Certain, 2}, {Certain, 1}, {Certain, 2}}, "1:1 1:2", "1:1 1:2", "1:1 1:2"},
        {"even loop", choice(1) + Program{{Shown, 2}}, "1:1 2:2", "", "1:1 1:2"},
        {"an empty one", choice(1), "1 2:1", "", "1:1"},
        {"hidden choice", {{Unless, 1, 2}, {Unless, 2, 1}}, "1 2", "", ""},
        {"certain atoms count in the order", choice(1) + Program{{Certain, 9}}, "1:1 1:9 2:9",
         "1:9", "1:1 1:9"},
        {"odd loop", {{Unless, 1, 1}, {Certain, 9}}, "0", "0", "0"},
        {"broken constraint", choice(1) + Program{{Fact, 5}, {Never, 5}}, "0", "0", "0"},
        {"deciding constraint", choice(1) + Program{{Never, 2}}, "1:1", "1:1", "1:1"},
        {"either way", choice(1) + Program{{If, 3, 1}, {If, 3, 2}, {Shown, 3}}, "1:1 1:3 2:3",
         "1:3", "1:1 1:3"},
        {"conjunction",
         choice(1) + choice(3) + Program{{IfAll, 5, 1}, {IfAll, 5, 3}, {IfAll, 5, 1}, {Never, 5}},
         "1 2:1 3:3", "", "1:1 1:3"},
        {"self-support", choice(1) + Program{{If, 3, 4}, {If, 4, 3}, {If, 3, 1}, {Shown, 4}},
         "1 2:1 2:4", "", "1:1 1:4"},
    };
    for (const auto& [name, program, all, cautious, brave] : cases) {
        EXPECT_EQ(solve({program}), all) << name;
        EXPECT_EQ(solve({program}, Answers::Cautious), cautious) << name;
        EXPECT_EQ(solve({program}, Answers::Brave), brave) << name;
    }
}

/// Sets of propositions, as bits.
unsigned leastModelOfReduct(const Program& program, unsigned candidate) {
    unsigned model = 0;
    const auto has = [](unsigned set, int proposition) { return (set >> proposition & 1U) != 0; };
    for (std::size_t round = 0; round < program.size(); ++round) {
        for (const Rule& rule : program) {
            const bool all = std::ranges::all_of(program, [&](const Rule& part) {
                return part.clause != IfAll || part.head != rule.head || has(model, part.premise);
            });
            if (rule.clause == Fact || (rule.clause == IfAll && all) ||
                (rule.clause == If && has(model, rule.premise)) ||
                (rule.clause == Unless && !has(candidate, rule.premise))) {
                model |= 1U << rule.head;
            }
        }
    }
    return model;
}

std::string answersByDefinition(const Program& program, int propositions) {
    std::multiset<std::set<int>> models;
    for (unsigned candidate = 0; candidate < 1U << propositions; ++candidate) {
        std::set<int> shown;
        bool stable = leastModelOfReduct(program, candidate) == candidate;
        for (const auto& [clause, head, premise] : program) {
            const bool holds = (candidate >> head & 1U) != 0;
            stable = stable && !(holds && clause == Never);
            if (holds && clause == Shown) {
                shown.insert(head);
            }
        }
        if (stable) {
            models.insert(shown);
        }
    }
    std::vector<std::string> words;
    int number = 0;
    for (const std::set<int>& shown : models) {
        if (++number; shown.empty() && models.size() > 1) {
            words.push_back(std::to_string(number));
        }
        for (const int proposition : shown) {
            words.push_back(fmt::format("{}:{}", number, proposition));
        }
    }
    return models.empty() ? "0" : fmt::format("{}", fmt::join(words, " "));
}

TEST_F(AnswerStreams, AreTheStableModels) {
    constexpr int propositions = 6;
    constexpr Clause clauses[] = {If, If, Unless, Unless, IfAll, IfAll, IfAll, Fact, Never, Shown};
    std::mt19937 random(1);
    const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
    for (int trial = 0; trial < 150; ++trial) {
        Program program = choices(below(3), 0) + Program{{Shown, 4}, {Shown, 5}};
        for (int count = below(9); count > 0; --count) {
            program.push_back(
                {clauses[below(std::size(clauses))], below(propositions), below(propositions)});
        }
        ASSERT_EQ(solve({program}), answersByDefinition(program, propositions)) << trial;
    }
}

TEST_F(AnswerStreams, TheFirstDoesNotDependOnTheOrderOfRows) {
    Program program = choices(8) + Program{{Certain, 1}};
    const std::string first = solve({program}, Answers::First);
    EXPECT_THAT(first, testing::MatchesRegex("1:1( 1:[0-9]+)*"));
    std::mt19937 random(1);
    for (int trial = 0; trial < 5; ++trial) {
        std::ranges::shuffle(program, random);
        EXPECT_EQ(solve({program}, Answers::First), first);
    }
}

TEST_F(AnswerStreams, FollowASourceThatPauses) {
    const std::vector<Program> programs{choice(1), {{Fact, 1}}, {}, {{Unless, 1, 1}}, choice(3)};
    const char* const expected[] = {"",
                                    "",
                                    "",
                                    "1 2:1",
                                    "1 2:1",
                                    "1 2:1 @40 0",
                                    "1 2:1 @40 0",
                                    "1 2:1 @40 0",
                                    "1 2:1 @40 0 @50 1 2:3"};
    // The budget decides how many rows are read at once.
    for (const std::size_t budget : {8192, 1 << 20}) {
        Workspace workspace(budget, {});
        std::size_t released = 0;
        const auto cursor = solved(std::make_unique<Programs>(programs, released), groundWidth,
                                   Answers::All, workspace);
        Rows rows(solvedWidth(groundWidth), std::pmr::get_default_resource());
        Instant complete = beginningOfTime;
        for (; released < std::size(expected); ++released) {
            for (bool moved = true; moved;) {
                const std::size_t count = rows.size();
                const Instant before = std::exchange(complete, cursor->fetch(rows, 1));
                ASSERT_GE(complete, before);
                ASSERT_TRUE(rows.size() == count ||
                            (rows.size() == count + 1 && rows.tag(count) > before));
                moved = rows.size() > count || complete > before;
            }
            EXPECT_EQ(textOf(rows), expected[released]) << released;
        }
        EXPECT_EQ(complete, endOfTime);
    }
}

TEST_F(AnswerStreams, StartAProcessOnlyForANewChoice) {
    const std::filesystem::path calls = directory / "calls";
    useSolver(fmt::format("printf x >>'{}'; exec clingo \"$@\"", calls.string()));
    const Program decided = choice(1) + Program{{Fact, 1}};
    EXPECT_EQ(solve({choice(1), decided, choice(3) + Program{{Certain, 1}}, {{Unless, 1, 1}}}),
              "1 2:1 @20 1:1 @30 1:1 2:1 2:3 @40 0");
    EXPECT_EQ(std::filesystem::file_size(calls), 2);
}

TEST_F(AnswerStreams, OfALongChainOfNegations) {
    Program chain{{Shown, 1}, {Shown, 2}, {Shown, 999}, {Shown, 1000}};
    for (int link = 1; link <= 1000; ++link) {
        chain.push_back({Unless, link, link - 1});
    }
    EXPECT_EQ(solve({chain}), "1:1 1:999");
}

/// Exactly one of so many propositions holds.
Program oneOf(int count, int first) {
    Program program;
    for (int own = first; own < first + count; ++own) {
        program.push_back({Unless, own, -own});
        for (int other = first; other < first + count; ++other) {
            program.push_back({If, -own, other == own ? 0 : other});
        }
    }
    return program;
}

TEST_F(AnswerStreams, HaveALimitUnlessTheyAreMerged) {
    EXPECT_THAT(solve({oneOf(100, 1) + oneOf(100, 101)}), testing::EndsWith(" 9999 10000"));
    EXPECT_THAT(errorOf(oneOf(73, 1) + oneOf(137, 101)),
                testing::MatchesRegex("54000 .* 10000 answer streams .*#answers.*"));
    EXPECT_EQ(solve({choices(40) + Program{{Certain, 1}}}, Answers::Cautious), "1:1");
    EXPECT_THAT(solve({choices(40)}, Answers::Brave), testing::EndsWith("1:176 1:178"));
}

TEST_F(AnswerStreams, CountAgainstTheBudget) {
    memoryLimit = 1 << 16;
    EXPECT_THAT(errorOf(choices(13)), HasSubstr("53200 state of the search for answer streams"));
}

TEST_F(AnswerStreams, NeedClingoEvenWithoutAChoice) {
    clingoPath = "no-such-clingo";
    EXPECT_THAT(errorOf({}), testing::MatchesRegex("38000 .*no-such-clingo.*gringo.*clingo_path."));
}

TEST_F(AnswerStreams, ReportAFailingSolver) {
    const std::pair<const char*, const char*> cases[] = {
        {"echo oops >&2; exit 65", "38000 .*status 65 and reported \"oops\".*"},
        {"kill -KILL $$", "38000 .*signal 9.*"},
        {"echo SATISFIABLE", "38000 .*status 0.*"},
        {"exit 33", "53200 state of the solver .*"},
        {"echo 0; exit 30", "38000 .*ends too early.*"},
        {"echo 1; echo SATISFIABLE; exit 30", "38000 .*not that of clingo.*"},
        {"echo 0x; echo SATISFIABLE; exit 30", "38000 .*not that of clingo.*"},
        {"echo SATISFIABLE; exit 30", "38000 .*not that of clingo.*"},
    };
    for (const auto& [script, error] : cases) {
        useSolver(script);
        EXPECT_THAT(errorOf(choice(1)), testing::MatchesRegex(error)) << script;
    }
}

}  // namespace
}  // namespace starql::engine
