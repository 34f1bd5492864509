// The syntax is only terms and `Keyword(...)`, so this file has a scanner and no grammar: which
// arguments a keyword takes is the builder's to check.
#include "ontology/functional_syntax.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "base/characters.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "ontology/owl_graph.hpp"
#include "rdf/encoding.hpp"

namespace starql::ontology {
namespace {

using rdf::noBreakSpace;
using rdf::Term;

struct Token {
    enum class Kind : std::uint8_t { End, Iri, String, Word, Punctuation };

    Kind kind = Kind::End;
    std::string_view text;  ///< With its delimiters.
    Span span;

    [[nodiscard]] std::string_view content() const { return text.substr(1, text.size() - 2); }
    [[nodiscard]] bool isName() const {
        return kind == Kind::Iri ||
               (kind == Kind::Word && text.find(':') != std::string_view::npos);
    }
    [[nodiscard]] std::string description() const {
        if (kind == Kind::End) {
            return "the end of the document";
        }
        return kind == Kind::String ? "a literal" : fmt::format("\"{}\"", text);
    }
};

class Scanner {
public:
    explicit Scanner(std::string_view text)
        : text_(text), at_(text.starts_with(rdf::byteOrderMark) ? rdf::byteOrderMark.size() : 0) {}

    Token next() {
        skipSpace();
        const std::size_t start = at_;
        const Token::Kind kind = at_ == text_.size() ? Token::Kind::End : scan();
        return {kind, text_.substr(start, at_ - start), {start, at_}};
    }

private:
    void skipSpace() {
        while (isAtAnyOf(" \t\r\n#") || isAt(noBreakSpace)) {
            checkInterrupt();
            at_ = isAt("#") ? std::min(text_.find_first_of("\r\n", at_), text_.size())
                            : at_ + (isAt(noBreakSpace) ? noBreakSpace.size() : 1);
        }
    }

    Token::Kind scan() {
        if (isAt("<")) {
            skipIri();
            return Token::Kind::Iri;
        }
        if (isAt("\"")) {
            skipString();
            return Token::Kind::String;
        }
        if (endsWord()) {
            at_ += isAt("^^") ? 2 : 1;
            return Token::Kind::Punctuation;
        }
        while (!endsWord()) {
            checkInterrupt();
            at_ = std::min(at_ + (isAt("\\") ? 2 : 1), text_.size());
        }
        return Token::Kind::Word;
    }

    void skipIri() {
        const std::size_t start = at_;
        at_ = std::min(text_.find_first_of(">\r\n", at_), text_.size());
        if (!isAt(">")) {
            throw Error(ErrorCode::Syntax, "unterminated IRI").at({start, at_});
        }
        ++at_;
    }

    void skipString() {
        const std::size_t start = at_++;
        for (; (at_ = text_.find_first_of("\"\\", at_)) != std::string_view::npos; at_ += 2) {
            checkInterrupt();
            if (isAt("\"")) {
                ++at_;
                return;
            }
            if (!isAt("\\\"") && !isAt("\\\\")) {
                throw Error(ErrorCode::Syntax, "invalid escape in a string")
                    .at({at_, at_ + 1})
                    .hint(R"(Only \" and \\ are escapes. Write any other character as it is.)");
            }
        }
        throw Error(ErrorCode::Syntax, "unterminated string").at({start, start + 1});
    }

    [[nodiscard]] bool endsWord() const {
        return at_ == text_.size() || isAtAnyOf(" \t\r\n#()=<>\"^") || isAt(noBreakSpace);
    }
    [[nodiscard]] bool isAt(std::string_view start) const {
        return text_.substr(at_).starts_with(start);
    }
    [[nodiscard]] bool isAtAnyOf(std::string_view bytes) const {
        return at_ < text_.size() && bytes.find(text_[at_]) != std::string_view::npos;
    }

    std::string_view text_;
    std::size_t at_;
};

std::string unescaped(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        checkInterrupt();
        at += text[at] == '\\' && at + 1 < text.size() ? 1 : 0;
        result += text[at];
    }
    return result;
}

class FunctionalReader {
public:
    FunctionalReader(std::string_view text, std::string_view base, OntologyBuilder& builder)
        : scanner_(text), base_(base), builder_(&builder), next_(scanner_.next()) {}

    void read() {
        try {
            readDocument();
        } catch (Error& error) {
            error.diagnostic().span = error.diagnostic().span.value_or(place_);
            throw;
        }
    }

private:
    void readDocument() {
        while (accept("Prefix")) {
            readPrefix();
        }
        require(accept("Ontology"), "Prefix or Ontology");
        expect("(");
        readArguments();
        require(next_.kind == Token::Kind::End, "the end of the document");
    }

    void readPrefix() {
        expect("(");
        require(next_.kind == Token::Kind::Word && next_.text.find(':') == next_.text.size() - 1,
                "a prefix with its colon");
        const std::string_view prefix = take().text;
        expect("=");
        require(next_.kind == Token::Kind::Iri, "an IRI in angle brackets");
        builder_->setPrefix(prefix.substr(0, prefix.size() - 1), nameOf(take()).text);
        expect(")");
    }

    /// Up to and including the closing parenthesis. The builder limits the recursion.
    void readArguments() {
        while (!accept(")")) {
            readArgument();
        }
    }

    void readArgument() {
        const Token token = take();
        if (token.kind == Token::Kind::String) {
            readLiteral(token);
        } else if (token.text.starts_with("_:") && token.text.size() > 2) {
            builder_->addAnonymousIndividual(token.text.substr(2));
        } else if (token.isName()) {
            readName(token);
        } else if (token.kind == Token::Kind::Word && next_.text == "(") {
            readConstruct(token.text);
        } else if (token.kind == Token::Kind::Word) {
            builder_->addCardinality(token.text);
        } else if (token.kind == Token::Kind::End) {
            throw Error(ErrorCode::Syntax, "{} lacks its closing parenthesis",
                        builder_->current().keyword);
        } else {
            builder_->refuse(token.description());
        }
    }

    void readConstruct(std::string_view keyword) {
        builder_->open(keyword);
        expect("(");
        if (builder_->current().keyword == "HasKey") {
            readKey();
        } else {
            readArguments();
        }
        builder_->close();
    }

    /// `class (object properties) (data properties))`
    void readKey() {
        while (builder_->current().arguments.empty()) {
            readArgument();
        }
        for (int list = 0; list < 2; ++list) {
            expect("(");
            readArguments();
        }
        expect(")");
    }

    void readName(const Token& token) {
        const Construct& parent = builder_->current();
        const bool isFacet = parent.keyword == "DatatypeRestriction" && !parent.arguments.empty();
        if (isFacet) {
            builder_->open("FacetRestriction");
        }
        builder_->add(sort::anyName, nameOf(token), token.description());
        if (isFacet) {
            require(next_.kind == Token::Kind::String, "the value of the facet");
            readLiteral(take());
            builder_->close();
        }
    }

    void readLiteral(const Token& token) {
        std::string text = unescaped(token.content());
        Term datatype;
        std::string language;
        if (accept("^^")) {
            require(next_.isName(), "a datatype");
            datatype = nameOf(take());
        } else if (next_.text.starts_with('@') && next_.text.size() > 1) {
            language = take().text.substr(1);
        }
        // Such a literal is spelt "text@language", and is a string if the language is empty.
        if (builtInName(datatype) == "rdf:PlainLiteral") {
            if (const std::size_t sign = text.rfind('@'); sign != std::string::npos) {
                language = text.substr(sign + 1);
                text.resize(sign);
            }
            datatype = {};
        }
        place_ = token.span;
        builder_->addLiteral(text, datatype.text, language);
    }

    Term nameOf(const Token& token) {
        return token.kind == Token::Kind::Iri ? builder_->resolve(token.content(), base_)
                                              : builder_->expand(unescaped(token.text));
    }

    Token take() {
        checkInterrupt();
        place_ = next_.span;
        return std::exchange(next_, scanner_.next());
    }

    bool accept(std::string_view text) {
        const bool found = equalsIgnoringCase(next_.text, text);
        if (found) {
            take();
        }
        return found;
    }

    void expect(std::string_view text) { require(accept(text), fmt::format("\"{}\"", text)); }

    void require(bool holds, std::string_view expected) const {
        if (!holds) {
            throw Error(ErrorCode::Syntax, "expected {}, but found {}", expected,
                        next_.description())
                .at(next_.span);
        }
    }

    Scanner scanner_;
    std::string_view base_;
    OntologyBuilder* builder_;
    Token next_;
    Span place_;  ///< Of the token that the builder is being given.
};

}  // namespace

void readFunctionalSyntax(std::string_view text, std::string_view base, OntologyBuilder& builder) {
    FunctionalReader(text, base, builder).read();
}

}  // namespace starql::ontology
