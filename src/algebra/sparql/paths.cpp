#include "algebra/sparql/paths.hpp"

#include <utility>

namespace starql::algebra::lowering::sparql {
namespace {

using rdf::Argument;

std::vector<Variable> variablesAt(const Argument& from, const Argument& to) {
    return listOf(variablesOf(std::vector<rdf::TriplePattern>{{from, rdf::Term{}, to}}));
}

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

class PathLowering {
public:
    PathLowering(const Environment& environment, Span span)
        : translation_(environment.translation), graph_(&environment.graph), span_(span) {}

    Node lower(const Argument& from, const Tree& path, const Argument& to, const Known& known) {
        switch (path.kind) {
        case Kind::Inverse: return lower(to, path[0], from, known);
        case Kind::PathSequence: return sequence(from, path, to, known);
        case Kind::PathNegation: return negation(from, path, to);
        case Kind::PathRepetition:
            return startsAtEnd(from, to, known) ? repetition({to, &path, true}, from, known)
                                                : repetition({from, &path, false}, to, known);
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
                pattern({from, translation_->constants().term(path), to}, variablesAt(from, to)));
        }
    }

private:
    /// A repetition, followed from one of its ends.
    struct Walk {
        Argument start;
        const Tree* repetition;
        bool backwards;
    };

    Variable hidden(const char* name) { return translation_->names().add(name); }

    Node pattern(rdf::TriplePattern triple, std::vector<Variable> outputs) {
        translation_->countTriple(span_);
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
                        translation_->constants().term(inverse ? member[0] : member);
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

    Node step(const Walk& walk, const Argument& from, const Argument& to) {
        const Tree& path = (*walk.repetition)[0];
        return walk.backwards ? lower(to, path, from, {}) : lower(from, path, to, {});
    }

    Node repetition(const Walk& walk, const Argument& end, const Known& known) {
        const std::string& mark = (*walk.repetition)[1].text;
        const auto* start = std::get_if<Variable>(&walk.start);
        Node join{.operation = Join{}};
        // A variable is matched by the empty path only if it is a node of the graph.
        const bool listsNodes = start != nullptr && mark != "+" && !known.nodes.contains(*start);
        const bool isFree = std::holds_alternative<Variable>(end) && end != walk.start;
        if (listsNodes) {
            join.inputs.push_back(nodesOfGraph(*start));
        }
        const Variable reached = isFree ? std::get<Variable>(end) : hidden("end");
        join.inputs.push_back(closure(walk, reached, listsNodes || known.has(walk.start)));
        if (!isFree) {
            join.inputs.push_back(
                {.operation = Filter{call(Function::SameTerm, {valueOf(reached), valueOf(end)})}});
        }
        return over(Project{variablesAt(walk.start, end)}, std::move(join));
    }

    /// The distinct ends of the walks. If the start is not `given`, it binds that too.
    Node closure(const Walk& walk, Variable end, bool given) {
        const std::string& mark = (*walk.repetition)[1].text;
        Fixpoint fixpoint;
        Recursion recursion;
        if (const auto* start = std::get_if<Variable>(&walk.start)) {
            (given ? fixpoint.given : fixpoint.variables).push_back(*start);
            recursion.variables.push_back(*start);
        }
        fixpoint.variables.push_back(end);
        Node shortest{.operation = Union{}};
        if (mark != "+") {
            shortest.inputs.push_back({.operation = Bind{end, valueOf(walk.start)}});
        }
        if (mark != "*") {
            shortest.inputs.push_back(step(walk, walk.start, end));
        }
        Node longer{.operation = Union{}};
        if (mark != "?") {
            const Variable last = hidden("via");
            recursion.variables.push_back(last);
            longer = over(Project{variablesAt(walk.start, end)},
                          both(Join{}, {.operation = std::move(recursion)}, step(walk, last, end)));
        }
        return both(std::move(fixpoint), std::move(shortest), std::move(longer));
    }

    Translation* translation_;
    const std::optional<Graph>* graph_;
    Span span_;
};

}  // namespace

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
