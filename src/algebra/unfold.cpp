#include "algebra/unfold.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>
#include <utility>

#include "algebra/unfolding/containment.hpp"
#include "algebra/unfolding/demands.hpp"
#include "algebra/unfolding/elements.hpp"
#include "algebra/unfolding/factors.hpp"
#include "algebra/unfolding/knowledge.hpp"
#include "algebra/unfolding/minimise.hpp"
#include "algebra/unfolding/reads.hpp"
#include "algebra/unfolding/rewriting_text.hpp"
#include "algebra/unfolding/scans.hpp"
#include "algebra/unfolding/tuples.hpp"
#include "algebra/unfolding/unknown_names.hpp"
#include "base/interrupt.hpp"
#include "ontology/rewriting.hpp"

namespace starql::algebra {
namespace {

using namespace unfolding;

bool isTrue(const Fragment& fragment) {
    return fragment.node.as<Join>() != nullptr && fragment.node.inputs.empty();
}

bool isFalse(const Fragment& fragment) {
    return fragment.node.as<Union>() != nullptr && fragment.node.inputs.empty();
}

Fragment never() {
    return {{.operation = Union{}}};
}

void addAlternatives(Node node, std::vector<Node>& alternatives) {
    if (node.as<Union>() != nullptr) {
        std::ranges::move(node.inputs, std::back_inserter(alternatives));
    } else {
        alternatives.push_back(std::move(node));
    }
}

Node anyOf(std::vector<Node> alternatives) {
    if (alternatives.size() == 1) {
        return std::move(alternatives.front());
    }
    return {Union{}, std::move(alternatives)};
}

Fragment conjunctionOf(std::vector<Fragment> inputs, const Interface& interface, bool hides) {
    return std::ranges::any_of(inputs, isFalse) ? never()
                                                : joinOf(std::move(inputs), interface, hides);
}

/// The interface of the outputs that occur in a part of a rewriting.
Interface interfaceOf(const ontology::ConjunctiveQuery& query, const Pattern& pattern) {
    Interface interface {
        .state = pattern.state
    };
    const auto add = [&](const rdf::Argument& argument) {
        const auto* variable = std::get_if<Variable>(&argument);
        if (variable != nullptr && std::ranges::count(pattern.outputs, *variable) > 0) {
            interface.names[*variable] = {*variable};
        }
    };
    for (const rdf::TriplePattern& triple : query.triples) {
        checkInterrupt();
        for (const rdf::Argument* argument : mapping::placesOf(triple)) {
            add(*argument);
        }
    }
    return interface;
}

/// Adds the outputs that equal a variable to its names, and returns those that equal a constant.
Values addEqualities(const ontology::ConjunctiveQuery& query, const Pattern& pattern,
                     Interface& interface) {
    Values constants{.rows = {{}}};
    for (const auto& [variable, value] : query.equalities) {
        if (std::ranges::count(pattern.outputs, variable) == 0) {
            continue;
        }
        if (const auto* other = std::get_if<Variable>(&value)) {
            interface.names[*other].push_back(variable);
        } else {
            constants.variables.push_back(variable);
            constants.rows.front().push_back(std::get<rdf::Term>(value));
        }
    }
    return constants;
}

class QueryUnfolder {
public:
    QueryUnfolder(const Model& model, Script& script, Query& query, Optimisation optimisation)
        : optimisation_(optimisation),
          model_(&model),
          script_(&script),
          query_(&query),
          tbox_(tboxOf(model, query.ontologies)),
          context_{model.streams, &query.variables, query.sources} {}

    void run(const TableFinder& findTable) && {
        for (std::size_t source = 0; source < query_->sources.size(); ++source) {
            addSource(source);
        }
        unfoldWithin(query_->root, {});
        shareReads(query_->root, context_.selections, script_->reads);
        for (std::size_t source = 0; source < query_->sources.size(); ++source) {
            if (query_->timing.timeline && !query_->sources[source].query && findTable) {
                extendToRelation(source, findTable);
            }
        }
    }

private:
    const Knowledge& knowledgeOf(const std::optional<Graph>& graph) {
        const auto known = std::ranges::find(knowledge_, graph, &Knowledge::graph);
        return known != knowledge_.end()
                   ? *known
                   : knowledge_.emplace_back(*model_, *script_, *query_, tbox_, graph);
    }

    void addSource(std::size_t source) {
        std::vector<Branch> branches = knowledgeOf(graphOfWindows({source})).rowsOfSource(source);
        minimise(branches, {});
        if (Source& own = query_->sources[source]; !own.query) {
            own.facts = timedRowsOf(branches);
            if (auto read = elementsOf(own, branches)) {
                own.elements = intern(std::move(*read), script_->reads);
            }
        }
        std::ranges::move(branches, std::back_inserter(stateBranches_));
    }

    /// A timeline goes by the rows of the relation. Facts with other times count only if a pattern
    /// can see them.
    void extendToRelation(std::size_t source, const TableFinder& findTable) {
        Source& own = query_->sources[source];
        const std::shared_ptr<const sql::Table> table =
            findTable(streamNamed(model_->streams, own.name).relation);
        if (!table) {
            throw Error(ErrorCode::UndefinedObject, "the relation of stream \"{}\" does not exist",
                        own.name);
        }
        std::vector<Branch> branches{rowsOf(*table, source, context_)};
        if (matched_.contains(source)) {
            std::ranges::copy_if(
                stateBranches_, std::back_inserter(branches), [&](const Branch& each) {
                    return !each.stamps.empty() && each.stamps.front().source == source &&
                           !ownTimeOf(each, each.stamps.front());
                });
        }
        own.facts = timedRowsOf(branches);
    }

    void unfoldWithin(Node& node, Demands around) {
        checkInterrupt();
        around.enter(node);
        if (node.as<Join>() != nullptr && optimisation_ == Optimisation::On) {
            around.add(node);
            std::erase_if(around.filters, [&](const Expression* filter) {
                return !model_->holdsUnicode && !isAscii(*filter);
            });
        }
        if (const auto* pattern = node.as<Pattern>()) {
            node = meeting(around, pattern->span, [&] {
                anchors_ = anchorsFor(*pattern, around.restrictions);
                return unfolded(*pattern);
            });
        } else if (const auto* tuples = node.as<Tuples>()) {
            node = meeting(around, tuples->span, [&] { return scansOf(*tuples, context_); });
        } else if (const auto* states = node.as<States>()) {
            node.inputs = {statesInput(states->state)};
        } else {
            for (Node& input : node.inputs) {
                unfoldWithin(input, around);
            }
        }
    }

    /// What `make` returns under the demands. Its errors are placed at `span`.
    template <typename Make>
    Node meeting(const Demands& around, Span span, Make make) {
        try {
            context_.filters = around.filters;
            context_.stopsEarly = around.firstFew && query_->timing.once;
            Node node = make();
            context_.filters.clear();
            return node;
        } catch (Error& error) {
            error.diagnostic().span = error.diagnostic().span.value_or(span);
            throw;
        }
    }

    std::vector<Factor> anchorsFor(const Pattern& pattern,
                                   std::span<const Restriction> restrictions) {
        std::vector<Factor> anchors;
        for (const auto& [triple, graph] : restrictions) {
            if (!pattern.state && within(variablesOf(triple), setOf(pattern.outputs)) &&
                std::ranges::count(pattern.triples, triple) == 0) {
                if (std::optional<Factor> anchor = anchorOf(triple, knowledgeOf(graph))) {
                    anchors.push_back(std::move(*anchor));
                }
            }
        }
        return anchors;
    }

    Node statesInput(Variable state) { return unionOf(stateBranches_, {.state = state}).node; }

    Node unfolded(const Pattern& pattern) {
        if (pattern.graph) {
            matched_.insert(pattern.graph->sources.begin(), pattern.graph->sources.end());
        }
        const std::vector<ontology::Alternatives> parts =
            ontology::rewrite(tbox_, pattern.triples, pattern.unnamed, query_->variables);
        std::string line = describeRewriting(pattern, parts, query_->variables, model_->prefixes);
        if (std::ranges::count(script_->rewritings, line) == 0) {
            script_->rewritings.push_back(std::move(line));
        }
        std::vector<Fragment> inputs;
        inputs.reserve(parts.size());
        for (const ontology::Alternatives& part : parts) {
            inputs.push_back(unfolded(part, pattern));
        }
        return withState(conjunctionOf(std::move(inputs), {}, false), pattern.state).node;
    }

    /// Alternatives that unfold to plain unions are pooled, so that they can contain each other.
    Fragment unfolded(const ontology::Alternatives& part, const Pattern& pattern) {
        std::vector<Fragment> inputs;
        std::vector<Branch> pooled;
        Interface pooledInterface;
        for (const ontology::ConjunctiveQuery& query : part) {
            const Interface plain = interfaceOf(query, pattern);
            Interface interface = plain;
            Values constants = addEqualities(query, pattern, interface);
            std::vector<Factor> factors = factorsOf(query.triples, purposeOf(interface),
                                                    knowledgeOf(pattern.graph), anchors_);
            if (factors.size() == 1 && constants.variables.empty() &&
                interface.names == plain.names) {
                std::ranges::move(factors.front().branches, std::back_inserter(pooled));
                pooledInterface = plain;
                continue;
            }
            std::vector<Fragment> conjuncts{joined(factors, interface)};
            if (!constants.variables.empty()) {
                conjuncts.push_back({{.operation = std::move(constants)}});
            }
            inputs.push_back(conjunctionOf(std::move(conjuncts), {}, false));
        }
        dropContained(pooled);
        inputs.push_back(unionOf(pooled, pooledInterface));
        return unionOf(std::move(inputs), pattern.state);
    }

    [[nodiscard]] Purpose purposeOf(const Interface& interface) const {
        Purpose purpose{.oneInstant = interface.state && !query_->timing.buckets};
        for (const auto& entry : interface.names) {
            purpose.needed.insert(entry.first);
        }
        return purpose;
    }

    Fragment joined(std::span<const Factor> factors, const Interface& interface) {
        auto names = interface.names;
        std::vector<Fragment> inputs;
        for (const Factor& factor : factors) {
            Interface own{.state = interface.state};
            for (const Variable variable : factor.variables) {
                if (!names.contains(variable)) {
                    names[variable] = {query_->variables.add(query_->variables[variable])};
                }
                own.names[variable] = names[variable];
            }
            inputs.push_back(unionOf(factor.branches, own));
        }
        return conjunctionOf(std::move(inputs), interface, names.size() > interface.names.size());
    }

    Fragment unionOf(std::span<const Branch> branches, const Interface& interface) {
        std::vector<Fragment> inputs;
        for (const Branch& branch : branches) {
            inputs.push_back(scansOf(branch, interface, context_));
        }
        return unionOf(std::move(inputs), interface.state);
    }

    /// Binds the state if any input does.
    Fragment unionOf(std::vector<Fragment> inputs, std::optional<Variable> state) {
        if (std::ranges::any_of(inputs, isTrue)) {
            return {{.operation = Join{}}};
        }
        std::vector<Node> timed;
        std::vector<Node> timeless;
        for (Fragment& input : inputs) {
            addAlternatives(std::move(input.node), input.bindsState ? timed : timeless);
        }
        Fragment rest{anyOf(std::move(timeless))};
        if (timed.empty()) {
            return rest;
        }
        addAlternatives(withState(std::move(rest), state).node, timed);
        return {anyOf(std::move(timed)), true};
    }

    /// What is static holds in every state.
    Fragment withState(Fragment fragment, std::optional<Variable> state) {
        if (!state || fragment.bindsState || isFalse(fragment)) {
            return fragment;
        }
        std::vector<Fragment> inputs{{over(States{*state}, statesInput(*state)), true}};
        inputs.push_back(std::move(fragment));
        return joinOf(std::move(inputs), {}, false);
    }

    Optimisation optimisation_;
    const Model* model_;
    Script* script_;
    Query* query_;
    ontology::TBox tbox_;
    std::deque<Knowledge> knowledge_;
    ScanContext context_;
    std::vector<Branch> stateBranches_;
    std::set<std::size_t> matched_;  ///< The sources that the graph of a pattern names.
    std::vector<Factor> anchors_;    ///< For the pattern at hand.
};

void checkNames(const Node& node, UnknownNames& names, Warnings& warnings) {
    if (const auto* pattern = node.as<Pattern>()) {
        names.check(*pattern, warnings);
    }
    for (const Node& input : node.inputs) {
        checkNames(input, names, warnings);
    }
}

}  // namespace

void unfold(Script& script, const Model& model, Warnings& warnings, Optimisation optimisation,
            const TableFinder& findTable) {
    UnknownNames names(model, script);
    for (Query& query : script.queries) {
        checkNames(query.root, names, warnings);
        QueryUnfolder(model, script, query, optimisation).run(findTable);
    }
}

}  // namespace starql::algebra
