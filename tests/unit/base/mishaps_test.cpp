#include "base/mishaps.hpp"

#include <gtest/gtest.h>

#include "syntax/faults.hpp"

namespace starql {
namespace {

/// The fault lies at the `^`.
Diagnostic located(std::string line, Diagnostic fault = {.code = ErrorCode::Syntax}) {
    const std::string before = "first “line”\n";
    const std::size_t offset = line.find('^');
    line.erase(offset, 1);
    fault.message = "other";
    locateFault(fault, before + line + "\nlast “line”", before.size() + offset);
    return fault;
}

TEST(Mishaps, BlamesATypographicQuoteAtTheFault) {
    for (const char* line : {"x = ^“a b”", "x = ^„a", "f(^«a»)", "x = ‘a^’"}) {
        EXPECT_EQ(located(line).message,
                  "syntax error: typographic quote in place of a straight one");
    }
}

TEST(Mishaps, OnlyHintsAtOneElsewhereOnTheLine) {
    const Diagnostic fault = located("x = ^\"a b” .");
    EXPECT_EQ(fault.message, "other");
    EXPECT_EQ(fault.position.value_or(Position()).column, 5);
    EXPECT_EQ(fault.hint,
              "The typographic quote at line 2, column 9 may have to be a straight one.");
    EXPECT_EQ(located("l’eau ^x", {.code = ErrorCode::Syntax, .hint = "better"}).hint, "better");
}

TEST(Mishaps, LeavesOtherFaultsAlone) {
    for (const Diagnostic& fault :
         {located("x = ^†"), located("x = ^“a”", {.code = ErrorCode::LimitExceeded})}) {
        EXPECT_EQ(fault.message + fault.hint, "other");
    }
}

bool isWebPage(std::string_view document) {
    return syntax::faultIn([&] { refuseWebPage(document); }).message != "accepted";
}

TEST(Mishaps, TellsAWebPageFromADocument) {
    EXPECT_TRUE(isWebPage("\xEF\xBB\xBF\r\n<!doctype HTML>\xE9"));
    EXPECT_TRUE(isWebPage("<?xml version='1.0'?>\n<!-- a > b -->\n<html xmlns='x'>"));
    EXPECT_TRUE(isWebPage("<html>\n<head><title>404 Not Found</title></head>"));
    EXPECT_TRUE(isWebPage("404: Not Found"));
    EXPECT_TRUE(isWebPage("<h1>Not Found</h1>"));
    EXPECT_TRUE(isWebPage("<?xml version='1.0'?>\n<Error><Code>AccessDenied</Code></Error>"));
    EXPECT_FALSE(isWebPage("<html> <p> <o> ."));
    EXPECT_FALSE(isWebPage("<e:s> <e:p> '<!DOCTYPE html><html></html>' ."));
    EXPECT_FALSE(isWebPage("<!-- a --><r:RDF><p><!-- b --><html lang='en'></html></p></r:RDF>"));
}

}  // namespace
}  // namespace starql
