#include "algebra/starql/expressions.hpp"

#include <algorithm>
#include <utility>

#include "algebra/lowering/operators.hpp"
#include "base/overloaded.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

using syntax::equalsIgnoringCase;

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

}  // namespace

bool isFunction(std::string_view name) {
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

Expression ExpressionReader::comparison(const Tree& left, const Tree& comparator,
                                        const Tree& right) {
    Expression first = value(left);
    Expression result = binary(functionOf(comparator), std::move(first), value(right));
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

Expression ExpressionReader::function(const Tree& tree, std::size_t depth) {
    const std::string& name = tree[0].text;
    if (const std::optional<AggregateFunction> found = lookUp(aggregateNames, name)) {
        return aggregate(tree, *found, depth);
    }
    if (!isFunction(name)) {
        throw Error(ErrorCode::UndefinedObject, "function \"{}\" does not exist", name)
            .hint(
                "The functions are ABS, TIME, COUNT, SUM, AVG, MIN, MAX, MEDIAN, VARIANCE, "
                "STDDEV, CORR and SLOPE.")
            .at(tree.span);
    }
    checkArity(tree, tree.children.size() - 1, 1);
    return equalsIgnoringCase(name, "ABS") ? call(Function::Abs, {value(tree[1], depth)})
                                           : timeOf(tree[1], depth);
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
    Aggregate result{.function = function, .distinct = tree[1].kind == Kind::Keyword};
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
        const Variable variable =
            scope_->add({.name = syntax::foldCase(tree[0].text), .span = tree.span});
        same = aggregates_.insert(same, {variable, std::move(result)});
    }
    return valueOf(same->variable);
}

}  // namespace starql::algebra::lowering
