#include "algebra/lars/terms.hpp"

#include "algebra/lars/timelines.hpp"
#include "rdf/decimal.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Is = Term::Kind;

LibraryFunction functionOf(Term::Kind kind) {
    switch (kind) {
    case Is::Add: return LibraryFunction::RuleAdd;
    case Is::Subtract: return LibraryFunction::RuleSubtract;
    case Is::Multiply: return LibraryFunction::RuleMultiply;
    case Is::Divide: return LibraryFunction::RuleDivide;
    case Is::Modulo: return LibraryFunction::RuleModulo;
    default: return LibraryFunction::RulePower;
    }
}

Expression expressionOf(const Term& term, Body& body) {
    body.lowering().spend();
    if (std::optional<rdf::Term> constant = constantOf(term)) {
        return valueOf(std::move(*constant));
    }
    if (term.kind == Is::Now) {
        return body.now();
    }
    if (term.kind == Is::Variable) {
        require(body.named(term.text), body);
        return valueOf(body.named(term.text));
    }
    std::vector<Expression> operands;
    operands.reserve(term.operands.size());
    for (const Term& operand : term.operands) {
        operands.push_back(expressionOf(operand, body));
    }
    return call(functionOf(term.kind), std::move(operands));
}

/// The term as `now` or a variable plus a number of points that a window could span.
std::optional<Point> shiftOf(const Term& term, Body& body) {
    if (term.kind == Is::Now) {
        return Point();
    }
    if (term.kind == Is::Variable) {
        return Point{body.named(term.text)};
    }
    if (term.kind != Is::Add && term.kind != Is::Subtract) {
        return std::nullopt;
    }
    const bool swapped = term.kind == Is::Add && term.operands.front().kind == Is::Number;
    const Term& addend = term.operands[swapped ? 0 : 1];
    const auto amount = addend.kind == Is::Number ? rdf::parseInteger(addend.text) : std::nullopt;
    std::optional<Point> point = shiftOf(term.operands[swapped ? 1 : 0], body);
    const std::int64_t longest = body.lowering().ticks().longest();
    if (!amount || !point || *amount < -longest || *amount > longest) {
        return std::nullopt;
    }
    point->offset += term.kind == Is::Add ? *amount : -*amount;
    return std::abs(point->offset) <= longest ? point : std::nullopt;
}

bool isAlwaysDefined(const Term& term, Body& body) {
    const std::optional<Point> point = shiftOf(term, body);
    return !isArithmetic(term) || (point && (!point->base || body.timeOf(*point->base).inTimeline));
}

void requireDefined(const Formula& formula, bool hidden, Body& body) {
    const auto isBound = [&](const Term& variable) {
        return body.binds(body.named(variable.text));
    };
    for (const Term& term : formula.terms) {
        if (hidden && allVariables(term, isBound) && !isAlwaysDefined(term, body)) {
            evaluate(term, body);
        }
    }
    hidden = hidden || formula.kind == Formula::Kind::Not || formula.kind == Formula::Kind::Or;
    for (const Formula& operand : formula.operands) {
        requireDefined(operand, hidden, body);
    }
}

}  // namespace

std::optional<rdf::Term> constantOf(const Term& term) {
    if (term.kind == Is::Text) {
        return rdf::literal(term.text, rdf::xsd::string);
    }
    const auto digits = term.kind == Is::Number ? rdf::canonicalDecimal(term.text) : std::nullopt;
    if (!digits) {
        return std::nullopt;
    }
    const bool whole = digits->find('.') == std::string::npos;
    if (whole && !rdf::parseInteger(*digits)) {
        throw Error(ErrorCode::Overflow, "integer out of range")
            .detail("Integers have 64 bits.")
            .at(term.span);
    }
    return rdf::literal(*digits, whole ? rdf::xsd::integer : rdf::xsd::decimal);
}

Expression evaluate(const Term& term, Body& body) {
    Expression value = expressionOf(term, body);
    if (!isAlwaysDefined(term, body)) {
        value = valueOf(body.compute("value", std::move(value)));
        body.test(call(Function::Bound, {value}));
    }
    return value;
}

void assign(Variable variable, const Term& term, Body& body) {
    Expression value = evaluate(term, body);
    body.add(Bind{variable, std::move(value)});
    body.record(variable);
    if (const std::optional<Point> point = shiftOf(term, body)) {
        Reach& reach = body.timeOf(variable).reach;
        reach = reach.within(body.reachOf(*point));
    }
}

Point locate(const Term& term, Body& body) {
    const std::optional<Point> point = shiftOf(term, body);
    if (point && (!point->base || !isArithmetic(term))) {
        return *point;
    }
    const Variable time = body.newVariable("time");
    assign(time, term, body);
    return {time};
}

bool isFree(const Term& term, Body& body) {
    if (term.kind != Is::Variable) {
        return false;
    }
    const Variable variable = body.named(term.text);
    const auto time = body.scope().times.find(variable);
    return !body.binds(variable) && (time == body.scope().times.end() ||
                                     (!time->second.pending && !body.binds(time->second.state)));
}

void addComparison(const Formula& comparison, Body& body) {
    const Term& left = comparison.terms.front();
    const Term& right = comparison.terms.back();
    for (const auto& [free, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        if (comparison.kind == Formula::Kind::Equal && isFree(*free, body)) {
            assign(body.named(free->text), *other, body);
            return;
        }
    }
    std::vector sides{evaluate(left, body), evaluate(right, body)};
    switch (comparison.kind) {
    case Formula::Kind::Equal: body.test(call(Function::Equal, std::move(sides))); break;
    case Formula::Kind::NotEqual: body.test(call(Function::NotEqual, std::move(sides))); break;
    case Formula::Kind::Less: body.test(call(LibraryFunction::Precedes, std::move(sides))); break;
    default:
        std::ranges::reverse(sides);
        body.test(call(Function::Not, {call(LibraryFunction::Precedes, std::move(sides))}));
    }
}

void requireDefined(const Formula& formula, Body& body) {
    requireDefined(formula, false, body);
}

}  // namespace starql::algebra::lowering::lars
