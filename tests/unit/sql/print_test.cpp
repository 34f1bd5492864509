#include "sql/print.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "mapping/notation.hpp"
#include "sql/constant.hpp"
#include "sql/time_column.hpp"

namespace starql::sql {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string between(const TimeColumn& time) {
    return toString(betweenParameters({.columns = {"v"}, .from = {"r"}}, time));
}

TEST(SqlPrint, TextStaysText) {
    EXPECT_EQ(quoteIdentifier(R"(a"b\)"), R"("a""b\")");
    EXPECT_EQ(quoteString("it's"), "'it''s'");
    EXPECT_EQ(quoteString(R"(\')"), R"(E'\\''')");
}

TEST(SqlPrint, NamesTablesAndColumns) {
    const auto table = notation::table("T", {notation::integer("x")});
    table->only = true;
    const std::vector<const Table*> from{nullptr, table.get()};
    EXPECT_EQ(fromItem(*table, 1), R"(ONLY "public"."T" t2)");
    EXPECT_EQ(fromItem({.subquery = "SELECT 1"}, 0), "(SELECT 1) t1");
    EXPECT_EQ(toString(plainColumn({1, 0}), from), R"(t2."x")");
    EXPECT_EQ(toString({{"", " OR true"}, {{1, 0}}}, from), R"((t2."x" OR true))");
}

TEST(SqlConstant, ExistsOnlyForCanonicalForms) {
    const Column number = notation::integer("n");
    const Column uuid{.equalityClass = "uuid"};
    EXPECT_EQ(constantFor(number, "-17"), "-17");
    EXPECT_EQ(constantFor(notation::text("t"), "x'"), "'x'''::text");
    EXPECT_TRUE(constantFor(uuid, "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
    EXPECT_FALSE(constantFor(uuid, "A0EEBC99-9c0b-4ef8-bb6d-6bb9bd380a11"));
    EXPECT_FALSE(constantFor({.type = ColumnType::Boolean}, "1"));
    EXPECT_FALSE(constantFor(notation::text("t"), std::string(1, '\0')));
    for (const char* text : {"", "017", "+1", "-0", "1x", "9223372036854775808"}) {
        EXPECT_FALSE(constantFor(number, text)) << text;
    }
}

TEST(SqlConstant, NeedsAnExactEquality) {
    EXPECT_TRUE(takesConstants(notation::text("t")));
    EXPECT_FALSE(takesConstants({.type = ColumnType::Text}));
    EXPECT_FALSE(takesConstants({.type = ColumnType::Double}));
}

TEST(SqlTime, ComparesAndSortsTheBareColumn) {
    EXPECT_EQ(between({"t"}), "SELECT t, v FROM r WHERE t >= $1 AND t <= $2 ORDER BY t");
    for (const ColumnType type : {ColumnType::Timestamp, ColumnType::Date, ColumnType::Integer,
                                  ColumnType::Numeric, ColumnType::Double}) {
        EXPECT_THAT(between({"t", type}), HasSubstr("WHERE t >= (SELECT "));
        EXPECT_THAT(between({"t", type}), EndsWith("ORDER BY t"));
    }
}

TEST(SqlTime, SortsLocalTimesByTheirInstants) {
    const std::string text = between({"t", ColumnType::Timestamp, "Europe/Berlin"});
    EXPECT_THAT(text, StartsWith("SELECT (t AT TIME ZONE 'Europe/Berlin'), v FROM r WHERE t >= "));
    EXPECT_THAT(text, EndsWith("(t AT TIME ZONE 'Europe/Berlin') <= $2 ORDER BY 1"));
}

TEST(SqlTime, ExtentReadsOneRowAtEachEnd) {
    const std::vector<TimedRows> inputs{{{.from = {"r"}}, {"t"}}};
    EXPECT_THAT(toString(extentOf(inputs)), HasSubstr("ORDER BY t LIMIT 1"));
    EXPECT_THAT(toString(extentOf(inputs)), HasSubstr("ORDER BY t DESC LIMIT 1"));
    EXPECT_EQ(toString(extentOf({})), "SELECT NULL::timestamptz, NULL::timestamptz");
}

}  // namespace
}  // namespace starql::sql
