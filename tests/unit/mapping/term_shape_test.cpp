#include "mapping/term_shape.hpp"

#include <gtest/gtest.h>

#include "mapping/notation.hpp"

namespace starql::mapping {
namespace {

using Texts = std::vector<std::string>;

/// An IRI template in which `{n}` is an integer and any other column is text.
TermShape shape(const std::string& text, const std::string& base = "") {
    const notation::Pieces pieces(text);
    std::vector<sql::ColumnType> types;
    types.reserve(pieces.names.size());
    for (const std::string& name : pieces.names) {
        types.push_back(name == "n" ? sql::ColumnType::Integer : sql::ColumnType::Text);
    }
    return {{.kind = rdf::TermKind::Iri,
             .fixed = pieces.fixed,
             .columns = std::vector<std::size_t>(types.size()),
             .encoded = text != "{url}",
             .base = base},
            types};
}

TEST(TermShape, ListsTheReadingsOfATerm) {
    using Readings = std::vector<Texts>;
    const auto readings = [](const TermShape& of, const std::string& iri) {
        return of.readingsOf(rdf::iri(iri));
    };
    EXPECT_EQ(readings(shape("e:{t}-{t}"), "e:a-b-c%20"), Readings({{"a", "b-c "}, {"a-b", "c "}}));
    EXPECT_EQ(readings(shape("e:{t}-{n}x"), "e:a-b-1x"), Readings({{"a-b", "1"}}));
    EXPECT_EQ(readings(shape("e:{t}-{n}x"), "e:a-1"), Readings());
    EXPECT_EQ(readings(shape("{url}", "e:"), "e:a"), Readings({{"e:a"}, {"a"}}));
    EXPECT_EQ(readings(shape("e:{t}{t}{t}"), "e:" + std::string(50, 'a')), std::nullopt);
}

TEST(TermShape, IsInjectiveWhenColumnsAreDelimited) {
    for (const char* text : {"e:{t}", "e:{t}/{t}", "e:{t}x/y{t}", "e:{n}_{t}", "{url}"}) {
        EXPECT_TRUE(shape(text).injective()) << text;
    }
    for (const char* text : {"e:{t}-{t}", "e:{n}{n}", "e:{t}_{n}"}) {
        EXPECT_FALSE(shape(text).injective()) << text;
    }
    EXPECT_FALSE(shape("{url}", "e:").injective());
}

TEST(TermShape, OverlapsWhereSomeTextFitsBoth) {
    const std::vector<std::tuple<std::string, std::string, bool>> cases{
        {"e:p/{t}", "e:p/a{t}", true},      {"e:{t}", "e:probe{n}", true},
        {"{url}", "e:p/{t}", true},         {"e:{t}x", "e:y{t}", true},
        {"e:p/{t}", "e:s/{t}", false},      {"e:{t}", "e:{t}/{t}", false},
        {"e:res{n}", "e:result{n}", false}, {"e:{t}.a", "e:{t}.b", false}};
    for (const auto& [left, right, expected] : cases) {
        EXPECT_EQ(shape(left).overlaps(shape(right)), expected) << left << ' ' << right;
        EXPECT_EQ(shape(right).overlaps(shape(left)), expected) << right << ' ' << left;
    }
}

TEST(TermShape, RecoversTheValuesOfATerm) {
    EXPECT_EQ(shape("e:{t}x/{n}.z").valuesOf(rdf::iri("e:a%2Fxx/7.z")), (Texts{"a/x", "7"}));
    EXPECT_EQ(shape("p/{t}", "e:").valuesOf(rdf::iri("e:p/q")), Texts{"q"});
    for (const char* text : {"e:", "e:a", "e:a/7.z", "e:ax/b.z", "e:%41x/7.z", "e:ax/7.zz"}) {
        EXPECT_FALSE(shape("e:{t}x/{n}.z").admits(rdf::iri(text))) << text;
    }
    EXPECT_TRUE(shape("e:{t}-{t}").admits(rdf::iri("e:a-b-c")));
    EXPECT_FALSE(shape("e:{t}-{t}").admits(rdf::iri("e:abc")));
}

TEST(TermShape, APlainColumnHasItsNaturalDatatype) {
    const TermShape column({.fixed = {"", ""}, .columns = {0}}, {sql::ColumnType::Double});
    EXPECT_TRUE(column.admits(rdf::literal("5.0E0", rdf::xsd::doubleFloat)));
    EXPECT_FALSE(column.admits(rdf::literal("5", rdf::xsd::integer)));
}

}  // namespace
}  // namespace starql::mapping
