#include "algebra/starql/head.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "algebra/library.hpp"
#include "algebra/lowering/functions.hpp"
#include "algebra/lowering/result.hpp"

namespace starql::algebra::lowering {
namespace {

bool isPlain(const Tree& selectItem) {
    return selectItem.children.size() == 1 && selectItem[0].kind == Kind::Variable;
}

/// The names that make `name (value)` two items. A built-in's does only if it is written bare.
void collectVariables(const Tree& tree, std::set<std::string>& names) {
    checkInterrupt();
    const bool bare = tree.span.end - tree.span.begin == tree.text.size();
    if (tree.kind == Kind::Variable && (bare || !isBuiltIn(tree.text))) {
        names.insert(tree.text);
    }
    for (const Tree& child : tree.children) {
        collectVariables(child, names);
    }
}

/// Makes RAND and its like depend on the variables that tell one answer from another.
void addToSeeds(Expression& expression, const VariableSet& variables, Scope& scope) {
    for (Expression& operand : expression.operands) {
        addToSeeds(operand, variables, scope);
    }
    if (expression.function == Function::Library && takesSeed(expression.library)) {
        for (const Variable variable : variables) {
            scope.allowance().spend(0, scope[variable].span);
            expression.operands.push_back(valueOf(variable));
        }
    }
}

}  // namespace

void separateSelectItems(Tree& query) {
    if (query[0].kind != Kind::Select) {
        return;
    }
    std::set<std::string> variables;
    collectVariables(query, variables);
    std::vector<Tree> items;
    for (Tree& item : query.children[0].children) {
        Tree& value = item.children[0];
        if (value.kind == Kind::Call && value.children.size() == 2 && value[0].kind == Kind::Name &&
            !isStarqlFunction(value[0].text) && variables.contains(value[0].text)) {
            const Tree variable{
                .kind = Kind::Variable, .text = value[0].text, .span = value[0].span};
            items.push_back(
                {.kind = Kind::SelectItem, .span = variable.span, .children = {variable}});
            value = Tree(std::move(value.children[1]));
        }
        items.push_back(std::move(item));
    }
    query.children[0].children = std::move(items);
}

Head::Head(const Tree& query, Scope& scope, ExpressionReader& expressions,
           ConditionReader& conditions)
    : scope_(&scope), expressions_(&expressions) {
    if (query[0].kind == Kind::Select) {
        readSelection(query[0]);
    } else {
        readTemplate(query[0]);
    }
    needs_ = plain_;
    if (!expressions.aggregates().empty() || query.find(Kind::GroupBy) != nullptr ||
        query.find(Kind::GroupFilter) != nullptr) {
        readGrouping(query, conditions);
    }
    const VariableSet identity =
        group_ ? VariableSet(group_->keys.begin(), group_->keys.end()) : plain_;
    for (Node& node : filters_) {
        addToSeeds(node.as<Filter>()->condition, identity, scope);
    }
    for (Node& node : binds_) {
        addToSeeds(node.as<Bind>()->value, identity, scope);
    }
}

Variable Head::bind(Expression value, std::string name, Span span) {
    const Variable variable = scope_->add({.name = std::move(name), .span = span});
    binds_.push_back({.operation = Bind{variable, std::move(value)}});
    return variable;
}

Expression Head::read(const Tree& tree) {
    Expression value = expressions_->value(tree);
    plain_ = std::move(plain_) | variablesOf(value);
    return value;
}

void Head::readSelection(const Tree& select) {
    for (const Tree& item : select.children) {
        checkRoom(columns_.size(), "columns", item.span);
        const std::string name = isPlain(item) || item.children.size() == 2
                                     ? item.children.back().text
                                     : fmt::format("column{}", columns_.size() + 1);
        if (std::ranges::find(columns_, name, &ResultColumn::name) != columns_.end()) {
            throw Error(ErrorCode::Syntax, "variable ?{} is selected twice", name).at(item.span);
        }
        Expression value = read(item[0]);
        const bool direct =
            value.function == Function::Variable &&
            std::ranges::find(columns_, value.variable, &ResultColumn::variable) == columns_.end();
        const Variable variable = direct ? value.variable : bind(std::move(value), name, item.span);
        columns_.push_back({name, variable});
    }
}

void Head::readTemplate(const Tree& construct) {
    for (const Tree& subject : construct.find(Kind::Triples)->children) {
        forEachTriple(subject, [this](const Tree& first, const Tree& verb, const Tree& last) {
            checkRoom(template_.size(), "triples in its template", last.span);
            template_.push_back({readPlace(first), readPlace(verb), readPlace(last)});
        });
    }
    for (const char* name : {"subject", "predicate", "object"}) {
        columns_.push_back({name, scope_->add({.name = name, .span = construct.span})});
    }
}

rdf::Argument Head::readPlace(const Tree& tree) {
    if (tree.kind == Kind::Type) {
        return expressions_->argument(tree);
    }
    Expression value = read(tree);
    switch (value.function) {
    case Function::Constant: return std::move(value.constant);
    case Function::Variable: return value.variable;
    default: return bind(std::move(value), "value", tree.span);
    }
}

void Head::readGrouping(const Tree& query, ConditionReader& conditions) {
    VariableSet keys = readKeys(query);
    const bool keysImplied = keys.empty() && !template_.empty();
    const VariableSet inTemplate = plain_;
    for (const Tree& item : query[0].children) {
        const auto named = [&](Variable key) { return (*scope_)[key].name == item[1].text; };
        if (item.kind == Kind::SelectItem && item.children.size() == 2 &&
            std::ranges::none_of(keys, named)) {
            expressions_->alias(item[1], item[0]);
        }
    }
    for (const Formula& part : normalise(conditions.groupFilter(), *scope_).parts) {
        filters_.push_back({.operation = Filter{*asExpression(part), part.span}});
        plain_ = std::move(plain_) | part.free;
    }

    group_ = Group{.outputs = std::move(expressions_->aggregates())};
    VariableSet results;
    needs_.clear();
    for (const GroupOutput& output : group_->outputs) {
        results.insert(output.variable);
        needs_ = std::move(needs_) | variablesOf(output.aggregate);
    }
    if (keysImplied) {
        keys = inTemplate - results;
    }
    for (const Variable variable : plain_ - results - keys) {
        // Grouping by what has one value at each pulse changes nothing.
        if (!scope_->given().contains(variable)) {
            throw Error(ErrorCode::Syntax,
                        "variable {} must be listed in GROUP BY or used in an aggregate",
                        scope_->spell(variable))
                .at((*scope_)[variable].span);
        }
        keys.insert(variable);
    }
    group_->keys.assign(keys.begin(), keys.end());
    needs_ = std::move(needs_) | keys;
}

VariableSet Head::readKeys(const Tree& query) {
    VariableSet keys;
    if (const Tree* clause = query.find(Kind::GroupBy)) {
        for (const Tree& name : clause->children) {
            keys = std::move(keys) | variablesOf(expressions_->value(name));
        }
    }
    return keys;
}

void Head::complete(Node body, const VariableSet& counted, Query& query) && {
    if (group_) {
        Node rows = over(Distinct{{counted.begin(), counted.end()}}, std::move(body));
        body = over(Join{}, over(std::move(*group_), std::move(rows)));
    }
    std::ranges::move(filters_, std::back_inserter(body.inputs));
    std::ranges::move(binds_, std::back_inserter(body.inputs));
    if (!template_.empty()) {
        VariableSet computed;
        for (const Variable variable : variablesOf(template_)) {
            if ((*scope_)[variable].origin == Origin::Derived) {
                computed.insert(variable);
            }
        }
        body.inputs.push_back(construction(template_, columns_, computed));
    }
    query.root = over(Distinct{variablesIn(columns_)}, std::move(body));
    query.columns = std::move(columns_);
    query.constructed = std::move(template_);
}

}  // namespace starql::algebra::lowering
