#include "algebra/starql/macro_library.hpp"

#include <fstream>
#include <iterator>
#include <set>
#include <string>

#include <gtest/gtest.h>

namespace starql::algebra {
namespace {

/// Each ends at a blank line, at the end of a code block or at the end of the text.
std::multiset<std::string> definitionsIn(std::string_view text) {
    std::multiset<std::string> definitions;
    for (std::size_t begin = 0;
         (begin = text.find("CREATE AGGREGATE", begin)) != std::string_view::npos; ++begin) {
        const std::string_view rest = text.substr(begin);
        definitions.emplace(rest.substr(0, std::min(rest.find("\n\n"), rest.find("\n```"))));
    }
    return definitions;
}

TEST(MacroLibrary, IsWhatTheManualShows) {
    std::ifstream page("docs/macros.md");
    ASSERT_TRUE(page) << "run from the root of the repository";
    const std::string text(std::istreambuf_iterator<char>(page), {});
    ASSERT_FALSE(definitionsIn(macroLibrary()).empty());
    EXPECT_EQ(definitionsIn(text), definitionsIn(macroLibrary()));
}

}  // namespace
}  // namespace starql::algebra
