#include "engine/functions/strings.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>

#include <unicode/casemap.h>

#include "base/characters.hpp"
#include "base/error.hpp"
#include "engine/arithmetic.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

/// Of the first character whose position, from 1, is not below `position`.
std::size_t offsetAt(std::string_view text, double position) {
    double current = 0;
    const auto* found = std::ranges::find_if(
        text, [&](char byte) { return startsCharacter(byte) && ++current >= position; });
    return static_cast<std::size_t>(found - text.begin());
}

std::optional<double> wholeNumber(const Value& value, TermPool& pool) {
    const Value whole = rounded(value, Rounding::HalfUp, pool);
    return whole.bound() ? std::optional(toDouble(whole)) : std::nullopt;
}

using CaseMapping = std::int32_t (*)(const char* locale, std::uint32_t options, const char* source,
                                     std::int32_t sourceSize, char* target, std::int32_t targetSize,
                                     icu::Edits* edits, UErrorCode& status);

Value mapCase(const Value& string, CaseMapping mapping, TermPool& pool) {
    if (!isString(string)) {
        return {};
    }
    const std::string_view source = textOf(string);
    // The first guess is right unless some character's other case has another length.
    for (std::size_t size = source.size();;) {
        TextBuilder text(pool);
        char* target = text.extend(size);
        UErrorCode status = U_ZERO_ERROR;
        const auto needed = static_cast<std::size_t>(
            mapping("", 0, source.data(), static_cast<std::int32_t>(source.size()), target,
                    static_cast<std::int32_t>(size), nullptr, status));
        if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR) {
            throw Error(ErrorCode::Internal, "case mapping failed: {}", u_errorName(status));
        }
        if (std::exchange(size, needed) == needed) {
            return text.string(languageOf(string));
        }
    }
}

bool areCompatible(const Value& string, const Value& part) {
    return isString(string) &&
           (isSimpleString(part) || (isString(part) && languageOf(part) == languageOf(string)));
}

/// Unlike `string_view::find`, it takes linear time.
std::optional<std::size_t> search(std::string_view text, std::string_view part) {
    const auto* found =
        static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
    return found == nullptr ? std::nullopt
                            : std::optional(static_cast<std::size_t>(found - text.data()));
}

enum class Side : bool { Before, After };

Value beside(const Value& string, const Value& part, Side side, TermPool& pool) {
    if (!areCompatible(string, part)) {
        return {};
    }
    const std::string_view text = textOf(string);
    const std::optional<std::size_t> offset = search(text, textOf(part));
    if (!offset) {
        return pool.string("");
    }
    return stringOf(
        side == Side::Before ? text.substr(0, *offset) : text.substr(*offset + textOf(part).size()),
        languageOf(string), pool);
}

}  // namespace

Value lengthOf(const Value& string) {
    return isString(string) ? Value::integer(std::ranges::count_if(textOf(string), startsCharacter))
                            : Value();
}

Value substring(const Value& string, const Value& start, const Value* length, TermPool& pool) {
    const std::optional<double> first = wholeNumber(start, pool);
    const std::optional<double> count = length == nullptr ? 0 : wholeNumber(*length, pool);
    if (!isString(string) || !first || !count) {
        return {};
    }
    const double end =
        length == nullptr ? std::numeric_limits<double>::infinity() : *first + *count;
    const std::string_view text = textOf(string);
    // The comparison also fails for NaN.
    return stringOf(
        *first < end ? text.substr(0, offsetAt(text, end)).substr(offsetAt(text, *first)) : "",
        languageOf(string), pool);
}

Value upperCase(const Value& string, TermPool& pool) {
    return mapCase(string, icu::CaseMap::utf8ToUpper, pool);
}

Value lowerCase(const Value& string, TermPool& pool) {
    return mapCase(string, icu::CaseMap::utf8ToLower, pool);
}

Value startsWith(const Value& string, const Value& part) {
    return areCompatible(string, part) ? Value::boolean(textOf(string).starts_with(textOf(part)))
                                       : Value();
}

Value endsWith(const Value& string, const Value& part) {
    return areCompatible(string, part) ? Value::boolean(textOf(string).ends_with(textOf(part)))
                                       : Value();
}

Value contains(const Value& string, const Value& part) {
    return areCompatible(string, part)
               ? Value::boolean(search(textOf(string), textOf(part)).has_value())
               : Value();
}

Value before(const Value& string, const Value& part, TermPool& pool) {
    return beside(string, part, Side::Before, pool);
}

Value after(const Value& string, const Value& part, TermPool& pool) {
    return beside(string, part, Side::After, pool);
}

Value percentEncoded(const Value& string, TermPool& pool) {
    constexpr std::string_view unreserved =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    if (!isString(string)) {
        return {};
    }
    TextBuilder text(pool);
    for (const char byte : textOf(string)) {
        if (unreserved.find(byte) != std::string_view::npos) {
            *text.extend(1) = byte;
        } else {
            fmt::format_to(text.extend(3), "%{:02X}", static_cast<unsigned char>(byte));
        }
    }
    return text.string();
}

Value concatenation(std::span<const Value> strings, TermPool& pool) {
    if (!std::ranges::all_of(strings, isString)) {
        return {};
    }
    std::string_view language = strings.empty() ? "" : languageOf(strings.front());
    TextBuilder text(pool);
    for (const Value& string : strings) {
        text.append(textOf(string));
        language = languageOf(string) == language ? language : "";
    }
    return text.string(language);
}

}  // namespace starql::engine
