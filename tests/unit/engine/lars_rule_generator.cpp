#include "engine/lars_rule_generator.hpp"

#include <utility>

#include <fmt/format.h>

#include "engine/query_generator.hpp"

namespace starql::test::lars {
namespace {

constexpr std::size_t maxVariables = 4;

template <typename T>
const T& anyOf(const std::vector<T>& items) {
    return items[between(0, static_cast<int>(items.size()) - 1)];
}

struct Variable {
    std::string name;
    Sort sort;
    bool computed = false;  ///< In a head it could make a recursion endless.
};

/// Where a formula stands.
struct Place {
    int depth = 0;  ///< How much further it may nest.
    int negations = 0;
    /// The number of negations under which the head's own level may be read; -1 for never.
    int loop = 0;
    bool binds = true;
    bool inBox = false;

    [[nodiscard]] Place inner() const { return {depth - 1, negations, loop, binds, inBox}; }
    [[nodiscard]] Place closed() const { return {depth - 1, negations, loop, false, inBox}; }
    [[nodiscard]] Place negated() const { return {depth - 1, negations + 1, loop, false, inBox}; }
    [[nodiscard]] Place boxed() const { return {depth - 1, negations, loop, binds, true}; }
};

/// Text is made from left to right, so that each part may use the variables that earlier ones bind.
class RuleGenerator {
public:
    RuleGenerator(const Vocabulary& vocabulary, int level)
        : vocabulary_(vocabulary), level_(level) {}

    std::string body(Loops loops) {
        Words parts(chance(45) ? between(2, 3) : 1);
        for (std::string& part : parts) {
            const int loop = !vocabulary_.stratified && chance(50) ? 1 : 0;
            const Place place{.depth = between(1, 3), .loop = loops == Loops::No ? -1 : loop};
            if (&part == &parts.front()) {
                part = chance(75) ? temporal(place) : formula(place);
            } else if (chance(25)) {
                part = comparison(place);
            } else {
                part = chance(place.loop == 1 ? 80 : 20) ? "not " + formula(place.negated())
                                                         : formula(place);
            }
        }
        if (chance(20)) {
            std::ranges::reverse(parts);
        }
        return fmt::format("{}", fmt::join(parts, ", "));
    }

    std::string head(const Predicate& predicate) {
        const std::string atom = headAtom(predicate);
        if (chance(usable(Sort::Time).empty() ? 12 : 70)) {
            return fmt::format("@({}) {}", time(), atom);
        }
        return chance(12) ? fmt::format("{} box {}", chance(50) ? interval() : timeWindow(), atom)
                          : atom;
    }

    std::string headAtom(const Predicate& predicate) {
        Words arguments;
        for (const Sort sort : predicate.sorts) {
            const std::vector<Variable> variables = usable(sort);
            if (variables.empty() || chance(5)) {
                arguments.push_back(sort == Sort::Time ? "now"
                                                       : generateConstant(vocabulary_, sort));
            } else if (sort == Sort::Number && chance(15)) {
                arguments.push_back(fmt::format("{} mod 3", arithmetic()));
            } else {
                const Variable& variable = anyOf(variables);
                arguments.push_back(variable.name + (variable.computed ? " mod 4" : ""));
            }
        }
        return atomOf(predicate.name, arguments);
    }

private:
    std::string formula(Place place) {
        if (place.depth <= 0) {
            return chance(3) ? oneOf({"true", "true", "false"}) : atom(place);
        }
        switch (between(0, 13)) {
        case 0:
        case 1: return atom(place);
        case 2: return "not " + formula(place.negated());
        case 3:
        case 4: return conjunction(place);
        case 5: return disjunction(place);
        case 6: return chance(50) ? implication(place) : disjunction(place);
        case 7: return modality(place);
        default: return temporal(place);
        }
    }

    std::string conjunction(Place place) {
        const std::string left = formula(place.inner());
        return fmt::format("({} & {})", left,
                           chance(35) ? comparison(place) : formula(place.inner()));
    }

    std::string implication(Place place) {
        const std::string left = formula(place.negated());
        return fmt::format("({} -> {})", left, formula(place.closed()));
    }

    /// Both sides bind the same variables, or one side has some that occur nowhere else.
    std::string disjunction(Place place) {
        const std::vector<Variable> before = scope_;
        const bool local = !place.inBox && chance(20);
        const std::string left = local ? atom(place) : formula(place.inner());
        const std::vector<Variable> after = std::exchange(scope_, before);
        Words right;
        for (std::size_t i = before.size(); i < after.size() && !local; ++i) {
            right.push_back(binderOf(after[i]));
            scope_.push_back(after[i]);
        }
        if (right.empty() || chance(40)) {
            right.push_back(chance(20) ? comparison(place.closed()) : formula(place.closed()));
        }
        return fmt::format("({} | {})", left, fmt::join(right, " & "));
    }

    std::string binderOf(const Variable& variable) {
        const Predicate& predicate = anyOf(vocabulary_.streams);
        Words arguments(predicate.sorts.size(), "_");
        if (variable.sort == Sort::Time && chance(70)) {
            return fmt::format("{} @{} {}", window(), variable.name,
                               atomOf(predicate.name, arguments));
        }
        const auto place = std::ranges::find(predicate.sorts, variable.sort);
        if (place == predicate.sorts.end()) {
            return fmt::format("{} = {}", variable.name,
                               generateConstant(vocabulary_, variable.sort));
        }
        arguments[place - predicate.sorts.begin()] = variable.name;
        return oneOf({"", "[2] diamond "}) + atomOf(predicate.name, arguments);
    }

    std::string temporal(Place place) {
        std::string text = chance(12) ? "reset " : "";
        text += window() + " ";
        if (chance(10)) {
            text += window() + " ";
        }
        return text + (chance(6) ? formula(place.inner()) : modality(place));
    }

    std::string modality(Place place) {
        const int choice = between(0, 19);
        if (choice < 8) {
            return "diamond " + formula(place.inner());
        }
        if (choice < 12) {
            return "box " + formula(place.boxed());
        }
        if (choice < 18) {
            const std::string point = bindsTime(place) ? fresh(Sort::Time) : time();
            return fmt::format("@({}) {}", point, formula(place.inner()));
        }
        return maximal(place);
    }

    /// Its ends use no variable that it binds itself.
    std::string maximal(Place place) {
        Words ends{time(), time()};
        place.loop = -1;
        const std::string operand = formula(place.boxed());
        for (std::string& end : ends) {
            end = bindsTime(place) ? fresh(Sort::Time) : end;
        }
        return fmt::format("<<{}>> box {}", fmt::join(ends, ", "), operand);
    }

    std::string window() {
        if (vocabulary_.tuples && chance(50)) {
            return tupleWindow();
        }
        return chance(12) ? interval() : timeWindow();
    }

    std::string length(int low, int high) {
        const int points = between(low, high);
        return chance(10) ? fmt::format("{} s", points * vocabulary_.tickSeconds)
                          : std::to_string(points);
    }

    std::string timeWindow() {
        const auto reach = [&] { return chance(8) ? "*" : length(0, 3); };
        std::string text = reach();
        if (chance(25)) {
            text = (chance(50) ? text + " +" : "+") + reach();
        }
        return fmt::format("[{}{}]", text, chance(15) ? " step " + length(1, 4) : "");
    }

    std::string interval() {
        const std::string first = time();
        return fmt::format("[{}..{}]", first,
                           chance(50) ? fmt::format("{} + {}", first, between(0, 3)) : time());
    }

    std::string tupleWindow() {
        std::string text = fmt::format("[#{}", between(1, 4));
        text += chance(25) ? fmt::format(" +{}", between(1, 3)) : "";
        const int share = chance(50) ? 60 : 0;
        Words parts;
        for (const Predicate& predicate : vocabulary_.streams) {
            Words positions;
            for (std::size_t i = 1; i <= predicate.sorts.size(); ++i) {
                if (chance(50)) {
                    positions.push_back(std::to_string(i));
                }
            }
            if (chance(share)) {
                parts.push_back(atomOf(predicate.name, positions));
            }
        }
        return fmt::format("{}{}{}]", text, parts.empty() ? "" : " by ", fmt::join(parts, "; "));
    }

    const Predicate& predicateAt(Place place) {
        if (chance(place.loop < 0 ? 40 : 70)) {
            const Predicate& derived = anyOf(vocabulary_.derived);
            if (derived.level < level_ ||
                (derived.level == level_ && place.negations == place.loop)) {
                return derived;
            }
        }
        return anyOf(!vocabulary_.background.empty() && chance(12) ? vocabulary_.background
                                                                   : vocabulary_.streams);
    }

    /// Its arithmetic uses no variable that it binds itself.
    std::string atom(Place place) {
        const Predicate& predicate = predicateAt(place);
        Words arguments(predicate.sorts.size());
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (predicate.sorts[i] == Sort::Number && chance(8)) {
                arguments[i] = arithmetic();
            }
        }
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (arguments[i].empty()) {
                arguments[i] = argument(predicate.sorts[i], place);
            }
        }
        return atomOf(predicate.name, arguments);
    }

    std::string argument(Sort sort, Place place) {
        if (!usable(sort).empty() && chance(place.binds ? 45 : 70)) {
            return anyOf(usable(sort)).name;
        }
        if (mayBind(place) && chance(75)) {
            return fresh(sort);
        }
        return chance(70) ? "_" : generateConstant(vocabulary_, sort);
    }

    std::string comparison(Place place) {
        const Sort sort = scope_.empty() ? Sort::Time : anyOf(scope_).sort;
        const std::string right = term(chance(8) ? Sort::Key : sort);
        if (mayBind(place) && chance(30)) {
            const std::string variable = fresh(sort, true);
            return chance(80) ? variable + " = " + right : right + " = " + variable;
        }
        const std::string left = usable(sort).empty() ? "now" : anyOf(usable(sort)).name;
        return fmt::format("{} {} {}", left, oneOf({"!=", "<", "<=", ">", ">=", "=", "!="}), right);
    }

    std::string term(Sort sort) {
        if (sort == Sort::Time) {
            return time();
        }
        return sort == Sort::Number && chance(50) ? arithmetic() : operand(sort);
    }

    std::string operand(Sort sort) {
        return !usable(sort).empty() && chance(65) ? anyOf(usable(sort)).name
                                                   : generateConstant(vocabulary_, sort);
    }

    std::string arithmetic() {
        const std::string left = operand(chance(5) ? Sort::Key : Sort::Number);
        if (!vocabulary_.fractions && chance(10)) {
            return fmt::format("({}{} ^ 2)", oneOf({"", "-"}), left);
        }
        const std::string operation =
            vocabulary_.fractions ? oneOf({"+", "-"}) : oneOf({"+", "-", "*", "/", "/", "mod"});
        return fmt::format("({} {} {})", left, operation, operand(Sort::Number));
    }

    std::string time() {
        const std::vector<Variable> times = usable(Sort::Time);
        std::string start = "now";
        if (!times.empty() && chance(80)) {
            start = anyOf(times).name;
        } else if (chance(25)) {
            return generateConstant(vocabulary_, Sort::Time);
        }
        if (chance(50)) {
            return start;
        }
        const std::string sign = oneOf({"-", "+"});
        return fmt::format("{} {} {}", start, sign,
                           !vocabulary_.fractions && chance(25) ? operand(Sort::Number)
                                                                : std::to_string(between(1, 2)));
    }

    [[nodiscard]] bool bindsTime(Place place) const { return mayBind(place) && chance(80); }

    [[nodiscard]] bool mayBind(Place place) const { return place.binds && count_ < maxVariables; }

    std::string fresh(Sort sort, bool computed = false) {
        scope_.push_back({fmt::format("{}{}", "KNT"[static_cast<int>(sort)], ++count_), sort,
                          computed && sort != Sort::Key});
        return scope_.back().name;
    }

    [[nodiscard]] std::vector<Variable> usable(Sort sort) const {
        std::vector<Variable> variables = scope_;
        std::erase_if(variables, [&](const Variable& variable) { return variable.sort != sort; });
        return variables;
    }

    const Vocabulary& vocabulary_;
    int level_;
    std::vector<Variable> scope_;
    std::size_t count_ = 0;
};

}  // namespace

std::string generateConstant(const Vocabulary& vocabulary, Sort sort) {
    switch (sort) {
    case Sort::Key: return oneOf({"x", "y", "\"x\"", "\"Z\""});
    case Sort::Number:
        return vocabulary.fractions && chance(30) ? oneOf({"0.5", "1.0"})
                                                  : std::to_string(between(0, 2));
    case Sort::Time: break;
    }
    return std::to_string(vocabulary.origin + between(-1, dataPoints + 1));
}

std::string generateRule(const Vocabulary& vocabulary, const Predicate* head, Loops loops) {
    RuleGenerator generator(vocabulary,
                            head != nullptr ? head->level : vocabulary.derived.back().level + 1);
    const std::string body = generator.body(loops);
    return fmt::format("{}:- {}.\n", head != nullptr ? generator.head(*head) + " " : "", body);
}

std::string generateChoice(const Vocabulary& vocabulary, const Predicate& one,
                           const Predicate& other) {
    RuleGenerator generator(vocabulary, one.level);
    const std::string body = generator.body(Loops::No);
    const std::string first = generator.headAtom(one);
    return fmt::format("{0} :- {2}, not {1}.\n{1} :- {2}, not {0}.\n", first,
                       generator.headAtom(other), body);
}

std::string atomOf(const std::string& predicate, const Words& arguments) {
    return arguments.empty() ? predicate
                             : fmt::format("{}({})", predicate, fmt::join(arguments, ", "));
}

}  // namespace starql::test::lars
