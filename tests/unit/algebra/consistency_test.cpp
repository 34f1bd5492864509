// From OWL's axioms to violations and answers, against the chase.
#include "algebra/consistency.hpp"

#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "algebra/owl_chase.hpp"
#include "algebra/planner.hpp"
#include "algebra/simplify.hpp"
#include "algebra/unfold.hpp"
#include "engine/incremental.hpp"
#include "ontology/normalize.hpp"

namespace starql::algebra {
namespace {

using ontology::Construct;
using test::OwlChase;

constexpr std::size_t memory = std::size_t{1} << 30;

class NoTables final : public engine::Database {
public:
    std::unique_ptr<engine::Cursor> open(const Read& read, TimeRange /*range*/) override {
        throw std::logic_error(read.sql);
    }
    std::optional<TimeRange> extent(const Source& /*source*/) override { return std::nullopt; }
};

void runOnAssertions(const Script& script, const RowSink& sink) {
    const Plan plan = makePlan(script);
    engine::Workspace workspace(memory, {});
    NoTables database;
    engine::IncrementalEvaluation evaluation(plan, database, workspace, false);
    std::vector<rdf::Term> terms(script.queries.back().columns.size());
    evaluation.run(evaluation.schedule({}), terms.size(), [&](const engine::Rows& rows) {
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::ranges::transform(rows[i], terms.begin(), [&](const engine::Value& value) {
                return workspace.terms().toTerm(value);
            });
            sink(rows.tag(i), terms);
        }
    });
}

Construct name(std::string_view iri) {
    return ontology::leaf(rdf::iri(iri));
}

class RandomOntology {
public:
    explicit RandomOntology(unsigned seed) : random_(seed) {
        for (const char* individual : {"x:a", "x:b", "x:c"}) {
            facts_.push_back(
                {rdf::iri(individual), rdf::iri(rdf::type), rdf::iri(ontology::owlThing)});
        }
        std::generate_n(std::back_inserter(facts_), 2 + below(5), [&] { return fact(); });
        axioms_ = {{"DatatypeDefinition", {name("x:defined"), name(rdf::xsd::integer)}}};
        std::generate_n(std::back_inserter(axioms_), 3 + below(5), [&] { return positive(); });
        std::generate_n(std::back_inserter(axioms_), below(3), [&] { return negative(); });

        model_.graphs["facts"] = rdf::TripleStore(facts_);
        ontology::Ontology& ontology = model_.ontologies["axioms"];
        for (const char* property : {"x:d", "x:e"}) {
            normalize({"Declaration", {{"DataProperty", {name(property)}}}}, ontology);
        }
        for (const Construct& axiom : axioms_) {
            normalize(axiom, ontology);
        }
    }

    [[nodiscard]] const Model& model() const { return model_; }

    [[nodiscard]] std::optional<OwlChase> chase() const {
        OwlChase chase(facts_);
        return chase.run(axioms_) ? std::optional(std::move(chase)) : std::nullopt;
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (const Construct& axiom : axioms_) {
            text += toString(axiom) + '\n';
        }
        for (const auto& [subject, predicate, object] : facts_) {
            text += fmt::format("{} {} {}\n", subject.text, predicate.text, toString(object));
        }
        return text;
    }

    /// A tree of triples about variable 0. The variables up to 3 may be unnamed.
    std::vector<rdf::TriplePattern> pattern() {
        std::vector<rdf::TriplePattern> triples;
        for (unsigned used = 1, count = 1 + below(3); count > 0; --count) {
            const rdf::Argument from = static_cast<Variable>(below(2) == 0 ? used - 1 : 0);
            if (below(5) < 2) {
                triples.push_back({from, rdf::iri(rdf::type), anyClass().term});
                continue;
            }
            const rdf::Argument to = static_cast<Variable>(used++);
            const Construct property = below(4) == 0 ? dataProperty() : role();
            triples.push_back(property.isIri()
                                  ? rdf::TriplePattern{from, property.term, to}
                                  : rdf::TriplePattern{to, property.arguments[0].term, from});
        }
        return triples;
    }

private:
    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
    Construct oneOf(std::string_view letters) {
        return name(std::string("x:") + letters[below(letters.size())]);
    }
    const auto& keyOf(const auto& map) { return std::next(map.begin(), below(map.size()))->first; }

    Construct anyClass() { return oneOf("ABC"); }
    Construct individual() { return oneOf("abc"); }
    Construct dataProperty() { return oneOf("dde"); }
    Construct simpleRole() {
        return below(3) == 0 ? Construct{"ObjectInverseOf", {oneOf("pq")}} : oneOf("pq");
    }
    Construct role() { return below(40) == 0 ? name(ontology::topObjectProperty) : simpleRole(); }

    Construct dataRange() {
        const auto datatype = [&] { return name(keyOf(test::sampleDatatypes)); };
        return below(5) == 0 ? Construct{"DataIntersectionOf", {datatype(), datatype()}}
                             : datatype();
    }

    Construct sub() {
        switch (below(12)) {
        case 0: return {"ObjectUnionOf", {sub(), sub()}};
        case 1:
        case 2: return {"ObjectSomeValuesFrom", {role(), name(ontology::owlThing)}};
        case 3:
        case 4:
        case 5: return {"DataSomeValuesFrom", {dataProperty(), dataRange()}};
        default: return below(20) == 0 ? name(ontology::owlThing) : anyClass();
        }
    }

    Construct super() {
        switch (below(12)) {
        case 0: return {"ObjectIntersectionOf", {super(), super()}};
        case 1: return {"ObjectComplementOf", {sub()}};
        case 2:
        case 3:
        case 4: return {"ObjectSomeValuesFrom", {role(), super()}};
        case 5:
        case 6: return {"DataSomeValuesFrom", {dataProperty(), dataRange()}};
        default: return below(30) == 0 ? name(ontology::owlNothing) : anyClass();
        }
    }

    Construct positive() {
        switch (below(16)) {
        case 0: return {"SubObjectPropertyOf", {role(), simpleRole()}};
        case 1: return {"SubDataPropertyOf", {dataProperty(), dataProperty()}};
        case 2: return {"ObjectPropertyDomain", {role(), super()}};
        case 3: return {"ObjectPropertyRange", {role(), super()}};
        case 4: return {"ClassAssertion", {super(), individual()}};
        case 5: return {"DataPropertyRange", {dataProperty(), dataRange()}};
        case 6: return {"ReflexiveObjectProperty", {simpleRole()}};
        default: return {"SubClassOf", {sub(), super()}};
        }
    }

    Construct negative() {
        switch (below(7)) {
        case 0:
            return {"DisjointObjectProperties", {oneOf("p"), {"ObjectInverseOf", {oneOf("q")}}}};
        case 1: return {"DisjointObjectProperties", {oneOf("p"), oneOf("q")}};
        case 2: return {"DisjointDataProperties", {oneOf("d"), oneOf("e")}};
        case 3: return {"IrreflexiveObjectProperty", {simpleRole()}};
        case 4: return {"AsymmetricObjectProperty", {simpleRole()}};
        case 5: return {"DisjointClasses", {sub(), sub(), sub()}};
        default: return {"DisjointClasses", {sub(), sub()}};
        }
    }

    rdf::Triple fact() {
        switch (below(3)) {
        case 0: return {individual().term, rdf::iri(rdf::type), anyClass().term};
        case 1: return {individual().term, oneOf("pq").term, individual().term};
        default: return {individual().term, dataProperty().term, keyOf(test::sampleLiterals)};
        }
    }

    std::mt19937 random_;
    std::vector<Construct> axioms_;
    std::vector<rdf::Triple> facts_;
    Model model_;
};

std::set<rdf::Term> answersTo(std::vector<rdf::TriplePattern> triples, const Model& model) {
    Script script{.queries = {{.timing = {.start = 0, .end = 0}}}};
    Query& query = script.queries.back();
    const Variable answer = query.variables.add("answer");
    Pattern pattern{.triples = std::move(triples), .outputs = {answer}};
    std::generate_n(std::back_inserter(pattern.unnamed), 3,
                    [&] { return query.variables.add("v"); });
    query.root = over(Distinct{{answer}}, {std::move(pattern)});
    query.columns = {{"answer", answer}};
    Warnings warnings;
    unfold(script, model, warnings, Optimisation::On);
    simplify(query);
    std::set<rdf::Term> answers;
    runOnAssertions(script, [&](Instant, auto row) { answers.insert(row.front()); });
    return answers;
}

constexpr unsigned seeds = 1500;

TEST(Consistency, AgreesWithTheChase) {
    unsigned amongNamed = 0;
    unsigned amongUnnamed = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        const RandomOntology random(seed);
        const auto chase = random.chase();
        if (!chase) {
            continue;
        }
        OwlChase::Violations found;
        checkConsistency(random.model(), memory, runOnAssertions, [&](const Violation& each) {
            const bool isPromised = !each.promise.empty();
            ++(isPromised ? amongUnnamed : amongNamed);
            found.emplace(isPromised && each.axiom.starts_with(test::someRange) ? test::someRange
                                                                                : each.axiom,
                          each.subject != nullptr ? each.subject->text : "nobody");
        });
        EXPECT_EQ(found, chase->violations()) << "seed " << seed << '\n' << random.text();
        EXPECT_TRUE(random.model().ontologies.at("axioms").ignored.empty()) << random.text();
    }
    EXPECT_GT(amongNamed, seeds / 4);
    EXPECT_GT(amongUnnamed, seeds / 10);
}

TEST(Entailment, AgreesWithTheChaseOnConsistentFacts) {
    unsigned answered = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        RandomOntology random(seed);
        auto chase = random.chase();
        for (int round = 0; round < 5 && chase && chase->violations().empty(); ++round) {
            const std::vector<rdf::TriplePattern> pattern = random.pattern();
            const std::set<rdf::Term> expected = chase->answers(pattern);
            EXPECT_EQ(answersTo(pattern, random.model()), expected)
                << "seed " << seed << ", round " << round << '\n'
                << random.text();
            answered += expected.empty() ? 0 : 1;
        }
    }
    EXPECT_GT(answered, seeds / 2);
}

TEST(Consistency, ChecksManyDisjointClassesTogether) {
    constexpr int classes = 400;
    const auto classAt = [](int number) { return rdf::iri(fmt::format("x:C{:03}", number)); };
    Model model;
    std::vector<rdf::Triple> facts;
    std::array<Construct, 2> halves{{{"DisjointClasses"}, {"DisjointClasses"}}};
    for (int number = 0; number < classes; ++number) {
        halves.at(number % 2).arguments.push_back(ontology::leaf(classAt(number)));
        facts.push_back(
            {rdf::iri(fmt::format("x:{}", number)), rdf::iri(rdf::type), classAt(number)});
    }
    for (const Construct& half : halves) {
        normalize(half, model.ontologies["axioms"]);
    }
    facts.push_back({rdf::iri("x:7"), rdf::iri(rdf::type), classAt(8)});
    facts.push_back({rdf::iri("x:7"), rdf::iri(rdf::type), classAt(399)});
    facts.push_back({rdf::iri("x:20"), rdf::iri(rdf::type), classAt(0)});
    model.graphs["facts"] = rdf::TripleStore(facts);

    std::multiset<std::string> found;
    checkConsistency(model, memory, runOnAssertions, [&](const Violation& each) {
        found.insert(fmt::format("{} {} {}", each.subject->text, fmt::join(each.classes, " "),
                                 each.axiom.substr(0, 24)));
    });
    EXPECT_EQ(found, (std::multiset<std::string>{"x:7 x:C007 x:C399 DisjointClasses(<x:C001>",
                                                 "x:20 x:C000 x:C020 DisjointClasses(<x:C000>"}));
}

}  // namespace
}  // namespace starql::algebra
