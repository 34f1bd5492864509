// A LARS program in its plain notation, whichever it was written in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/time.hpp"
#include "syntax/tree.hpp"

namespace starql::syntax::lars {

struct Term {
    enum class Kind : std::uint8_t {
        Variable,
        Anonymous,  ///< `_`, only as a whole argument of an atom.
        Number,     ///< Digits, perhaps with a sign and a decimal point.
        Text,       ///< A name, or a string without its quotes and escapes.
        Now,
        // These have two operands. `-X` is `0 - X`.
        Add,
        Subtract,
        Multiply,
        Divide,
        Modulo,
        Power,
    };

    Kind kind = Kind::Text;
    std::string text;
    std::vector<Term> operands;
    Span span;
};

struct Length {
    std::int64_t count = 0;
    std::optional<Duration> unit;  ///< Without one, it counts points.
    bool unbounded = false;        ///< `*`
    Span span;
};

struct TimeWindow {
    Length back;
    Length forward;
    std::optional<Length> step;
};

struct Partition {
    std::string predicate;
    std::vector<std::size_t> positions;  ///< From 1.
    Span span;
};

struct TupleWindow {
    std::int64_t back = 1;  ///< At least 1.
    std::int64_t forward = 0;
    std::vector<Partition> partitions;
};

struct IntervalWindow {};  ///< Its ends are the terms of its formula.

using Window = std::variant<TimeWindow, TupleWindow, IntervalWindow>;

struct Formula {
    enum class Kind : std::uint8_t {
        Atom,  ///< A name and terms.
        // Two terms. `a > b` is `b < a`, and Ticker's `plus(X,Y,Z)` is `Z = X + Y`.
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        And,  ///< Any number of operands, of which none is an `And`; `true` has none.
        Or,   ///< Likewise; `false` has none, and `F -> G` is `not F | G`.
        // One operand.
        Not,
        Diamond,
        Box,
        Reset,
        At,       ///< And one term.
        Window,   ///< And a window.
        Maximal,  ///< And two terms: `<<A,B>> box F`, with F as the operand.
    };

    Kind kind = Kind::And;
    std::string name;
    std::vector<Term> terms;
    Window window;
    std::vector<Formula> operands;
    Span span;
};

struct Rule {
    /// An atom, an `At` of one, or a `Window` that counts no tuples around the `Box` of one. It has
    /// no `_`. A constraint has none.
    std::optional<Formula> head;
    Formula body;          ///< An `And`.
    bool hasBody = false;  ///< It was written with one, if only `true`.
    Span span;
};

/// A name in a directive. That of a table or a column is folded to lower case unless it is quoted.
struct Name {
    std::string text;
    Span span;
};

struct Signature {
    std::string name;
    std::size_t arity = 0;
    Span span;
};

/// `#stream` or `#background`.
struct Declaration {
    Signature predicate;
    bool isStream = false;
    std::optional<Name> schema;  ///< Of a background table.
    Name relation;               ///< The stream or the table; empty for a background IRI.
    std::vector<Name> columns;   ///< As many as the arity, unless there is an IRI.
    std::optional<Tree> iri;     ///< An `Iri` or a `PrefixedName`. The arity is then 1 or 2.
};

struct Program {
    enum class Answers : std::uint8_t { All, First, Cautious, Brave };

    std::vector<Declaration> declarations;
    std::optional<Length> tick;  ///< It has a unit, and is bounded.
    /// Empty, or its two ends: each a `Number`, perhaps with a sign, or a `Literal` of an instant.
    std::vector<Tree> timeline;
    bool hidesFuture = false;
    Length lookahead;  ///< Bounded.
    Answers answers = Answers::All;
    std::vector<Signature> shown;
    std::vector<Rule> rules;
};

}  // namespace starql::syntax::lars
