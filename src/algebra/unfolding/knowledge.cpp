#include "algebra/unfolding/knowledge.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

using mapping::placesOf;
using mapping::Rule;

constexpr std::size_t maxBranchesOfTriple = 10'000;

bool picks(std::span<const std::string> names, const std::string& name) {
    return names.empty() || std::ranges::find(names, name) != names.end();
}

/// A rule's conclusion set against a triple pattern.
struct Match {
    Branch constants;  ///< What the constants of the conclusion demand.
    std::vector<std::pair<std::size_t, rdf::Argument>> places;  ///< Demands on the stated triple.
    const ontology::DataRange* datatypes = nullptr;             ///< Those of the premise.
};

std::optional<Match> matchOf(const Rule& rule, const rdf::TriplePattern& triple) {
    Match match{.datatypes = &rule.premise.datatypes};
    for (std::size_t i = 0; i < rule.conclusion.size(); ++i) {
        const mapping::Origin& origin = rule.conclusion.at(i);
        const rdf::Argument& argument = *placesOf(triple).at(i);
        if (const auto* place = std::get_if<std::size_t>(&origin)) {
            match.places.emplace_back(*place, argument);
        } else if (!requireConstant(match.constants, argument, std::get<rdf::Term>(origin))) {
            return std::nullopt;
        }
    }
    const auto addPremise = [&](std::size_t place, const std::optional<rdf::Term>& term) {
        if (term && std::ranges::count(match.places, std::pair(place, rdf::Argument(*term))) == 0) {
            match.places.emplace_back(place, *term);
        }
    };
    addPremise(mapping::subjectPlace, rule.premise.subject);
    addPremise(mapping::predicatePlace, rule.premise.predicate);
    addPremise(mapping::objectPlace, rule.premise.object);
    return match;
}

std::vector<Operand> operandsOf(const mapping::MappedTerm& term, const mapping::Mapping& mapping) {
    std::vector<Operand> operands;
    operands.reserve(term.outputs.size());
    for (const std::size_t output : term.outputs) {
        operands.push_back(outputOf(mapping.source, output));
    }
    return operands;
}

std::optional<Branch> mappedBranch(const mapping::MappedTriple& triple, const Match& match) {
    Branch branch = rowsOf(triple);
    branch.constants = match.constants.constants;
    for (const auto& [place, argument] : match.places) {
        const mapping::MappedTerm& term = triple.terms.at(place);
        if (const auto constant = term.shape.constant()) {
            if (!requireConstant(branch, argument, *constant)) {
                return std::nullopt;
            }
            continue;
        }
        branch.equations.push_back({argument, &term.shape, operandsOf(term, *triple.mapping)});
    }
    if (triple.graph) {
        const auto& [term, name] = *triple.graph;
        branch.equations.push_back({name, &term.shape, operandsOf(term, *triple.mapping)});
    }
    const mapping::MappedTerm& object = triple.terms[mapping::objectPlace];
    if (!match.datatypes->empty() && !mapping::givesOnly(object.shape, *match.datatypes)) {
        branch.valueTests.push_back(
            {*match.datatypes, &object.shape, operandsOf(object, *triple.mapping)});
    }
    return decompose(branch) ? std::optional(std::move(branch)) : std::nullopt;
}

void addRow(const rdf::TripleView& assertion, const Match& match, Values& values) {
    Branch row = match.constants;
    for (const auto& [place, argument] : match.places) {
        if (!requireConstant(row, argument, *assertion.at(place))) {
            return;
        }
    }
    std::vector<rdf::Term>& terms = values.rows.emplace_back();
    for (const Variable variable : values.variables) {
        terms.push_back(std::move(row.constants.at(variable)));
    }
}

/// Rows without variables make a branch that is simply true.
Branch assertedBranch(Values values) {
    if (values.variables.empty()) {
        return {};
    }
    std::ranges::sort(values.rows, [](const auto& left, const auto& right) {
        checkInterrupt();
        return left < right;
    });
    values.rows.erase(std::unique(values.rows.begin(), values.rows.end()), values.rows.end());
    return {.facts = {std::make_shared<const Facts>(std::move(values))}};
}

bool mayConstruct(const rdf::TriplePattern& constructed, const Match& match) {
    return std::ranges::all_of(match.places, [&](const auto& demand) {
        const auto* given = std::get_if<rdf::Term>(placesOf(constructed).at(demand.first));
        const auto* wanted = std::get_if<rdf::Term>(&demand.second);
        return given == nullptr || wanted == nullptr || *given == *wanted;
    });
}

void addConstructed(const Script& script, const Query& query, std::span<const std::size_t> sources,
                    const mapping::Premise& premise, const Match& match,
                    std::vector<Branch>& branches) {
    const auto supplies = [&](const rdf::TriplePattern& constructed) {
        return premise.mayHoldOf(constructed) && mayConstruct(constructed, match);
    };
    for (const std::size_t source : sources) {
        const auto producer = query.sources[source].query;
        if (producer && std::ranges::any_of(script.queries[*producer].constructed, supplies)) {
            branches.push_back(match.constants);
            branches.back().facts.push_back(std::make_shared<const Facts>(
                Constructed{source, match.places, premise.objectIsIndividual, premise.datatypes}));
        }
    }
}

}  // namespace

ontology::TBox tboxOf(const Model& model, std::span<const std::string> names) {
    std::vector<const ontology::Ontology*> ontologies;
    for (const auto& [name, ontology] : model.ontologies) {
        if (picks(names, name)) {
            ontologies.push_back(&ontology);
        }
    }
    return ontology::TBox(ontologies);
}

mapping::StatedTriples assertionsOf(const Model& model) {
    mapping::StatedTriples stated;
    for (const auto& graph : model.graphs) {
        stated.add(graph.second);
    }
    for (const auto& ontology : model.ontologies) {
        stated.add(ontology.second.assertions);
    }
    return stated;
}

bool isPromised(const ontology::TBox& tbox, std::string_view property) {
    const std::set<ontology::Role> below = tbox.rolesBelow(property);
    return std::ranges::any_of(tbox.promises(), [&](const ontology::Promise& promise) {
        const ontology::Role& role = promise.successor.role;
        return below.contains(role) || below.contains(role.inverted());
    });
}

Knowledge::Knowledge(const Model& model, const Script& script, const Query& query,
                     const ontology::TBox& tbox, std::optional<Graph> graph)
    : model_(&model),
      script_(&script),
      query_(&query),
      tbox_(&tbox),
      graph_(std::move(graph)),
      sources_(graph_ ? graph_->sources : indexesBelow(query.sources.size())) {
    for (const std::size_t source : sources_) {
        if (!query.sources[source].query) {
            sourcesByStream_[query.sources[source].name].push_back(source);
        }
    }
    for (const mapping::Mapping& mapping : model.mappings) {
        add(mapping);
    }
    for (const auto& [name, triples] : model.graphs) {
        if (sees(name)) {
            stated_.add(triples);
        }
    }
    for (const auto& [name, ontology] : model.ontologies) {
        if (picks(query.ontologies, name) && (!graph_ || graph_->hasAssertions)) {
            stated_.add(ontology.assertions);
        }
    }
}

bool Knowledge::sees(const std::string& staticData) const {
    return graph_ && graph_->names ? std::ranges::count(*graph_->names, staticData) > 0
                                   : picks(query_->staticData, staticData);
}

void Knowledge::add(const mapping::Mapping& mapping) {
    const bool once = query_->timing.once;
    if (mapping.time ? (once && !graph_) || sourcesByStream_.contains(mapping.time->stream)
                     : mapping.failure || sees(mapping.document)) {
        stated_.add(mapping);
    } else if (graph_ && graph_->names && (once || !mapping.time)) {
        for (const std::string& name : *graph_->names) {
            stated_.add(mapping, rdf::iri(name));
        }
    }
}

std::vector<Branch> Knowledge::branchesOf(const rdf::TriplePattern& triple,
                                          const VariableSet& needed) const {
    std::vector<Branch> branches;
    Values asserted{.variables = {needed.begin(), needed.end()}};
    mapping::visitRules(*tbox_, triple, [&](const Rule& rule) {
        const auto match = matchOf(rule, triple);
        if (!match) {
            return;
        }
        const mapping::StatedTriples::Matches stated = stated_.find(rule.premise);
        for (const mapping::MappedTriple* mapped : stated.mapped) {
            checkInterrupt();
            if (const auto& failure = mapped->mapping->failure) {
                throw Error(*failure);
            }
            if (auto branch = mappedBranch(*mapped, *match)) {
                if (rule.premise.objectIsIndividual && branch->triples != nullptr) {
                    requireIndividualObject(*branch, rule.premise);
                }
                addMapped(*mapped, std::move(*branch), branches);
            }
        }
        for (const rdf::TripleView& assertion : stated.asserted) {
            checkInterrupt();
            addRow(assertion, *match, asserted);
        }
        addConstructed(*script_, *query_, sources_, rule.premise, *match, branches);
        if (branches.size() > maxBranchesOfTriple) {
            throw Error(ErrorCode::LimitExceeded, "a triple pattern matches in more than {} ways",
                        maxBranchesOfTriple)
                .hint("Name a more specific class or property.");
        }
    });
    if (!asserted.rows.empty()) {
        branches.push_back(assertedBranch(std::move(asserted)));
    }
    return branches;
}

std::vector<Branch> Knowledge::rowsOfSource(std::size_t source) const {
    if (query_->sources[source].query) {
        return {{.facts = {std::make_shared<const Facts>(Constructed{.source = source})}}};
    }
    std::vector<Branch> branches;
    for (const mapping::MappedTriple& triple : stated_.mapped()) {
        checkInterrupt();
        const auto& time = triple.mapping->time;
        if (time && time->stream == query_->sources[source].name) {
            if (const auto& failure = triple.mapping->failure) {
                throw Error(*failure);
            }
            branches.push_back(rowsOf(triple));
            branches.back().stamps.push_back(stampFor(*triple.mapping, time->output, source));
        }
    }
    return branches;
}

void Knowledge::addMapped(const mapping::MappedTriple& triple, Branch branch,
                          std::vector<Branch>& branches) const {
    const auto& time = triple.mapping->time;
    if (!time || query_->timing.once) {
        branches.push_back(std::move(branch));
        return;
    }
    for (const std::size_t source : sourcesByStream_.at(time->stream)) {
        branch.stamps = {stampFor(*triple.mapping, time->output, source)};
        branches.push_back(branch);
    }
}

Stamp Knowledge::stampFor(const mapping::Mapping& mapping, std::size_t time,
                          std::size_t source) const {
    return {source, &streamNamed(model_->streams, query_->sources[source].name),
            outputOf(mapping.source, time)};
}

}  // namespace starql::algebra::unfolding
