#include "syntax/lars_formulas.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include <span>
#include <string_view>

#include "base/interrupt.hpp"

namespace starql::syntax::lars {
namespace {

struct Operation {
    std::string_view symbol;
    std::string_view builtIn;
    Term::Kind kind;
};

constexpr std::array<Operation, 7> operations{{
    {"+", "plus", Term::Kind::Add},
    {"-", "minus", Term::Kind::Subtract},
    {"*", "times", Term::Kind::Multiply},
    {"/", "divide", Term::Kind::Divide},
    {"%", "modulo", Term::Kind::Modulo},
    {"mod", "modulo", Term::Kind::Modulo},
    {"^", "power", Term::Kind::Power},
}};

struct Relation {
    std::string_view symbol;
    std::string_view builtIn;
    Formula::Kind kind;
    bool converse = false;
};

constexpr std::array<Relation, 9> relations{{
    {"=", "eq", Formula::Kind::Equal},
    {"!=", "neq", Formula::Kind::NotEqual},
    {"≠", "neq", Formula::Kind::NotEqual},
    {"<", "lt", Formula::Kind::Less},
    {"<=", "leq", Formula::Kind::LessOrEqual},
    {"≤", "leq", Formula::Kind::LessOrEqual},
    {">", "gt", Formula::Kind::Less, true},
    {">=", "geq", Formula::Kind::LessOrEqual, true},
    {"≥", "geq", Formula::Kind::LessOrEqual, true},
}};

/// Unlike a braced list, it does not copy its items.
template <typename Item, typename... Items>
std::vector<Item> listOf(Item first, Items... others) {
    std::vector<Item> list;
    list.push_back(std::move(first));
    (list.push_back(std::move(others)), ...);
    return list;
}

Span spanning(Span first, Span last) {
    return {first.begin, last.end};
}

// Terms

Term numberAt(std::string digits, Span span) {
    return {.kind = Term::Kind::Number, .text = std::move(digits), .span = span};
}

Term applied(Term::Kind kind, Term left, Term right) {
    const Span span = spanning(left.span, right.span);
    return {.kind = kind, .operands = listOf(std::move(left), std::move(right)), .span = span};
}

Term negated(Term operand, Span span) {
    if (operand.kind == Term::Kind::Number && !operand.text.starts_with('-')) {
        return numberAt('-' + operand.text, span);
    }
    return applied(Term::Kind::Subtract, numberAt("0", span), std::move(operand));
}

/// `depth` counts the operators above it, of which a chain has one for each link.
Term termOf(const Tree& tree, std::size_t depth = 0) {
    checkInterrupt();
    const auto leaf = [&](Term::Kind kind) {
        return Term{.kind = kind, .text = tree.text, .span = tree.span};
    };
    switch (tree.kind) {
    case Kind::Variable: return leaf(Term::Kind::Variable);
    case Kind::Anonymous: return leaf(Term::Kind::Anonymous);
    case Kind::Number: return leaf(Term::Kind::Number);
    case Kind::Now: return leaf(Term::Kind::Now);
    case Kind::Negative: return negated(termOf(tree[0], depth + 1), tree.span);
    case Kind::Arithmetic: break;
    default: return leaf(Term::Kind::Text);
    }
    depth += tree.children.size() / 2;
    if (std::cmp_greater(depth, maxNesting)) {
        throw Error(ErrorCode::LimitExceeded, "term has more than {} levels of operators",
                    maxNesting)
            .at(tree.span);
    }
    Term term = termOf(tree[0], depth);
    for (std::size_t link = 1; link < tree.children.size(); link += 2) {
        const auto* operation = std::ranges::find(operations, tree[link].text, &Operation::symbol);
        term = applied(operation->kind, std::move(term), termOf(tree[link + 1], depth));
    }
    return term;
}

std::vector<Term> termsOf(std::span<const Tree> trees) {
    std::vector<Term> terms;
    std::ranges::transform(trees, std::back_inserter(terms),
                           [](const Tree& tree) { return termOf(tree); });
    return terms;
}

// Windows

TimeWindow timeWindowOf(const Tree& range) {
    TimeWindow window{.back = {.span = range.span}, .forward = {.span = range.span}};
    if (const Tree* back = range.find(Kind::Amount)) {
        window.back = lengthOf(*back);
    }
    if (const Tree* ahead = range.find(Kind::Ahead)) {
        window.forward = lengthOf((*ahead)[0]);
    }
    if (const Tree* slide = range.find(Kind::Slide)) {
        const Length step = lengthOf((*slide)[0]);
        if (step.count == 0) {
            throw Error(ErrorCode::Syntax, "step of a window must be a positive number")
                .at(step.span);
        }
        window.step = step;
    }
    return window;
}

Partition partitionOf(const Tree& tree) {
    Partition partition{.predicate = tree[0].text, .span = tree.span};
    for (const Tree& position : std::span(tree.children).subspan(1)) {
        partition.positions.push_back(static_cast<std::size_t>(integerOf(position)));
        if (partition.positions.back() == 0) {
            throw Error(ErrorCode::Syntax, "positions of arguments start at 1").at(position.span);
        }
    }
    return partition;
}

TupleWindow tupleWindowOf(const Tree& tree) {
    const TimeWindow counts = timeWindowOf(tree);
    if (counts.back.count == 0) {
        throw Error(ErrorCode::Syntax, "tuple window must reach back at least one atom")
            .at(tree.span);
    }
    TupleWindow window{.back = counts.back.count, .forward = counts.forward.count};
    for (const Tree& child : tree.children) {
        if (child.kind == Kind::Partition) {
            window.partitions.push_back(partitionOf(child));
        }
    }
    return window;
}

// Formulas

Formula around(Formula::Kind kind, Formula operand, Span span, std::vector<Term> terms = {}) {
    return {.kind = kind,
            .terms = std::move(terms),
            .operands = listOf(std::move(operand)),
            .span = span};
}

/// `size` is a `Range`, `Elements` or `Interval`.
Formula inWindow(const Tree& size, bool countsTuples, Formula operand, Span span) {
    Formula formula = around(Formula::Kind::Window, std::move(operand), span);
    if (countsTuples) {
        formula.window = tupleWindowOf(size);
    } else if (size.kind == Kind::Range) {
        formula.window = timeWindowOf(size);
    } else {
        formula.window = IntervalWindow{};
        formula.terms = termsOf(size.children);
    }
    return formula;
}

Formula windowed(const Tree& window, Formula operand, Span span) {
    if (window.kind != Kind::Window) {
        return inWindow(window, window.kind == Kind::Elements, std::move(operand), span);
    }
    const Tree& size = window[0].kind == Kind::Keyword ? window.children.back() : window[0];
    const Tree* measure = window.find(Kind::Keyword);
    const bool countsTuples = measure != nullptr && measure->text == "#";
    if (countsTuples && size.kind == Kind::Interval) {
        throw Error(ErrorCode::Syntax, "size of a tuple window must be a number").at(size.span);
    }
    Formula formula = inWindow(size, countsTuples, std::move(operand), span);
    const Tree* streamChoice = window.find(Kind::Number);
    if (streamChoice != nullptr && streamChoice->text == "1") {
        return around(Formula::Kind::Reset, std::move(formula), span);
    }
    return formula;
}

/// After `always`, `not` belongs to the atom, and otherwise to the window.
Formula postfixOf(const Tree& tree) {
    const auto negatedIf = [&](bool wanted, Formula formula) {
        return wanted ? around(Formula::Kind::Not, std::move(formula), tree.span) : formula;
    };
    const bool negative = tree.find(Kind::Not) != nullptr;
    const bool always = tree.find(Kind::Box) != nullptr;
    Formula formula = negatedIf(negative && always, formulaOf(tree[0]));
    if (const Tree* at = tree.find(Kind::At)) {
        formula = around(Formula::Kind::At, std::move(formula), tree.span, termsOf(at->children));
    } else {
        formula = around(always ? Formula::Kind::Box : Formula::Kind::Diamond, std::move(formula),
                         tree.span);
    }
    if (const Tree& last = tree.children.back(); last.kind != Kind::At) {
        formula = windowed(last, std::move(formula), tree.span);
    }
    return negatedIf(negative && !always, std::move(formula));
}

Formula compared(const Relation& relation, std::vector<Term> terms, Span span) {
    if (relation.converse) {
        std::ranges::reverse(terms);
    }
    return {.kind = relation.kind, .terms = std::move(terms), .span = span};
}

void addOperand(Formula& junction, Formula operand) {
    if (operand.kind == junction.kind) {
        std::ranges::move(operand.operands, std::back_inserter(junction.operands));
    } else {
        junction.operands.push_back(std::move(operand));
    }
}

Formula junctionOf(Formula::Kind kind, const Tree& tree) {
    Formula junction{.kind = kind, .span = tree.span};
    for (const Tree& child : tree.children) {
        addOperand(junction, formulaOf(child));
    }
    return junction;
}

Formula implicationOf(const Tree& tree) {
    Formula junction = around(
        Formula::Kind::Or, around(Formula::Kind::Not, formulaOf(tree[0]), tree[0].span), tree.span);
    addOperand(junction, formulaOf(tree[1]));
    return junction;
}

/// Its terms, and then its operand.
Formula modalOf(Formula::Kind kind, const Tree& tree) {
    std::vector<Term> terms = termsOf(std::span(tree.children).first(tree.children.size() - 1));
    return around(kind, formulaOf(tree.children.back()), tree.span, std::move(terms));
}

/// What an atom means if its name is Ticker's.
std::optional<Formula> builtInOf(const Formula& atom) {
    const std::vector<Term>& terms = atom.terms;
    const auto result = [&](Term::Kind kind, Term right) {
        Term value = applied(kind, terms[0], std::move(right));
        return compared(relations[0], listOf(terms.back(), std::move(value)), atom.span);
    };
    const auto* relation = std::ranges::find(relations, atom.name, &Relation::builtIn);
    if (relation != relations.end() && terms.size() == 2) {
        return compared(*relation, terms, atom.span);
    }
    const auto* operation = std::ranges::find(operations, atom.name, &Operation::builtIn);
    if (operation != operations.end() && terms.size() == 3) {
        return result(operation->kind, terms[1]);
    }
    if (atom.name == "incr" && terms.size() == 2) {
        return result(Term::Kind::Add, numberAt("1", atom.span));
    }
    return std::nullopt;
}

}  // namespace

std::int64_t integerOf(const Tree& number) {
    const std::string_view digits = number.text;
    std::int64_t value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
        throw Error(ErrorCode::Overflow, "integer out of range")
            .detail("Integers have 64 bits.")
            .at(number.span);
    }
    return value;
}

Length lengthOf(const Tree& amount) {
    if (amount[0].kind == Kind::Star) {
        return {.unbounded = true, .span = amount.span};
    }
    using Unit = std::pair<std::string_view, Duration>;
    static constexpr std::array<Unit, 6> units{{{"ms", oneSecond / 1000},
                                                {"msec", oneSecond / 1000},
                                                {"s", oneSecond},
                                                {"sec", oneSecond},
                                                {"min", 60 * oneSecond},
                                                {"h", 3600 * oneSecond}}};
    Length length{.count = integerOf(amount[0]), .span = amount.span};
    if (const Tree* unit = amount.find(Kind::Keyword)) {
        length.unit = std::ranges::find(units, unit->text, &Unit::first)->second;
    }
    return length;
}

Formula formulaOf(const Tree& tree) {
    checkInterrupt();
    switch (tree.kind) {
    case Kind::Body:
    case Kind::And: return junctionOf(Formula::Kind::And, tree);
    case Kind::Or: return junctionOf(Formula::Kind::Or, tree);
    case Kind::Implication: return implicationOf(tree);
    case Kind::Not: return modalOf(Formula::Kind::Not, tree);
    case Kind::Diamond: return modalOf(Formula::Kind::Diamond, tree);
    case Kind::Box: return modalOf(Formula::Kind::Box, tree);
    case Kind::Reset: return modalOf(Formula::Kind::Reset, tree);
    case Kind::At: return modalOf(Formula::Kind::At, tree);
    case Kind::Maximal: return modalOf(Formula::Kind::Maximal, tree);
    case Kind::Windowed: return windowed(tree[0], formulaOf(tree[1]), tree.span);
    case Kind::Postfix: return postfixOf(tree);
    case Kind::Comparison:
        return compared(*std::ranges::find(relations, tree[1].text, &Relation::symbol),
                        listOf(termOf(tree[0]), termOf(tree[2])), tree.span);
    default:
        return {.kind = Formula::Kind::Atom,
                .name = tree[0].text,
                .terms = termsOf(std::span(tree.children).subspan(1)),
                .span = tree.span};
    }
}

void resolveBuiltIns(Formula& formula, const Predicates& defined) {
    checkInterrupt();
    for (Formula& operand : formula.operands) {
        resolveBuiltIns(operand, defined);
    }
    std::optional<Formula> meaning = builtInOf(formula);
    if (!meaning || defined.contains({formula.name, formula.terms.size()})) {
        return;
    }
    const auto anonymous = std::ranges::find(formula.terms, Term::Kind::Anonymous, &Term::kind);
    if (anonymous != formula.terms.end()) {
        throw Error(ErrorCode::Syntax, R"(built-in "{}" cannot have "_" as an argument)",
                    formula.name)
            .at(anonymous->span);
    }
    formula = std::move(*meaning);
}

}  // namespace starql::syntax::lars
