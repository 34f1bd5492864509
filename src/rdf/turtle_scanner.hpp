// Splits Turtle and its relatives into tokens, without judging their grammar.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"

namespace starql::rdf {

class TurtleScanner {
public:
    enum class Kind : std::uint8_t {
        End,
        Space,  ///< White space, a comment, U+00A0 or the byte order mark.
        Iri,
        String,
        LongString,
        Word,  ///< A name, a blank node label, a number, a keyword or a language tag.
        Punctuation,
    };

    struct Token {
        Kind kind = Kind::End;
        std::string_view text;
        std::size_t offset = 0;
    };

    explicit TurtleScanner(std::string_view text) : text_(text) {}

    /// Throws, with a span, for an unterminated string or IRI, an escape of a character that cannot
    /// be stored, and brackets nested beyond `maxNesting`.
    Token next();

private:
    Kind scan();
    void skipQuoted(std::string_view closer, std::string_view what);
    void skipEscape();
    void skipWord();
    void skipPunctuation();
    [[nodiscard]] bool dotContinuesWord(std::size_t start) const;
    [[nodiscard]] bool endsWord(std::size_t offset) const;
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

    std::string_view text_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace starql::rdf
