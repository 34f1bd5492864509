// What the grammars of the query languages are made of. It is part of their .cpp files, and of no
// header, so that nothing else compiles X3.
//
// `>` commits: no alternative is tried once a bracket or an operator has been read, which keeps
// parsing linear however deep the nesting.
#pragma once

#include <optional>

#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/directive/expect.hpp>
#include <boost/spirit/home/x3/directive/with.hpp>
#include <boost/spirit/home/x3/nonterminal.hpp>
#include <boost/spirit/home/x3/operator.hpp>

#include "base/characters.hpp"
#include "syntax/tokens.hpp"
#include "syntax/tree_builder.hpp"

namespace starql::syntax::grammar {

namespace x3 = boost::spirit::x3;
using Iterator = const char*;

/// The parsers below have no attribute: they tell the `TreeBuilder` of the context what they read.
template <typename Derived>
struct Primitive : x3::parser<Derived> {
    // NOLINTBEGIN(readability-identifier-naming): X3 chooses these names.
    using attribute_type = x3::unused_type;
    static constexpr bool has_attribute = false;
    // NOLINTEND(readability-identifier-naming)

    template <typename Context, typename RuleContext, typename Attribute>
    bool parse(Iterator& first, const Iterator& last, const Context& context, RuleContext& /*rule*/,
               Attribute& /*attribute*/) const {
        auto& builder = x3::get<TreeBuilder>(context);
        const auto offset = [&] { return static_cast<std::size_t>(first - builder.text().data()); };
        const std::size_t begin = builder.resume(offset());
        const auto run = [&](const auto& parser) {
            const bool matched = parser.parse(first, last, context, x3::unused, x3::unused);
            return matched ? std::optional(offset()) : std::nullopt;
        };
        const std::optional<std::size_t> end = this->derived().read(builder, begin, run);
        if (end) {
            first = builder.text().data() + *end;
        }
        return end.has_value();
    }
};

/// One token, which becomes a leaf if it has a kind. `read` gives the offset after it.
struct TokenParser : Primitive<TokenParser> {
    Expectations::Item item;
    Scanner scan = nullptr;  ///< Null for a symbol, which is matched by the text of `item`.
    bool (*accepts)(std::string_view value, std::string_view text) = nullptr;
    std::optional<Kind> kind;

    [[nodiscard]] constexpr TokenParser as(Kind leaf) const {
        TokenParser parser = *this;
        parser.kind = leaf;
        return parser;
    }

    [[nodiscard]] std::optional<Token> match(std::string_view text) const {
        if (scan == nullptr) {
            const bool found = text.starts_with(item.text);
            return found ? std::optional(Token{item.text.size(), std::string(item.text)})
                         : std::nullopt;
        }
        std::optional<Token> token = scan(text);
        return token && (accepts == nullptr || accepts(token->value, item.text)) ? token
                                                                                 : std::nullopt;
    }

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run /*run*/) const {
        std::optional<Token> token = match(builder.text().substr(begin));
        if (!token) {
            builder.expectations().add(begin, item);
            return std::nullopt;
        }
        const Span span{begin, begin + token->length};
        builder.count(span);
        if (kind) {
            builder.push({.kind = *kind, .text = std::move(token->value), .span = span});
        }
        return span.end;
    }
};

template <typename Subject>
struct NodeParser : Primitive<NodeParser<Subject>> {
    Subject subject;
    Kind kind;
    bool chain;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const std::size_t base = builder.height();
        const std::optional<std::size_t> end = run(subject);
        if (end) {
            builder.fold(base, kind, {begin, *end}, chain);
        }
        return end;
    }
};

template <typename Subject>
struct DescribedParser : Primitive<DescribedParser<Subject>> {
    Subject subject;
    std::optional<Expectations::Item> description;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const std::size_t kept = builder.expectations().countAt(begin);
        const std::optional<std::size_t> end = run(subject);
        if (!end) {
            builder.expectations().summarise(begin, kept, description);
        }
        return end;
    }
};

template <typename Subject>
struct ReversedParser : Primitive<ReversedParser<Subject>> {
    Subject subject;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t /*begin*/, Run run) const {
        const std::size_t base = builder.height();
        const std::optional<std::size_t> end = run(subject);
        if (end) {
            builder.reverse(base, *end);
        }
        return end;
    }
};

template <typename Subject>
struct NestedParser : Primitive<NestedParser<Subject>> {
    Subject subject;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const NestingGuard guard = builder.nest(begin);
        return run(subject);
    }
};

template <typename Subject>
struct RefusedParser : Primitive<RefusedParser<Subject>> {
    Subject subject;
    std::string_view construct;

    template <typename Run>
    std::optional<std::size_t> read(TreeBuilder& builder, std::size_t begin, Run run) const {
        const Expectations offered = builder.expectations();
        if (const std::optional<std::size_t> end = run(subject)) {
            throw Error(ErrorCode::Unsupported, "{} is not supported", construct).at({begin, *end});
        }
        builder.expectations() = offered;
        return std::nullopt;
    }
};

constexpr TokenParser symbol(std::string_view text) {
    return {.item = {.text = text, .quoted = true}};
}

constexpr TokenParser keyword(std::string_view text) {
    return {.item = {text}, .scan = scanWord, .accepts = equalsIgnoringCase};
}

constexpr TokenParser leaf(Kind kind, Scanner scan, std::string_view description) {
    return {.item = {description}, .scan = scan, .kind = kind};
}

constexpr TokenParser op(std::string_view text) {
    return symbol(text).as(Kind::Operator);
}

/// A node over the trees that `subject` builds.
template <typename Subject>
constexpr NodeParser<Subject> node(Kind kind, const Subject& subject) {
    return {{}, subject, kind, false};
}

/// The same, unless there is only one tree.
template <typename Subject>
constexpr NodeParser<Subject> chain(Kind kind, const Subject& subject) {
    return {{}, subject, kind, true};
}

/// Errors name `description` in place of the tokens that `subject` can start with.
template <typename Subject>
constexpr DescribedParser<Subject> described(std::string_view description, const Subject& subject) {
    return {{}, subject, Expectations::Item{description}};
}

/// Errors do not name the tokens that `subject` can start with, which are seldom what was meant.
template <typename Subject>
constexpr DescribedParser<Subject> unnamed(const Subject& subject) {
    return {{}, subject, std::nullopt};
}

/// The trees of `subject`, last first. Nothing may backtrack over it.
template <typename Subject>
constexpr ReversedParser<Subject> reversed(const Subject& subject) {
    return {{}, subject};
}

/// Counts against `maxNesting`. Every cycle of the grammar passes through one.
template <typename Subject>
constexpr NestedParser<Subject> nested(const Subject& subject) {
    return {{}, x3::as_parser(subject)};
}

/// Throws 0A000 where `subject` matches, and otherwise fails without being named as expected.
template <typename Subject>
constexpr RefusedParser<Subject> refused(std::string_view construct, const Subject& subject) {
    return {{}, subject, construct};
}

inline constexpr auto comma = symbol(",");
inline constexpr auto dot = symbol(".");
inline constexpr auto open = symbol("(");
inline constexpr auto close = symbol(")");
inline constexpr auto star = symbol("*").as(Kind::Star);
inline constexpr auto sign = op("+") | op("-");
inline constexpr auto number = leaf(Kind::Number, scanNumber, "a number");
inline constexpr auto fullIri = leaf(Kind::Iri, scanIri, "an IRI");
inline constexpr TokenParser typeVerb{
    .item = {.text = "a", .quoted = true},
    .scan = scanWord,
    .accepts = [](auto value, auto text) { return value == text; },
    .kind = Kind::Type};
inline constexpr auto comparator =
    described("an operator", op("<=") | op(">=") | op("!=") | op("<") | op(">") | op("="));
inline constexpr auto prefix =
    node(Kind::Prefix, keyword("PREFIX") > leaf(Kind::Name, scanPrefix, "a prefix") > fullIri);
inline constexpr auto anyIri = fullIri | leaf(Kind::PrefixedName, scanPrefixedName, "an IRI");
inline constexpr auto boolean =
    keyword("TRUE").as(Kind::Boolean) | keyword("FALSE").as(Kind::Boolean);

template <typename Iri>
constexpr auto literalWith(const Iri& iri) {
    return node(Kind::Literal,
                leaf(Kind::String, scanString, "a string") >>
                    -(leaf(Kind::Language, scanLanguage, "a language tag") | (symbol("^^") > iri)));
}

template <typename Factor>
constexpr auto arithmeticOver(const Factor& factor) {
    const auto product =
        chain(Kind::Arithmetic, factor >> *(described("an operator", op("*") | op("/")) > factor));
    return chain(Kind::Arithmetic, product >> *(described("an operator", sign) > product));
}

template <typename Start>
bool readWhole(TreeBuilder& builder, const Start& start) {
    const std::string_view text = builder.text();
    Iterator first = text.data();
    const Iterator last = first + text.size();
    try {
        if (!x3::parse(first, last, x3::with<TreeBuilder>(builder)[start])) {
            return false;
        }
    } catch (const x3::expectation_failure<Iterator>&) {
        return false;
    }
    const std::size_t end = builder.resume(static_cast<std::size_t>(first - text.data()));
    builder.expectations().add(end, {"end of input"});
    return end == text.size();
}

inline std::size_t skipSparqlBlanks(std::string_view text, const Tree* /*previous*/) {
    return blankLength(text);
}

/// The one tree that `start` makes of all of `text`. Errors have a line and a column.
template <typename Start>
Tree parseWhole(std::string_view text, const Start& start, Skipper skip = skipSparqlBlanks) {
    return locatingErrors(text, [&] {
        TreeBuilder builder(text, skip);
        if (!readWhole(builder, start)) {
            throw builder.expectations().error(text);
        }
        return builder.finish();
    });
}

}  // namespace starql::syntax::grammar
