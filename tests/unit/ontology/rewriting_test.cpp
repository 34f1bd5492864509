#include "ontology/rewriting.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/overloaded.hpp"
#include "ontology/example.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

/// A pattern is words in threes: `?x` is named, `_x` may be unnamed, and any other is an IRI.
class Example {
public:
    explicit Example(const std::string& words) {
        std::istringstream in(words);
        for (std::string s, p, o; in >> s >> p >> o;) {
            pattern_.push_back({argumentOf(s), argumentOf(p), argumentOf(o)});
        }
    }

    /// Parts are joined by `&` and alternatives, sorted, by `|`. New variables are `_`.
    std::string rewritten(const TBox& tbox) {
        std::vector<std::string> parts;
        for (const Alternatives& alternatives : rewrite(tbox, pattern_, unnamed_, names_)) {
            std::multiset<std::string> shown;
            for (const ConjunctiveQuery& query : alternatives) {
                shown.insert(show(query));
            }
            parts.push_back(fmt::format("{}", fmt::join(shown, " | ")));
        }
        return fmt::format("{}", fmt::join(parts, " & "));
    }

private:
    rdf::Argument argumentOf(const std::string& word) {
        if (word[0] != '?' && word[0] != '_') {
            return rdf::iri(word == "a" ? std::string(rdf::type) : "x:" + word);
        }
        if (!variables_.contains(word)) {
            variables_[word] = names_.add(word);
            if (word[0] == '_') {
                unnamed_.push_back(variables_[word]);
            }
        }
        return variables_[word];
    }

    [[nodiscard]] std::string show(const rdf::Argument& argument) const {
        return match(
            argument,
            [&](rdf::Variable it) { return variables_.contains(names_[it]) ? names_[it] : "_"; },
            [](const rdf::Term& it) {
                return it.text == rdf::type ? "a" : withoutNamespaces(it.text);
            });
    }

    [[nodiscard]] std::string show(const ConjunctiveQuery& query) const {
        std::multiset<std::string> shown;
        for (const auto& [subject, predicate, object] : query.triples) {
            shown.insert(show(subject) + ' ' + show(predicate) + ' ' + show(object));
        }
        for (const auto& [variable, value] : query.equalities) {
            shown.insert(names_[variable] + " = " + show(value));
        }
        return fmt::format("{}", fmt::join(shown, ", "));
    }

    rdf::VariableNames names_;
    std::map<std::string, rdf::Variable> variables_;
    std::vector<rdf::Variable> unnamed_;
    std::vector<rdf::TriplePattern> pattern_;
};

TEST(Rewriting, GivesTheSmallestUnion) {
    const TBox tbox = tboxOf(exampleOntology(R"(
        :Pump rdfs:subClassOf :Device, [owl:onProperty :hasMotor; owl:someValuesFrom :Motor] .
        :Dosing rdfs:subClassOf :Pump, [owl:onProperty :hasMotor; owl:someValuesFrom :Stepper] .
        :Stepper rdfs:subClassOf :Motor .
        :Motor rdfs:subClassOf [owl:onProperty :hasPart; owl:someValuesFrom :Rotor] .
        :hasMotor rdfs:subPropertyOf :hasPart . :feeds rdfs:domain :Pump .
        :near a owl:ReflexiveProperty .)"));
    const std::vector<std::pair<std::string, std::string>> cases{
        {"?p hasMotor ?m  ?m a Motor", "?m a Motor, ?p hasMotor ?m"},
        {"?p hasMotor _m  _m a Motor", "?p a Pump | ?p hasMotor _m, _m a Motor"},
        {"?p a Device  ?p a Pump  ?p hasPart _m", "?p a Pump"},
        {"?p feeds ?q  ?p a Pump  ?p hasPart ?m  ?p hasMotor ?m", "?p feeds ?q, ?p hasMotor ?m"},
        {"?p a Device  ?p hasMotor _m", "?p a Device, ?p hasMotor _m | ?p a Pump"},
        {"?p hasMotor _m  _m hasPart _r",
         "?p a Pump | ?p hasMotor _m, _m a Motor | ?p hasMotor _m, _m a Pump | "
         "?p hasMotor _m, _m hasPart _r"},
        {"?p hasMotor _m  ?q hasMotor _m", "?p a Pump, ?q = ?p | ?p hasMotor _m, ?q hasMotor _m"},
        {"?p hasMotor _m  b hasMotor _m", "?p = b, b a Pump | ?p hasMotor _m, b hasMotor _m"},
        {"b hasMotor _m  c hasMotor _m", "b hasMotor _m, c hasMotor _m"},
        {"_r a Rotor", "_ a Motor | _ a Pump | _r a Rotor"},
        {"?p a Pump  _m hasPart _r  _r a Rotor", "?p a Pump"},
        {"?p a Pump  ?m a Motor", "?p a Pump & ?m a Motor"},
        {"?p a Pump  ?p near ?p", "?p a Pump"},
        {"?p hasMotor _m  _m a ?class", "?p hasMotor _m, _m a ?class"},
        {"?p hasMotor _m  ?q hasMotor _m  ?q ?r b",
         "?p ?r b, ?p a Pump, ?q = ?p | ?p hasMotor _m, ?q ?r b, ?q hasMotor _m"},
        {"", ""},
    };
    for (const auto& [pattern, expected] : cases) {
        EXPECT_EQ(Example(pattern).rewritten(tbox), expected) << pattern;
    }
}

TEST(Rewriting, DropsAPartThatAnotherImplies) {
    const TBox tbox = tboxOf(exampleOntology(R"(
        :madeBy rdfs:domain :Observation .
        :System rdfs:subClassOf [owl:onProperty :hostedBy; owl:someValuesFrom :Platform] .
        :Platform rdfs:subClassOf [owl:onProperty :in; owl:someValuesFrom :Deployment] .)"));
    EXPECT_EQ(Example("?x a System  ?o madeBy ?x  _s hostedBy _p  _p in _d  ?o a Observation "
                      "_p a Platform  _d a Deployment")
                  .rewritten(tbox),
              "?o madeBy ?x, ?x a System");
}

TEST(Rewriting, RefusesAnExponentialUnion) {
    std::string turtle;
    std::string pattern;
    for (int arm = 0; arm < 20; ++arm) {
        turtle += fmt::format(
            ":A{0} rdfs:subClassOf [owl:onProperty :p{0}; owl:someValuesFrom owl:Thing] .", arm);
        pattern += fmt::format("?x p{0} _y{0} ", arm);
    }
    EXPECT_THAT([&] { Example(pattern).rewritten(tboxOf(exampleOntology(turtle))); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("too many rewritings")));
}

}  // namespace
}  // namespace starql::ontology
