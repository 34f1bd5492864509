#include "algebra/sparql/paths.hpp"

#include <utility>

#include "algebra/lowering/operators.hpp"
#include "algebra/sparql/automaton.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

using rdf::Argument;

/// A constant is the best place to start from, and a variable that is bound the next best.
bool startsAtEnd(const Argument& from, const Argument& to, const Known& known) {
    return std::holds_alternative<Variable>(from) &&
           (std::holds_alternative<rdf::Term>(to) || (!known.has(from) && known.has(to)));
}

Node both(Operation operation, Node first, Node second) {
    Node node = over(std::move(operation), std::move(first));
    node.inputs.push_back(std::move(second));
    return node;
}

rdf::Term numberOf(std::size_t step) {
    return integer(std::to_string(step)).constant;
}

/// The solutions of `node`, each with `state` bound to each of `steps`.
Node inStates(Node node, std::optional<Variable> state, const std::set<std::size_t>& steps) {
    if (!state) {
        return node;
    }
    Values states{.variables = {*state}};
    for (const std::size_t step : steps) {
        states.rows.push_back({numberOf(step)});
    }
    return both(Join{}, std::move(node), {.operation = std::move(states)});
}

Node transitionsOf(const Automaton& automaton, Variable from, Variable to) {
    Values transitions{.variables = {from, to}};
    for (std::size_t next = 0; next < automaton.steps.size(); ++next) {
        for (const std::size_t previous : automaton.steps[next].after) {
            checkInterrupt();
            transitions.rows.push_back({numberOf(previous), numberOf(next)});
        }
    }
    return {.operation = std::move(transitions)};
}

class PathLowering {
public:
    PathLowering(const Environment& environment, Span span)
        : lowering_(environment.lowering), graph_(&environment.graph), span_(span) {}

    Node lower(const Argument& from, const Tree& path, const Argument& to, const Known& known) {
        switch (path.kind) {
        case Kind::Inverse: return lower(to, path[0], from, known);
        case Kind::PathSequence: return sequence(from, path, to, known);
        case Kind::PathNegation: return negation(from, path, to);
        case Kind::PathRepetition:
            return startsAtEnd(from, to, known) ? repetition(walkOf(to, path, true), from, known)
                                                : repetition(walkOf(from, path, false), to, known);
        case Kind::PathAlternative: {
            Node any{.operation = Union{}};
            for (const Tree& alternative : path.children) {
                any.inputs.push_back(lower(from, alternative, to, known));
            }
            return any;
        }
        default:
            return over(
                Distinct{variablesAt(from, to)},
                pattern({from, lowering_->constants().term(path), to}, variablesAt(from, to)));
        }
    }

private:
    /// A repetition, followed from one of its ends.
    struct Walk {
        Argument start;
        Automaton automaton;
        std::optional<Variable> state;  ///< None if there is only one step.
    };

    Walk walkOf(const Argument& start, const Tree& repetition, bool backwards) {
        Walk walk{start, automatonOf(repetition, backwards, lowering_->allowance())};
        if (walk.automaton.steps.size() > 1) {
            walk.state = hidden("step");
        }
        return walk;
    }

    Variable hidden(const char* name) { return lowering_->names().add(name); }

    Node pattern(rdf::TriplePattern triple, std::vector<Variable> outputs) {
        lowering_->countTriple(span_);
        return {.operation = Pattern{.triples = {std::move(triple)},
                                     .outputs = std::move(outputs),
                                     .span = span_,
                                     .graph = *graph_}};
    }

    Node sequence(const Argument& from, const Tree& path, const Argument& to, Known known) {
        const std::size_t length = path.children.size();
        std::vector<Argument> stops{from};
        while (stops.size() < length) {
            stops.emplace_back(hidden("via"));
        }
        stops.push_back(to);
        const bool backwards = startsAtEnd(from, to, known);
        Node join{.operation = Join{}};
        for (std::size_t done = 0; done < length; ++done) {
            const std::size_t i = backwards ? length - 1 - done : done;
            join.inputs.push_back(lower(stops[i], path[i], stops[i + 1], known));
            known.addNode(stops[i]);
            known.addNode(stops[i + 1]);
        }
        return over(Project{variablesAt(from, to)}, std::move(join));
    }

    Node negation(const Argument& from, const Tree& path, const Argument& to) {
        Node directions{.operation = Union{}};
        for (const bool inverse : {false, true}) {
            const Variable property = hidden("property");
            std::vector<Node> exclusions;
            for (const Tree& member : path.children) {
                if ((member.kind == Kind::Inverse) == inverse) {
                    const rdf::Term excluded =
                        lowering_->constants().term(inverse ? member[0] : member);
                    exclusions.push_back(
                        {.operation = Filter{call(
                             Function::Not,
                             {call(Function::SameTerm, {valueOf(property), valueOf(excluded)})})}});
                }
            }
            if (exclusions.empty() && (inverse || !path.children.empty())) {
                continue;
            }
            std::vector<Variable> outputs = variablesAt(from, to);
            outputs.push_back(property);
            Node join = over(Join{}, pattern({inverse ? to : from, property, inverse ? from : to},
                                             std::move(outputs)));
            std::ranges::move(exclusions, std::back_inserter(join.inputs));
            directions.inputs.push_back(over(Distinct{variablesAt(from, to)}, std::move(join)));
        }
        return directions;
    }

    Node nodesOfGraph(Variable node) {
        Node subjects = pattern({node, hidden("property"), hidden("object")}, {node});
        Node objects = pattern({hidden("subject"), hidden("property"), node}, {node});
        return over(Distinct{{node}}, both(Union{}, std::move(subjects), std::move(objects)));
    }

    Node step(const Walk& walk, std::size_t index, const Argument& from, const Argument& to) {
        const Automaton::Step& own = walk.automaton.steps[index];
        return inStates(
            own.backwards ? lower(to, *own.path, from, {}) : lower(from, *own.path, to, {}),
            walk.state, {index});
    }

    Node repetition(const Walk& walk, const Argument& end, const Known& known) {
        const bool isFree = std::holds_alternative<Variable>(end) && end != walk.start;
        const Variable reached = isFree ? std::get<Variable>(end) : hidden("end");
        std::set<std::size_t> accepted = walk.automaton.ends.last;
        accepted.insert(walk.automaton.steps.size());
        Node join = over(Join{}, inStates(closure(walk, reached, known), walk.state, accepted));
        if (!isFree) {
            join.inputs.push_back(
                {.operation = Filter{call(Function::SameTerm, {valueOf(reached), valueOf(end)})}});
        }
        const std::vector<Variable> ends = variablesAt(walk.start, end);
        return over(walk.state ? Operation(Distinct{ends}) : Project{ends}, std::move(join));
    }

    /// The distinct ends of the walks, each with its state.
    Node closure(const Walk& walk, Variable end, const Known& known) {
        const auto* start = std::get_if<Variable>(&walk.start);
        const bool isNode = start != nullptr && known.nodes.contains(*start);
        Fixpoint fixpoint;
        if (start != nullptr) {
            (isNode ? fixpoint.given : fixpoint.variables).push_back(*start);
        }
        fixpoint.variables.push_back(end);
        if (walk.state) {
            fixpoint.variables.push_back(*walk.state);
        }
        Node shortest = shortestWalks(walk, end, isNode);
        Node longer = over(Project{columnsOf(fixpoint)}, longerWalks(walk, end));
        return both(std::move(fixpoint), std::move(shortest), std::move(longer));
    }

    /// The state of the empty walk is the number of steps.
    Node shortestWalks(const Walk& walk, Variable end, bool startsAtNode) {
        const auto& [steps, ends] = walk.automaton;
        Node any{.operation = Union{}};
        if (ends.mayBeEmpty) {
            Node empty{.operation = Bind{end, valueOf(walk.start)}};
            // A variable is matched by the empty path only if it is a node of the graph.
            if (const auto* start = std::get_if<Variable>(&walk.start);
                start != nullptr && !startsAtNode) {
                empty = both(Join{}, nodesOfGraph(*start), std::move(empty));
            }
            any.inputs.push_back(inStates(std::move(empty), walk.state, {steps.size()}));
        }
        // Without states, a step that repeats also extends the empty walk.
        if (!ends.mayBeEmpty || walk.state || steps.front().after.empty()) {
            for (const std::size_t first : ends.first) {
                any.inputs.push_back(step(walk, first, walk.start, end));
            }
        }
        return any;
    }

    Node longerWalks(const Walk& walk, Variable end) {
        const Variable last = hidden("via");
        Recursion recursion{{last}};
        if (const auto* start = std::get_if<Variable>(&walk.start)) {
            recursion.variables.insert(recursion.variables.begin(), *start);
        }
        Node join{.operation = Join{}};
        if (walk.state) {
            recursion.variables.push_back(hidden("step"));
            join.inputs.push_back(
                transitionsOf(walk.automaton, recursion.variables.back(), *walk.state));
        }
        join.inputs.insert(join.inputs.begin(), {.operation = std::move(recursion)});
        Node any{.operation = Union{}};
        for (std::size_t next = 0; next < walk.automaton.steps.size(); ++next) {
            if (!walk.automaton.steps[next].after.empty()) {
                any.inputs.push_back(step(walk, next, last, end));
            }
        }
        join.inputs.push_back(std::move(any));
        return join;
    }

    Lowering* lowering_;
    const std::optional<Graph>* graph_;
    Span span_;
};

}  // namespace

std::vector<Variable> variablesAt(const Argument& from, const Argument& to) {
    return listOf(variablesOf(rdf::TriplePattern{from, rdf::Term{}, to}));
}

bool Known::has(const Argument& end) const {
    const auto* variable = std::get_if<Variable>(&end);
    return variable == nullptr || bound.contains(*variable);
}

void Known::addNode(const Argument& end) {
    if (const auto* variable = std::get_if<Variable>(&end)) {
        bound.insert(*variable);
        nodes.insert(*variable);
    }
}

Node lowerPath(const Path& path, const Known& known, const Environment& environment) {
    return PathLowering(environment, path.tree->span).lower(path.from, *path.tree, path.to, known);
}

}  // namespace starql::algebra::lowering::sparql
