#include "mapping/target.hpp"

#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace starql::mapping {
namespace {

const std::vector<std::string> outputs{"id", "Litres", "name", "Name", "twice", "twice", "a.b"};

syntax::Target targetWith(const std::string& object) {
    return syntax::parseTarget(syntax::Passage(":s :p\n" + object + " ."), {{"", "e:"}});
}

TermMap resolved(const std::string& object, std::string_view base = "") {
    return resolveTarget(targetWith(object), outputs, base).at(0).object;
}

TEST(ResolveTarget, FoldsNamesAsSqlDoesAndThenTriesThemAsWritten) {
    const std::vector<std::pair<std::string, std::size_t>> cases{
        {"{ID}", 0},   {"{Litres}", 1}, {"{Name}", 2},      {"{\"Name\"}", 3},
        {"{t.Id}", 0}, {"{a.b}", 6},    {"{t.\"Name\"}", 3}};
    for (const auto& [object, output] : cases) {
        EXPECT_EQ(resolved(object).columns, std::vector{output}) << object;
    }
}

TEST(ResolveTarget, LocatesErrors) {
    const std::vector<std::tuple<std::string, ErrorCode, std::size_t>> cases{
        {"{litres}", ErrorCode::UndefinedColumn, 2},
        {":x{\"ID\"}", ErrorCode::UndefinedColumn, 4},
        {"{t.twice}", ErrorCode::AmbiguousColumn, 2},
        {"<pump/{id}>", ErrorCode::Syntax, 1},
        {"<pump>", ErrorCode::Syntax, 1}};
    for (const auto& [object, code, column] : cases) {
        try {
            resolved(object);
            ADD_FAILURE() << object;
        } catch (const Error& error) {
            EXPECT_EQ(error.diagnostic().code, code) << object;
            EXPECT_EQ(error.diagnostic().position.value().line, 2) << object;
            EXPECT_EQ(error.diagnostic().position.value().column, column) << object;
        }
    }
}

TEST(ResolveTarget, EncodesTemplatesAndCompletesRelativeIris) {
    constexpr auto iri = rdf::TermKind::Iri;
    const std::string base = "http://x/a/";
    const std::vector<std::pair<std::string, TermMap>> cases{
        {":p{id}", {.kind = iri, .fixed = {"e:p", ""}, .columns = {0}, .encoded = true}},
        {"<{id}>", {.kind = iri, .fixed = {"", ""}, .columns = {0}, .base = base}},
        {"<p/{id}>", {.kind = iri, .fixed = {base + "p/", ""}, .columns = {0}, .encoded = true}},
        {"<{id}:x>",
         {.kind = iri, .fixed = {"", ":x"}, .columns = {0}, .encoded = true, .base = base}},
        {"<../p>", {.kind = iri, .fixed = {"http://x/p"}}},
        {"_:b{id}", {.kind = rdf::TermKind::Blank, .fixed = {"b", ""}, .columns = {0}}},
        {"{id}", {.fixed = {"", ""}, .columns = {0}}},
        {"{id}^^<t>", {.fixed = {"", ""}, .columns = {0}, .datatype = base + "t"}}};
    for (const auto& [object, expected] : cases) {
        EXPECT_EQ(resolved(object, base), expected) << object;
    }
}

TEST(ResolveTarget, AlwaysSucceedsOnAssumedOutputs) {
    const syntax::Target target = targetWith(R"(:x{A}/{a}/{"A"}/{t.a})");
    EXPECT_EQ(resolveTarget(target, assumedOutputs(target), "").at(0).object.columns,
              (std::vector<std::size_t>{1, 1, 0, 2}));
}

}  // namespace
}  // namespace starql::mapping
