// Scalar expressions and aggregate calls, shared by every front end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rdf/pattern.hpp"

namespace starql::algebra {

using rdf::Variable;

enum class Function : std::uint8_t {
    Variable,
    Constant,
    Unbound,
    // Arithmetic. A failed computation, such as a division by zero, is unbound.
    Add,
    Subtract,
    Multiply,
    Divide,
    Abs,
    // Comparisons by value. States compare in time order.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    // `And` and `Or` take any number of operands.
    And,
    Or,
    Not,
    SameTerm,
    Compatible,  ///< The two operands are the same term, or one is unbound.
    If,          ///< Unbound if the first operand has no truth value.
    Coalesce,    ///< The first operand that is bound.
    Bound,
    IsLiteral,
    InDatatypes,  ///< Whether the first operand is a value of the others, which are constant IRIs.
    DataValue,    ///< A term that is the same for all literals of one value, as OWL 2 has it.
    EqualityKey,  ///< A term that is the same for all values that are equal to the operand.
    ScaleOf,      ///< A term that is the same for values whose order arithmetic keeps.
    TimeOf,       ///< The `xsd:dateTime` of a state.
    Library,      ///< The function that `Expression::library` names.
};

/// Beyond these, arithmetic could overflow on the way to a NaN, so each number is its own scale.
constexpr double greatestScaledFloat = 1e19;
constexpr double greatestScaledDouble = 1e250;

/// Listed in algebra/library.hpp.
enum class LibraryFunction : std::uint8_t;

constexpr bool isComparison(Function function) {
    return function >= Function::Equal && function <= Function::GreaterOrEqual;
}

/// What a comparison gives when its operands cannot be compared or one is unbound.
enum class Logic : std::uint8_t {
    TwoValued,    ///< False, except that `!=` holds between incomparable terms (STARQL).
    ThreeValued,  ///< Unbound, which the connectives treat as SPARQL treats an error.
};

struct Expression {
    Function function = Function::Constant;
    std::vector<Expression> operands;
    Variable variable{};  ///< Of `Function::Variable`.
    rdf::Term constant;   ///< Of `Function::Constant`.
    Logic logic = Logic::TwoValued;
    LibraryFunction library{};

    bool operator==(const Expression&) const = default;
};

inline Expression valueOf(Variable variable) {
    return {.function = Function::Variable, .variable = variable};
}

inline Expression valueOf(rdf::Term constant) {
    return {.function = Function::Constant, .constant = std::move(constant)};
}

inline Expression call(Function function, std::vector<Expression> operands) {
    return {.function = function, .operands = std::move(operands)};
}

inline Expression inDatatypes(Variable value, const std::vector<std::string>& datatypes) {
    Expression test = call(Function::InDatatypes, {valueOf(value)});
    for (const std::string& datatype : datatypes) {
        test.operands.push_back(valueOf(rdf::iri(datatype)));
    }
    return test;
}

/// The comparison that holds between two comparable values exactly when this one does not.
constexpr Function complementOf(Function comparison) {
    switch (comparison) {
    case Function::Equal: return Function::NotEqual;
    case Function::NotEqual: return Function::Equal;
    case Function::Less: return Function::GreaterOrEqual;
    case Function::LessOrEqual: return Function::Greater;
    case Function::Greater: return Function::LessOrEqual;
    default: return Function::Less;
    }
}

/// The comparison that says the same of its operands in the other order.
constexpr Function converseOf(Function comparison) {
    switch (comparison) {
    case Function::Less: return Function::Greater;
    case Function::LessOrEqual: return Function::GreaterOrEqual;
    case Function::Greater: return Function::Less;
    case Function::GreaterOrEqual: return Function::LessOrEqual;
    default: return comparison;
    }
}

enum class AggregateFunction : std::uint8_t {
    Count,  ///< Of rows when it has no argument.
    Sum,
    Avg,
    Min,
    Max,
    Median,
    Variance,
    StdDev,  ///< Of a sample.
    Corr,    ///< Of (y, x).
    Slope,   ///< Of (y, x); an instant counts in seconds.
    Concat,  ///< The lexical forms in the order of ORDER BY, with the separator between them.
};

constexpr bool isExtreme(AggregateFunction function) {
    return function == AggregateFunction::Min || function == AggregateFunction::Max;
}

/// Rows with an unbound argument are left out. An undefined result is unbound.
struct Aggregate {
    AggregateFunction function = AggregateFunction::Count;
    std::vector<Expression> arguments;
    bool distinct = false;
    std::string separator;

    bool operator==(const Aggregate&) const = default;
};

struct SortKey {
    Variable variable{};
    bool descending = false;

    bool operator==(const SortKey&) const = default;
};

}  // namespace starql::algebra
