#include "sql/constant.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "sql/print.hpp"

namespace starql::sql {
namespace {

bool isCanonicalBigint(std::string_view lexical) {
    std::int64_t value = 0;
    std::from_chars(lexical.data(), lexical.data() + lexical.size(), value);
    return std::to_string(value) == lexical;
}

bool isCanonicalUuid(std::string_view lexical) {
    constexpr std::string_view layout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    return std::ranges::equal(lexical, layout, [](char byte, char wanted) {
        const bool hex = (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f');
        return wanted == 'x' ? hex : byte == wanted;
    });
}

std::optional<std::string> provided(bool valid, std::string constant) {
    return valid ? std::optional(std::move(constant)) : std::nullopt;
}

}  // namespace

bool takesConstants(const Column& column) {
    switch (column.type) {
    case ColumnType::Boolean:
    case ColumnType::Integer:
    case ColumnType::Text: return !column.equalityClass.empty();
    default: return column.equalityClass == "uuid";
    }
}

std::optional<std::string> constantFor(const Column& column, std::string_view lexical) {
    switch (column.type) {
    case ColumnType::Boolean:
        return provided(lexical == "true" || lexical == "false", std::string(lexical));
    case ColumnType::Integer: return provided(isCanonicalBigint(lexical), std::string(lexical));
    case ColumnType::Text:
        // Without the cast, a column of type `name` would cut the constant short.
        return provided(lexical.find('\0') == std::string_view::npos,
                        quoteString(lexical) + "::text");
    default: return provided(isCanonicalUuid(lexical), quoteString(lexical) + "::uuid");
    }
}

}  // namespace starql::sql
