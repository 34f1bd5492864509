#include "algebra/lowering/operators.hpp"

#include <array>

#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::lowering {
namespace {

using syntax::Tree;

constexpr std::size_t maxExpressionDepth = 2 * maxNesting;

constexpr std::pair<std::string_view, Function> operators[] = {
    {"+", Function::Add},      {"-", Function::Subtract},
    {"*", Function::Multiply}, {"/", Function::Divide},
    {"=", Function::Equal},    {"!=", Function::NotEqual},
    {"<", Function::Less},     {"<=", Function::LessOrEqual},
    {">", Function::Greater},  {">=", Function::GreaterOrEqual},
};

}  // namespace

Function functionOf(const Tree& symbol) {
    return std::ranges::find(operators, symbol.text, [](const auto& entry) { return entry.first; })
        ->second;
}

Expression binary(Function function, Expression left, Expression right) {
    Expression result{.function = function};
    result.operands.push_back(std::move(left));
    result.operands.push_back(std::move(right));
    return result;
}

Expression integer(std::string_view digits) {
    return valueOf(rdf::literal(digits, rdf::xsd::integer));
}

Expression text(std::string_view characters) {
    return valueOf(rdf::literal(characters, rdf::xsd::string));
}

Expression truth(bool value) {
    return valueOf(rdf::literal(value ? "true" : "false", rdf::xsd::boolean));
}

void checkArity(const Tree& call, std::size_t given, Arity wanted) {
    if (wanted.least <= given && given <= wanted.most) {
        return;
    }
    constexpr std::array words = {"no", "one", "two", "three", "four"};
    const std::string least =
        wanted.least == wanted.most ? "" : fmt::format("{} or ", words.at(wanted.least));
    throw Error(ErrorCode::Syntax, "{} takes {}{} argument{}", call[0].text, least,
                words.at(wanted.most), wanted.most == 1 ? "" : "s")
        .at(call.span);
}

void checkDepth(std::size_t depth, Span span) {
    if (depth > maxExpressionDepth) {
        throw Error(ErrorCode::LimitExceeded, "expression has more than {} levels of operators",
                    maxExpressionDepth)
            .at(span);
    }
}

}  // namespace starql::algebra::lowering
