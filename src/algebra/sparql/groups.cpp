#include "algebra/sparql/groups.hpp"

#include <utility>

#include "algebra/sparql/block.hpp"
#include "algebra/sparql/expressions.hpp"
#include "algebra/sparql/selection.hpp"
#include "algebra/sparql/values.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

/// About what it takes to try a group on one more graph, even an empty group.
constexpr std::size_t bytesPerGraph = 1024;

Solutions unfiltered(const Tree& group, const Environment& environment);

void addFilters(const Tree& group, const Environment& environment, Solutions& solutions) {
    for (const Tree& part : group.children) {
        if (part.kind == Kind::Filter) {
            Expressions(environment, solutions).require(part[0], part.span);
        }
    }
}

/// The filters of its group also see the variables on the left.
void addOptional(const Tree& group, const Environment& environment, Solutions& solutions) {
    Solutions right = unfiltered(group, environment);
    align(solutions.bindings, right);
    addFilters(group, environment.within(solutions.bindings), right);
    leftJoin(solutions, std::move(right), environment.lowering->names());
}

Solutions inGraph(const Tree& group, Environment environment, Graph graph) {
    environment.graph = std::move(graph);
    return lowerGroup(group, environment);
}

/// The solutions of a `Graph` or an `InWindow`: those of its group in each graph that it can name.
Solutions inNamed(const Tree& block, const Environment& environment) {
    Lowering& lowering = *environment.lowering;
    const Tree& name = block[0];
    std::optional<rdf::Term> wanted;
    if (name.kind != Kind::Variable) {
        wanted = lowering.constants().term(name);
    } else if (const rdf::Term* value = lowering.parameter(name)) {
        wanted = *value;
    }
    std::vector<Solutions> alternatives;
    const auto add = [&](const Graph& graph, std::vector<std::vector<rdf::Term>> rows) {
        lowering.allowance().spend(bytesPerGraph, block.span);
        Solutions& solutions = alternatives.emplace_back(
            tableOf(wanted ? std::vector<const Tree*>() : std::vector{&name}, std::move(rows),
                    lowering.names()));
        join(solutions, inGraph(block[1], environment, graph), lowering.names());
    };
    for (const auto& [iri, graph] : lowering.dataset().graphsOf(block, wanted)) {
        add(graph, {wanted ? std::vector<rdf::Term>() : std::vector{rdf::iri(iri)}});
    }
    if (alternatives.empty()) {
        if (block.kind == Kind::InWindow) {
            throw Error(ErrorCode::UndefinedObject, "the query defines no such window")
                .hint(
                    "Define it with FROM NAMED WINDOW <name> ON <stream> [RANGE PT10S STEP PT1S].")
                .at(name.span);
        }
        // The group has no solutions, but its variables are in scope and its faults are errors.
        add(graphOfWindows({}), {});
    }
    return unite(std::move(alternatives), lowering.allowance(), block.span);
}

Solutions operandOf(const Tree& part, const Environment& environment) {
    const Dataset& dataset = environment.lowering->dataset();
    switch (part.kind) {
    case Kind::Query: return lowerSubquery(part, environment);
    case Kind::Values: return lowerValues(part, *environment.lowering);
    case Kind::Graph:
    case Kind::InWindow: return inNamed(part, environment);
    case Kind::InStream: return inGraph(part.children.back(), environment, dataset.windowOf(part));
    case Kind::Union: {
        std::vector<Solutions> alternatives;
        alternatives.reserve(part.children.size());
        for (const Tree& group : part.children) {
            alternatives.push_back(lowerGroup(group, environment));
        }
        return unite(std::move(alternatives), environment.lowering->allowance(), part.span);
    }
    default: return lowerGroup(part, environment);
    }
}

void addPart(const Tree& part, const Environment& environment, Solutions& solutions) {
    environment.lowering->allowance().spend(0, part.span);
    if (part.kind == Kind::Optional) {
        addOptional(part[0], environment, solutions);
    } else if (part.kind == Kind::Minus) {
        Environment uncounted = environment;
        uncounted.counted = false;
        minus(solutions, lowerGroup(part[0], uncounted));
    } else if (part.kind == Kind::Bind) {
        Expressions(environment, solutions).bind(part[1], part[0]);
    } else {
        join(solutions, operandOf(part, environment), environment.lowering->names());
    }
}

/// A filter does not end a block of triples. VALUES does, but goes first, for paths to start there.
Solutions unfiltered(const Tree& group, const Environment& environment) {
    Solutions solutions;
    std::vector<const Tree*> subjects;
    const auto endBlock = [&] {
        if (!subjects.empty()) {
            addBlock(std::exchange(subjects, {}), group, environment, solutions);
        }
    };
    for (const Tree& part : group.children) {
        if (part.kind == Kind::Subject) {
            subjects.push_back(&part);
        } else if (part.kind == Kind::Values) {
            addPart(part, environment, solutions);
            endBlock();
        } else if (part.kind != Kind::Filter) {
            endBlock();
            addPart(part, environment.after(solutions.bindings), solutions);
        }
    }
    endBlock();
    environment.substitute(solutions);
    return solutions;
}

}  // namespace

Solutions lowerGroup(const Tree& group, const Environment& environment) {
    Solutions solutions = unfiltered(group, environment);
    addFilters(group, environment, solutions);
    return solutions;
}

}  // namespace starql::algebra::lowering::sparql
