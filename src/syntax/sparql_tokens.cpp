#include "syntax/sparql_tokens.hpp"

namespace starql::syntax {
namespace {

constexpr std::string_view digits = "0123456789";

std::optional<Token> scanWordExcept(std::string_view text,
                                    std::initializer_list<std::string_view> keywords) {
    return startsWithWord(text, keywords) ? std::nullopt : scanWord(text);
}

}  // namespace

std::optional<Token> scanInteger(std::string_view text) {
    const std::optional<Token> number = scanNumber(text);
    return number && number->value.find_first_not_of(digits) == std::string::npos ? number
                                                                                  : std::nullopt;
}

std::optional<Token> scanUnsigned(std::string_view text) {
    return text.starts_with('+') || text.starts_with('-') ? std::nullopt : scanNumber(text);
}

std::optional<Token> scanFunctionName(std::string_view text) {
    return scanWordExcept(text, {"HAVING", "VALUES"});
}

std::optional<Token> scanUnit(std::string_view text) {
    return scanWordExcept(text, {"STEP", "SLIDE", "TUMBLING", "TO", "START", "REPORT", "TICK"});
}

std::optional<Token> scanIsoDuration(std::string_view text) {
    if (!text.starts_with('P')) {
        return std::nullopt;
    }
    const std::string_view duration =
        text.substr(0, text.find_first_not_of("0123456789.YMWDTHS", 1));
    if (duration.find_first_of(digits) == std::string_view::npos ||
        scanNameCharacters(text.substr(duration.size()))) {
        return std::nullopt;
    }
    return Token{duration.size(), std::string(duration)};
}

std::optional<Token> scanUpdateKeyword(std::string_view text) {
    const bool found = startsWithWord(
        text, {"INSERT", "DELETE", "WITH", "LOAD", "CLEAR", "DROP", "ADD", "MOVE", "COPY"});
    return found ? scanWord(text) : std::nullopt;
}

}  // namespace starql::syntax
