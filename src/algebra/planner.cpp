// Walks the algebra and removes its correlations: a node that needs bindings from its context is
// either joined on a condition, or evaluated for the set of those bindings (its *seed*).
#include "algebra/planner.hpp"

#include "algebra/planning/conjunction.hpp"
#include "algebra/planning/positions.hpp"
#include "algebra/references.hpp"
#include "algebra/step_kinds.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra {
namespace {

using Conjuncts = std::vector<const Node*>;

Conjuncts conjunctsOf(const Node& node) {
    if (node.as<Join>() == nullptr) {
        return {&node};
    }
    Conjuncts conjuncts;
    for (const Node& input : node.inputs) {
        conjuncts.push_back(&input);
    }
    return conjuncts;
}

bool seeksPartners(const Node& node) {
    return node.as<Absent>() != nullptr || node.as<Optional>() != nullptr;
}

/// The conjuncts that can be evaluated with no context but `bound`, which gains what they bind.
Conjuncts takeEvaluable(Conjuncts& conjuncts, VariableSet& bound) {
    Conjuncts evaluable;
    for (std::size_t before = conjuncts.size() + 1; conjuncts.size() < before;) {
        before = conjuncts.size();
        std::erase_if(conjuncts, [&](const Node* conjunct) {
            const Signature signature = signatureOf(*conjunct);
            if (!within(signature.needs, bound)) {
                return false;
            }
            bound = std::move(bound) | signature.binds;
            evaluable.push_back(conjunct);
            return true;
        });
    }
    return evaluable;
}

/// A group whose aggregates change can keep its place in the answer, unless changes are emitted.
Columns answerKeyOf(const QueryPlan& query) {
    if (query.distinct && query.width < query.answer.size()) {
        return {query.answer.begin(),
                query.answer.begin() + static_cast<std::ptrdiff_t>(query.width)};
    }
    const auto* group = std::get_if<GroupStep>(&originOfAnswer(query).kind);
    if (group == nullptr || query.timing.emission != Emission::All) {
        return query.answer;
    }
    const Columns key = indexesBelow(group->keys.size());
    const auto selected = [&](std::size_t column) {
        return std::ranges::count(query.answer, column) > 0;
    };
    return std::ranges::all_of(key, selected) ? key : query.answer;
}

/// What a parent asks of a node.
struct Request {
    VariableSet wanted;
    Multiplicity multiplicity = Multiplicity::Ignored;
    const Relation* seed = nullptr;  ///< A set to join with, which binds what the node needs.
};

struct Definition {
    std::vector<Variable> variables;
    Relation rows;
};

class Planner {
public:
    explicit Planner(const Query& query)
        : query_(query), graph_(query), relativePositions_(countsStatesRelatively(query)) {}

    QueryPlan finish() && {
        VariableSet wanted = variablesOf(query_.order);
        for (const ResultColumn& column : query_.columns) {
            wanted.insert(column.variable);
        }
        Relation root = plan(
            query_.root, {wanted, query_.distinct ? Multiplicity::Ignored : Multiplicity::Counted});
        root = root.window ? graph_.set(std::move(root)) : std::move(root);
        QueryPlan result{.name = query_.name,
                         .timing = query_.timing,
                         .sources = query_.sources,
                         .distinct = query_.distinct};
        for (const ResultColumn& column : query_.columns) {
            result.answer.push_back(root.columns.at(column.variable));
        }
        result.width = result.answer.size();
        addOrder(root, result);
        result.steps = std::move(graph_).finish(root);
        result.answerKey = answerKeyOf(result);
        return result;
    }

private:
    void addOrder(const Relation& root, QueryPlan& result) const {
        for (const auto& [variable, descending] : query_.order) {
            const std::size_t column = root.columns.at(variable);
            const std::size_t place = indexOf(result.answer, column);
            if (place == result.answer.size()) {
                result.answer.push_back(column);
            }
            result.order.push_back({static_cast<Variable>(place), descending});
        }
    }

    Relation plan(const Node& node, const Request& request) {
        checkInterrupt();
        if (node.as<Union>() != nullptr) {
            return planUnion(node, request);
        }
        if (const auto* distinct = node.as<Distinct>()) {
            return planDistinct(*distinct, node.inputs.front(), request);
        }
        if (node.as<Project>() != nullptr) {
            return plan(node.inputs.front(), request);
        }
        if (const auto* with = node.as<With>()) {
            planDefinitions(*with, node);
            return plan(node.inputs.back(), request);
        }
        return planJoin(conjunctsOf(node), request);
    }

    void planDefinitions(const With& with, const Node& node) {
        definitions_.resize(with.definitions.size());
        for (const std::size_t index : usedDefinitions(node)) {
            const std::vector<Variable>& variables = with.definitions[index];
            definitions_[index] = {variables,
                                   graph_.set(plan(node.inputs[index], {setOf(variables)}))};
        }
    }

    /// A node that needs nothing from its context.
    Relation planAlone(const Node& node, const Request& request) {
        return match(
            node.operation, [&](const Scan& scan) { return graph_.scan(scan); },
            [&](const Values& values) { return graph_.values(values); },
            [&](const Pulse& pulse) { return graph_.pulse(pulse); },
            [&](const States& states) { return planStates(states, node.inputs.front()); },
            [&](const Group& group) { return planGroup(group, node.inputs.front()); },
            [&](const Slice& slice) { return planSlice(slice, node.inputs.front(), nullptr); },
            [&](const Fixpoint& fixpoint) { return planFixpoint(fixpoint, node, nullptr); },
            [&](const Recursion& recursion) { return graph_.loop(recursion); },
            [&](const Lifetime& lifetime) { return graph_.lifetime(lifetime); },
            [&](const Series& series) {
                return graph_.series(graph_.values({.rows = {{}}}), series);
            },
            [&](const Use& use) {
                const Definition& definition = definitions_[use.definition];
                return renamed(definition.rows, definition.variables, use.variables);
            },
            [](const Tuples&) -> Relation {
                throw Error(ErrorCode::Internal, "a table was not unfolded");
            },
            [](const Pattern&) -> Relation {
                throw Error(ErrorCode::Internal, "a pattern was not unfolded");
            },
            [&](const auto&) { return plan(node, request); });
    }

    Relation planStates(const States& states, const Node& input) {
        Relation facts = plan(input, {.wanted = {states.state}});
        if (!states.position) {
            return facts;
        }
        return relativePositions_ && facts.holdsOrderedFacts()
                   ? graph_.ordinal(facts, states.state, *states.position)
                   : graph_.rank(graph_.set(facts), states.state, *states.position);
    }

    Relation planGroup(const Group& group, const Node& input) {
        VariableSet wanted(group.keys.begin(), group.keys.end());
        for (const GroupOutput& output : group.outputs) {
            wanted = std::move(wanted) | variablesOf(output.aggregate);
        }
        return graph_.group(graph_.bag(plan(input, {wanted, Multiplicity::Counted})), group);
    }

    /// What the input of a node that isolates it may see of the node's seed.
    std::optional<Relation> givenOf(const Relation* seed, const std::vector<Variable>& given) {
        return seed != nullptr ? std::optional(graph_.set(project(*seed, setOf(given))))
                               : std::nullopt;
    }

    Relation planSlice(Slice slice, const Node& input, const Relation* seed) {
        const std::vector<Variable> outer = slice.given.value_or(std::vector<Variable>());
        slice.variables.insert(slice.variables.end(), outer.begin(), outer.end());
        slice.partition.insert(slice.partition.end(), outer.begin(), outer.end());
        const std::optional<Relation> given = givenOf(seed, outer);
        const Relation rows = plan(
            input, {.wanted = setOf(slice.variables) | variablesOf(slice.order),
                    .multiplicity = slice.distinct ? Multiplicity::Ignored : Multiplicity::Counted,
                    .seed = given ? &*given : nullptr});
        return graph_.slice(slice.distinct ? graph_.set(rows) : graph_.bag(rows), slice);
    }

    Relation planFixpoint(const Fixpoint& fixpoint, const Node& node, const Relation* seed) {
        const VariableSet wanted = setOf(columnsOf(fixpoint));
        const std::optional<Relation> given = givenOf(seed, fixpoint.given);
        std::vector rows{
            plan(node.inputs.front(), {.wanted = wanted, .seed = given ? &*given : nullptr}),
            plan(node.inputs.back(), {wanted})};
        for (Relation& each : rows) {
            each = each.window ? graph_.set(std::move(each)) : std::move(each);
        }
        return graph_.fixpoint(graph_.unite(rows, wanted), fixpoint);
    }

    Relation planDistinct(const Distinct& distinct, const Node& input, const Request& request) {
        if (request.multiplicity == Multiplicity::Ignored) {
            return plan(input, request);
        }
        const VariableSet listed(distinct.variables.begin(), distinct.variables.end());
        const Relation rows =
            plan(input, {.wanted = listed | request.wanted, .seed = request.seed});
        return project(graph_.set(rows), request.wanted);
    }

    Relation planUnion(const Node& node, const Request& request) {
        if (node.inputs.empty()) {
            return graph_.values({.variables = {request.wanted.begin(), request.wanted.end()}});
        }
        std::vector<Relation> inputs;
        inputs.reserve(node.inputs.size());
        for (const Node& input : node.inputs) {
            inputs.push_back(plan(input, request));
        }
        if (std::ranges::any_of(inputs, [&](const Relation& input) {
                return input.window != inputs.front().window;
            })) {
            for (Relation& input : inputs) {
                input = request.multiplicity == Multiplicity::Ignored && input.window
                            ? graph_.set(std::move(input))
                            : graph_.bag(std::move(input));
            }
        }
        return graph_.unite(inputs, request.wanted);
    }

    Relation planJoin(const Conjuncts& conjuncts, const Request& request) {
        Conjunction conjunction{.wanted = request.wanted, .multiplicity = request.multiplicity};
        VariableSet seen;
        if (request.seed != nullptr) {
            conjunction.relations.push_back(*request.seed);
            seen = request.seed->variables();
        }
        VariableSet shared = request.wanted;
        for (const Node* conjunct : conjuncts) {
            const VariableSet own = signatureOf(*conjunct).all();
            shared = std::move(shared) | (seen & own);
            seen = std::move(seen) | own;
        }
        for (const Node* conjunct : conjuncts) {
            addPositive(conjunction, *conjunct, shared);
        }
        for (const Node* conjunct : conjuncts) {
            if (seeksPartners(*conjunct)) {
                addPartners(conjunction, *conjunct, shared);
            }
        }
        return planConjunction(
            graph_, std::move(conjunction), [&](const Node& node, const Relation& seed) {
                return planDependent(
                    node, seed, {signatureOf(node).all() & shared, request.multiplicity, &seed});
            });
    }

    Relation planDependent(const Node& node, const Relation& seed, const Request& request) {
        if (node.as<Absent>() != nullptr) {
            const Relation found =
                plan(node.inputs.front(), {.wanted = seed.variables(), .seed = &seed});
            return graph_.antiJoin(seed, graph_.set(found), {}, seed.variables());
        }
        if (node.as<Optional>() != nullptr) {
            const Relation found = plan(node.inputs.front(), request);
            return graph_.outerJoin(seed, found.window ? graph_.set(found) : found, {},
                                    request.wanted);
        }
        if (const auto* slice = node.as<Slice>()) {
            return planSlice(*slice, node.inputs.front(), &seed);
        }
        const auto* fixpoint = node.as<Fixpoint>();
        return fixpoint != nullptr ? planFixpoint(*fixpoint, node, &seed) : plan(node, request);
    }

    void addPositive(Conjunction& conjunction, const Node& node, const VariableSet& shared) {
        const Signature signature = signatureOf(node);
        if (const auto* filter = node.as<Filter>()) {
            conjunction.conditions.push_back(filter->condition);
        } else if (seeksPartners(node)) {
            return;
        } else if (node.as<Bind>() != nullptr || !signature.needs.empty()) {
            conjunction.dependents.push_back({&node, signature});
        } else {
            const VariableSet wanted = signature.binds & shared;
            Relation relation = planAlone(node, {wanted, conjunction.multiplicity});
            if (node.as<States>() != nullptr && conjunction.multiplicity == Multiplicity::Counted) {
                relation = graph_.set(std::move(relation));
            }
            conjunction.relations.push_back(project(std::move(relation), wanted));
        }
    }

    /// The best case is a body that needs nothing, or only what a static relation binds. Next comes
    /// one that meets its context only in conditions. Any other waits for its seed.
    void addPartners(Conjunction& conjunction, const Node& node, const VariableSet& shared) {
        const bool negated = node.as<Absent>() != nullptr;
        const Signature own = signatureOf(node);
        const VariableSet needs = signatureOf(node.inputs.front()).needs;
        Partners partners{.needs = own.needs};
        Request request{.wanted = own.needs | (own.binds & shared),
                        .multiplicity = negated ? Multiplicity::Ignored : conjunction.multiplicity};
        const auto table = std::ranges::find_if(conjunction.relations, [&](const Relation& each) {
            return each.constant && within(needs, each.variables());
        });
        Relation seed;
        if (!needs.empty() && table != conjunction.relations.end() && !query_.timing.once) {
            seed = graph_.set(project(*table, partners.needs));
            request.seed = &seed;
        }
        VariableSet bound = seed.variables();
        // What is negated lies in a `Distinct`.
        Conjuncts rest = conjunctsOf((negated ? node.inputs.front() : node).inputs.front());
        const Conjuncts body = takeEvaluable(rest, bound);
        for (const Node* conjunct : rest) {
            const auto* filter = conjunct->as<Filter>();
            if (filter == nullptr) {
                conjunction.dependents.push_back({&node, own});
                return;
            }
            partners.conditions.push_back(filter->condition);
            request.wanted = std::move(request.wanted) | variablesOf(filter->condition);
        }
        request.wanted = request.wanted & bound;
        partners.right = planJoin(body, request);
        (negated ? conjunction.negations : conjunction.optionals).push_back(std::move(partners));
    }

    const Query& query_;
    std::vector<Definition> definitions_;
    StepGraph graph_;
    bool relativePositions_;
};

}  // namespace

Plan makePlan(const Script& script) {
    Plan plan{.reads = script.reads};
    for (const Query& query : script.queries) {
        plan.queries.push_back(Planner(query).finish());
    }
    return plan;
}

}  // namespace starql::algebra
