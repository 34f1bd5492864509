#include "base/error.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "base/mishaps.hpp"

namespace starql {
namespace {

/// Characters shown on each side of the caret; documents can be a single enormous line.
constexpr std::size_t excerptReach = 60;

std::size_t countCharacters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

std::size_t skipCharacters(std::string_view text, std::size_t count) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (startsCharacter(text[at]) && count-- == 0) {
            return at;
        }
    }
    return text.size();
}

std::string excerptOf(std::string_view before, std::string_view after) {
    const std::size_t leading = countCharacters(before);
    std::string line = leading > excerptReach ? "..." : "";
    line += before.substr(skipCharacters(before, leading - std::min(leading, excerptReach)));
    const std::size_t indent = countCharacters(line);
    const std::size_t kept = skipCharacters(after, excerptReach);
    line += after.substr(0, kept);
    line += kept < after.size() ? "..." : "";
    std::ranges::replace_if(
        line, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
    return line + '\n' + std::string(indent, ' ') + '^';
}

}  // namespace

Position positionOf(std::string_view text, std::size_t offset) {
    offset = std::min(offset, text.size());
    while (offset > 0 && offset < text.size() && !startsCharacter(text[offset])) {
        --offset;
    }
    const std::string_view head = text.substr(0, offset);
    const std::string_view before = head.substr(head.rfind('\n') + 1);
    const std::string_view tail = text.substr(offset);
    return {.line = 1 + static_cast<std::size_t>(std::ranges::count(head, '\n')),
            .column = 1 + countCharacters(before),
            .excerpt = excerptOf(before, tail.substr(0, tail.find_first_of("\r\n")))};
}

std::size_t offsetOf(std::string_view text, std::size_t line, std::size_t byteColumn) {
    std::size_t start = 0;
    for (; line > 1; --line) {
        const std::size_t newline = text.find('\n', start);
        if (newline == std::string_view::npos) {
            return text.size();
        }
        start = newline + 1;
    }
    const std::size_t lineEnd = std::min(text.find('\n', start), text.size());
    return std::min(start + std::max<std::size_t>(byteColumn, 1) - 1, lineEnd);
}

std::string_view sqlstate(ErrorCode code) {
    switch (code) {
    case ErrorCode::Syntax: return "42601";
    case ErrorCode::InvalidValue: return "22023";
    case ErrorCode::InvalidData: return "22000";
    case ErrorCode::Overflow: return "22003";
    case ErrorCode::UndefinedObject: return "42704";
    case ErrorCode::UndefinedColumn: return "42703";
    case ErrorCode::AmbiguousColumn: return "42702";
    case ErrorCode::DuplicateObject: return "42710";
    case ErrorCode::DatatypeMismatch: return "42804";
    case ErrorCode::DependentObjects: return "2BP01";
    case ErrorCode::Unsupported: return "0A000";
    case ErrorCode::LimitExceeded: return "54000";
    case ErrorCode::OutOfMemory: return "53200";
    case ErrorCode::NoPrivilege: return "42501";
    case ErrorCode::SolverFailed: return "38000";
    case ErrorCode::Internal: break;
    }
    return "XX000";
}

void Diagnostic::locate(std::string_view text) {
    if (span && !position) {
        locateFault(*this, text, span->begin);
    }
}

Error Error::at(Span span) && {
    diagnostic_.span = span;
    return std::move(*this);
}

Error Error::detail(std::string text) && {
    diagnostic_.detail = std::move(text);
    return std::move(*this);
}

Error Error::hint(std::string text) && {
    diagnostic_.hint = std::move(text);
    return std::move(*this);
}

}  // namespace starql
