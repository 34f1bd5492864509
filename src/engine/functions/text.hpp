// Reads the text of values, and builds new text within the budget.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string>
#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// The most bytes in a computed string.
constexpr std::size_t maxTextSize = std::size_t{1} << 28U;

inline bool isBlank(const Value& value) {
    return value.kind() == Value::Kind::Shared && value.asShared().kind == rdf::TermKind::Blank;
}

inline bool isIri(const Value& value) {
    return value.kind() == Value::Kind::Shared ? value.asShared().kind == rdf::TermKind::Iri
                                               : value.kind() == Value::Kind::NumberedIri;
}

/// An `xsd:string`.
inline bool isSimpleString(const Value& value) {
    return value.datatype() == rdf::Datatype::String;
}

/// With or without a language.
inline bool isString(const Value& value) {
    return isSimpleString(value) || value.datatype() == rdf::Datatype::LangString;
}

/// Of a string.
inline std::string_view textOf(const Value& string) {
    return string.asShared().text();
}

/// Empty for a value that has none.
inline std::string_view languageOf(const Value& value) {
    return value.datatype() == rdf::Datatype::LangString ? value.asShared().annotation() : "";
}

/// An empty language gives an `xsd:string`.
inline Value stringOf(std::string_view text, std::string_view language, TermPool& pool) {
    return language.empty() ? pool.string(text) : pool.languageString(text, language);
}

/// Growing checks for an interrupt, and throws 54000 beyond `maxTextSize`.
class TextBuilder {
public:
    explicit TextBuilder(TermPool& pool) : pool_(&pool), text_(pool.memory()) {}

    void append(std::string_view text);
    /// The value must be bound.
    void appendLexical(const Value& value);
    /// Room for the caller to fill.
    char* extend(std::size_t size);

    [[nodiscard]] std::string_view view() const { return text_; }
    [[nodiscard]] Value string(std::string_view language = {}) const {
        return stringOf(text_, language, *pool_);
    }

private:
    TermPool* pool_;
    std::pmr::string text_;
};

}  // namespace starql::engine
