#include "algebra/advice/empty_pattern.hpp"

#include <algorithm>
#include <utility>

#include "algebra/advice/possible_terms.hpp"
#include "algebra/unfold.hpp"
#include "mapping/inference.hpp"

namespace starql::algebra::advice {
namespace {

/// A pattern alone in its query, to be varied and then unfolded once.
class Trial {
public:
    Trial(const Pattern& pattern, Script script, std::size_t query, const Model& model)
        : script_(std::move(script)), query_(query), model_(&model) {
        for (Query& each : script_.queries) {
            each.root = {.operation = Join{}};
        }
        this->query().root = {.operation = pattern};
    }

    Query& query() { return script_.queries[query_]; }
    Pattern& pattern() { return *query().root.as<Pattern>(); }
    [[nodiscard]] const std::vector<Read>& reads() const { return script_.reads; }
    [[nodiscard]] bool hasUnknownName() const { return !warnings_.empty(); }

    bool matches() {
        unfold(script_, *model_, warnings_);
        return !isEmpty(query().root);
    }

    /// The trial of one triple, whose outputs are all its variables that must be named.
    [[nodiscard]] Trial narrowedTo(const rdf::TriplePattern& triple) const {
        Trial trial = *this;
        Pattern& pattern = trial.pattern();
        pattern.triples = {triple};
        pattern.outputs.clear();
        for (const rdf::Argument* place : mapping::placesOf(triple)) {
            const auto* variable = std::get_if<Variable>(place);
            if (variable != nullptr && std::ranges::count(pattern.unnamed, *variable) == 0 &&
                std::ranges::count(pattern.outputs, *variable) == 0) {
                pattern.outputs.push_back(*variable);
            }
        }
        return trial;
    }

private:
    Script script_;
    std::size_t query_;
    const Model* model_;
    Warnings warnings_;
};

/// The cause, if it is that the query does not look at the whole model.
std::optional<std::string> whatHides(const Trial& original, const Model& model) {
    for (const mapping::Stream& stream : model.streams) {
        Trial trial = original;
        std::vector<Source>& sources = trial.query().sources;
        // An RDF stream would explain any pattern.
        if (!stream.holdsRdf && std::ranges::count(sources, stream.name, &Source::name) == 0) {
            sources.push_back({.name = stream.name, .window = sources.front().window});
            if (trial.matches()) {
                return fmt::format("It needs the stream \"{}\", which is not in FROM.",
                                   stream.name);
            }
        }
    }
    for (const auto& [names, hint] :
         {std::pair(&Query::staticData,
                    "It needs a graph or a mapping document that STATIC ABOX does not name."),
          std::pair(&Query::ontologies, "It needs an ontology that TBOX does not name.")}) {
        Trial trial = original;
        if (!std::exchange(trial.query().*names, {}).empty() && trial.matches()) {
            return hint;
        }
    }
    return std::nullopt;
}

/// The cause, if it is a constant of a triple that does not match on its own.
std::optional<std::string> whichConstant(const Trial& original, const rdf::TriplePattern& triple) {
    const auto* predicate = std::get_if<rdf::Term>(&triple.predicate);
    const bool ofClass = predicate != nullptr && mapping::isType(*predicate);
    for (const auto& [place, role] : {std::pair(&rdf::TriplePattern::subject, "subject"),
                                      std::pair(&rdf::TriplePattern::object, "object")}) {
        const auto* constant = std::get_if<rdf::Term>(&(triple.*place));
        if (constant == nullptr || (ofClass && place == &rdf::TriplePattern::object)) {
            continue;
        }
        Trial widened = original;
        rdf::TriplePattern general = triple;
        const Variable variable = widened.query().variables.add(role);
        general.*place = variable;
        Trial trial = widened.narrowedTo(general);
        if (trial.matches()) {
            const auto terms = PossibleTerms::of(variable, trial.query().root, trial.reads());
            return fmt::format("No mapping or graph gives {} as the {} of this triple{}.",
                               rdf::toString(*constant), role,
                               terms ? ", only terms like " + terms->example() : "");
        }
    }
    return std::nullopt;
}

/// The cause, if it lies in one triple or in a variable that two of them share.
std::optional<std::string> whichTriple(Trial original) {
    const std::vector<rdf::TriplePattern>& triples = original.pattern().triples;
    for (const rdf::TriplePattern& triple : triples) {
        if (!original.narrowedTo(triple).matches()) {
            return whichConstant(original, triple);
        }
    }
    original.pattern().unnamed.clear();
    Agreement agreement;
    for (const rdf::TriplePattern& triple : triples) {
        Trial trial = original.narrowedTo(triple);
        const std::vector<Variable> outputs = trial.pattern().outputs;
        if (!trial.matches()) {
            continue;
        }
        const Query& query = trial.query();
        if (auto hint = agreement.add(query.root, outputs, trial.reads(), query.variables)) {
            return hint;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> whyEmpty(const Pattern& pattern, const Script& script, std::size_t query,
                                    const Model& model) {
    const Trial original(pattern, script, query, model);
    if (Trial trial = original; trial.matches() || trial.hasUnknownName()) {
        return std::nullopt;
    }
    if (auto hint = whatHides(original, model)) {
        return hint;
    }
    return whichTriple(original).value_or(
        "Nothing that the query reads can make all its triples true. Check FROM, and see in "
        "starql_explain how the pattern is rewritten.");
}

}  // namespace starql::algebra::advice
