#include "algebra/sparql/reader.hpp"

#include <utility>

#include "algebra/lowering/operators.hpp"

namespace starql::algebra::lowering {
namespace {

constexpr std::size_t maxTriples = 1000;

constexpr std::pair<std::string_view, Function> functions[] = {
    {"ABS", Function::Abs},
    {"BOUND", Function::Bound},
    {"isLiteral", Function::IsLiteral},
    {"sameTerm", Function::SameTerm},
};

Expression threeValued(Expression expression) {
    expression.logic = Logic::ThreeValued;
    return expression;
}

}  // namespace

SparqlReader::SparqlReader(const Tree& script, const LoweringContext& context,
                           rdf::VariableNames& names, Warnings& warnings)
    : constants_(script, context.model.prefixes, allowance_, warnings),
      parameters_(&context.parameters),
      names_(&names) {}

Pattern SparqlReader::pattern(const Tree& group) {
    Pattern pattern;
    for (const Tree& part : group.children) {
        if (part.kind == Kind::Subject) {
            pattern.span = {pattern.triples.empty() ? part.span.begin : pattern.span.begin,
                            part.span.end};
            addPredicates(part, place(part[0], pattern), pattern);
        }
    }
    return pattern;
}

void SparqlReader::addPredicates(const Tree& owner, const rdf::Argument& subject,
                                 Pattern& pattern) {
    for (const Tree& predicate : owner.children) {
        for (std::size_t i = 1; predicate.kind == Kind::Predicate && i < predicate.children.size();
             ++i) {
            const bool inverse = predicate[0].kind == Kind::Inverse;
            rdf::TriplePattern triple{subject,
                                      place(inverse ? predicate[0][0] : predicate[0], pattern),
                                      place(predicate[i], pattern)};
            if (inverse) {
                std::swap(triple.subject, triple.object);
            }
            if (pattern.triples.size() == maxTriples) {
                throw Error(ErrorCode::LimitExceeded, "pattern has more than {} triples",
                            maxTriples)
                    .at(predicate[i].span);
            }
            pattern.triples.push_back(std::move(triple));
        }
    }
}

rdf::Argument SparqlReader::place(const Tree& term, Pattern& pattern) {
    allowance_.spend(term.text.size(), term.span);
    if (term.kind == Kind::BlankNode) {
        const Variable node = addBlankNode(fmt::format("[{}]", names_->size()), term.span);
        addPredicates(term, node, pattern);
        return node;
    }
    if (term.kind == Kind::BlankLabel) {
        return addBlankNode(term.text, term.span);
    }
    if (term.kind != Kind::Variable) {
        return constants_.term(term);
    }
    if (!scope_.contains(term.text)) {
        declare(term);
        visible_.push_back(&term);
    }
    const rdf::Term* value = parameter(term);
    return value != nullptr ? rdf::Argument(*value) : scope_.at(term.text);
}

Variable SparqlReader::addBlankNode(const std::string& label, Span span) {
    const auto [entry, isNew] = scope_.try_emplace("_:" + label);
    if (isNew) {
        allowance_.spend(label.size(), span);
        entry->second = names_->add(fmt::format("_{}", names_->size()));
        blankNodes_.insert(entry->second);
    }
    return entry->second;
}

Variable SparqlReader::declare(const Tree& name) {
    if (scope_.contains(name.text)) {
        throw Error(ErrorCode::Syntax, "variable ?{} is already in use", name.text).at(name.span);
    }
    return scope_[name.text] = names_->add(name.text);
}

const rdf::Term* SparqlReader::parameter(const Tree& name) {
    const auto found = parameters_->find(name.text);
    if (found == parameters_->end()) {
        return nullptr;
    }
    allowance_.spend(found->second.text.size(), name.span);
    mentioned_.insert(name.text);
    return &found->second;
}

void SparqlReader::checkParameters() const {
    for (const auto& [name, value] : *parameters_) {
        if (!mentioned_.contains(name)) {
            throw Error(ErrorCode::InvalidValue, "query has no variable for parameter \"{}\"",
                        name);
        }
    }
}

Expression SparqlReader::expression(const Tree& tree, std::size_t depth) {
    checkDepth(depth, tree.span);
    allowance_.spend(tree.text.size(), tree.span);
    switch (tree.kind) {
    case Kind::Variable: return variable(tree);
    case Kind::Or: return application(Function::Or, tree, 0, depth);
    case Kind::And: return application(Function::And, tree, 0, depth);
    case Kind::Not: return application(Function::Not, tree, 0, depth);
    case Kind::Positive:
        return binary(Function::Multiply, integer("1"), expression(tree[0], depth + 1));
    case Kind::Negative:
        return binary(Function::Multiply, integer("-1"), expression(tree[0], depth + 1));
    case Kind::Arithmetic: return chain(tree, depth);
    case Kind::Comparison:
        return tree[1].kind == Kind::Keyword || syntax::equalsIgnoringCase(tree[1].text, "IN")
                   ? membership(tree, depth + 2)
                   : chain(tree, depth);
    case Kind::Call: return function(tree, depth);
    default: return valueOf(constants_.term(tree));
    }
}

Expression SparqlReader::variable(const Tree& name) {
    if (const rdf::Term* value = parameter(name)) {
        return valueOf(*value);
    }
    const auto found = scope_.find(name.text);
    return found == scope_.end() ? call(Function::Unbound, {}) : valueOf(found->second);
}

/// The function of the children from `first` on.
Expression SparqlReader::application(Function function, const Tree& tree, std::size_t first,
                                     std::size_t depth) {
    Expression result = threeValued(call(function, {}));
    for (std::size_t i = first; i < tree.children.size(); ++i) {
        result.operands.push_back(expression(tree[i], depth + 1));
    }
    return result;
}

Expression SparqlReader::chain(const Tree& tree, std::size_t depth) {
    const std::size_t inner = depth + tree.children.size() / 2;
    Expression result = expression(tree[0], inner);
    for (std::size_t i = 1; i < tree.children.size(); i += 2) {
        result = threeValued(
            binary(functionOf(tree[i]), std::move(result), expression(tree[i + 1], inner)));
    }
    return result;
}

Expression SparqlReader::membership(const Tree& tree, std::size_t depth) {
    const bool negated = tree[1].kind == Kind::Keyword;
    Expression result = call(negated ? Function::And : Function::Or, {});
    for (std::size_t i = negated ? 3 : 2; i < tree.children.size(); ++i) {
        result.operands.push_back(
            threeValued(binary(negated ? Function::NotEqual : Function::Equal,
                               expression(tree[0], depth), expression(tree[i], depth))));
    }
    return result;
}

Expression SparqlReader::function(const Tree& call, std::size_t depth) {
    const bool builtIn = call[0].kind == Kind::Name;
    const std::optional<Function> found = builtIn ? lookUp(functions, call[0].text) : std::nullopt;
    if (!found) {
        throw Error(ErrorCode::Unsupported, "function {} is not supported",
                    builtIn ? call[0].text : '<' + constants_.iri(call[0]) + '>')
            .hint("The functions are ABS, BOUND, isLiteral and sameTerm.")
            .at(call.span);
    }
    checkArity(call, call.children.size() - 1, found == Function::SameTerm ? 2 : 1);
    if (found == Function::Bound && call[1].kind != Kind::Variable) {
        throw Error(ErrorCode::Syntax, "BOUND takes a variable").at(call[1].span);
    }
    return application(*found, call, 1, depth);
}

}  // namespace starql::algebra::lowering
