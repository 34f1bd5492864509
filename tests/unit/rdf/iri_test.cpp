#include "rdf/iri.hpp"

#include <vector>

#include <gtest/gtest.h>

namespace starql::rdf {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Iri, HasItsPunctuationInPlace) {
    for (const char* iri : {"http://x/a%2Fb?c=d#e", "http://u@[::1]:80/ü", "urn:x"}) {
        EXPECT_TRUE(isWellPunctuated(iri)) << iri;
    }
    for (const char* iri :
         {"http://x/a%zz", "http://x/50%", "http://x/a#b#c", "http://[x/", "http://x/[1]"}) {
        EXPECT_FALSE(isWellPunctuated(iri)) << iri;
    }
}

TEST(Iri, ResolvesAsRfc3986Does) {
    const Cases cases{{"g:h", "g:h"},
                      {"g", "http://a/b/c/g"},
                      {"./g/", "http://a/b/c/g/"},
                      {"/./g", "http://a/g"},
                      {"//g", "http://g"},
                      {"?y", "http://a/b/c/d;p?y"},
                      {"#s", "http://a/b/c/d;p?q#s"},
                      {"", "http://a/b/c/d;p?q"},
                      {".", "http://a/b/c/"},
                      {"..", "http://a/b/"},
                      {"../../../g", "http://a/g"},
                      {"..g", "http://a/b/c/..g"},
                      {"g;x=1/../y", "http://a/b/c/y"},
                      {"g?y/../x", "http://a/b/c/g?y/../x"}};
    for (const auto& [reference, expected] : cases) {
        EXPECT_EQ(resolveIri(reference, "http://a/b/c/d;p?q#f"), expected);
    }
    EXPECT_EQ(resolveIri("g", "http://a"), "http://a/g");
    EXPECT_EQ(resolveIri("../g", ""), "../g");
}

TEST(Iri, NeedsASchemeAndItsOwnCharacters) {
    EXPECT_TRUE(isValidIri("urn:x-1:Lübeck"));
    for (const char* text : {"", ":a", "1a:b", "a/b:c", "http://a b", "http://a/{b}"}) {
        EXPECT_FALSE(isValidIri(text)) << text;
    }
}

TEST(Iri, EncodesAndDecodesValues) {
    const Cases cases{{"Pump 7/B", "Pump%207%2FB"}, {"50%", "50%25"},
                      {"Lübeck-._~", "Lübeck-._~"}, {"\u0085\uE000", "%C2%85%EE%80%80"},
                      {"\U0001F600", "\U0001F600"}, {"\U0001FFFE", "%F0%9F%BF%BE"}};
    for (const auto& [value, encoded] : cases) {
        EXPECT_EQ(encodeIriSafe(value), encoded);
        EXPECT_EQ(decodeIriSafe(encoded), value);
    }
    for (const char* text : {"a/b", "%2f", "%41", "%00", "%", "%2", "%zz", "%C3%BC", "%FF"}) {
        EXPECT_EQ(decodeIriSafe(text), std::nullopt) << text;
    }
}

}  // namespace
}  // namespace starql::rdf
