#include "syntax/lars_parser.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "syntax/lars_formulas.hpp"
#include "syntax/lars_grammar.hpp"
#include "syntax/tokens.hpp"

namespace starql::syntax {
namespace lars {
namespace {

// Directives

Name nameOf(const Tree& tree) {
    return {tree.kind == Kind::Name ? foldCase(tree.text) : tree.text, tree.span};
}

Signature signatureOf(const Tree& tree) {
    return {tree[0].text, static_cast<std::size_t>(integerOf(tree[1])), tree.span};
}

/// `names` are those of a table and of its schema, if any.
void bindToTable(Declaration& declaration, std::span<const Tree> names, const Tree& columns) {
    const Signature& predicate = declaration.predicate;
    if (columns.children.size() != predicate.arity) {
        throw Error(ErrorCode::Syntax, "{}/{} needs one column for each argument, but has {}",
                    predicate.name, predicate.arity, columns.children.size())
            .at(columns.span);
    }
    if (names.size() == 2) {
        declaration.schema = nameOf(names.front());
    }
    declaration.relation = nameOf(names.back());
    std::ranges::transform(columns.children, std::back_inserter(declaration.columns), nameOf);
}

Declaration declarationOf(const Tree& directive) {
    Declaration declaration{.predicate = signatureOf(directive[1]),
                            .isStream = directive[0].text == "#stream"};
    const std::span<const Tree> source = std::span(directive.children).subspan(2);
    if (source.back().kind == Kind::Columns) {
        bindToTable(declaration, source.first(source.size() - 1), source.back());
        return declaration;
    }
    if (declaration.predicate.arity != 1 && declaration.predicate.arity != 2) {
        throw Error(ErrorCode::Syntax, "a class has one argument, and a property has two")
            .at(declaration.predicate.span);
    }
    declaration.iri = source.front();
    if (declaration.isStream) {
        declaration.relation = nameOf(source.back());
    }
    return declaration;
}

Length tickOf(const Tree& amount) {
    const Length tick = lengthOf(amount);
    if (tick.count == 0) {
        throw Error(ErrorCode::Syntax, "tick must be longer than zero").at(tick.span);
    }
    return tick;
}

Program::Answers answersNamed(std::string_view name) {
    if (name == "first") {
        return Program::Answers::First;
    }
    if (name == "cautious") {
        return Program::Answers::Cautious;
    }
    return name == "brave" ? Program::Answers::Brave : Program::Answers::All;
}

/// A directive that a program has at most once.
void addSetting(const Tree& directive, Program& program) {
    const std::string& keyword = directive[0].text;
    if (keyword == "#tick") {
        program.tick = tickOf(directive[1]);
    } else if (keyword == "#timeline") {
        program.timeline = {directive[1], directive[2]};
    } else if (keyword == "#visible") {
        program.hidesFuture = directive[1].text == "past";
    } else if (keyword == "#lookahead") {
        program.lookahead = lengthOf(directive[1]);
    } else {
        program.answers = answersNamed(directive[1].text);
    }
}

void addDirective(const Tree& directive, std::set<std::string>& settings, Program& program) {
    const Tree& keyword = directive[0];
    if (!program.rules.empty()) {
        throw Error(ErrorCode::Syntax, "{} must come before the rules", keyword.text)
            .at(keyword.span);
    }
    if (keyword.text == "#show") {
        std::ranges::transform(std::span(directive.children).subspan(1),
                               std::back_inserter(program.shown), signatureOf);
    } else if (keyword.text == "#stream" || keyword.text == "#background") {
        program.declarations.push_back(declarationOf(directive));
    } else if (settings.insert(keyword.text).second) {
        addSetting(directive, program);
    } else {
        throw Error(ErrorCode::Syntax, "{} is given more than once", keyword.text).at(keyword.span);
    }
}

// Rules

std::string_view constructOf(const Formula& formula) {
    switch (formula.kind) {
    case Formula::Kind::And: return formula.operands.empty() ? R"("true")" : "a conjunction";
    case Formula::Kind::Or: return formula.operands.empty() ? R"("false")" : "a disjunction";
    case Formula::Kind::Not: return R"("not")";
    case Formula::Kind::Diamond: return R"("diamond")";
    case Formula::Kind::Box: return R"("box" without a window of its own)";
    case Formula::Kind::Reset: return R"("reset")";
    case Formula::Kind::At: return R"("@" inside another operator)";
    case Formula::Kind::Window: return "a window inside another operator";
    default: return "a maximal interval";
    }
}

Error refusedHead(std::string_view construct, Span span) {
    return Error(ErrorCode::Unsupported, "{} is not supported in the head of a rule", construct)
        .at(span)
        .hint(R"(A head has the form "a", "@T a" or "[n +m] box a".)");
}

/// What stands in a head where it must have its atom.
const Formula* coreOf(const Formula& head) {
    if (head.kind == Formula::Kind::At) {
        return &head.operands.front();
    }
    if (head.kind != Formula::Kind::Window) {
        return &head;
    }
    if (std::holds_alternative<TupleWindow>(head.window)) {
        throw refusedHead("a tuple window", head.span);
    }
    const Formula& operand = head.operands.front();
    if (operand.kind == Formula::Kind::Atom) {
        throw refusedHead(R"(a window without "box")", head.span);
    }
    return operand.kind == Formula::Kind::Box ? &operand.operands.front() : &operand;
}

const Formula& atomOfHead(const Formula& head) {
    const Formula& atom = *coreOf(head);
    if (atom.kind != Formula::Kind::Atom && atom.operands.empty() && !atom.terms.empty()) {
        // This is also how `a <- b` reads.
        throw Error(ErrorCode::Syntax, "head of a rule cannot be a comparison")
            .at(atom.span)
            .hint(R"(A rule has the form "head :- body.")");
    }
    if (atom.kind != Formula::Kind::Atom) {
        throw refusedHead(constructOf(atom), atom.span);
    }
    const auto anonymous = std::ranges::find(atom.terms, Term::Kind::Anonymous, &Term::kind);
    if (anonymous != atom.terms.end()) {
        throw Error(ErrorCode::Syntax, R"(head of a rule cannot have "_" as an argument)")
            .at(anonymous->span);
    }
    return atom;
}

bool isFalse(const Tree& formula) {
    return formula.kind == Kind::Or && formula.children.empty();
}

Rule ruleOf(const Tree& tree, Predicates& defined) {
    Rule rule{.body = {.span = tree.span}, .span = tree.span};
    if (tree[0].kind != Kind::Body && !isFalse(tree[0])) {
        Formula head = formulaOf(tree[0]);
        const Formula& atom = atomOfHead(head);
        defined.emplace(atom.name, atom.terms.size());
        rule.head = std::move(head);
    }
    if (const Tree* body = tree.find(Kind::Body)) {
        rule.body = formulaOf(*body);
        rule.hasBody = true;
    }
    return rule;
}

Program programOf(const Tree& script) {
    Program program;
    std::set<std::string> settings;
    Predicates defined;
    for (const Tree& statement : script.children) {
        checkInterrupt();
        if (statement.kind == Kind::Directive) {
            addDirective(statement, settings, program);
        } else {
            program.rules.push_back(ruleOf(statement, defined));
        }
    }
    for (const Declaration& declaration : program.declarations) {
        defined.emplace(declaration.predicate.name, declaration.predicate.arity);
    }
    for (Rule& rule : program.rules) {
        resolveBuiltIns(rule.body, defined);
    }
    return program;
}

}  // namespace
}  // namespace lars

lars::Program parseLars(std::string_view text) {
    return locatingErrors(text, [&] { return lars::programOf(lars::parseScript(text)); });
}

}  // namespace starql::syntax
