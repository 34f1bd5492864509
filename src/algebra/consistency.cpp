#include "algebra/consistency.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "algebra/consistency/checks.hpp"
#include "algebra/simplify.hpp"
#include "algebra/unfold.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

using namespace consistency;

/// The script and its plan each have a copy of a row that is held.
constexpr std::size_t copiesOfHeldRow = 2;

Constraints constraintsOf(const Model& model) {
    const std::vector<const ontology::Ontology*> ontologies = model.allOntologies();
    Constraints constraints{.tbox = ontology::TBox(ontologies)};
    constraints.axioms = ontology::negativeAxiomsOf(ontologies, constraints.tbox);
    constraints.clashes = ontology::findClashes(constraints.tbox, constraints.axioms);
    return constraints;
}

/// A window that holds one instant, on each stream that has facts.
std::vector<Source> sourcesOf(const Model& model) {
    std::vector<Source> sources;
    for (const mapping::Mapping& mapping : model.mappings) {
        if (mapping.time && std::ranges::count(sources, mapping.time->stream, &Source::name) == 0) {
            sources.push_back({.name = mapping.time->stream});
        }
    }
    return sources;
}

bool readsStream(const Node& node) {
    const auto* scan = node.as<Scan>();
    return scan != nullptr ? scan->source.has_value()
                           : std::ranges::any_of(node.inputs, readsStream);
}

/// Drops the alternatives that can only give what static facts alone give.
void dropStaticAlternatives(Node& node) {
    checkInterrupt();
    if (node.as<Union>() != nullptr) {
        std::erase_if(node.inputs, std::not_fn(readsStream));
    } else if (std::ranges::count_if(node.inputs, readsStream) > 1) {
        return;
    }
    for (Node& input : node.inputs) {
        if (readsStream(input)) {
            dropStaticAlternatives(input);
        }
    }
}

/// A value that is not valid for its mapping's datatype is to be reported, and no error.
void keepIllTyped(Node& node) {
    if (auto* scan = node.as<Scan>()) {
        for (ScanOutput& output : scan->outputs) {
            output.term.keepsIllTyped = true;
        }
    }
    std::ranges::for_each(node.inputs, keepIllTyped);
}

std::size_t idIn(std::span<const rdf::Term> row, Column column) {
    return std::stoul(row[column].text);
}

class Checker {
public:
    Checker(const Model& model, const ScriptRunner& run,
            const std::function<void(const Violation&)>& report)
        : model_(&model), run_(&run), report_(&report), constraints_(constraintsOf(model)) {}

    void run(std::size_t maxBytes) {
        const std::vector<Source> sources = sourcesOf(*model_);
        Checks timed = sources.empty() ? Checks() : checks(Scope::Streams);
        timed.query.sources = sources;
        Checks timeless = checks(Scope::Static);
        timeless.query.timing = {.start = 0, .end = 0};

        std::set<std::size_t> violated;
        evaluate(std::move(timeless.query), {}, [&](Instant, std::span<const rdf::Term> row) {
            violated.insert(idIn(row, AxiomId));
            if (timed.axioms.contains(idIn(row, AxiomId))) {
                hold(row, maxBytes);
            }
            report(std::nullopt, row);
        });
        for (const std::size_t axiom : constraints_.clashes.unavoidable) {
            const std::string& text = constraints_.axioms[axiom].text;
            if (violated.insert(texts_.idOf(text)).second) {
                (*report_)({.axiom = text});
            }
        }
        evaluate(std::move(timed.query), std::move(held_),
                 [&](Instant time, std::span<const rdf::Term> row) { report(time, row); });
    }

private:
    Checks checks(Scope scope) { return checksOf(*model_, constraints_, scope, texts_); }

    void hold(std::span<const rdf::Term> row, std::size_t maxBytes) {
        held_.emplace_back(row.begin(), row.end());
        for (const rdf::Term& term : row) {
            heldBytes_ += copiesOfHeldRow * (sizeof term + term.text.size() + term.datatype.size());
        }
        if (heldBytes_ > maxBytes) {
            throw Error(ErrorCode::OutOfMemory, "too many violations among static facts")
                .detail("They are held while the streams are checked, so that none is repeated.")
                .hint("Raise starql.max_state_memory.");
        }
    }

    /// Leaving out the `known` rows is what lets the pulses between facts be silent.
    void evaluate(Query checks, std::vector<std::vector<rdf::Term>> known, const RowSink& sink) {
        if (checks.root.inputs.empty()) {
            return;
        }
        Script script;
        Query& query = script.queries.emplace_back(std::move(checks));
        Warnings ignored;
        unfold(script, *model_, ignored, Optimisation::On);
        if (!query.sources.empty()) {
            dropStaticAlternatives(query.root);
        }
        keepIllTyped(query.root);
        std::vector<Variable> columns;
        columns.reserve(query.columns.size());
        for (const ResultColumn& column : query.columns) {
            columns.push_back(column.variable);
        }
        if (!known.empty()) {
            query.root = over(Join{}, std::move(query.root));
            query.root.inputs.push_back(over(Absent{}, {Values{columns, std::move(known)}}));
        }
        query.root = over(Distinct{columns}, std::move(query.root));
        simplify(query);
        (*run_)(script, sink);
    }

    void report(std::optional<Instant> time, std::span<const rdf::Term> row) const {
        const auto fault = static_cast<Fault>(idIn(row, FaultId));
        if (fault == Fault::Asymmetry && row[Object] < row[Subject]) {
            return;
        }
        Violation violation{.time = time,
                            .axiom = texts_[idIn(row, AxiomId)],
                            .subject = &row[Subject],
                            .object = fault >= Fault::Properties ? &row[Object] : nullptr};
        std::vector<std::string_view> names{texts_[idIn(row, FirstId)]};
        if (row[SecondId] != row[FirstId]) {
            names.emplace_back(texts_[idIn(row, SecondId)]);
        }
        if (fault == Fault::Promise) {
            violation.promise = names.front();
        } else if (fault == Fault::Classes) {
            std::ranges::sort(names);
            violation.classes = std::move(names);
        } else {
            violation.properties = std::move(names);
        }
        (*report_)(violation);
    }

    const Model* model_;
    const ScriptRunner* run_;
    const std::function<void(const Violation&)>* report_;
    Constraints constraints_;
    Texts texts_;
    std::vector<std::vector<rdf::Term>> held_;  ///< The static rows that a stream could repeat.
    std::size_t heldBytes_ = 0;
};

}  // namespace

void checkConsistency(const Model& model, std::size_t maxBytes, const ScriptRunner& run,
                      const std::function<void(const Violation&)>& report) {
    Checker(model, run, report).run(maxBytes);
}

}  // namespace starql::algebra
