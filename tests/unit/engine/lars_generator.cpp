#include "engine/lars_generator.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "engine/lars_rule_generator.hpp"
#include "engine/query_generator.hpp"

namespace starql::test::lars {
namespace {

class CaseGenerator {
public:
    Case generate() {
        vocabulary_ = {.origin = std::stoi(oneOf({"0", "0", "-6", "1700"})),
                       .tickSeconds = std::stoi(oneOf({"1", "1", "2", "60"})),
                       .stratified = !chance(20),
                       .fractions = chance(10),
                       .tuples = chance(35)};
        declarePredicates();
        chooseDerived();
        addDirectives();
        addRules();
        return {text_, rows()};
    }

private:
    /// Each letter of `columns` is one.
    Predicate declare(std::string_view directive, const std::string& name, std::string_view table,
                      std::string_view columns) {
        Predicate predicate{name};
        for (const char column : columns) {
            predicate.sorts.push_back(column == 'k' ? Sort::Key : Sort::Number);
        }
        text_ += fmt::format("#{} {}/{} = {}({}).\n", directive, name, columns.size(), table,
                             fmt::join(columns, ", "));
        return predicate;
    }

    void declarePredicates() {
        const auto columns = [] {
            return oneOf({"k", "n", "", "kn", "kn", "nm", "m", "nk", "nn", "knm"});
        };
        const Words names{"b", "a", "c"};
        for (int i = 0, count = between(1, 3); i < count; ++i) {
            tables_.emplace_back(streamNames.at(between(0, i)));
            vocabulary_.streams.push_back(declare("stream", names[i], tables_.back(), columns()));
        }
        if (chance(35)) {
            vocabulary_.background.push_back(
                declare("background", "e", backgroundTable, columns()));
        }
    }

    static std::vector<Sort> sorts() {
        std::vector<Sort> sorts(between(0, 2));
        std::ranges::generate(
            sorts, [] { return chance(15) ? Sort::Time : static_cast<Sort>(between(0, 1)); });
        return sorts;
    }

    void chooseDerived() {
        const Words names{"p", "q", "r", "w"};
        int level = 0;
        for (int i = 0, count = between(vocabulary_.stratified ? 1 : 2, 4); i < count; ++i) {
            level += (vocabulary_.stratified || i > 1) && !chance(35) ? 1 : 0;
            vocabulary_.derived.push_back({names[i], sorts(), level});
        }
    }

    void addDirectives() {
        if (vocabulary_.tickSeconds > 1) {
            text_ += fmt::format("#tick {} s.\n", vocabulary_.tickSeconds);
        }
        if (chance(50)) {
            const int first = vocabulary_.origin + between(-2, 2);
            text_ += fmt::format("#timeline {}..{}.\n", first,
                                 first + (chance(5) ? between(0, 2) : between(6, 11)));
        } else if (chance(35)) {
            text_ += fmt::format("#lookahead {}.\n", between(0, 3));
        }
        text_ += chance(25) ? "#visible past.\n" : "";
        if (chance(vocabulary_.stratified ? 5 : 40)) {
            text_ += fmt::format("#answers {}.\n", oneOf({"all", "first", "cautious", "brave"}));
        }
        const int share = chance(20) ? 60 : 0;
        for (const Predicate& predicate : vocabulary_.derived) {
            text_ += chance(share)
                         ? fmt::format("#show {}/{}.\n", predicate.name, predicate.sorts.size())
                         : "";
        }
    }

    void addFact(const Predicate& predicate) {
        Words arguments(predicate.sorts.size());
        std::ranges::transform(predicate.sorts, arguments.begin(),
                               [&](Sort sort) { return generateConstant(vocabulary_, sort); });
        text_ += atomOf(predicate.name, arguments) + ".\n";
    }

    void addRules() {
        if (chance(20)) {
            vocabulary_.background.push_back({"f", sorts()});
            for (int count = between(1, 3); count > 0; --count) {
                addFact(vocabulary_.background.back());
            }
        }
        const bool chooses = !vocabulary_.stratified && chance(70);
        if (chooses) {
            text_ += generateChoice(vocabulary_, vocabulary_.derived[0], vocabulary_.derived[1]);
        }
        for (const Predicate& predicate : vocabulary_.derived) {
            if (!chooses || predicate.level > 0 || chance(30)) {
                text_ +=
                    generateRule(vocabulary_, &predicate, chance(15) ? Loops::Perhaps : Loops::No);
            }
            for (int count = chance(40) ? between(1, 2) : 0; count > 0; --count) {
                text_ += generateRule(vocabulary_, &predicate, Loops::Perhaps);
            }
            if (chance(4)) {
                addFact(predicate);
            }
        }
        if (chance(vocabulary_.stratified ? 8 : 30)) {
            text_ += generateRule(vocabulary_, nullptr, Loops::No);
        }
    }

    [[nodiscard]] std::vector<std::optional<Constant>> values() const {
        std::vector<std::optional<Constant>> values{
            oneOf({"x", "x", "x", "y", "y", "Z"}), static_cast<double>(between(0, 2)),
            between(0, 2) / (vocabulary_.fractions ? 2.0 : 1.0)};
        if (chance(15)) {
            values[between(0, 2)].reset();
        }
        return values;
    }

    [[nodiscard]] std::vector<Row> rows() const {
        const Duration tick = vocabulary_.tickSeconds * oneSecond;
        const bool ordered = chance(60);
        std::vector<Row> rows;
        for (int count = chance(95) ? between(8, 22) : between(0, 3); count > 0; --count) {
            const Duration offset = chance(30) ? between(1, 3) * tick / 4 : 0;
            rows.push_back({oneOf(tables_),
                            (vocabulary_.origin + between(0, dataPoints)) * tick + offset,
                            values()});
            if (chance(10)) {
                rows.push_back(rows.back());
            }
        }
        std::ranges::stable_sort(rows, {}, &Row::time);
        for (Row& row : rows) {
            row.order = ordered ? std::optional(between(0, 5)) : std::nullopt;
        }
        for (int count = between(0, 4); count > 0; --count) {
            rows.push_back({std::string(backgroundTable), 0, values()});
        }
        return rows;
    }

    Vocabulary vocabulary_;
    Words tables_;
    std::string text_;
};

}  // namespace

bool checkCases(const std::function<void(const Case&)>& property) {
    setenv("RC_PARAMS", "seed=1 max_success=400", 0);
    return rc::check([&] {
        const Case example = CaseGenerator().generate();
        RC_LOG() << example.program << insertionsOf(example.rows);
        property(example);
    });
}

}  // namespace starql::test::lars
