#include "engine/term_pool.hpp"

#include <array>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "engine/term_builder.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

using Kind = Value::Kind;
using Terms = ValueFixture;

constexpr std::pair<std::string_view, Kind> samples[] = {
    {"integer:5", Kind::Integer},
    {"integer:-300", Kind::Integer},
    {"integer:0", Kind::Integer},
    {"integer:9007199254740993", Kind::Integer},
    {"int:5", Kind::Integer},
    {"integer:+5", Kind::Shared},
    {"integer:99999999999999999999", Kind::Shared},
    {"byte:300", Kind::Shared},
    {"decimal:5", Kind::Decimal},
    {"decimal:12.5", Kind::Decimal},
    {"decimal:0.000000000000000000000000000123", Kind::Decimal},
    {"decimal:0.123456789012345678", Kind::Decimal},
    {"decimal:12.50", Kind::Shared},
    {"double:1.25E1", Kind::Double},
    {"double:12.5", Kind::Double},
    {"double:0.0E0", Kind::Double},
    {"double:-0.0E0", Kind::Double},
    {"double:-0", Kind::Shared},
    {"double:NaN", Kind::Double},
    {"double:1.25e1", Kind::Shared},
    {"float:7.022E1", Kind::Float},
    {"boolean:true", Kind::Boolean},
    {"boolean:1", Kind::Shared},
    {"dateTime:2020-01-02T03:04:05Z", Kind::DateTime},
    {"dateTime:2020-01-02T03:04:05", Kind::DateTime},
    {"dateTime:2020-01-02T04:04:05+01:00", Kind::DateTime},
    {"dateTime:2020-01-02T03:04:05.0Z", Kind::Shared},
    {"date:2020-01-02", Kind::Date},
    {"time:03:04:00+02:00", Kind::Time},
    {"duration:-P1Y2D", Kind::Duration},
    {"string:5", Kind::Shared},
    {"string:", Kind::Shared},
    {"@en:5", Kind::Shared},
    {"@de:5", Kind::Shared},
    {"token:5", Kind::Shared},
    {"_:5", Kind::Shared},
    {"iri:http://x/0", Kind::NumberedIri},
    {"iri:http://x/12", Kind::NumberedIri},
    {"iri:http://a/12", Kind::NumberedIri},
    {"iri:http://x/012", Kind::Shared},
    {"iri:http://x/99999999999999999999", Kind::Shared},
    {"iri:http://y/12", Kind::Shared},
};

TEST_F(Terms, HaveOneRepresentationEach) {
    std::vector<Value> seen;
    for (const auto& [notation, kind] : samples) {
        const Value made = value(notation);
        EXPECT_EQ(made.kind(), kind) << notation;
        EXPECT_EQ(pool.toTerm(made), term(notation)) << notation;
        EXPECT_TRUE(is(made, notation));
        for (const Value& other : seen) {
            EXPECT_FALSE(made == other || made.hash() == other.hash()) << notation;
        }
        seen.push_back(made);
    }
    EXPECT_TRUE(is(Value::real(-std::numeric_limits<double>::quiet_NaN()), "double:NaN"));
}

TEST_F(Terms, LiveAsLongAsAValueRefersToThem) {
    pool.string("makes the table");
    const std::size_t idle = budget.used();
    Value first = pool.string("text");
    Value second = first;
    first = Value::integer(1);
    const Value& alias = second;
    second = alias;
    EXPECT_GT(budget.used(), idle);
    first = std::move(second);
    EXPECT_EQ(first.asShared().text(), "text");
    first = {};
    EXPECT_EQ(budget.used(), idle);
}

TEST_F(Terms, CountAgainstTheBudget) {
    for (std::size_t limit = 0; limit < 2000; limit += 50) {
        Budget small(limit);
        Account account(small, "terms");
        const auto fill = [&] {
            TermPool tight(&account);
            std::vector<Value> held(100);
            for (std::size_t index = 0; index < held.size(); ++index) {
                held[index] = tight.string(std::to_string(index));
            }
        };
        EXPECT_THROW(fill(), Error);
        EXPECT_EQ(small.used(), 0U);
    }
}

TEST_F(Terms, HashRegularKeysEvenly) {
    std::set<std::uint64_t> low;
    std::set<std::uint64_t> high;
    for (std::int64_t minute = 0; minute < 1024; ++minute) {
        low.insert(Value::real(static_cast<double>(minute)).hash() % 1024);
        high.insert(Value::state(minute * 60 * oneSecond).hash() >> 54);
    }
    EXPECT_GT(low.size(), 550U);
    EXPECT_GT(high.size(), 550U);
}

mapping::TermMap iriMap(std::vector<std::string> fixed, bool encoded = true,
                        std::string base = "") {
    mapping::TermMap map{.kind = rdf::TermKind::Iri,
                         .fixed = std::move(fixed),
                         .encoded = encoded,
                         .base = std::move(base)};
    while (map.columns.size() + 1 < map.fixed.size()) {
        map.columns.push_back(map.columns.size());
    }
    return map;
}

TEST_F(Terms, AreBuiltFromTemplates) {
    const struct {
        mapping::TermMap map;
        std::string_view column;
        std::string_view expected;
    } cases[] = {
        {iriMap({"http://x/", ""}), "integer:7", "iri:http://x/7"},
        {iriMap({"http://x/", ""}), "string:7", "iri:http://x/7"},
        {iriMap({"http://x/", ""}), "integer:-7", "iri:http://x/-7"},
        {iriMap({"http://x/1", ""}), "integer:7", "iri:http://x/17"},
        {iriMap({"http://x/", "/", ""}), "string:Pump 7/B", "iri:http://x/Pump%207%2FB/1.5E0"},
        {iriMap({"", ""}, false, "http://x/"), "integer:7", "iri:http://x/7"},
        {iriMap({"", ""}, false, "http://x/"), "string:urn:a/b", "iri:urn:a/b"},
        {iriMap({"http://x/7"}), "", "iri:http://x/7"},
        {{.kind = rdf::TermKind::Blank, .fixed = {"r", ""}, .columns = {0}}, "integer:7", "_:r7"},
        {{.fixed = {"", ""}, .columns = {0}}, "iri:urn:a", "iri:urn:a"},
        {{.fixed = {"", " m"}, .columns = {0}}, "decimal:1.5", "string:1.5 m"},
        {{.fixed = {"", ""}, .columns = {0}, .language = "de"}, "string:a b", "@de:a b"},
    };
    for (const auto& [map, column, expected] : cases) {
        TermBuilder builder(map, pool);
        const std::array columns = {value(column), Value::real(1.5)};
        EXPECT_TRUE(is(builder.build(columns.data()), expected));
        EXPECT_TRUE(is(builder.build(columns.data()), expected));
    }
    EXPECT_EQ(numberedPrefix(iriMap({"obs/", ""}, true, "http://x/")), "http://x/obs/");
    EXPECT_EQ(numberedPrefix(iriMap({"http://x/", "/a"})), std::nullopt);
}

TEST_F(Terms, RefuseInvalidIris) {
    TermBuilder builder(iriMap({"", ""}, false), pool);
    for (const Value& column : {pool.string("relative"), pool.string("http://x/a b")}) {
        EXPECT_THROW(builder.build(&column), Error);
    }
}

TEST_F(Terms, StayRightAndFewInABuildersCache) {
    TermBuilder builder(iriMap({"http://y/", ""}), pool);
    for (int round = 0; round < 20'000; ++round) {
        const std::string key = std::to_string(round % 3 == 0 ? round : round % 200);
        const Value column = pool.string(key);
        ASSERT_TRUE(is(builder.build(&column), "iri:http://y/" + key));
    }
    EXPECT_LT(budget.peak(), 32'000U);
}

TEST_F(Terms, KeepTheirLexicalFormUnderAnotherDatatype) {
    for (const std::string_view type : {"double", "float", "decimal", "integer", "byte", "boolean",
                                        "string", "token", "dateTimeStamp", "date"}) {
        const std::string datatype = std::string(rdf::xsdNamespace).append(type);
        TermBuilder builder({.fixed = {"", ""}, .columns = {0}, .datatype = datatype}, pool);
        for (const auto& [notation, kind] : samples) {
            const Value column = value(notation);
            const std::string lexical = term(notation).text;
            if (rdf::isValid(lexical, rdf::datatypeOf(datatype))) {
                EXPECT_TRUE(is(builder.build(&column), std::string(type) + ':' + lexical));
            } else {
                EXPECT_THROW(builder.build(&column), Error) << notation << " as " << type;
            }
        }
    }
}

}  // namespace
}  // namespace starql::engine
