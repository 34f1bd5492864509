// SPARQL's function library (section 17.4) and casts (17.5), as far as `Function` lacks them.
//
// Each is pure: operators evaluate it again to retract a row, and parallel workers must agree. Each
// is unbound for an operand that is unbound or of the wrong type, unless it says otherwise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "algebra/expression.hpp"

namespace starql::algebra {

enum class LibraryFunction : std::uint8_t {
    IsIri,
    IsBlank,
    IsNumeric,
    Str,
    Lang,
    Datatype,
    Iri,  ///< The base follows the written operand.
    StrDt,
    StrLang,

    StrLen,
    Substr,
    UpperCase,
    LowerCase,
    StrStarts,
    StrEnds,
    Contains,
    StrBefore,
    StrAfter,
    EncodeForUri,
    Concat,
    LangMatches,
    Regex,
    Replace,

    Round,
    Ceil,
    Floor,

    Year,
    Month,
    Day,
    Hours,
    Minutes,
    Seconds,
    Timezone,
    Tz,

    Md5,
    Sha1,
    Sha256,
    Sha384,
    Sha512,

    // A seed follows the written operands: any number of values, which may be unbound.
    Rand,
    Uuid,
    StrUuid,
    Bnode,  ///< Always has a label.

    // No query calls these by name.
    Cast,  ///< To the datatype that its second operand, a constant, names.
    EpochMilliseconds,
    PointOf,    ///< The point of a state or an instant, for a tick in microseconds.
    IsInteger,  ///< Of 64 bits.

    // The constants of LARS are strings and numbers, with one term for each value. These take and
    // give only such terms, and raise 22003 for a number that is out of range.
    RuleConstant,  ///< Of any term. Whatever is no number becomes the string of its text.
    RuleAdd,
    RuleSubtract,
    RuleMultiply,
    RuleDivide,  ///< Of two integers, it truncates towards zero.
    RuleModulo,  ///< Has the sign of the dividend.
    RulePower,
    Precedes,  ///< The total order: numbers by value, then strings by code point.
};

constexpr bool takesSeed(LibraryFunction function) {
    return function >= LibraryFunction::Rand && function <= LibraryFunction::Bnode;
}

/// What a function's results are.
enum class Yield : std::uint8_t {
    Boolean,
    Text,    ///< Strings, IRIs and blank nodes.
    Bigint,  ///< Integers of 64 bits.
    Decimal,
    Double,
    Duration,
    Number,  ///< Of the type of the first operand.
    Named,   ///< Literals of the datatype that the second operand names.
};

/// How many arguments a call is written with.
struct Arity {
    static constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

    std::size_t least = 1;
    std::size_t most = least;
};

struct Prototype {
    LibraryFunction function;
    std::string_view name;
    Yield yield;
    Arity arity;
};

const Prototype& prototypeOf(LibraryFunction function);

/// Of the functions that queries call by name.
std::span<const Prototype> namedFunctions();

inline Expression call(LibraryFunction function, std::vector<Expression> operands) {
    return {.function = Function::Library, .operands = std::move(operands), .library = function};
}

}  // namespace starql::algebra
