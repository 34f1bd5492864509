#include "algebra/sparql/forms.hpp"

#include <utility>

#include "algebra/lowering/functions.hpp"
#include "algebra/lowering/operators.hpp"
#include "algebra/lowering/result.hpp"
#include "algebra/sparql/selection.hpp"
#include "algebra/sparql/triples.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

void ask(Solutions& solutions, Query& query) {
    const Variable count = query.variables.add("count");
    const Variable answer = query.variables.add("ask");
    Node witness = over(Slice{.distinct = true, .limit = 1}, over(Distinct{}, solutions.release()));
    query.root = over(Join{}, over(Group{.outputs = {{count, Aggregate{}}}, .keepsEmpty = true},
                                   std::move(witness)));
    query.root.inputs.push_back(
        {.operation = Bind{answer, binary(Function::Greater, valueOf(count), integer("0"))}});
    query.columns = {{"ask", answer}};
}

/// The `Subject`s of the template. CONSTRUCT WHERE has its pattern for one. The parser lets only
/// plain triples into either.
std::vector<const Tree*> templateOf(const Tree& query) {
    const Tree* own = query[0].find(Kind::Triples);
    const std::vector<Tree>& parts = (own != nullptr ? own : query.find(Kind::Group))->children;
    std::vector<const Tree*> subjects;
    subjects.reserve(parts.size());
    for (const Tree& part : parts) {
        subjects.push_back(&part);
    }
    return subjects;
}

void construct(const Tree& tree, Solutions& solutions, Lowering& lowering, Query& query) {
    VariableSet uncertain;
    std::vector<Node> binds;
    const auto variable = [&](const Tree& name) -> rdf::Argument {
        if (const rdf::Term* value = lowering.parameter(name)) {
            return *value;
        }
        const auto [entry, fresh] = solutions.bindings.try_emplace(name.text);
        if (fresh) {
            entry->second.variable = query.variables.add(name.text);
            binds.push_back(
                {.operation = Bind{entry->second.variable, call(Function::Unbound, {})}});
        }
        if (!entry->second.certain) {
            uncertain.insert(entry->second.variable);
        }
        return entry->second.variable;
    };
    Triples triples = readTriples(templateOf(tree), lowering, variable);
    for (const Variable node : triples.blankNodes) {
        std::vector<Expression> identity = lowering.identify(solutions);
        identity.push_back(integer(std::to_string(binds.size())));
        binds.push_back({.operation = Bind{node, blankNodeOf(std::move(identity))}});
    }
    std::ranges::move(binds, std::back_inserter(solutions.conjuncts));
    solutions.conjuncts.push_back(construction(triples.plain, query.columns, uncertain));
    query.root = solutions.release();
    query.constructed = std::move(triples.plain);
}

/// The triples whose subject is `resource`.
Node descriptionOf(const rdf::Argument& resource, Span span, Lowering& lowering,
                   const Query& query) {
    lowering.countTriple(span);
    Pattern pattern{.triples = {{resource, query.columns[1].variable, query.columns[2].variable}},
                    .span = span,
                    .graph = lowering.dataset().defaultGraph()};
    pattern.outputs = listOf(variablesOf(pattern.triples));
    Node join = over(Join{}, {.operation = std::move(pattern)});
    join.inputs.push_back({.operation = Bind{query.columns[0].variable, valueOf(resource)}});
    return join;
}

void describe(const Tree& head, Solutions& solutions, Lowering& lowering, Query& query) {
    const Project triple{variablesIn(query.columns)};
    query.root = {.operation = Union{}};
    Node ofVariables{.operation = Union{}};
    const auto addVariable = [&](const Binding& binding) {
        const Variable subject =
            binding.certain ? binding.variable : query.variables.add("subject");
        Node description = descriptionOf(subject, head.span, lowering, query);
        if (!binding.certain) {
            description.inputs.push_back(
                {.operation = Filter{
                     call(Function::SameTerm, {valueOf(subject), valueOf(binding.variable)})}});
        }
        ofVariables.inputs.push_back(over(triple, std::move(description)));
    };
    for (const Tree& item : head.children) {
        const rdf::Term* value = item.kind == Kind::Variable ? lowering.parameter(item) : nullptr;
        if (item.kind == Kind::Star) {
            for (const auto& entry : solutions.bindings) {
                addVariable(entry.second);
            }
        } else if (item.kind != Kind::Variable || value != nullptr) {
            query.root.inputs.push_back(
                descriptionOf(value != nullptr ? *value : lowering.constants().term(item),
                              item.span, lowering, query));
        } else if (const auto found = solutions.bindings.find(item.text);
                   found != solutions.bindings.end()) {
            addVariable(found->second);
        }
    }
    if (!ofVariables.inputs.empty()) {
        solutions.conjuncts.push_back(std::move(ofVariables));
        query.root.inputs.push_back(over(triple, solutions.release()));
    }
    query.constructed = {{triple.variables[0], triple.variables[1], triple.variables[2]}};
}

}  // namespace

void lowerForm(const Tree& tree, Lowering& lowering, Query& query) {
    const Kind form = tree[0].kind;
    Selection selection =
        lowerSelection(tree, lowering, lowering.dataset().defaultGraph(),
                       form != Kind::Select || query.timing.emission != Emission::All);
    if (form == Kind::Select) {
        query.root = selection.solutions.release();
        query.columns = std::move(selection.columns);
        query.order = std::move(selection.order);
        query.distinct = selection.distinct;
        return;
    }
    if (form == Kind::Ask) {
        ask(selection.solutions, query);
    } else {
        for (const char* name : {"subject", "predicate", "object"}) {
            query.columns.push_back({name, query.variables.add(name)});
        }
        form == Kind::Construct ? construct(tree, selection.solutions, lowering, query)
                                : describe(tree[0], selection.solutions, lowering, query);
    }
    query.root = over(Distinct{variablesIn(query.columns)}, std::move(query.root));
}

}  // namespace starql::algebra::lowering::sparql
