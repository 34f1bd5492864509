// Diagnostics: what went wrong, under which SQLSTATE, and where in the user's text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace starql {

/// A range of bytes in a query or document.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A place in a text as its author counts it: from 1, and columns in characters.
struct Position {
    std::size_t line = 1;
    std::size_t column = 1;
    std::string excerpt;  ///< The offending line with a caret beneath it.
};

Position positionOf(std::string_view text, std::size_t offset);

/// The offset of a line and a column in bytes, both from 1. Clamped to the text.
std::size_t offsetOf(std::string_view text, std::size_t line, std::size_t byteColumn);

enum class ErrorCode : std::uint8_t {
    Syntax,            ///< 42601
    InvalidValue,      ///< 22023: an unsafe query or a bad argument
    InvalidData,       ///< 22000: a row that its mapping cannot turn into a term
    Overflow,          ///< 22003
    UndefinedObject,   ///< 42704
    UndefinedColumn,   ///< 42703
    AmbiguousColumn,   ///< 42702
    DuplicateObject,   ///< 42710
    DatatypeMismatch,  ///< 42804
    DependentObjects,  ///< 2BP01
    Unsupported,       ///< 0A000
    LimitExceeded,     ///< 54000
    OutOfMemory,       ///< 53200
    NoPrivilege,       ///< 42501
    SolverFailed,      ///< 38000: the solver of ground programs is missing or has failed
    Internal,          ///< XX000
};

std::string_view sqlstate(ErrorCode code);

/// Worded by PostgreSQL's style guide: a lower-case message, detail and hint in full sentences.
struct Diagnostic {
    ErrorCode code = ErrorCode::Internal;
    std::string message;
    std::string detail;
    std::string hint;
    std::string context;               ///< The object being read, such as `mapping "m1"`.
    std::optional<Span> span;          ///< Set by whoever finds the fault.
    std::optional<Position> position;  ///< Set by whoever holds the text; see `locate`.
    std::string hostState;             ///< The SQLSTATE, in place of `code`, of a host's error.

    [[nodiscard]] std::string_view state() const {
        return hostState.empty() ? sqlstate(code) : hostState;
    }

    /// Resolves `span` against the text it refers to. The first call wins.
    void locate(std::string_view text);
};

using Warnings = std::vector<Diagnostic>;

/// The one exception that the core throws on purpose.
class Error : public std::exception {
public:
    explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}

    template <typename... Args>
    Error(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
        diagnostic_.code = code;
        diagnostic_.message = fmt::format(format, std::forward<Args>(args)...);
    }

    Error at(Span span) &&;
    Error detail(std::string text) &&;
    Error hint(std::string text) &&;

    [[nodiscard]] const char* what() const noexcept override { return diagnostic_.message.c_str(); }
    [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }
    Diagnostic& diagnostic() { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

/// Runs `body`, and gives a line and column in `text` to any error that has only a span.
template <typename Body>
decltype(auto) locatingErrors(std::string_view text, Body&& body) {
    try {
        return std::forward<Body>(body)();
    } catch (Error& error) {
        error.diagnostic().locate(text);
        throw;
    }
}

}  // namespace starql
