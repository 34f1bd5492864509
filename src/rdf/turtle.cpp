// serd parses; it is fed byte by byte from our scanner. That bounds its recursion, tells where it
// is when a callback fails, and stops it at the first error, some of which it would pass over.
#include "rdf/turtle.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <memory>

#include <serd/serd.h>

#include "base/characters.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/byte_set.hpp"
#include "rdf/encoding.hpp"
#include "rdf/turtle_scanner.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

using Kind = TurtleScanner::Kind;

std::string_view textOf(const SerdNode& node) {
    return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}

SerdSyntax syntaxOf(Format format) {
    switch (format) {
    case Format::NTriples: return SERD_NTRIPLES;
    case Format::NQuads: return SERD_NQUADS;
    case Format::TriG: return SERD_TRIG;
    default: return SERD_TURTLE;
    }
}

std::string withQuotesEscaped(std::string_view longString) {
    const std::string_view quotes = longString.substr(0, 3);
    std::string result(quotes);
    bool isEscaped = false;
    for (const char byte : longString.substr(3, longString.size() - 6)) {
        checkInterrupt();
        if (byte == quotes.front() && !isEscaped) {
            result += '\\';
        }
        result += byte;
        isEscaped = byte == '\\' && !isEscaped;
    }
    return result.append(quotes);
}

/// A spelling of the token that serd 0.30 reads correctly. It misses an escape that follows a quote
/// in a long string, takes the `1` of `1.` for a string, and confuses `_:b1` with `_:B1`. It
/// knows keywords only in small letters.
std::string_view spell(const TurtleScanner::Token& token, std::string& buffer) {
    static constexpr ByteSet lineEnds("\r\n");
    if (token.kind == Kind::Space) {
        return lineEnds.occursIn(token.text) ? "\n" : " ";
    }
    if (token.kind == Kind::LongString) {
        return buffer = withQuotesEscaped(token.text);
    }
    if (token.text.starts_with("_:") && token.text.size() > 2) {
        return buffer.assign("_:x").append(token.text.substr(2));
    }
    for (const std::string_view keyword : {"@prefix", "@base", "true", "false"}) {
        if (equalsIgnoringCase(token.text, keyword)) {
            return keyword;
        }
    }
    return token.text == "." ? " . " : token.text;
}

std::string describe(const SerdError& error) {
    std::array<char, 200> buffer{};
    std::vsnprintf(buffer.data(), buffer.size(), error.fmt, *error.args);
    std::string text = buffer.data();
    text.erase(text.find_last_not_of('\n') + 1);
    // serd quotes single bytes, which need not be characters.
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
    std::ranges::replace(text, '`', '\'');
    return text;
}

class TurtleReader {
public:
    TurtleReader(std::string_view text, std::string_view base, GraphBuilder& graph)
        : text_(text), scanner_(text), base_(base), graph_(&graph) {}

    void read(Format format) {
        const std::unique_ptr<SerdReader, void (*)(SerdReader*)> reader(
            serd_reader_new(syntaxOf(format), this, nullptr, onBase, onPrefix, onStatement,
                            nullptr),
            serd_reader_free);
        if (!reader) {
            throw std::bad_alloc();
        }
        serd_reader_set_strict(reader.get(), true);
        serd_reader_set_error_sink(reader.get(), onError, this);
        const SerdStatus status = serd_reader_read_source(
            reader.get(), onRead, [](void*) { return 0; }, this, nullptr, 1);
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        if (status > SERD_FAILURE || token_.kind != Kind::End) {
            throw syntaxError("unexpected text").at(here());
        }
    }

private:
    /// Runs the body of a callback, and keeps its exception from serd's frames.
    template <typename Body>
    static SerdStatus guarded(void* handle, Body body) noexcept {
        auto& self = *static_cast<TurtleReader*>(handle);
        if (!self.failure_) {
            try {
                body(self);
            } catch (Error& error) {
                error.diagnostic().span = error.diagnostic().span.value_or(self.here());
                self.failure_ = std::current_exception();
            } catch (...) {
                self.failure_ = std::current_exception();
            }
        }
        return self.failure_ ? SERD_ERR_BAD_SYNTAX : SERD_SUCCESS;
    }

    static std::size_t onRead(void* byte, std::size_t /*size*/, std::size_t /*count*/,
                              void* handle) {
        auto& self = *static_cast<TurtleReader*>(handle);
        if (self.unfed_.empty()) {
            self.advance();
        }
        if (self.unfed_.empty() || self.failure_) {
            return 0;
        }
        *static_cast<char*>(byte) = self.unfed_.front();
        self.unfed_.remove_prefix(1);
        return 1;
    }

    static SerdStatus onError(void* handle, const SerdError* error) {
        return guarded(handle, [&](TurtleReader& self) {
            const std::string problem = describe(*error);
            throw self.syntaxError(self.lacksObject(problem) ? "expected object" : problem);
        });
    }

    static SerdStatus onBase(void* handle, const SerdNode* base) {
        return guarded(handle, [&](TurtleReader& self) {
            self.base_ = self.termOf(*base).text;
            self.graph_->declareBase(self.base_);
        });
    }

    static SerdStatus onPrefix(void* handle, const SerdNode* name, const SerdNode* expansion) {
        return guarded(handle, [&](TurtleReader& self) {
            self.prefixes_[std::string(textOf(*name))] = self.termOf(*expansion).text;
        });
    }

    static SerdStatus onStatement(void* handle, SerdStatementFlags /*flags*/, const SerdNode* graph,
                                  const SerdNode* subject, const SerdNode* predicate,
                                  const SerdNode* object, const SerdNode* datatype,
                                  const SerdNode* language) {
        return guarded(handle, [&](TurtleReader& self) {
            if (graph != nullptr && graph->type == SERD_CURIE) {
                self.expand(textOf(*graph));  // Its prefix must be defined like any other.
            }
            self.graph_->reach(self.objectOffset());
            self.graph_->add({self.termOf(*subject), self.termOf(*predicate),
                              self.objectOf(*object, datatype, language)});
        });
    }

    /// Takes the next token, or the next part of a long one. Leaves nothing to feed at the end of
    /// the text. Inlined, it would make every byte pay for its frame.
    [[gnu::noinline]] void advance() noexcept {
        constexpr std::size_t bytesBetweenInterrupts = 4096;
        guarded(this, [&](TurtleReader& /*self*/) {
            checkInterrupt();
            if (waiting_.empty()) {
                if (token_.kind != Kind::Space && token_.kind != Kind::End) {
                    previous_ = token_;
                }
                token_ = scanner_.next();
                waiting_ = spell(token_, respelled_);
            }
            unfed_ = waiting_.substr(0, bytesBetweenInterrupts);
            waiting_.remove_prefix(unfed_.size());
        });
    }

    /// The token that serd is in, or else the one that it has just left.
    [[nodiscard]] const TurtleScanner::Token& current() const {
        return token_.kind == Kind::Space || token_.kind == Kind::End ? previous_ : token_;
    }

    [[nodiscard]] Span here() const {
        return {current().offset, current().offset + current().text.size()};
    }

    /// serd may have looked at the punctuation after an object when it reports the triple.
    [[nodiscard]] std::size_t objectOffset() const {
        return current().kind == Kind::Punctuation && current().text != "[" ? previous_.offset
                                                                            : current().offset;
    }

    /// Where an object belongs, serd takes punctuation for the start of a number or a name.
    [[nodiscard]] bool lacksObject(std::string_view problem) const {
        return current().kind == Kind::Punctuation &&
               (problem == "expected digit" || problem == "expected prefixed name");
    }

    [[nodiscard]] Error syntaxError(std::string_view problem) const {
        if (token_.kind == Kind::End) {
            return {ErrorCode::Syntax, "syntax error at end of document: {}", problem};
        }
        const std::string_view start = current().text.substr(0, 40);
        return {ErrorCode::Syntax, "syntax error at or near \"{}\": {}",
                start.substr(0, validPrefix(start)), problem};
    }

    Term expand(std::string_view name) {
        const std::size_t colon = name.find(':');
        const std::string_view prefix = name.substr(0, colon);
        const auto found = prefixes_.find(prefix);
        if (colon == std::string_view::npos) {
            throw Error(ErrorCode::Syntax, "\"{}\" is not an IRI or a prefixed name", name)
                .at(lastUse(name));
        }
        if (found == prefixes_.end()) {
            throw Error(ErrorCode::Syntax, "prefix \"{}:\" is not defined", prefix)
                .at(lastUse(name))
                .hint("Declare it with @prefix.");
        }
        return graph_->resolve(expansion_.assign(found->second).append(name.substr(colon + 1)), "");
    }

    /// serd reports a name only once its triple is complete.
    [[nodiscard]] Span lastUse(std::string_view name) const {
        const std::size_t offset = text_.rfind(name, token_.offset);
        return offset == std::string_view::npos ? here() : Span{offset, offset + name.size()};
    }

    Term termOf(const SerdNode& node) {
        switch (node.type) {
        case SERD_CURIE: return expand(textOf(node));
        case SERD_BLANK: return graph_->labelledBlank(textOf(node));
        default: return graph_->resolve(textOf(node), base_);
        }
    }

    Term objectOf(const SerdNode& node, const SerdNode* datatype, const SerdNode* language) {
        if (node.type != SERD_LITERAL) {
            return termOf(node);
        }
        if (language != nullptr) {
            return languageLiteral(textOf(node), textOf(*language));
        }
        return datatype == nullptr ? literal(textOf(node), xsd::string)
                                   : literal(textOf(node), termOf(*datatype).text);
    }

    std::string_view text_;
    TurtleScanner scanner_;
    TurtleScanner::Token token_;
    TurtleScanner::Token previous_;
    std::string respelled_;
    std::string_view unfed_;    ///< What serd gets next of the token's spelling.
    std::string_view waiting_;  ///< What follows that.

    std::string base_;
    Prefixes prefixes_;
    std::string expansion_;
    GraphBuilder* graph_;
    std::exception_ptr failure_;
};

}  // namespace

void readTurtle(std::string_view text, Format format, std::string_view base, GraphBuilder& graph) {
    TurtleReader(text, base, graph).read(format);
}

}  // namespace starql::rdf
