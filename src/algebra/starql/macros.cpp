#include "algebra/starql/macros.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/characters.hpp"
#include "syntax/nesting.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

/// One level of brackets is a few levels of the tree.
constexpr int maxTreeDepth = 4 * maxNesting;

bool holdsConditions(Kind kind) {
    switch (kind) {
    case Kind::Where:
    case Kind::Having:
    case Kind::GroupFilter:
    case Kind::Implication:
    case Kind::Or:
    case Kind::And:
    case Kind::Not:
    case Kind::Exists:
    case Kind::Forall: return true;
    default: return false;
    }
}

bool isTerm(Kind kind) {
    switch (kind) {
    case Kind::Variable:
    case Kind::Iri:
    case Kind::PrefixedName:
    case Kind::Literal:
    case Kind::Number:
    case Kind::Boolean: return true;
    default: return false;
    }
}

/// The parameters lie between the name and the body.
std::size_t arityOf(const Tree& definition) {
    return definition.children.size() - 2;
}

const std::string& nameOf(const Tree& parameter) {
    return parameter.kind == Kind::Variable ? parameter.text : parameter[0].text;
}

void checkArgument(const Tree& parameter, const Tree& argument) {
    if (parameter.kind == Kind::PatternParameter && argument.kind != Kind::Template) {
        throw Error(ErrorCode::Syntax, "parameter \"{}\" takes a pattern", nameOf(parameter))
            .hint("Write a triple with * in the place to fill, such as ?probe :celsius *.")
            .at(argument.span);
    }
    if (parameter.kind == Kind::Variable && !isTerm(argument.kind)) {
        throw Error(ErrorCode::Syntax, "parameter \"{}\" takes a variable, an IRI or a literal",
                    nameOf(parameter))
            .at(argument.span);
    }
}

Tree branch(Kind kind, Span span, Tree first, Tree second) {
    Tree tree{.kind = kind, .span = span};
    tree.children.push_back(std::move(first));
    tree.children.push_back(std::move(second));
    return tree;
}

}  // namespace

std::string_view writtenName(std::string_view variable) {
    return variable.substr(0, variable.find('#'));
}

const Tree* Macros::Frame::argument(const std::string& name) const {
    const auto found = arguments.find(name);
    return found == arguments.end() ? nullptr : found->second;
}

Span Macros::Frame::spanOf(const Tree& tree) const {
    return macro != nullptr && macro->inLibrary ? call : tree.span;
}

Macros::Macros(const Tree& script, const Tree& library, Allowance& allowance)
    : own_(definitionsOf(script, false)),
      library_(definitionsOf(library, true)),
      allowance_(&allowance) {}

Macros::Definitions Macros::definitionsOf(const Tree& script, bool inLibrary) {
    Definitions definitions;
    for (const Tree& child : script.children) {
        if (child.kind == Kind::MacroDefinition &&
            !definitions.emplace(foldCase(child[0].text), Macro{&child, inLibrary}).second) {
            throw Error(ErrorCode::DuplicateObject, "macro \"{}\" is defined twice", child[0].text)
                .at(child[0].span);
        }
    }
    return definitions;
}

const Macros::Macro* Macros::find(const Tree& call, const Frame& frame) const {
    const std::string name = foldCase(call[0].text);
    const bool inLibrary = frame.macro != nullptr && frame.macro->inLibrary;
    const Definitions& definitions = !inLibrary && own_.contains(name) ? own_ : library_;
    const auto found = definitions.find(name);
    return found == definitions.end() ? nullptr : &found->second;
}

Tree Macros::expand(const Tree& query) {
    return copy(query, {});
}

void Macros::checkDefinitions() {
    for (const auto& [name, macro] : own_) {
        const Tree& definition = *macro.definition;
        std::vector<Tree> arguments;
        std::set<std::string> seen;
        for (std::size_t i = 1; i <= arityOf(definition); ++i) {
            const Tree& parameter = definition[i];
            if (!seen.insert(nameOf(parameter)).second) {
                throw Error(ErrorCode::Syntax, "parameter \"{}\" is listed twice",
                            nameOf(parameter))
                    .at(parameter.span);
            }
            const Tree star{.kind = Kind::Star};
            arguments.push_back(parameter.kind == Kind::Variable
                                    ? parameter
                                    : Tree{.kind = Kind::Template,
                                           .span = parameter.span,
                                           .children = {star, parameter[0], star}});
        }
        expandCall(macro, arguments, definition.span, {});
    }
}

Tree Macros::copy(const Tree& tree, const Frame& frame) {
    allowance_->spend(tree.text.size(), frame.spanOf(tree));
    const NestingGuard guard =
        syntax::nestAt(depth_, "expanded query", frame.spanOf(tree), maxTreeDepth);
    switch (tree.kind) {
    case Kind::Variable:
    case Kind::Sequence: return copyLeaf(tree, frame);
    case Kind::Exists:
    case Kind::Forall: return copyQuantifier(tree, frame);
    case Kind::Atom:
    case Kind::Fill: return copyAtom(tree, frame);
    default: return copyChildren(tree, frame);
    }
}

Tree Macros::copyChildren(const Tree& tree, const Frame& frame) {
    Tree result{.kind = tree.kind, .text = tree.text, .span = frame.spanOf(tree)};
    for (const Tree& child : tree.children) {
        Tree copied = holdsConditions(tree.kind) ? copyCondition(child, frame) : copy(child, frame);
        if (tree.kind == Kind::Triples && copied.kind == Kind::Triples) {
            std::ranges::move(copied.children, std::back_inserter(result.children));
        } else {
            result.children.push_back(std::move(copied));
        }
    }
    return result;
}

Tree Macros::copyLeaf(const Tree& leaf, const Frame& frame) {
    const Tree* argument = frame.argument(leaf.text);
    if (argument == nullptr) {
        const std::string name = leaf.kind == Kind::Variable ? leaf.text + frame.suffix : leaf.text;
        return {.kind = leaf.kind, .text = name, .span = frame.spanOf(leaf)};
    }
    if (argument->kind == Kind::Template) {
        throw Error(ErrorCode::Syntax, "pattern parameter \"{0}\" must be used as {0}(term)",
                    leaf.text)
            .at(frame.spanOf(leaf));
    }
    if (leaf.kind == Kind::Variable) {
        return copy(*argument, {});
    }
    if (argument->kind != Kind::Variable) {
        throw Error(ErrorCode::Syntax, "parameter \"{}\" takes a sequence name", leaf.text)
            .at(argument->span);
    }
    return {.kind = Kind::Sequence,
            .text = std::string(writtenName(argument->text)),
            .span = argument->span};
}

/// A quantifier's variables hide parameters of the same name.
Tree Macros::copyQuantifier(const Tree& quantifier, const Frame& frame) {
    Frame inner = frame;
    const auto hide = [&](const Tree& list) {
        for (const Tree& binder : list.children) {
            if (binder.kind == Kind::Variable && &binder != &list.children.back()) {
                inner.arguments.erase(binder.text);
            }
        }
    };
    hide(quantifier);
    if (const Tree* indexes = quantifier.find(Kind::Indexes)) {
        hide(*indexes);
    }
    return copyChildren(quantifier, inner);
}

/// In `f(x)`, `f` may be a parameter: a pattern to fill, or the IRI of a class or a property.
Tree Macros::copyAtom(const Tree& atom, const Frame& frame) {
    Tree result = copyChildren(atom, frame);
    const Tree* argument = atom[0].kind == Kind::Name ? frame.argument(atom[0].text) : nullptr;
    if (argument != nullptr && argument->kind == Kind::Template && atom.children.size() == 2) {
        Tree triples{.kind = Kind::Triples, .span = result.span};
        fill(*argument, result[1], triples);
        return triples;
    }
    if (atom.kind == Kind::Fill || (argument != nullptr && argument->kind == Kind::Template)) {
        throw Error(ErrorCode::Syntax, "\"{}\" is not a pattern parameter with one place to fill",
                    atom[0].text)
            .at(result.span);
    }
    if (argument != nullptr) {
        result.children[0] = copy(*argument, {});
    }
    return result;
}

/// Adds the triples of a part of a pattern argument, and gives the term that the part stands for.
/// An anonymous node is a new variable at each use, and therefore local to its block.
Tree Macros::fill(const Tree& part, const Tree& value, Tree& triples) {
    const bool anonymous = part.kind == Kind::Anonymous;
    if (!anonymous && part.kind != Kind::Template) {
        return copy(part.kind == Kind::Star ? value : part, {});
    }
    Tree subject = anonymous ? Tree{.kind = Kind::Variable,
                                    .text = fmt::format("node#{}", ++expansions_),
                                    .span = part.span}
                             : fill(part[0], value, triples);
    for (std::size_t verb = anonymous ? 0 : 1; verb < part.children.size(); verb += 2) {
        Tree predicate = branch(Kind::Predicate, triples.span, copy(part[verb], {}),
                                fill(part[verb + 1], value, triples));
        triples.children.push_back(
            branch(Kind::Subject, triples.span, copy(subject, {}), std::move(predicate)));
    }
    return subject;
}

Tree Macros::copyCondition(const Tree& condition, const Frame& frame) {
    const Macro* macro = condition.kind == Kind::Call && condition[0].kind == Kind::Name
                             ? find(condition, frame)
                             : nullptr;
    if (macro == nullptr) {
        return copy(condition, frame);
    }
    std::vector<Tree> arguments;
    for (std::size_t i = 1; i < condition.children.size(); ++i) {
        arguments.push_back(copyArgument(condition[i], frame));
    }
    return expandCall(*macro, arguments, frame.spanOf(condition), frame);
}

/// A pattern parameter is passed on as `f` or as `f(*)`.
Tree Macros::copyArgument(const Tree& argument, const Frame& frame) {
    const bool starred = argument.kind == Kind::Call && argument.children.size() == 2 &&
                         argument[1].kind == Kind::Star;
    const Tree& name = starred ? argument[0] : argument;
    const Tree* passed =
        starred || name.kind == Kind::Variable ? frame.argument(name.text) : nullptr;
    return passed != nullptr && passed->kind == Kind::Template ? copy(*passed, {})
                                                               : copy(argument, frame);
}

Tree Macros::expandCall(const Macro& macro, const std::vector<Tree>& arguments, Span call,
                        const Frame& caller) {
    const Tree& definition = *macro.definition;
    const std::string& name = definition[0].text;
    for (const Frame* active = &caller; active != nullptr; active = active->caller) {
        if (active->macro == &macro) {
            throw Error(ErrorCode::Syntax, "macro \"{}\" is recursive", name).at(call);
        }
    }
    if (arguments.size() != arityOf(definition)) {
        throw Error(ErrorCode::Syntax, "macro \"{}\" is given {} arguments, but takes {}", name,
                    arguments.size(), arityOf(definition))
            .at(call);
    }
    Frame frame{.macro = &macro,
                .caller = &caller,
                .suffix = fmt::format("#{}", ++expansions_),
                .call = call};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        checkArgument(definition[i + 1], arguments[i]);
        frame.arguments[nameOf(definition[i + 1])] = &arguments[i];
    }
    return std::move(copy(definition.children.back(), frame).children.front());
}

}  // namespace starql::algebra::lowering
