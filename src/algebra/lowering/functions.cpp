#include "algebra/lowering/functions.hpp"

#include <algorithm>
#include <iterator>

#include "algebra/library.hpp"
#include "algebra/lowering/operators.hpp"
#include "base/characters.hpp"
#include "base/misspelling.hpp"
#include "rdf/regex.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering {
namespace {

using syntax::Tree;

/// A function that the passes over expressions know by itself.
struct Form {
    Function function;
    Arity arity;
};

constexpr std::pair<std::string_view, Form> forms[] = {
    {"ABS", {Function::Abs}},
    {"BOUND", {Function::Bound}},
    {"COALESCE", {Function::Coalesce, {0, Arity::any}}},
    {"IF", {Function::If, {3}}},
    {"isLiteral", {Function::IsLiteral}},
    {"sameTerm", {Function::SameTerm, {2}}},
};

constexpr std::pair<std::string_view, LibraryFunction> synonyms[] = {
    {"isURI", LibraryFunction::IsIri},
    {"URI", LibraryFunction::Iri},
};

constexpr std::string_view nowName = "NOW";

std::optional<LibraryFunction> libraryFunction(std::string_view name) {
    for (const Prototype& prototype : namedFunctions()) {
        if (equalsIgnoringCase(prototype.name, name)) {
            return prototype.function;
        }
    }
    return lookUp(synonyms, name);
}

[[noreturn]] void throwUnknown(const Tree& call, std::string_view name) {
    const std::string written = call[0].kind == syntax::Kind::Name ? fmt::format("\"{}\"", name)
                                                                   : fmt::format("<{}>", name);
    throw Error(ErrorCode::Unsupported, "function {} is not supported", written)
        .hint(nearestFunctionHint(name))
        .at(call.span);
}

Expression unary(LibraryFunction function, Expression operand) {
    Expression result = call(function, {});
    result.operands.push_back(std::move(operand));
    return result;
}

/// A call without a label differs from every other call in the text.
void addSeed(Expression& expression, Span span, const CallSite& site) {
    std::vector<Expression>& operands = expression.operands;
    if (operands.empty()) {
        operands.push_back(text(""));
        operands.push_back(integer(std::to_string(span.begin)));
    }
    std::ranges::move(site.solution(), std::back_inserter(operands));
}

/// A constant pattern that can never match is a mistake, which silence would hide.
void checkRegex(const std::vector<Expression>& operands, std::size_t flagsPlace, Span span) {
    const Expression& pattern = operands[1];
    const Expression flags = flagsPlace < operands.size() ? operands[flagsPlace] : text("");
    if (pattern.constant.datatype != rdf::xsd::string ||
        flags.constant.datatype != rdf::xsd::string) {
        return;
    }
    try {
        if (!rdf::compileRegex(pattern.constant.text, flags.constant.text)) {
            throw Error(ErrorCode::InvalidValue, "invalid regular expression or flags")
                .hint("The syntax is XPath's, and the flags are s, m, i, x and q.");
        }
    } catch (Error& error) {
        error.diagnostic().span = span;
        throw;
    }
}

Expression libraryCall(const Tree& tree, LibraryFunction function, std::vector<Expression> operands,
                       const CallSite& site) {
    checkArity(tree, operands.size(), prototypeOf(function).arity);
    Expression result = call(function, std::move(operands));
    if (function == LibraryFunction::Iri) {
        result.operands.push_back(text(site.base));
    } else if (function == LibraryFunction::Regex || function == LibraryFunction::Replace) {
        checkRegex(result.operands, prototypeOf(function).arity.least, tree.span);
    } else if (takesSeed(function)) {
        addSeed(result, tree.span, site);
    }
    return result;
}

Expression cast(const Tree& tree, std::string_view datatype, std::vector<Expression> operands) {
    if (!isCast(datatype)) {
        throwUnknown(tree, datatype);
    }
    checkArity(tree, operands.size(), 1);
    operands.push_back(valueOf(rdf::iri(datatype)));
    return call(LibraryFunction::Cast, std::move(operands));
}

}  // namespace

Expression functionCall(const Tree& call, std::string_view name, std::vector<Expression> operands,
                        const CallSite& site) {
    if (call[0].kind != syntax::Kind::Name) {
        return cast(call, name, std::move(operands));
    }
    if (const std::optional<Form> form = lookUp(forms, name)) {
        checkArity(call, operands.size(), form->arity);
        return {.function = form->function, .operands = std::move(operands), .logic = site.logic};
    }
    if (const std::optional<LibraryFunction> function = libraryFunction(name)) {
        return libraryCall(call, *function, std::move(operands), site);
    }
    if (!equalsIgnoringCase(name, nowName)) {
        throwUnknown(call, name);
    }
    checkArity(call, operands.size(), 0);
    return site.now();
}

bool isBuiltIn(std::string_view name) {
    return lookUp(forms, name) || libraryFunction(name) || equalsIgnoringCase(name, nowName);
}

bool dependsOnSolution(std::string_view name) {
    const std::optional<LibraryFunction> function = libraryFunction(name);
    return function && takesSeed(*function);
}

bool isCast(std::string_view iri) {
    return rdf::datatypeOf(iri) != rdf::Datatype::Other && iri != rdf::langString;
}

std::string nearestFunctionHint(std::string_view name, std::vector<std::string> others) {
    others.emplace_back(nowName);
    for (const auto& form : forms) {
        others.emplace_back(form.first);
    }
    for (const Prototype& prototype : namedFunctions()) {
        others.emplace_back(prototype.name);
    }
    for (int code = 0; code <= static_cast<int>(rdf::Datatype::UnsignedByte); ++code) {
        if (const std::string_view iri = rdf::iriOf(static_cast<rdf::Datatype>(code));
            isCast(iri)) {
            others.push_back(fmt::format("xsd:{}", localName(iri)));
        }
    }
    const std::string wanted = foldCase(localName(name));
    const auto distance = [&](const std::string& other) {
        return editDistance(wanted, foldCase(localName(other)));
    };
    return fmt::format("The nearest known function is {}.", std::ranges::min(others, {}, distance));
}

Expression blankNodeOf(std::vector<Expression> operands) {
    operands.insert(operands.begin(), text(""));
    return call(LibraryFunction::Bnode, std::move(operands));
}

Expression epochMilliseconds(Expression time) {
    return unary(LibraryFunction::EpochMilliseconds, std::move(time));
}

Expression isIri(Expression term) {
    return unary(LibraryFunction::IsIri, std::move(term));
}

}  // namespace starql::algebra::lowering
