#include "engine/rsp_generator.hpp"

#include <array>

#include <fmt/format.h>

#include "engine/query_generator.hpp"

namespace starql::test {
namespace {

enum class Dialect : std::uint8_t { RspQl, CSparql, Cqels };

constexpr std::string_view prefix = "PREFIX : <http://example.org/>\n";

struct Window {
    std::string stream;
    std::string extent;
};

std::string options() {
    std::string text;
    if (chance(20)) {
        text += fmt::format(R"( START "1970-01-01T00:00:{:02}Z")", between(0, 12));
    }
    if (chance(40)) {
        text +=
            " REPORT " +
            oneOf({"ON_CONTENT_CHANGE", "ON_CONTENT_CHANGE", "NON_EMPTY_CONTENT", "PERIODIC",
                   "ON_WINDOW_CLOSE ON_CONTENT_CHANGE", "ON_CONTENT_CHANGE NON_EMPTY_CONTENT",
                   "PERIODIC NON_EMPTY_CONTENT", "PERIODIC ON_CONTENT_CHANGE NON_EMPTY_CONTENT"});
    }
    return chance(40) ? text + " TICK " + oneOf({"TIME_DRIVEN", "TUPLE_DRIVEN", "BATCH_DRIVEN"})
                      : text;
}

std::string extent() {
    switch (chance(35) ? between(0, 5) : -1) {
    case 0: return oneOf({"[NOW]", "[NOW TICK TUPLE_DRIVEN]", "[ALL]", "[ALL SLIDE 3s]"});
    case 1: return fmt::format("[RANGE {}s{}]", between(1, 8), options());
    case 2: return fmt::format("[TRIPLES {}{}]", between(1, 6), options());
    case 3:
    case 4: return fmt::format("[ELEMENTS {} STEP {}{}]", between(1, 6), between(1, 4), options());
    default:
        return fmt::format("[RANGE PT{}S STEP {}s{}]", between(1, 10), between(1, 4), options());
    }
}

/// The variables that a group may bind, besides ?x.
using Scope = Words;

class Generator {
public:
    explicit Generator(const std::string& second)
        : dialect_(chance(40) ? static_cast<Dialect>(between(1, 2)) : Dialect::RspQl),
          windows_{{{"s", extent()}, {chance(15) ? "s" : second, extent()}}} {
        windows_[1].extent = chance(40) ? windows_[0].extent : windows_[1].extent;
    }

    std::string construct() {
        const std::string body = inWindow(0, "?x :a ?v") + (chance(50) ? " FILTER (?v > 1)" : "");
        return query("derived", "CONSTRUCT { ?x :c ?v }", "{ " + body + " }");
    }

    std::string select() {
        Scope scope;
        std::string body = group(scope, 2);
        if (chance(5)) {
            body += fmt::format(" BIND (NOW() AS {})", fresh(scope));
        }
        const std::string value = oneOf(scope);
        if (chance(25)) {
            const std::string key = chance(70) ? "?x" : "";
            return query("result", fmt::format("SELECT {} ({} AS ?total)", key, aggregate(value)),
                         fmt::format("{{ {} }}{}", body, key.empty() ? "" : " GROUP BY ?x"));
        }
        return query("result",
                     chance(5)
                         ? "ASK"
                         : fmt::format("SELECT {} ?x {}", oneOf({"", "", "DISTINCT"}),
                                       chance(40) ? value : fmt::to_string(fmt::join(scope, " "))),
                     fmt::format("{{ {} }}{}", body, chance(20) ? slice(value) : ""));
    }

private:
    [[nodiscard]] std::string query(std::string_view name, std::string_view head,
                                    std::string_view rest) const {
        std::string sources;
        for (std::size_t i = 0; i < windows_.size() && dialect_ != Dialect::Cqels; ++i) {
            const auto& [stream, clause] = windows_.at(i);
            sources += dialect_ == Dialect::RspQl
                           ? fmt::format(" FROM NAMED WINDOW <w{}> ON {} {}", i, stream, clause)
                           : fmt::format(" FROM STREAM {} {}", stream, clause);
        }
        const std::string registration =
            dialect_ == Dialect::RspQl
                ? fmt::format("REGISTER {} <{}> AS ",
                              oneOf({"RSTREAM", "RSTREAM", "ISTREAM", "DSTREAM"}), name)
                : "";
        return fmt::format("{}{}{}{} WHERE {}", prefix, registration, head, sources, rest);
    }

    [[nodiscard]] std::string inWindow(std::size_t index, const std::string& pattern) const {
        switch (dialect_) {
        case Dialect::RspQl: return fmt::format("WINDOW <w{}> {{ {} }}", index, pattern);
        case Dialect::CSparql: return pattern + " .";
        case Dialect::Cqels: break;
        }
        return fmt::format("STREAM {} {} {{ {} }}", windows_.at(index).stream,
                           windows_.at(index).extent, pattern);
    }

    std::string fresh(Scope& scope) { return scope.emplace_back(fmt::format("?v{}", ++count_)); }

    /// Now and then a variable that is in use, which may be unbound there.
    std::string variable(Scope& scope) {
        return !scope.empty() && chance(25) ? oneOf(scope) : fresh(scope);
    }

    std::string atom(Scope& scope) {
        const std::size_t index = chance(30) ? 1 : 0;
        const std::string property =
            windows_.at(index).stream == "s" ? oneOf({":a", ":a", ":b"}) : ":c";
        const std::string value = variable(scope);
        if (chance(15)) {
            return inWindow(index, fmt::format("{} ({}){} {}", chance(15) ? ":k0" : "?x",
                                               oneOf({property + "/^" + property, property + "|^:b",
                                                      "^:b/" + property, property}),
                                               oneOf({"*", "+", "+", "?"}), value));
        }
        const std::string triple = fmt::format("?x {} {}", property, value);
        if (dialect_ == Dialect::CSparql && chance(30)) {
            return fmt::format(
                "{} BIND (<http://larkc.eu/csparql/sparql/jena/ext#timestamp>(?x, {}, {}) AS {})",
                inWindow(index, triple), property, value, fresh(scope));
        }
        return inWindow(index, triple);
    }

    std::string group(Scope& scope, int depth) {
        std::string text = atom(scope);
        for (int parts = between(0, depth); parts > 0; --parts) {
            text += " " + part(scope, depth - 1);
        }
        return text;
    }

    std::string part(Scope& scope, int depth) {
        Scope inner = scope;
        switch (between(0, 9)) {
        case 0: return atom(scope);
        case 1: return fmt::format("?x :limit {} .", variable(scope));
        case 2: return fmt::format("FILTER ({})", condition(scope));
        case 3:
        case 4: return fmt::format("OPTIONAL {{ {} }}", group(scope, depth));
        case 5: {
            const std::string left = group(scope, depth);
            return fmt::format("{{ {} }} UNION {{ {} }}", left, group(scope, depth));
        }
        case 6: return fmt::format("MINUS {{ {} }}", group(inner, depth));
        case 7:
            return fmt::format("FILTER {}EXISTS {{ {} }}", oneOf({"", "NOT "}),
                               group(inner, depth));
        case 8: return subquery(scope, depth);
        default: {
            const std::string value = oneOf(scope);
            return fmt::format("BIND ({} + 1 AS {})", value, fresh(scope));
        }
        }
    }

    std::string subquery(Scope& scope, int depth) {
        Scope inner;
        const std::string body = group(inner, depth);
        const std::string value = oneOf(inner);
        if (chance(50)) {
            return fmt::format("{{ SELECT ?x ({} AS {}) {{ {} }} GROUP BY ?x }}", aggregate(value),
                               fresh(scope), body);
        }
        scope.push_back(value);
        return fmt::format("{{ SELECT {} ?x {} {{ {} }}{} }}", oneOf({"", "DISTINCT"}), value, body,
                           slice(value));
    }

    static std::string condition(const Scope& scope) {
        const std::string& value = scope.back();
        if (chance(20)) {
            return fmt::format("{}BOUND({})", oneOf({"", "!"}), value);
        }
        return fmt::format("{} {} {}", value, oneOf({"<", ">=", "=", "!="}),
                           chance(50) ? oneOf(scope) : "2");
    }

    static std::string aggregate(const std::string& value) {
        return chance(20)
                   ? "COUNT(*)"
                   : fmt::format(
                         "{}({}{})",
                         oneOf({"MAX", "MIN", "COUNT", "SUM", "AVG", "GROUP_CONCAT", "SAMPLE"}),
                         chance(15) ? "DISTINCT " : "", value);
    }

    static std::string slice(const std::string& value) {
        return fmt::format(" ORDER BY {}({}){}{}", oneOf({"ASC", "DESC"}), value,
                           chance(80) ? fmt::format(" LIMIT {}", between(1, 3)) : "",
                           chance(20) ? " OFFSET 1" : "");
    }

    Dialect dialect_;
    std::array<Window, 2> windows_;
    int count_ = 0;
};

}  // namespace

std::string generateRspQuery() {
    if (chance(15)) {
        const std::string derived = Generator("t").construct();
        return derived + "\n\n" + Generator("derived").select();
    }
    return Generator("t").select();
}

}  // namespace starql::test
