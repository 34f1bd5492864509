#include "algebra/print.hpp"

#include <fmt/format.h>

#include "algebra/library.hpp"
#include "base/overloaded.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra {
namespace {

struct Spelling {
    std::string_view text;
    bool infix = false;
};

Spelling spellingOf(const Expression& expression) {
    switch (expression.function) {
    case Function::Add: return {"+", true};
    case Function::Subtract: return {"-", true};
    case Function::Multiply: return {"*", true};
    case Function::Divide: return {"/", true};
    case Function::Equal: return {"=", true};
    case Function::NotEqual: return {"!=", true};
    case Function::Less: return {"<", true};
    case Function::LessOrEqual: return {"<=", true};
    case Function::Greater: return {">", true};
    case Function::GreaterOrEqual: return {">=", true};
    case Function::And: return {"AND", true};
    case Function::Or: return {"OR", true};
    case Function::Unbound: return {"unbound"};
    case Function::Abs: return {"ABS"};
    case Function::Not: return {"NOT"};
    case Function::SameTerm: return {"sameTerm"};
    case Function::Compatible: return {"compatible"};
    case Function::If: return {"IF"};
    case Function::Coalesce: return {"COALESCE"};
    case Function::Bound: return {"BOUND"};
    case Function::IsLiteral: return {"isLiteral"};
    case Function::InDatatypes: return {"inDatatypes"};
    case Function::DataValue: return {"value"};
    case Function::EqualityKey: return {"key"};
    case Function::ScaleOf: return {"scale"};
    case Function::TimeOf: return {"TIME"};
    case Function::Library: return {prototypeOf(expression.library).name};
    case Function::Variable:
    case Function::Constant: break;
    }
    return {};
}

std::string_view spellingOf(AggregateFunction function) {
    switch (function) {
    case AggregateFunction::Count: return "COUNT";
    case AggregateFunction::Sum: return "SUM";
    case AggregateFunction::Avg: return "AVG";
    case AggregateFunction::Min: return "MIN";
    case AggregateFunction::Max: return "MAX";
    case AggregateFunction::Median: return "MEDIAN";
    case AggregateFunction::Variance: return "VARIANCE";
    case AggregateFunction::StdDev: return "STDDEV";
    case AggregateFunction::Corr: return "CORR";
    case AggregateFunction::Concat: return "GROUP_CONCAT";
    case AggregateFunction::Slope: break;
    }
    return "SLOPE";
}

template <typename Item, typename Print>
std::string listOf(const std::vector<Item>& items, std::string_view separator, const Print& print) {
    std::string list;
    for (const Item& item : items) {
        list += &item == items.data() ? "" : separator;
        list += print(item);
    }
    return list;
}

std::string brief(const rdf::Term& term) {
    const bool plain = term.datatype == rdf::xsd::integer || term.datatype == rdf::xsd::decimal ||
                       term.datatype == rdf::xsd::boolean;
    return plain ? term.text : rdf::toString(term);
}

std::string inState(std::optional<Variable> state, const Naming& name) {
    return state ? " in " + name(*state) : "";
}

std::string headOf(const Pattern& pattern, const Naming& name) {
    const auto argument = [&](const rdf::Argument& place) {
        return match(place, name, [](const rdf::Term& term) { return brief(term); });
    };
    const auto triple = [&](const rdf::TriplePattern& each) {
        return fmt::format("{} {} {}", argument(each.subject), argument(each.predicate),
                           argument(each.object));
    };
    return fmt::format("Pattern{} {{ {} }} gives ({})", inState(pattern.state, name),
                       listOf(pattern.triples, " . ", triple), listOf(pattern.outputs, ", ", name));
}

std::string headOf(const Scan& scan, const Naming& name) {
    const auto output = [&](const ScanOutput& each) {
        return name(each.variable) + " = " + toString(each.term);
    };
    return fmt::format("Scan {}{}{} ({})", scan.read ? fmt::format("read {}", *scan.read) : "query",
                       scan.source ? fmt::format(" of source {}", *scan.source) : "",
                       inState(scan.state, name), listOf(scan.outputs, ", ", output));
}

std::string headOf(const Group& group, const Naming& name) {
    const auto output = [&](const GroupOutput& each) {
        return name(each.variable) + " = " + toString(each.aggregate, name);
    };
    return fmt::format("Group ({}) {}", listOf(group.keys, ", ", name),
                       listOf(group.outputs, ", ", output));
}

std::string headOf(const Operation& operation, const Naming& name) {
    const auto list = [&](const std::vector<Variable>& variables) {
        return '(' + listOf(variables, ", ", name) + ')';
    };
    return match(
        operation, [&](const Pattern& pattern) { return headOf(pattern, name); },
        [&](const Scan& scan) { return headOf(scan, name); },
        [&](const Group& group) { return headOf(group, name); },
        [&](const Values& values) {
            return fmt::format("Values {} {} rows", list(values.variables), values.rows.size());
        },
        [&](const States& states) {
            return "States " + name(states.state) +
                   (states.position ? " at " + name(*states.position) : "");
        },
        [&](const Filter& filter) { return "Filter " + toString(filter.condition, name); },
        [&](const Bind& bind) {
            return "Bind " + name(bind.variable) + " = " + toString(bind.value, name);
        },
        [&](const Distinct& distinct) { return "Distinct " + list(distinct.variables); },
        [&](const Project& project) { return "Project " + list(project.variables); },
        [&](const Optional& optional) { return "Optional " + list(optional.added); },
        [&](const Slice& slice) {
            return "Slice " + list(slice.variables) +
                   (slice.partition.empty() ? "" : " by " + list(slice.partition));
        },
        [&](const Fixpoint& fixpoint) { return "Fixpoint " + list(fixpoint.variables); },
        [&](const Recursion& recursion) { return "Recursion " + list(recursion.variables); },
        [&](const Pulse& pulse) { return "Pulse " + name(pulse.variable); },
        [&](const Tuples& tuples) {
            return "Tuples " + list(tuples.variables) + inState(tuples.state, name);
        },
        [&](const Series& series) {
            return fmt::format("Series {} from {} to {}", name(series.variable),
                               toString(series.first, name), toString(series.last, name));
        },
        [&](const Lifetime& lifetime) {
            return "Lifetime " + list({lifetime.first, lifetime.last});
        },
        [&](const With& with) { return "With " + listOf(with.definitions, ", ", list); },
        [&](const Use& use) {
            return fmt::format("Use {} {}", use.definition + 1, list(use.variables));
        },
        [](const Join&) { return std::string("Join"); },
        [](const Union&) { return std::string("Union"); },
        [](const Absent&) { return std::string("Absent"); });
}

void print(const Node& node, const Naming& name, std::size_t depth, std::string& text) {
    text += std::string(2 * depth, ' ') + headOf(node.operation, name) + '\n';
    for (const Node& input : node.inputs) {
        print(input, name, depth + 1, text);
    }
}

}  // namespace

std::string toString(const Expression& expression, const Naming& name) {
    if (expression.function == Function::Variable) {
        return name(expression.variable);
    }
    if (expression.function == Function::Constant) {
        return brief(expression.constant);
    }
    const Spelling spelling = spellingOf(expression);
    const auto operand = [&](const Expression& each) {
        const std::string text = toString(each, name);
        return spelling.infix && spellingOf(each).infix ? '(' + text + ')' : text;
    };
    if (spelling.infix) {
        return listOf(expression.operands, fmt::format(" {} ", spelling.text), operand);
    }
    return fmt::format("{}({})", spelling.text, listOf(expression.operands, ", ", operand));
}

std::string toString(const Aggregate& aggregate, const Naming& name) {
    const std::string arguments = listOf(
        aggregate.arguments, ", ", [&](const Expression& each) { return toString(each, name); });
    const std::string separator =
        aggregate.function == AggregateFunction::Concat
            ? "; SEPARATOR = " + brief(rdf::literal(aggregate.separator, rdf::xsd::string))
            : "";
    return fmt::format("{}({}{}{})", spellingOf(aggregate.function),
                       aggregate.distinct ? "DISTINCT " : "", arguments.empty() ? "*" : arguments,
                       separator);
}

std::string toString(const mapping::TermMap& term) {
    std::string text = term.fixed.front();
    for (std::size_t i = 0; i < term.columns.size(); ++i) {
        text += fmt::format("{{{}}}{}", term.columns[i], term.fixed[i + 1]);
    }
    if (term.kind == rdf::TermKind::Literal && term.datatype.empty() && term.language.empty()) {
        return text;
    }
    return rdf::toString(
        {.kind = term.kind, .text = text, .datatype = term.datatype, .language = term.language});
}

std::string toString(const Node& node, const rdf::VariableNames& variables) {
    std::string text;
    print(
        node, [&](Variable variable) { return '?' + variables[variable]; }, 0, text);
    return text;
}

}  // namespace starql::algebra
