#include "algebra/starql/conditions.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "rdf/xsd.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

void checkConstantIndex(const rdf::Term& index, Span span) {
    const std::optional<std::int64_t> position = rdf::parseInteger(index.text);
    if (!rdf::isInteger(rdf::datatypeOf(index.datatype)) || position.value_or(0) < 1) {
        throw Error(ErrorCode::Syntax, "invalid state index \"{}\"", index.text)
            .hint("States count from 1.")
            .at(span);
    }
}

}  // namespace

Formula ConditionReader::where() {
    Formula conjunction{.span = query_->span};
    Pattern pattern;
    for (const Tree& clause : query_->children) {
        if (clause.kind != Kind::Where) {
            continue;
        }
        addTriples(clause[0], pattern);
        for (std::size_t i = 1; i < clause.children.size(); ++i) {
            conjunction.parts.push_back(comparisons(clause[i], "FILTER"));
        }
    }
    if (!pattern.triples.empty()) {
        const Span span = pattern.span;
        conjunction.parts.insert(conjunction.parts.begin(), leafOf(std::move(pattern), span));
    }
    return conjunction;
}

Formula ConditionReader::having() {
    const Tree* clause = query_->find(Kind::Having);
    return clause != nullptr ? connected(Connective::And, *clause) : Formula{};
}

Formula ConditionReader::groupFilter() {
    const Tree* clause = query_->find(Kind::GroupFilter);
    return clause != nullptr ? compound(Connective::And, clause->span,
                                        comparisons((*clause)[0], "HAVING AGGREGATE"))
                             : Formula{};
}

Formula ConditionReader::read(const Tree& tree) {
    checkInterrupt();
    switch (tree.kind) {
    case Kind::And: return connected(Connective::And, tree);
    case Kind::Or: return connected(Connective::Or, tree);
    case Kind::Not: return connected(Connective::Not, tree);
    case Kind::Implication: return connected(Connective::Implies, tree);
    case Kind::Exists:
    case Kind::Forall: return quantified(tree);
    case Kind::Graph: return stateAtom(tree);
    case Kind::Comparison: return chain(tree);
    case Kind::Call:
        return placed(compound(Connective::And, tree.span,
                               leafOf(Filter{expressions_->test(tree)}, tree.span)));
    default: throwNoCondition(tree);
    }
}

Formula ConditionReader::connected(Connective connective, const Tree& tree) {
    Formula formula{.connective = connective, .span = tree.span};
    for (const Tree& child : tree.children) {
        formula.parts.push_back(read(child));
    }
    return formula;
}

Formula ConditionReader::comparisons(const Tree& tree, std::string_view clause) {
    Formula formula = read(tree);
    forEachPart(formula, [clause](const Formula& part) {
        if (!part.variables.empty() || part.as<Pattern>() != nullptr) {
            throw Error(ErrorCode::Syntax, "{} can hold only comparisons", clause).at(part.span);
        }
    });
    return formula;
}

Formula ConditionReader::chain(const Tree& tree) {
    Formula conjunction{.span = tree.span};
    for (std::size_t i = 1; i < tree.children.size(); i += 2) {
        conjunction.parts.push_back(
            leafOf(Filter{expressions_->comparison(tree[i - 1], tree[i], tree[i + 1])}, tree.span));
    }
    return placed(std::move(conjunction));
}

/// Adds the states that the conjunction just read has given to TIME.
Formula ConditionReader::placed(Formula conjunction) {
    for (Expression& placement : expressions_->takePlacements()) {
        conjunction.variables.push_back(placement.operands.front().variable);
        conjunction.parts.push_back(leafOf(Filter{std::move(placement)}, conjunction.span));
    }
    return conjunction.parts.size() == 1 ? std::move(conjunction.parts[0]) : std::move(conjunction);
}

Formula ConditionReader::quantified(const Tree& tree) {
    const bool universal = tree.kind == Kind::Forall;
    Formula quantifier{.connective = universal ? Connective::Forall : Connective::Exists,
                       .span = tree.span};
    Formula order;
    for (std::size_t i = 0; i + 1 < tree.children.size(); ++i) {
        if (tree[i].kind == Kind::Indexes) {
            order = declareIndexes(tree[i], quantifier);
        } else {
            declare(tree[i], quantifier);
        }
    }
    Formula body = read(tree.children.back());
    scope_->retire(quantifier.variables);

    if (order.parts.empty()) {
        quantifier.parts.push_back(std::move(body));
    } else if (universal && body.connective == Connective::Implies) {
        order.parts.push_back(std::move(body.parts[0]));
        body.parts[0] = std::move(order);
        quantifier.parts.push_back(std::move(body));
    } else {
        quantifier.parts.push_back(compound(universal ? Connective::Implies : Connective::And,
                                            tree.span, std::move(order), std::move(body)));
    }
    return quantifier;
}

void ConditionReader::declare(const Tree& name, Formula& quantifier) {
    const auto sameName = [&](Variable other) { return (*scope_)[other].name == name.text; };
    if (const auto twin = std::ranges::find_if(quantifier.variables, sameName);
        twin != quantifier.variables.end()) {
        throw Error(ErrorCode::Syntax, "variable {} is listed twice", scope_->spell(*twin))
            .at(name.span);
    }
    const bool universal = quantifier.connective == Connective::Forall;
    quantifier.variables.push_back(
        scope_->declare(name, universal ? Origin::Forall : Origin::Exists));
}

/// Gives the conjunction of the comparisons in a list such as `i < j`.
Formula ConditionReader::declareIndexes(const Tree& indexes, Formula& quantifier) {
    Formula order{.span = indexes.span};
    for (std::size_t i = 0; i + 1 < indexes.children.size(); ++i) {
        if (indexes[i].kind != Kind::Variable) {
            continue;
        }
        declare(indexes[i], quantifier);
        scope_->useAsIndex(quantifier.variables.back(), indexes[i].span);
        if (i > 0 && indexes[i - 1].kind == Kind::Operator) {
            const Filter filter{
                expressions_->comparison(indexes[i - 2], indexes[i - 1], indexes[i])};
            order.parts.push_back(leafOf(filter, indexes.span));
        }
    }
    checkSequence(indexes.children.back());
    return order;
}

void ConditionReader::checkSequence(const Tree& name) const {
    const Tree* clause = query_->find(Kind::SequenceBy);
    const Tree* declared = clause != nullptr ? clause->find(Kind::Name) : nullptr;
    if (declared != nullptr && !equalsIgnoringCase(declared->text, name.text)) {
        throw Error(ErrorCode::UndefinedObject, "sequence \"{}\" does not exist", name.text)
            .hint(fmt::format("SEQUENCE BY calls it \"{}\".", declared->text))
            .at(name.span);
    }
}

/// `GRAPH e { ... }`, where `e` is not a variable, is `EXISTS s (s = e AND GRAPH s { ... })`.
Formula ConditionReader::stateAtom(const Tree& tree) {
    const auto [triples, indexTerm] = tree.split(Kind::Triples);
    Expression index = expressions_->value(indexTerm);
    const bool shifted = indexTerm.kind == Kind::Arithmetic;
    const Expression& base = shifted ? index.operands[0] : index;
    if (base.function == Function::Constant) {
        checkConstantIndex(base.constant, indexTerm.span);
    } else if (base.variable != scope_->lastPosition()) {
        scope_->useAsIndex(base.variable, indexTerm.span);
    }
    if (shifted && index.operands[1].constant.datatype != rdf::xsd::integer) {
        throw Error(ErrorCode::Syntax, "the offset of a state must be an integer")
            .at(indexTerm[2].span);
    }

    const bool plain = index.function == Function::Variable && (*scope_)[index.variable].index;
    const Variable state =
        plain ? index.variable : scope_->add({.name = "state", .span = tree.span, .index = true});
    Pattern pattern{.state = state};
    addTriples(triples, pattern);
    Formula atom = leafOf(std::move(pattern), tree.span);
    if (plain) {
        return atom;
    }
    Formula located =
        compound(Connective::And, tree.span, std::move(atom),
                 leafOf(Filter{call(Function::Equal, {valueOf(state), index})}, indexTerm.span));
    located.variables = {state};
    return located;
}

void ConditionReader::addTriples(const Tree& triples, Pattern& pattern) {
    pattern.span = {pattern.triples.empty() ? triples.span.begin : pattern.span.begin,
                    triples.span.end};
    const auto add = [&](const Tree& subject, const Tree& verb, const Tree& object) {
        if (pattern.triples.size() == maxParts) {
            throw Error(ErrorCode::LimitExceeded, "pattern has more than {} triples", maxParts)
                .at(object.span);
        }
        pattern.triples.push_back({place(subject), place(verb), place(object)});
    };
    for (const Tree& group : triples.children) {
        if (group.kind == Kind::Subject) {
            forEachTriple(group, add);
        } else if (group.children.size() == 2) {
            add(group[1], {.kind = Kind::Type}, group[0]);
        } else {
            add(group[1], group[0], group[2]);
        }
    }
}

rdf::Argument ConditionReader::place(const Tree& term) {
    rdf::Argument argument = expressions_->argument(term);
    if (const auto* variable = std::get_if<Variable>(&argument)) {
        scope_->useInTriple(*variable, term.span);
    } else {
        scope_->allowance().spend(std::get<rdf::Term>(argument).text.size(), term.span);
    }
    return argument;
}

}  // namespace starql::algebra::lowering
