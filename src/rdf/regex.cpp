// Every set of characters is spelled out as ranges, since XPath's differ from RE2's: `\w` and `\d`
// cover Unicode, classes can be subtracted, and the flag `i` leaves categories alone.
#include "rdf/regex.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <unicode/uniset.h>

#include "base/characters.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/decimal.hpp"
#include "rdf/encoding.hpp"

namespace starql::rdf {
namespace {

using icu::UnicodeSet;

constexpr std::size_t maxTranslation = std::size_t{1} << 20U;
constexpr std::size_t leastMemory = std::size_t{1} << 18U;
constexpr std::size_t mostMemory = std::size_t{1} << 23U;
/// For each byte of a translation; it leaves room for the states of the automaton.
constexpr std::size_t memoryPerByte = 256;

[[noreturn]] void throwTooLarge() {
    throw Error(ErrorCode::LimitExceeded, "regular expression is too large")
        .detail("It may compile to 8 MB and repeat a part 1000 times.");
}

/// In ICU's notation, for the lower-case letter of a multi-character escape.
std::optional<std::string> classOfEscape(UChar32 letter) {
    const std::string nameStart =
        R"(\:A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D)"
        R"(\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\x{10000}-\x{EFFFF})";
    switch (letter) {
    case 's': return R"([\x20\t\n\r])";
    case 'd': return R"([\p{Nd}])";
    case 'w': return R"([^\p{P}\p{Z}\p{C}])";
    case 'i': return '[' + nameStart + ']';
    case 'c': return '[' + nameStart + R"(\-.0-9\xB7\u0300-\u036F\u203F\u2040])";
    default: return std::nullopt;
    }
}

/// After a mistake it runs to the end of the pattern at once, and `finish` gives nothing.
class Translation {
public:
    Translation(std::string_view pattern, std::string_view flags) : rest_(pattern), flags_(flags) {
        require(flags.find_first_not_of("smixq") == std::string_view::npos);
    }

    std::optional<std::string> finish() && {
        while (!atEnd()) {
            if (has('q')) {
                write(range(next()));
            } else {
                translateToken();
            }
            if (out_.size() > maxTranslation) {
                throwTooLarge();
            }
        }
        return valid_ ? std::optional(std::move(out_)) : std::nullopt;
    }

private:
    [[nodiscard]] bool has(char flag) const { return flags_.find(flag) != std::string_view::npos; }

    void require(bool condition) {
        if (!condition) {
            valid_ = false;
            rest_ = {};
        }
    }

    bool atEnd() {
        checkInterrupt();
        if (has('x') && !has('q') && classDepth_ == 0) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\r"), rest_.size()));
        }
        return rest_.empty();
    }

    bool accept(std::string_view text) {
        const bool found = !atEnd() && rest_.starts_with(text);
        rest_.remove_prefix(found ? text.size() : 0);
        return found;
    }

    UChar32 next() {
        const Character character = atEnd() ? Character{} : firstCharacter(rest_);
        rest_.remove_prefix(character.size);
        require(character.size != 0);
        return static_cast<UChar32>(character.code);
    }

    void translateToken() {
        const char first = rest_.front();
        if (accept("(")) {
            out_ += accept("?:") ? "(?:" : "(";
            require(!accept("?"));
        } else if (accept("[")) {
            write(characterClass());
        } else if (accept(".")) {
            out_ += has('s') ? "(?s:.)" : R"([^\n\r])";
        } else if (accept("^") || accept("$")) {
            out_ += fmt::format("(?{}:{})", has('m') ? "m" : "", first);
        } else if (std::string_view(")|*+?{},").find(first) != std::string_view::npos) {
            out_ += static_cast<char>(next());
        } else if (accept("\\")) {
            translateEscape();
        } else {
            write(range(next()));
        }
    }

    void translateEscape() {
        const char letter = atEnd() ? '\0' : rest_.front();
        if (isDigit(letter) && letter != '0') {
            throw Error(ErrorCode::Unsupported,
                        "back-references in regular expressions are not supported");
        }
        if (accept("b") || accept("B")) {
            out_ += {'\\', letter};
        } else if (const std::optional<UnicodeSet> set = escapedSet()) {
            write(*set);
        } else {
            write(range(escapedCharacter()));
        }
    }

    /// After a backslash. Reads nothing if it stands for one character.
    std::optional<UnicodeSet> escapedSet() {
        const char letter = atEnd() ? '\0' : rest_.front();
        const bool negated = letter >= 'A' && letter <= 'Z';
        const int lower = negated ? letter - 'A' + 'a' : letter;
        const std::optional<std::string> notation = classOfEscape(lower);
        if (!notation && lower != 'p') {
            return std::nullopt;
        }
        next();
        UErrorCode status = U_ZERO_ERROR;
        UnicodeSet set = notation ? UnicodeSet(icu::UnicodeString::fromUTF8(*notation), status)
                                  : property(status);
        require(U_SUCCESS(status) != 0);
        return negated ? set.complement() : set;
    }

    /// `{Lu}` or `{IsBasicLatin}`.
    UnicodeSet property(UErrorCode& status) {
        require(accept("{"));
        icu::UnicodeString name;
        while (valid_ && !accept("}")) {
            name.append(next());
        }
        const bool block = name.startsWith(u"Is") != 0;
        UnicodeSet set;
        set.applyPropertyAlias(block ? u"blk" : u"gc", name.tempSubString(block ? 2 : 0), status);
        return set;
    }

    UChar32 escapedCharacter() {
        switch (const UChar32 code = next()) {
        case 'n': return '\n';
        case 'r': return '\r';
        case 't': return '\t';
        default: require(!isAsciiLetterOrDigit(code)); return code;
        }
    }

    /// After its opening bracket.
    UnicodeSet characterClass() {
        const NestingGuard guard(classDepth_, "character class");
        const bool negated = accept("^");
        require(!accept("]"));
        UnicodeSet set;
        while (valid_ && !rest_.starts_with(']') && !rest_.starts_with("-[")) {
            set.addAll(classMember());
        }
        if (negated) {
            set.complement();
        }
        if (accept("-[")) {
            set.removeAll(characterClass());
        }
        require(accept("]"));
        return set;
    }

    UnicodeSet classMember() {
        const bool escaped = accept("\\");
        if (const std::optional<UnicodeSet> set = escaped ? escapedSet() : std::nullopt) {
            return *set;
        }
        const UChar32 first = escaped ? escapedCharacter() : next();
        if (rest_.starts_with("-]") || rest_.starts_with("-[") || !accept("-")) {
            return range(first);
        }
        const UChar32 last = accept("\\") ? escapedCharacter() : next();
        require(first <= last);
        return range(first, last);
    }

    [[nodiscard]] UnicodeSet range(UChar32 first, std::optional<UChar32> last = {}) const {
        UnicodeSet set(first, last.value_or(first));
        return has('i') ? set.closeOver(USET_CASE_INSENSITIVE).removeAllStrings() : set;
    }

    /// A digit stays as it is, since it may be part of a quantifier.
    void write(const UnicodeSet& set) {
        if (set.size() == 1 && isAsciiLetterOrDigit(set.charAt(0))) {
            out_ += static_cast<char>(set.charAt(0));
            return;
        }
        out_ += set.isEmpty() != 0 ? R"([^\s\S)" : "[";
        for (std::int32_t i = 0; i < set.getRangeCount(); ++i) {
            out_ +=
                fmt::format(R"(\x{{{:X}}}-\x{{{:X}}})", set.getRangeStart(i), set.getRangeEnd(i));
        }
        out_ += ']';
    }

    std::string_view rest_;
    std::string_view flags_;
    std::string out_;
    int classDepth_ = 0;
    bool valid_ = true;
};

std::unique_ptr<RE2> compileWithin(const std::string& translation, std::size_t memory) {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(static_cast<std::int64_t>(memory));
    return std::make_unique<RE2>(translation, options);
}

}  // namespace

std::unique_ptr<RE2> compileRegex(std::string_view pattern, std::string_view flags) {
    const std::optional<std::string> translation = Translation(pattern, flags).finish();
    if (!translation) {
        return nullptr;
    }
    std::unique_ptr<RE2> regex = compileWithin(
        *translation, std::clamp(translation->size() * memoryPerByte, leastMemory, mostMemory));
    if (regex->error_code() == RE2::ErrorPatternTooLarge) {
        regex = compileWithin(*translation, mostMemory);
    }
    if (regex->error_code() == RE2::ErrorPatternTooLarge ||
        regex->error_code() == RE2::ErrorRepeatSize) {
        throwTooLarge();
    }
    return regex->ok() ? std::move(regex) : nullptr;
}

}  // namespace starql::rdf
