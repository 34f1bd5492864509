#include "algebra/starql/expressions.hpp"

#include <algorithm>
#include <utility>

#include "algebra/lowering/functions.hpp"
#include "algebra/lowering/operators.hpp"
#include "base/characters.hpp"
#include "base/overloaded.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

constexpr std::pair<std::string_view, AggregateFunction> aggregateNames[] = {
    {"COUNT", AggregateFunction::Count},   {"SUM", AggregateFunction::Sum},
    {"AVG", AggregateFunction::Avg},       {"MIN", AggregateFunction::Min},
    {"MAX", AggregateFunction::Max},       {"MEDIAN", AggregateFunction::Median},
    {"STDDEV", AggregateFunction::StdDev}, {"VARIANCE", AggregateFunction::Variance},
    {"CORR", AggregateFunction::Corr},     {"PearsonCorrelation", AggregateFunction::Corr},
    {"SLOPE", AggregateFunction::Slope},   {"REGR_SLOPE", AggregateFunction::Slope},
};

bool mentionsTime(const Expression& expression) {
    return expression.function == Function::TimeOf ||
           std::ranges::any_of(expression.operands, mentionsTime);
}

bool mayBeBoolean(const Expression& call) {
    if (call.function != Function::Library) {
        return call.function != Function::Variable && call.function != Function::Abs &&
               call.function != Function::TimeOf;
    }
    const Yield yield = prototypeOf(call.library).yield;
    return yield == Yield::Boolean || yield == Yield::Named;
}

[[noreturn]] void throwUnknownFunction(const Tree& call) {
    std::vector<std::string> own{"TIME"};
    for (const auto& aggregate : aggregateNames) {
        own.emplace_back(aggregate.first);
    }
    throw Error(ErrorCode::UndefinedObject, "function \"{}\" does not exist", call[0].text)
        .hint(nearestFunctionHint(call[0].text, std::move(own)))
        .at(call.span);
}

[[noreturn]] void throwUnknownMacro(const Tree& call) {
    const std::string& name = call[0].text;
    throw Error(ErrorCode::UndefinedObject, "macro \"{}\" does not exist", name)
        .hint(fmt::format("If it is a class or a property, give its state: {}(...)<i>.", name))
        .at(call.span);
}

}  // namespace

void throwNoCondition(const Tree& value) {
    throw Error(ErrorCode::Syntax, "syntax error: expected a condition, but found a value")
        .hint("Compare it with =, !=, <, <=, > or >=.")
        .at(value.span);
}

bool isStarqlFunction(std::string_view name) {
    return lookUp(aggregateNames, name) || equalsIgnoringCase(name, "ABS") ||
           equalsIgnoringCase(name, "TIME");
}

void ExpressionReader::leaveBody(VariableSet outer) {
    inBody_ = false;
    outer_ = std::move(outer);
}

rdf::Argument ExpressionReader::argument(const Tree& term) {
    return term.kind == Kind::Variable ? scope_->lookUp(term) : constants_->term(term);
}

Expression ExpressionReader::comparison(const Tree& left, const Tree& comparator, const Tree& right,
                                        std::size_t depth) {
    Expression first = value(left, depth);
    Expression result = binary(functionOf(comparator), std::move(first), value(right, depth));
    if (mentionsTime(result)) {
        placeInZone(result, comparator.span);
    }
    return result;
}

/// The time of a state has a zone, so a literal that it is compared with needs the stream's.
void ExpressionReader::placeInZone(Expression& expression, Span span) const {
    for (Expression& operand : expression.operands) {
        placeInZone(operand, span);
    }
    rdf::Term& constant = expression.constant;
    const std::optional<rdf::Moment> moment =
        constant.datatype == rdf::xsd::dateTime ? rdf::parseDateTime(constant.text) : std::nullopt;
    if (moment && !moment->offset) {
        const Instant utc = clock_.resolve({WrittenInstant::Basis::LocalTime, moment->local, span});
        constant.text = rdf::printed(rdf::appendDateTime, rdf::Moment{.local = utc, .offset = 0});
    }
}

Expression ExpressionReader::value(const Tree& tree, std::size_t depth) {
    checkDepth(depth, tree.span);
    scope_->allowance().spend(tree.text.size(), tree.span);
    switch (tree.kind) {
    case Kind::Variable: return variable(tree, depth);
    case Kind::Arithmetic: return arithmetic(tree, depth);
    case Kind::Negative: return binary(Function::Subtract, integer("0"), value(tree[0], depth + 1));
    case Kind::Call: return function(tree, depth + 1);
    case Kind::FirstIndex: return integer("1");
    case Kind::LastIndex: return valueOf(scope_->lastPosition(tree.span));
    case Kind::Iri:
    case Kind::PrefixedName:
    case Kind::Literal:
    case Kind::Number:
    case Kind::Boolean: return valueOf(constants_->term(tree));
    default: throw Error(ErrorCode::Syntax, "syntax error: expected a value").at(tree.span);
    }
}

Expression ExpressionReader::variable(const Tree& name, std::size_t depth) {
    if (inAggregate_) {
        if (const std::optional<Variable> index = scope_->findIndex(name, outer_)) {
            return valueOf(*index);
        }
    } else if (const auto alias = aliases_.find(name.text); alias != aliases_.end() && !inAlias_) {
        inAlias_ = true;
        Expression selected = value(*alias->second, depth);
        inAlias_ = false;
        return selected;
    }
    return match(scope_->lookUp(name), [](auto found) { return valueOf(std::move(found)); });
}

Expression ExpressionReader::arithmetic(const Tree& chain, std::size_t depth) {
    const std::size_t inner = depth + chain.children.size() / 2;
    Expression result = value(chain[0], inner);
    for (std::size_t i = 1; i < chain.children.size(); i += 2) {
        result = binary(functionOf(chain[i]), std::move(result), value(chain[i + 1], inner));
    }
    return result;
}

bool ExpressionReader::callsFunction(const Tree& call) {
    const std::string& name = call[0].text;
    return call[0].kind == Kind::Name ? isStarqlFunction(name) || isBuiltIn(name)
                                      : isCast(constants_->iri(call[0]));
}

Expression ExpressionReader::function(const Tree& tree, std::size_t depth) {
    if (!callsFunction(tree)) {
        throwUnknownFunction(tree);
    }
    if (const std::optional<AggregateFunction> found = lookUp(aggregateNames, tree[0].text)) {
        return aggregate(tree, *found, depth);
    }
    if (!equalsIgnoringCase(tree[0].text, "TIME")) {
        return builtIn(tree, depth);
    }
    checkArity(tree, tree.children.size() - 1, 1);
    return timeOf(tree[1], depth);
}

Expression ExpressionReader::builtIn(const Tree& tree, std::size_t depth) {
    const std::string name = tree[0].kind == Kind::Name ? tree[0].text : constants_->iri(tree[0]);
    std::vector<Expression> operands;
    for (std::size_t i = 1; i < tree.children.size(); ++i) {
        const bool chooses = i == 1 && equalsIgnoringCase(name, "IF");
        operands.push_back(chooses ? condition(tree[i], depth) : value(tree[i], depth));
    }
    const auto now = [&] { return valueOf(scope_->pulse(tree.span)); };
    // `Head` adds the variables of the answer, once it has read them all.
    const auto solution = [&] {
        if (inBody_ || inAggregate_) {
            throw Error(ErrorCode::Unsupported, "{} is not supported here", name)
                .hint(
                    "It has a value for each answer, so it belongs in SELECT, CONSTRUCT or HAVING "
                    "AGGREGATE, outside of aggregates.")
                .at(tree.span);
        }
        return std::vector{now()};
    };
    return functionCall(tree, name, std::move(operands),
                        {.logic = Logic::TwoValued, .now = now, .solution = solution});
}

/// The first argument of IF.
Expression ExpressionReader::condition(const Tree& tree, std::size_t depth) {
    checkDepth(depth, tree.span);
    Expression result = call(Function::And, {});
    switch (tree.kind) {
    case Kind::Call: return test(tree, depth);
    case Kind::Comparison:
        for (std::size_t i = 1; i < tree.children.size(); i += 2) {
            result.operands.push_back(comparison(tree[i - 1], tree[i], tree[i + 1], depth + 1));
        }
        return result.operands.size() == 1 ? std::move(result.operands.front()) : std::move(result);
    case Kind::And: break;
    case Kind::Or: result.function = Function::Or; break;
    case Kind::Not: result.function = Function::Not; break;
    default:
        throw Error(ErrorCode::Syntax,
                    "the condition of IF() can hold only comparisons and functions")
            .at(tree.span);
    }
    for (const Tree& child : tree.children) {
        result.operands.push_back(condition(child, depth + 1));
    }
    return result;
}

Expression ExpressionReader::test(const Tree& call, std::size_t depth) {
    if (!callsFunction(call)) {
        throwUnknownMacro(call);
    }
    Expression result = value(call, depth + 1);
    if (!mayBeBoolean(result)) {
        throwNoCondition(call);
    }
    return binary(Function::Equal, std::move(result), truth(true));
}

Expression ExpressionReader::timeOf(const Tree& index, std::size_t depth) {
    std::optional<Variable> state;
    if (index.kind == Kind::Variable) {
        state = scope_->findIndex(index, outer_);
        if (const rdf::Argument found = state ? *state : scope_->lookUp(index);
            std::holds_alternative<Variable>(found)) {
            state = std::get<Variable>(found);
        }
    } else if (inBody_) {
        state = scope_->add({.name = "state", .span = index.span, .index = true});
        Expression position = value(index, depth);
        placements_.push_back(binary(Function::Equal, valueOf(*state), std::move(position)));
    }
    if (!state) {
        throw Error(ErrorCode::Syntax, "TIME takes only an index variable here")
            .hint("Name the state first, as in EXISTS j IN seq ( j = max AND ... TIME(j) ... ).")
            .at(index.span);
    }
    scope_->useAsIndex(*state, index.span);
    return call(Function::TimeOf, {valueOf(*state)});
}

Expression ExpressionReader::aggregate(const Tree& tree, AggregateFunction function,
                                       std::size_t depth) {
    if (inAggregate_) {
        throw Error(ErrorCode::Syntax, "aggregates cannot be nested").at(tree.span);
    }
    if (inBody_) {
        throw Error(ErrorCode::Syntax, "aggregate {} is not allowed here", tree[0].text)
            .hint("Conditions on aggregates go in HAVING AGGREGATE, after any GROUP BY.")
            .at(tree.span);
    }
    Aggregate result{.function = function, .distinct = tree.find(Kind::Keyword) != nullptr};
    const std::size_t first = result.distinct ? 2 : 1;
    const bool paired = function == AggregateFunction::Corr || function == AggregateFunction::Slope;
    checkArity(tree, tree.children.size() - first, paired ? 2 : 1);
    if (function != AggregateFunction::Count || tree[1].kind != Kind::Star) {
        inAggregate_ = true;
        for (std::size_t i = first; i < tree.children.size(); ++i) {
            result.arguments.push_back(value(tree[i], depth));
            scope_->usePositions(result.arguments.back());
        }
        inAggregate_ = false;
    }
    auto same = std::ranges::find(aggregates_, result, &GroupOutput::aggregate);
    if (same == aggregates_.end()) {
        const Variable variable = scope_->add({.name = foldCase(tree[0].text), .span = tree.span});
        same = aggregates_.insert(same, {variable, std::move(result)});
    }
    return valueOf(same->variable);
}

}  // namespace starql::algebra::lowering
