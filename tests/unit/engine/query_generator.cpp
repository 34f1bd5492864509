#include "engine/query_generator.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include "rdf/vocabulary.hpp"

namespace starql::test {
namespace {

std::string allOf(const Words& conjuncts) {
    return fmt::format("{}", fmt::join(conjuncts, " AND "));
}

/// The variables that a formula may use.
struct Scope {
    Words indexes;
    Words values;
};

/// The parts of "facts at some states, and conditions on them".
struct Sequence {
    Words indexes;
    Words values;
    Words atoms;
    Words conditions;
};

class Generator {
public:
    explicit Generator(bool observations) : observations_(observations) {}

    std::string script() {
        std::string text = "PREFIX : <http://example.org/>\n";
        if (chance(15)) {
            const Sequence body = sequence({}, 0);
            text += fmt::format(
                "CREATE {} derived AS CONSTRUCT GRAPH NOW{} {{ ?x :c {} }} {} "
                "WHERE {{ ?x a :Probe }} HAVING {}\n",
                streamKind(), oneOf({"", " + 1s", " - 2s"}), body.values.front(), input("t"),
                exists(body, false));
            return text + query("derived");
        }
        return text + query("t");
    }

private:
    static std::string streamKind() {
        return oneOf({"STREAM", "STREAM", "STREAM", "ISTREAM", "DSTREAM"});
    }

    std::string query(const std::string& second) {
        std::string text = "CREATE " + streamKind() + " result AS ";
        const std::string from = input(second);
        Scope scope;
        observation_ = observations_ && chance(60) ? "?o" : "";
        const std::string where =
            !observation_.empty()
                ? oneOf({"?o :by ?x", "?o :by ?x . ?p :by ?x"})
                : oneOf({"?x a :Probe", "?x :limit ?limit", "?x :a ?any", "?x a :Probe ; :b ?w"});
        secondObservation_ = where.ends_with("?p :by ?x");
        for (const std::string variable : {"?limit", "?w"}) {
            if (where.ends_with(variable)) {
                scope.values.push_back(variable);
            }
        }
        const std::string rest = fmt::format("{} WHERE {{ {} }}{}", from, where,
                                             chance(10) ? " SEQUENCE BY Floor(2s) AS seq" : "");
        if (chance(60)) {
            return text + fmt::format("SELECT ?x {} HAVING {}", rest, formula(scope, 2));
        }
        const Sequence body = sequence(scope, 1);
        const std::string value = oneOf(body.values);
        if (chance(50)) {
            return text + fmt::format("SELECT {} {} {} HAVING {}", oneOf({"?x", ""}),
                                      fmt::join(body.values, " "), rest, exists(body, false));
        }
        const bool grouped = chance(80);
        return text + fmt::format("SELECT {} {} AS ?result {} HAVING {} {}", grouped ? "?x" : "",
                                  aggregate(value, body), rest, exists(body, false),
                                  grouped ? "GROUP BY ?x" : "");
    }

    static std::string aggregate(const std::string& value, const Sequence& body) {
        if (chance(20)) {
            return fmt::format("{}({}, {})", oneOf({"CORR", "SLOPE"}), value,
                               oneOf({body.values.front(), body.indexes.front()}));
        }
        return fmt::format("{}({}{})",
                           oneOf({"MAX", "MIN", "COUNT", "SUM", "AVG", "MEDIAN", "STDDEV"}),
                           chance(15) ? "DISTINCT " : "", chance(10) ? oneOf(body.indexes) : value);
    }

    static std::string window() {
        const int to = chance(20) ? between(1, 4) : 0;
        const int from = to + between(0, 10);
        return fmt::format("[NOW - {}s, NOW - {}s] -> {}s", from, to, between(1, 3));
    }

    static std::string input(const std::string& second) {
        const std::string first = window();
        std::string text = fmt::format("FROM STREAM s {}, {} {}{}", first, second,
                                       chance(20) ? "2s <- " : "", chance(25) ? window() : first);
        if (chance(30)) {
            text += fmt::format(" USING PULSE WITH START = {}s, END = {}s, FREQUENCY = {}s",
                                between(0, 9), between(20, 60), between(1, 4));
        }
        return text;
    }

    std::string formula(const Scope& scope, int depth) {
        if (depth > 0 && chance(20)) {
            const std::string left = formula(scope, depth - 1);
            return fmt::format("({}) {} ({})", left, oneOf({"OR", "AND"}),
                               formula(scope, depth - 1));
        }
        Sequence body = sequence(scope, depth);
        if (body.conditions.empty() || chance(60)) {
            return (chance(35) ? "NOT " : "") + exists(body, true);
        }
        const std::string conclusion = body.conditions.back();
        body.conditions.pop_back();
        body.atoms.insert(body.atoms.end(), body.conditions.begin(), body.conditions.end());
        return fmt::format("FORALL {} IN seq {} (IF {} THEN {})", fmt::join(body.indexes, ", "),
                           fmt::join(body.values, ", "), allOf(body.atoms), conclusion);
    }

    static std::string exists(Sequence body, bool bindsValues) {
        for (const std::string& condition : body.conditions) {
            body.atoms.insert(body.atoms.begin() + between(0, static_cast<int>(body.atoms.size())),
                              condition);
        }
        return fmt::format("EXISTS {} IN seq {} ({})", fmt::join(body.indexes, ", "),
                           fmt::join(bindsValues ? body.values : Words(), ", "), allOf(body.atoms));
    }

    /// Facts of one property that follow each other, as those of a peak do.
    Sequence neighbours() {
        Sequence result;
        for (int links = between(2, 4); links > 0; --links) {
            const std::string index = fresh("i");
            const std::string value = fresh("?v");
            result.atoms.push_back(fmt::format("GRAPH {} {{ ?x :a {} }}", index, value));
            if (!result.indexes.empty()) {
                result.conditions.push_back(fmt::format("{} < {}", result.indexes.back(), index));
                result.conditions.push_back(fmt::format(
                    "NOT EXISTS {0} IN seq {1} ({2} < {0} < {3} AND GRAPH {0} {{ ?x :a {1} }})",
                    fresh("m"), fresh("?g"), result.indexes.back(), index));
                result.conditions.push_back(fmt::format("{} {} {}", value,
                                                        oneOf({"<", "<=", ">=", "!="}),
                                                        chance(80) ? oneOf(result.values) : "2"));
            }
            result.indexes.push_back(index);
            result.values.push_back(value);
        }
        return result;
    }

    Sequence sequence(Scope scope, int depth) {
        if (depth > 0 && chance(8)) {
            return neighbours();
        }
        Sequence result;
        for (int links = between(1, depth > 0 ? 3 : 2); links > 0; --links) {
            const std::string index = fresh("i");
            const bool repeats = !result.values.empty() && chance(8);
            const std::string value = repeats ? result.values.back() : fresh("?v");
            result.atoms.push_back(atom(index, value));
            if (!scope.indexes.empty()) {
                relate(result, chance(85) ? scope.indexes.back() : oneOf(scope.indexes), index);
            }
            scope.indexes.push_back(index);
            result.indexes.push_back(index);
            if (!repeats) {
                scope.values.push_back(value);
                result.values.push_back(value);
            }
        }
        if (chance(20)) {
            result.conditions.push_back(fmt::format(
                "{} {} {}", oneOf(result.indexes), oneOf({"=", "=", "!=", "<", "<=", ">", ">="}),
                oneOf({"max", "max", "min", "2", "3", "min - 1", "max - 1", "max - 2", "max + 1",
                       "min + 1"})));
        }
        if (chance(8)) {
            result.conditions.push_back(noneGreater(oneOf(result.values)));
        }
        for (const std::string& index : result.indexes) {
            if (chance(12)) {
                result.conditions.push_back(noneBeyond(index));
            }
        }
        if (depth > 0 && chance(15)) {
            result.conditions.push_back("(" + formula(scope, depth - 1) + ")");
        }
        for (int count = chance(20) ? between(0, 2) : 1; count > 0; --count) {
            result.conditions.push_back(comparison(scope));
        }
        return result;
    }

    std::string noneBeyond(const std::string& index) {
        return fmt::format("NOT EXISTS {0} IN seq ({0} {1} {2} AND GRAPH {0} {{ {3} {4} {5} }})",
                           fresh("m"), oneOf({">", ">", "<", "<", ">=", "<="}), index,
                           chance(85) ? "?x" : fresh("?other"), property(), fresh("?g"));
    }

    std::string noneGreater(const std::string& value) {
        return fmt::format("FORALL {0} IN seq {1} (IF GRAPH {0} {{ ?x {2} {1} }} THEN {1} {3} {4})",
                           fresh("m"), fresh("?g"), property(),
                           oneOf({"<=", "<", "- 1 <=", ">=", "* -2 <"}), value);
    }

    static std::string property() { return oneOf({":a", ":a", ":a", ":b", ":c"}); }

    std::string atom(const std::string& index, const std::string& value) {
        const auto graph = [&](const std::string& triples) {
            return fmt::format("GRAPH {} {{ {} }}", index, triples);
        };
        if (observations_ && chance(70)) {
            return graph(!observation_.empty() && chance(60)
                             ? fmt::format("{} :result {}",
                                           secondObservation_ && chance(50) ? "?p" : observation_,
                                           value)
                             : fmt::format("{} :by ?x ; :result {}", fresh("?o"), value));
        }
        const std::string subject = chance(8) ? oneOf({":k0", fresh("?other")}) : "?x";
        const std::string triple = fmt::format("{} {} {}", subject, property(), value);
        switch (chance(25) ? between(0, 3) : -1) {
        case 0: return graph(fmt::format("{} ; {} {}", triple, property(), fresh("?local")));
        case 1: return graph(triple + " . ?x a :Probe");
        case 2: return fmt::format("({} OR {})", graph("?x :a " + value), graph("?x :c " + value));
        case 3:
            return fmt::format("{} AND NOT {}", graph(triple),
                               graph("?x :b " + oneOf({value, "1"})));
        default: return graph(triple);
        }
    }

    void relate(Sequence& sequence, const std::string& earlier, const std::string& later) {
        if (chance(90)) {
            sequence.conditions.push_back(
                chance(75) ? fmt::format("{} < {}", earlier, later)
                           : fmt::format("{} {} {}", later,
                                         oneOf({">=", ">", "!=", "=", "<", "- 1 =", "= 2 +",
                                                "< 3 +", ">= 1 +", "> 1 +", "+ 1 =", "!= 1 +"}),
                                         earlier));
        }
        if (chance(15)) {
            sequence.conditions.push_back(
                fmt::format(fmt::runtime(oneOf({"TIME({1}) - TIME({0}) <= 4",
                                                "TIME({0}) < TIME({1})", "{1} - {0} < 4"})),
                            earlier, later));
        }
        if (chance(25)) {
            const std::string index = fresh("m");
            const std::string value = fresh("?g");
            sequence.conditions.push_back(fmt::format(
                "NOT EXISTS {0} IN seq {1} ({2} < {0} < {3} AND GRAPH {0} {{ ?x {4} {1} }}{5})",
                index, value, earlier, later, property(),
                chance(25)
                    ? fmt::format(
                          " AND {} > {}", value,
                          oneOf({"1", sequence.values.empty() ? "2" : sequence.values.back()}))
                    : ""));
        }
    }

    static std::string comparison(const Scope& scope) {
        const std::string left = scope.values.back();
        const std::size_t count = scope.values.size();
        std::string right = count > 1 ? scope.values[count - 2] : "2";
        if (chance(30)) {
            right = oneOf({right + " + 0.5", right + " * -1 + 4", right + " * 10 + " + left,
                           right + " * 0", right + " / " + oneOf(scope.values),
                           "ABS(" + right + " - 2)", right + " - " + oneOf(scope.values),
                           oneOf(scope.values), "2"});
        }
        if (chance(8)) {
            return fmt::format("ABS({} - {}) {} 1", left, right, oneOf({">", ">=", "<", "<="}));
        }
        if (chance(5)) {
            return fmt::format("TIME({}) - TIME({}) {}", scope.indexes.back(), oneOf(scope.indexes),
                               oneOf({"> 2", "<= 3", "= 2"}));
        }
        const std::string text =
            fmt::format("{} {} {}", left, oneOf({"<", "<=", ">", ">=", "=", "!="}), right);
        return chance(8) ? fmt::format("({} OR {} > 3)", text, oneOf(scope.values)) : text;
    }

    std::string fresh(std::string_view stem) { return fmt::format("{}{}", stem, ++count_); }

    bool observations_;
    std::string observation_;  ///< The one of WHERE, if it has one.
    bool secondObservation_ = false;
    int count_ = 0;
};

}  // namespace

int between(int low, int high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

bool chance(int percent) {
    return between(0, 99) >= 100 - percent;
}

std::string oneOf(const Words& words) {
    return words[between(0, static_cast<int>(words.size()) - 1)];
}

Statements statementsOf(const std::string& script) {
    const std::size_t gap = script.find("\n\n");
    return gap == std::string::npos ? Statements{.last = script}
                                    : Statements{script.substr(0, gap), script.substr(gap + 2)};
}

std::string generateQuery(Vocabulary vocabulary) {
    return Generator(vocabulary == Vocabulary::WithObservations && chance(35)).script();
}

std::vector<Reading> generateReadings() {
    const bool doubles = chance(50);
    const int oddities = chance(30) ? 12 : 0;
    const int strings = chance(5) ? 90 : oddities / 3;
    std::vector<Reading> readings(between(0, 70));
    int second = 0;
    for (Reading& reading : readings) {
        second += chance(4) ? between(5, 25) : between(0, 1);
        const int number = between(0, 4);
        reading = {second, oneOf({"a", "a", "a", "b", "c"}), chance(50) ? between(0, 2) : 0,
                   doubles != chance(oddities)
                       ? rdf::literal(fmt::format("{}.0E0", number), rdf::xsd::doubleFloat)
                       : rdf::literal(std::to_string(number), rdf::xsd::integer)};
        if (chance(oddities)) {
            reading.value =
                rdf::literal(oneOf({"NaN", "INF", "-INF", "1.0E308"}), rdf::xsd::doubleFloat);
        } else if (chance(strings)) {
            reading.value = rdf::literal(oneOf({"broken", "off", "on"}), rdf::xsd::string);
        }
    }
    return readings;
}

}  // namespace starql::test
