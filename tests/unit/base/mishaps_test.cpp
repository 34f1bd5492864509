#include "base/mishaps.hpp"

#include <gtest/gtest.h>

#include "syntax/faults.hpp"

namespace starql {
namespace {

/// The column that is blamed on a quote, or 0. The fault lies at the `^`.
std::size_t blamedColumn(std::string line, ErrorCode code = ErrorCode::Syntax) {
    const std::size_t offset = line.find('^');
    line.erase(offset, 1);
    Diagnostic fault{.code = code, .message = "other"};
    locateFault(fault, "first “line”\n" + line + "\nlast “line”",
                offset + std::string_view("first “line”\n").size());
    return fault.message == "other" ? 0 : fault.position.value_or(Position()).column;
}

TEST(Mishaps, BlamesATypographicQuoteAtTheFault) {
    EXPECT_EQ(blamedColumn("x = ^“a b”"), 5);
    EXPECT_EQ(blamedColumn("x = ‘a ^b’"), 9);
    EXPECT_EQ(blamedColumn("x = „a^"), 5);
    EXPECT_EQ(blamedColumn("f(^«a»)"), 3);
    EXPECT_EQ(blamedColumn("x = ^\"a b” ."), 9);
    EXPECT_EQ(blamedColumn("x = \"a b” .^"), 9);
}

TEST(Mishaps, LeavesOtherFaultsAlone) {
    EXPECT_EQ(blamedColumn("x = \"it’s\"^y"), 0);
    EXPECT_EQ(blamedColumn("x = ^) # “why”"), 0);
    EXPECT_EQ(blamedColumn("<a>it’s</^b>"), 0);
    EXPECT_EQ(blamedColumn("x = ^†"), 0);
    EXPECT_EQ(blamedColumn("x = ^“a”", ErrorCode::LimitExceeded), 0);
}

bool isWebPage(std::string_view document) {
    return syntax::faultIn([&] { refuseWebPage(document); }).message != "accepted";
}

TEST(Mishaps, TellsAWebPageFromADocument) {
    EXPECT_TRUE(isWebPage("\xEF\xBB\xBF\r\n<!doctype HTML>\xE9"));
    EXPECT_TRUE(isWebPage("<?xml version='1.0'?>\n<!-- a > b -->\n<html xmlns='x'>"));
    EXPECT_TRUE(isWebPage("<html>\n<head><title>404 Not Found</title></head>"));
    EXPECT_FALSE(isWebPage("<html> <p> <o> ."));
    EXPECT_FALSE(isWebPage("<e:s> <e:p> '<!DOCTYPE html><html></html>' ."));
    EXPECT_FALSE(isWebPage("<!-- a --><r:RDF><p><!-- b --><html lang='en'></html></p></r:RDF>"));
}

}  // namespace
}  // namespace starql
