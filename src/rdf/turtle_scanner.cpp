#include "rdf/turtle_scanner.hpp"

#include <algorithm>
#include <charconv>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/byte_set.hpp"
#include "rdf/encoding.hpp"

namespace starql::rdf {
namespace {

constexpr ByteSet whiteSpace(" \t\r\n");
constexpr ByteSet lineEnds("\r\n");
constexpr ByteSet wordEnds(" \t\r\n<\"'#[](){},;^");

// All other bytes are passed over without a second look.
constexpr ByteSet notableInQuotes(">\"'\\\r\n");
constexpr ByteSet notableInWords("<\"'#[](){},;^.\\\xC2", ' ' + 1);

bool isAnyOf(char byte, std::string_view bytes) {
    return std::ranges::find(bytes, byte) != bytes.end();
}

}  // namespace

TurtleScanner::Token TurtleScanner::next() {
    checkInterrupt();
    const std::size_t start = at_;
    const Kind kind = rest().empty() ? Kind::End : scan();
    at_ = std::min(at_, text_.size());
    return {kind, text_.substr(start, at_ - start), start};
}

TurtleScanner::Kind TurtleScanner::scan() {
    const char first = text_[at_];
    if (first == '#') {
        at_ = lineEnds.findIn(text_, at_);
        return Kind::Space;
    }
    if (whiteSpace.contains(first)) {
        const std::string_view text = rest();
        const auto isSpace = [](char byte) { return whiteSpace.contains(byte); };
        at_ += static_cast<std::size_t>(std::ranges::find_if_not(text, isSpace) - text.begin());
        return Kind::Space;
    }
    if (rest().starts_with(noBreakSpace) || (at_ == 0 && text_.starts_with(byteOrderMark))) {
        at_ += firstCharacter(rest()).size;
        return Kind::Space;
    }
    if (first == '<') {
        skipQuoted(">", "IRI");
        return Kind::Iri;
    }
    if (first == '"' || first == '\'') {
        const bool isLong = rest().starts_with(R"(""")") || rest().starts_with("'''");
        skipQuoted(rest().substr(0, isLong ? 3 : 1), "string");
        return isLong ? Kind::LongString : Kind::String;
    }
    if (endsWord(at_) || (first == '.' && !dotContinuesWord(at_))) {
        skipPunctuation();
        return Kind::Punctuation;
    }
    skipWord();
    return Kind::Word;
}

void TurtleScanner::skipQuoted(std::string_view closer, std::string_view what) {
    const std::size_t start = at_;
    for (at_ += closer.size(); !rest().starts_with(closer);) {
        checkInterrupt();
        if (rest().empty() || (closer.size() == 1 && lineEnds.contains(text_[at_]))) {
            throw Error(ErrorCode::Syntax, "unterminated {}", what).at({start, at_});
        }
        if (text_[at_] == '\\') {
            skipEscape();
        } else {
            at_ = notableInQuotes.findIn(text_, at_ + 1);
        }
    }
    at_ += closer.size();
}

void TurtleScanner::skipEscape() {
    const std::string_view escape = rest().substr(0, 2);
    if (escape == "\\u" || escape == "\\U") {
        const std::size_t length = escape == "\\u" ? 4 : 8;
        const std::string_view digits = rest().substr(2, length);
        std::uint32_t code = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
        if (end == digits.data() + length && !isStorable(code)) {
            throw Error(ErrorCode::Syntax, "invalid Unicode escape \"{}{}\"", escape, digits)
                .at({at_, at_ + 2 + length})
                .detail("Text cannot hold NUL, surrogates or code points above 10FFFF.");
        }
    }
    at_ += escape.size();
}

void TurtleScanner::skipWord() {
    const std::size_t start = at_;
    while (!endsWord(at_) && (text_[at_] != '.' || dotContinuesWord(start))) {
        checkInterrupt();
        if (text_[at_] == '\\') {
            skipEscape();
        } else {
            at_ = text_[at_] == '.' ? std::min(text_.find_first_not_of('.', at_), text_.size())
                                    : notableInWords.findIn(text_, at_ + 1);
        }
    }
}

void TurtleScanner::skipPunctuation() {
    if (isAnyOf(text_[at_], "[(") && ++depth_ > maxNesting) {
        throw Error(ErrorCode::LimitExceeded, "document is nested too deeply")
            .at({at_, at_ + 1})
            .detail(fmt::format("The limit is {} levels.", maxNesting));
    }
    if (isAnyOf(text_[at_], "])") && depth_ > 0) {
        --depth_;
    }
    at_ += rest().starts_with("^^") ? 2 : 1;
}

/// A dot may lie within a name or a number, but never ends one.
bool TurtleScanner::dotContinuesWord(std::size_t start) const {
    const char first = text_[start];
    if (!isDigit(first) && !isAnyOf(first, "+-.@")) {
        return !endsWord(text_.find_first_not_of('.', at_));
    }
    if (first == '@' || endsWord(at_ + 1)) {
        return false;
    }
    const char following = text_[at_ + 1];
    return isDigit(following) || (at_ > start && isAnyOf(following, "eE"));
}

bool TurtleScanner::endsWord(std::size_t offset) const {
    return offset >= text_.size() || wordEnds.contains(text_[offset]) ||
           text_.substr(offset).starts_with(noBreakSpace);
}

}  // namespace starql::rdf
