// The syntax tree of a query. All nodes have one type, so that macros are plain substitution.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace starql::syntax {

/// The most tokens in a script.
constexpr std::size_t maxTokens = 100'000;

/// Each kind is followed by its children, or by the text of a leaf.
///
/// An *iri* is an `Iri` or a `PrefixedName`. A *term* is an iri, `Variable`, `Literal`, `Number` or
/// `Boolean`. A *duration* is a `Literal` or a `ShortDuration`. Brackets may hold a formula or an
/// expression, so the tree has either wherever it has one, and lowering tells them apart.
enum class Kind : std::uint8_t {
    Script,            ///< Prefix*, (PulseDefinition | MacroDefinition | Stream | Query)+
    Prefix,            ///< Name, Iri
    PulseDefinition,   ///< Name, Pulse
    MacroDefinition,   ///< Name, (Variable | PatternParameter)+, Having
    PatternParameter,  ///< Variable
    Stream,            ///< Keyword, Name, Query
    Query,             ///< (Select | Construct), and the clauses from `Source` to `GroupFilter`

    Select,      ///< SelectItem+
    SelectItem,  ///< expression, Name?
    Construct,   ///< Triples and (Now | FlooredNow), in either order
    Now,         ///< (Operator, duration)?
    FlooredNow,  ///< Number, Number

    Source,        ///< (Name | iri), Lag?, Window, Slide?
    StaticAbox,    ///< iri+
    TemporalAbox,  ///< iri+
    Tbox,          ///< iri+
    Pulse,         ///< (Start | End | Frequency)+
    PulseUse,      ///< Name
    Where,         ///< Triples, formula*
    SequenceBy,    ///< Method, Name?
    Having,        ///< formula
    GroupBy,       ///< Variable*
    GroupFilter,   ///< formula

    Lag,        ///< duration
    Window,     ///< Now, Now
    Slide,      ///< duration
    Start,      ///< Literal | ShortDuration | Now
    End,        ///< Literal | ShortDuration | Now
    Frequency,  ///< duration
    Method,     ///< Name, duration?

    Implication,  ///< formula, formula
    Or,           ///< formula, formula+
    And,          ///< formula, formula+
    Not,          ///< formula
    Exists,       ///< Indexes?, Variable*, formula
    Forall,       ///< Indexes?, Variable*, formula
    Indexes,      ///< Variable, (Operator?, Variable)*, Sequence
    Graph,        ///< Triples and an expression for the state, in either order
    Comparison,   ///< expression, (Operator, expression)+
    Arithmetic,   ///< expression, (Operator, expression)+, from left to right
    Negative,     ///< expression
    Call,         ///< Name, Keyword?, (expression | Star | Template)+; the keyword is DISTINCT
    Template,     ///< place, (verb, place)*; a place is a term, a Star or an Anonymous
    Anonymous,    ///< (verb, place)+

    Triples,    ///< (Subject | Atom | Fill)+
    Subject,    ///< term, Predicate+
    Predicate,  ///< verb, (term | Call)+; a verb is a Type, Inverse, iri or Variable
    Inverse,    ///< iri
    Atom,       ///< (Name | iri), term, term?
    Fill,       ///< Name, term: the use of a pattern parameter
    Literal,    ///< String, (Language | iri)?

    // SPARQL and its stream dialects give these kinds other children:
    //   Script       (Base | Prefix | Register)*, Query
    //   Query        (Select | Ask | Construct | Describe), (From | FromNamed | NamedWindow |
    //                Source)*, Group?, GroupBy?, GroupFilter?, OrderBy?, Limit?, Offset?, Values?
    //   Select       Keyword?, (Star | SelectItem+); the keyword is DISTINCT
    //   SelectItem   expression, Variable?
    //   Construct    Triples?; none for CONSTRUCT WHERE
    //   Source       (Name | iri), Extent
    //   GroupBy      SelectItem+
    //   GroupFilter  expression+
    //   Graph        (Variable | iri), Group
    //   Exists       Group; NOT EXISTS is a Not of it
    //   Comparison   `x NOT IN (y, z)` is x, Keyword, Operator, y, z
    //   Call         (Name | iri), Keyword?, (Star | expression*), Separator?
    //   Subject      term, Predicate*
    //   Predicate    (Variable | path), term+
    //   Inverse      path
    // A term may also be a BlankNode, BlankLabel or Collection. A *path* is an iri, Type, Inverse,
    // or one of the four path kinds.
    Base,        ///< Iri
    Register,    ///< Keyword, (Name | iri)
    Ask,         ///< Nothing.
    Describe,    ///< Star | (Variable | iri)+
    From,        ///< iri
    FromNamed,   ///< iri
    OrderBy,     ///< (expression | Descending)+
    Descending,  ///< expression
    Limit,       ///< Number
    Offset,      ///< Number
    /// Query | (Subject | Filter | Bind | Values | Group | Union | Optional | Minus | Graph |
    /// InWindow | InStream)*
    Group,
    Filter,           ///< expression
    Bind,             ///< expression, Variable
    Values,           ///< a Row of variables, Row*
    Row,              ///< (term | Undefined)*
    Union,            ///< Group, Group+
    Optional,         ///< Group
    Minus,            ///< Group
    BlankNode,        ///< Predicate*
    Collection,       ///< term*
    PathAlternative,  ///< path, path+
    PathSequence,     ///< path, path+
    PathRepetition,   ///< path, Operator
    PathNegation,     ///< (iri | Type | Inverse)*
    Positive,         ///< expression
    Separator,        ///< String
    NamedWindow,      ///< iri, (Name | iri), Extent
    InWindow,         ///< (Variable | iri), Group
    InStream,         ///< (Name | iri), Extent, Group
    /// (Range | Elements | Now | Unbounded), (Slide | Tumbling)?, (Start | Report | Tick)*. A Slide
    /// has an Amount or an IsoDuration, and a Start a Literal.
    Extent,
    Range,     ///< Amount | IsoDuration
    Elements,  ///< Number
    Amount,    ///< Number, Name?; the name is a unit
    Report,    ///< Keyword+
    Tick,      ///< Keyword
    BlankLabel,
    Undefined,
    IsoDuration,
    Tumbling,
    Unbounded,

    // LARS gives these kinds other children:
    //   Script       (Directive | Rule)*
    //   Atom         Name, (expression | Anonymous)*
    //   Comparison   expression, Operator, expression
    //   Range        Amount?, Ahead?, Slide?
    //   Elements     Amount, Ahead?, Partition*
    //   Amount       (Number, Keyword?) | Star
    //   Window       (Range | Interval), Keyword? and Number?, in any order: what follows ⊞
    // A *window* is a Range, Elements, Interval or Window.
    Directive,  ///< Keyword, and what follows it
    Signature,  ///< Name, Number
    Columns,    ///< (Name | QuotedName)*
    Rule,       ///< formula?, Body?
    Body,       ///< formula*
    Diamond,    ///< formula
    Box,        ///< formula
    Reset,      ///< formula
    At,         ///< expression, formula
    Maximal,    ///< expression, expression, formula
    Windowed,   ///< window, formula
    Postfix,    ///< Atom, (At | Box)?, Not?, window?; the At, Box and Not have no formula
    Ahead,      ///< Amount
    Interval,   ///< expression, expression
    Partition,  ///< Name, Number*
    QuotedName,

    Name,
    Keyword,  ///< As it was written.
    Operator,
    Sequence,  ///< The name after IN, without `$`.
    Variable,  ///< Without `?` or `$`.
    Iri,       ///< Without its brackets.
    PrefixedName,
    String,
    Language,
    Number,
    Boolean,
    ShortDuration,
    Type,  ///< `a`
    Star,
    FirstIndex,  ///< `min`
    LastIndex,   ///< `max`
};

struct Tree {
    Kind kind = Kind::Script;
    std::string text;
    Span span;
    std::vector<Tree> children;

    const Tree& operator[](std::size_t index) const { return children[index]; }

    /// The first child of a kind, or null.
    [[nodiscard]] const Tree* find(Kind wanted) const {
        const auto found = std::ranges::find(children, wanted, &Tree::kind);
        return found == children.end() ? nullptr : &*found;
    }

    /// Of two children that come in either order: the one of a kind, then the other.
    [[nodiscard]] std::pair<const Tree&, const Tree&> split(Kind first) const {
        const std::size_t index = children[0].kind == first ? 0 : 1;
        return {children[index], children[1 - index]};
    }
};

}  // namespace starql::syntax
