#include "algebra/sparql/expressions.hpp"

#include <utility>

#include "algebra/lowering/functions.hpp"
#include "algebra/lowering/operators.hpp"
#include "algebra/sparql/groups.hpp"
#include "algebra/sparql/values.hpp"
#include "base/characters.hpp"
#include "base/indexes.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

constexpr std::string_view timestampFunction = "http://larkc.eu/csparql/sparql/jena/ext#timestamp";

constexpr std::pair<std::string_view, AggregateFunction> aggregates[] = {
    {"COUNT", AggregateFunction::Count},
    {"SUM", AggregateFunction::Sum},
    {"AVG", AggregateFunction::Avg},
    {"MIN", AggregateFunction::Min},
    {"MAX", AggregateFunction::Max},
    {"SAMPLE", AggregateFunction::Min},
    {"GROUP_CONCAT", AggregateFunction::Concat},
};

std::optional<AggregateFunction> aggregateOf(const Tree& tree) {
    return tree.kind == Kind::Call && tree[0].kind == Kind::Name ? lookUp(aggregates, tree[0].text)
                                                                 : std::nullopt;
}

Expression threeValued(Expression expression) {
    expression.logic = Logic::ThreeValued;
    return expression;
}

/// Those of a `Call`, without DISTINCT and the separator.
std::span<const Tree> argumentsOf(const Tree& call) {
    const std::size_t first = call.find(Kind::Keyword) != nullptr ? 2 : 1;
    const std::size_t end = call.children.size() - (call.find(Kind::Separator) != nullptr ? 1 : 0);
    return std::span(call.children).subspan(first, end - first);
}

}  // namespace

bool hasAggregate(const Tree& tree) {
    checkInterrupt();
    return aggregateOf(tree) ||
           (tree.kind != Kind::Group && std::ranges::any_of(tree.children, hasAggregate));
}

void Expressions::require(const Tree& condition, Span span) {
    if (condition.kind == Kind::And) {
        for (const Tree& operand : condition.children) {
            require(operand, span);
        }
    } else if (condition.kind == Kind::Exists) {
        solutions_->conjuncts.push_back(over(Distinct{}, matches(condition)));
    } else if (condition.kind == Kind::Not && condition[0].kind == Kind::Exists) {
        solutions_->conjuncts.push_back(over(Absent{}, matches(condition[0])));
    } else {
        Filter filter{read(condition, 0), span};
        solutions_->conjuncts.push_back({.operation = std::move(filter)});
    }
}

Binding Expressions::hold(const Tree& tree) {
    const bool named = tree.kind == Kind::Variable;
    Expression value = read(tree, 0);
    const auto known = named ? solutions_->bindings.find(tree.text) : solutions_->bindings.end();
    if (known != solutions_->bindings.end() && value == valueOf(known->second.variable)) {
        return known->second;
    }
    return {.variable = add(std::move(value), named ? tree.text : "value"),
            .position = tree.span.begin};
}

void Expressions::bind(const Tree& name, const Tree& value) {
    if (solutions_->bindings.contains(name.text) || lowering_->parameter(name) != nullptr) {
        throw Error(ErrorCode::Syntax, "variable ?{} is already in use", name.text).at(name.span);
    }
    Expression result = read(value, 0);
    if (result.function == Function::Constant && grouping_ == nullptr) {
        rdf::VariableNames& names = lowering_->names();
        join(*solutions_, tableOf({&name}, {{std::move(result.constant)}}, names), names);
    } else {
        solutions_->bindings[name.text] = {.variable = add(std::move(result), name.text),
                                           .position = name.span.begin};
    }
}

Variable Expressions::add(Expression value, std::string name) {
    const Variable variable = lowering_->names().add(std::move(name));
    solutions_->conjuncts.push_back({.operation = Bind{variable, std::move(value)}});
    return variable;
}

Expression Expressions::add(Aggregate aggregate) {
    std::vector<GroupOutput>& outputs = grouping_->group.outputs;
    if (const auto known = std::ranges::find(outputs, aggregate, &GroupOutput::aggregate);
        known != outputs.end()) {
        return valueOf(known->variable);
    }
    outputs.push_back({lowering_->names().add("aggregate"), std::move(aggregate)});
    return valueOf(outputs.back().variable);
}

Expression Expressions::read(const Tree& tree, std::size_t depth) {
    checkDepth(depth, tree.span);
    lowering_->allowance().spend(tree.text.size(), tree.span);
    switch (tree.kind) {
    case Kind::Variable: return variable(tree);
    case Kind::Or: return threeValued(call(Function::Or, operands(tree.children, depth)));
    case Kind::And: return threeValued(call(Function::And, operands(tree.children, depth)));
    case Kind::Not: return threeValued(call(Function::Not, operands(tree.children, depth)));
    case Kind::Positive: return binary(Function::Multiply, integer("1"), read(tree[0], depth + 1));
    case Kind::Negative: return binary(Function::Multiply, integer("-1"), read(tree[0], depth + 1));
    case Kind::Arithmetic: return chain(tree, depth);
    case Kind::Comparison:
        return tree[1].kind == Kind::Keyword || equalsIgnoringCase(tree[1].text, "IN")
                   ? membership(tree, depth + 2)
                   : chain(tree, depth);
    case Kind::Call: return function(tree, depth);
    case Kind::Exists: {
        const Variable found = lowering_->names().add("exists");
        Node marked = over(Join{}, over(Distinct{}, matches(tree)));
        marked.inputs.push_back({.operation = Bind{found, truth(true)}});
        solutions_->conjuncts.push_back(over(Optional{.added = {found}}, std::move(marked)));
        return call(Function::Bound, {valueOf(found)});
    }
    default: return valueOf(lowering_->constants().term(tree));
    }
}

Expression Expressions::variable(const Tree& name) {
    if (const rdf::Term* value = lowering_->parameter(name)) {
        return valueOf(*value);
    }
    std::vector<Expression> candidates;
    for (const Bindings* bindings : environment_->within(solutions_->bindings).outer) {
        if (const auto found = bindings->find(name.text); found != bindings->end()) {
            if (found->second.certain) {
                return valueOf(found->second.variable);
            }
            candidates.push_back(valueOf(found->second.variable));
        }
    }
    if (!candidates.empty()) {
        return candidates.size() == 1 ? candidates.front()
                                      : call(Function::Coalesce, std::move(candidates));
    }
    if (grouping_ == nullptr) {
        return call(Function::Unbound, {});
    }
    if (!grouping_->samples) {
        throw Error(ErrorCode::Syntax,
                    "variable ?{} must be listed in GROUP BY or used in an aggregate", name.text)
            .at(name.span);
    }
    return add(Aggregate{AggregateFunction::Min,
                         {Expressions(*environment_, grouping_->input).variable(name)}});
}

std::vector<Expression> Expressions::operands(std::span<const Tree> trees, std::size_t depth) {
    std::vector<Expression> values;
    for (const Tree& tree : trees) {
        values.push_back(read(tree, depth + 1));
    }
    return values;
}

Expression Expressions::chain(const Tree& tree, std::size_t depth) {
    const std::size_t inner = depth + tree.children.size() / 2;
    Expression result = read(tree[0], inner);
    for (std::size_t i = 1; i < tree.children.size(); i += 2) {
        result =
            threeValued(binary(functionOf(tree[i]), std::move(result), read(tree[i + 1], inner)));
    }
    return result;
}

Expression Expressions::membership(const Tree& tree, std::size_t depth) {
    const bool negated = tree[1].kind == Kind::Keyword;
    Expression result = call(negated ? Function::And : Function::Or, {});
    for (std::size_t i = negated ? 3 : 2; i < tree.children.size(); ++i) {
        result.operands.push_back(threeValued(binary(negated ? Function::NotEqual : Function::Equal,
                                                     read(tree[0], depth), read(tree[i], depth))));
    }
    return result;
}

Expression Expressions::function(const Tree& call, std::size_t depth) {
    if (const auto function = aggregateOf(call)) {
        return aggregate(call, *function, depth);
    }
    const std::string name =
        call[0].kind == Kind::Name ? call[0].text : lowering_->constants().iri(call[0]);
    if (call.find(Kind::Keyword) != nullptr) {
        throw Error(ErrorCode::Unsupported, "aggregate {} is not supported", name).at(call.span);
    }
    if (name == timestampFunction) {
        return timestamp(call, depth);
    }
    return functionCall(call, name, operands(argumentsOf(call), depth),
                        {.logic = Logic::ThreeValued,
                         .base = lowering_->constants().base(),
                         .now = [&] { return lowering_->now(*solutions_); },
                         .solution = [&] { return lowering_->identify(*solutions_); }});
}

Expression Expressions::aggregate(const Tree& call, AggregateFunction function, std::size_t depth) {
    if (grouping_ == nullptr) {
        throw Error(ErrorCode::Syntax, "aggregate {} cannot stand here", call[0].text)
            .hint("Aggregates belong in SELECT, HAVING and ORDER BY, and not in one another.")
            .at(call.span);
    }
    Aggregate result{.function = function, .distinct = call.find(Kind::Keyword) != nullptr};
    checkArity(call, argumentsOf(call).size(), 1);
    if (call.find(Kind::Star) == nullptr) {
        result.arguments =
            Expressions(*environment_, grouping_->input).operands(argumentsOf(call), depth);
    } else if (result.distinct) {
        std::vector<Expression> row;
        for (const Variable variable : grouping_->input.variables()) {
            row.push_back(valueOf(variable));
        }
        result.arguments.push_back(blankNodeOf(std::move(row)));
    }
    if (function == AggregateFunction::Concat) {
        const Tree* separator = call.find(Kind::Separator);
        result.separator = separator != nullptr ? (*separator)[0].text : " ";
    }
    if (function != AggregateFunction::Avg) {
        return add(std::move(result));
    }
    const Expression count = add(Aggregate{AggregateFunction::Count, result.arguments});
    return algebra::call(Function::If, {count, add(std::move(result)), integer("0")});
}

/// The time of a triple's newest copy in any window, or false.
Expression Expressions::timestamp(const Tree& call, std::size_t depth) {
    checkArity(call, argumentsOf(call).size(), 3);
    rdf::VariableNames& names = lowering_->names();
    const Variable state = names.add("state");
    const Variable newest = names.add("newest");
    Solutions found;
    std::vector<rdf::Argument> places;
    for (const Tree& argument : argumentsOf(call)) {
        if (argument.kind != Kind::Variable) {
            if (Expression value = read(argument, depth + 1);
                value.function == Function::Constant) {
                places.emplace_back(std::move(value.constant));
                continue;
            }
        }
        const Binding value = hold(argument);
        const Variable key = value.certain ? value.variable : names.add("term");
        places.emplace_back(key);
        if (!value.certain) {
            found.require(
                algebra::call(Function::Compatible, {valueOf(key), valueOf(value.variable)}));
            found.require(algebra::call(Function::Bound, {valueOf(value.variable)}));
        }
    }
    Pattern pattern{.triples = {{places[0], places[1], places[2]}},
                    .state = state,
                    .span = call.span,
                    .graph = graphOfWindows(indexesBelow(lowering_->query().sources.size()))};
    pattern.outputs = listOf(variablesOf(pattern.triples));
    Group group{.keys = pattern.outputs,
                .outputs = {{newest, {AggregateFunction::Max, {valueOf(state)}}}}};
    Distinct copies{pattern.outputs};
    copies.variables.push_back(state);
    found.conjuncts.insert(
        found.conjuncts.begin(),
        over(std::move(group), over(std::move(copies), {.operation = std::move(pattern)})));
    solutions_->conjuncts.push_back(over(Optional{.added = {newest}}, found.release()));
    return algebra::call(Function::Coalesce, {epochMilliseconds(valueOf(newest)), truth(false)});
}

Node Expressions::matches(const Tree& exists) {
    Environment inner = environment_->within(solutions_->bindings);
    inner.counted = false;
    return lowerGroup(exists[0], inner).release();
}

}  // namespace starql::algebra::lowering::sparql
