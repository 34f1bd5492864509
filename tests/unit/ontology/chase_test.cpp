// The rewriting against the definition: a pattern's answers are its matches in the chase.
#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/overloaded.hpp"
#include "ontology/example.hpp"
#include "ontology/rewriting.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

using rdf::Argument;
using rdf::TriplePattern;
using rdf::Variable;

constexpr int individuals = 3;  // The elements below this are named, by their digit.
constexpr int maxTriples = 5;
constexpr int maxExistentials = 4;
constexpr std::size_t maxElements = 60;

using Binding = std::map<Variable, int>;
using Answers = std::set<Binding>;

/// A class holds of its member as a property would of a loop.
struct Fact {
    std::string name;
    int subject = 0;
    int object = 0;
};

/// Applies the axioms one by one until nothing changes, down to a depth that no match can need.
class Chase {
public:
    void add(const std::string& name, int subject, int object) {
        changed_ |= facts_[name].emplace(subject, object).second;
    }

    /// False if it grows too large to search.
    bool run(const std::vector<Axiom>& axioms) {
        do {
            changed_ = false;
            for (std::size_t element = 0; element < depths_.size(); ++element) {
                add(std::string(owlThing), static_cast<int>(element), static_cast<int>(element));
            }
            for (const Axiom& axiom : axioms) {
                std::visit([&](const auto& it) { apply(it); }, axiom);
            }
        } while (changed_ && depths_.size() <= maxElements);
        return !changed_;
    }

    [[nodiscard]] int size() const { return static_cast<int>(depths_.size()); }

    [[nodiscard]] std::vector<Fact> factsAbout(int element) const {
        std::vector<Fact> found;
        for (const auto& [name, pairs] : facts_) {
            for (const auto& [subject, object] : pairs) {
                if (name != owlThing && (subject == element || object == element)) {
                    found.push_back({name, subject, object});
                }
            }
        }
        return found;
    }

    /// Adds the matches that extend `binding` and give only `unnamed` an unnamed element.
    void solve(std::span<const TriplePattern> triples, const std::vector<Variable>& unnamed,
               const Binding& binding, Answers& answers) {
        if (triples.empty()) {
            answers.insert(binding);
            return;
        }
        const auto& [subject, predicate, object] = triples.front();
        const bool isClass = predicate == Argument(rdf::iri(rdf::type));
        for (const auto& [from, to] :
             facts_[std::get<rdf::Term>(isClass ? object : predicate).text]) {
            Binding next = binding;
            if (bind(subject, from, unnamed, next) &&
                (isClass || bind(object, to, unnamed, next))) {
                solve(triples.subspan(1), unnamed, next, answers);
            }
        }
    }

    static bool bind(const Argument& argument, int element, const std::vector<Variable>& unnamed,
                     Binding& binding) {
        return match(
            argument, [&](const rdf::Term& term) { return term.text == std::to_string(element); },
            [&](Variable variable) {
                return (element < individuals || std::ranges::count(unnamed, variable) > 0) &&
                       binding.emplace(variable, element).first->second == element;
            });
    }

private:
    using Pairs = std::set<std::pair<int, int>>;

    std::set<int> members(const Concept& basic) {
        std::set<int> result;
        for (const auto& [subject, object] : facts_[basic.iri]) {
            result.insert(basic.kind == ConceptKind::Objects ? object : subject);
        }
        return result;
    }

    void link(const Role& role, int from, int to) {
        add(role.property, role.inverse ? to : from, role.inverse ? from : to);
    }

    void apply(const SubClass& axiom) {
        for (const int member : members(axiom.sub)) {
            add(axiom.super, member, member);
        }
    }

    void apply(const SubRole& axiom) {
        for (const auto& [from, to] : Pairs(facts_[axiom.sub.property])) {
            link(axiom.sub.inverse ? axiom.super.inverted() : axiom.super, from, to);
        }
    }

    static void apply(const auto& /*axiom*/) { FAIL() << "no such axiom is generated"; }

    void apply(const Reflexive& axiom) { apply(SubClass{namedClass(owlThing), axiom.property}); }

    void apply(const Existential& axiom) {
        for (const int member : members(axiom.sub)) {
            const int depth = depths_[static_cast<std::size_t>(member)];
            if (depth < maxExistentials + maxTriples && fired_.emplace(&axiom, member).second) {
                const int child = static_cast<int>(depths_.size());
                depths_.push_back(depth + 1);
                link(axiom.successor.role, member, child);
                for (const std::string& name : axiom.successor.classes) {
                    add(name, child, child);
                }
            }
        }
    }

    std::map<std::string, Pairs> facts_;
    std::vector<int> depths_ = std::vector<int>(individuals, 0);
    std::set<std::pair<const Existential*, int>> fired_;
    bool changed_ = false;
};

class RandomCase {
public:
    explicit RandomCase(unsigned seed) : random_(seed) {
        ontology_.classes = {"A", "B", "C"};
        ontology_.properties = {{"p", {}}, {"q", {}}, {"r", {}}};
        addAxioms();
    }

    /// Returns how many of the sets of facts that it tried had an answer by an unnamed element.
    unsigned check() {
        unsigned neededUnnamed = 0;
        for (int round = 0; round < 4; ++round) {
            Chase chase = randomFacts();
            if (!chase.run(ontology_.axioms)) {
                continue;
            }
            if (pattern_.empty()) {
                addPattern(chase);
                parts_ = rewrite(tboxOf(ontology_), pattern_, unnamed_, names_);
            }
            const Answers expected = answersTo({pattern_, {}}, unnamed_, chase);
            EXPECT_EQ(rewrittenAnswers(chase), expected);
            neededUnnamed += expected != answersTo({pattern_, {}}, {}, chase) ? 1 : 0;
        }
        return neededUnnamed;
    }

private:
    template <typename Item>
    Item anyOf(const std::vector<Item>& items) {
        return items[random_() % items.size()];
    }
    int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
    std::string anyClass() { return {"AABC"[below(4)]}; }
    Role anyRole() { return {{"ppqqr"[below(5)]}, below(3) == 0}; }
    Concept anyConcept() {
        if (below(25) == 0) {
            return namedClass(owlThing);
        }
        return below(3) == 0 ? some(anyRole()) : namedClass(anyClass());
    }

    void addAxioms() {
        std::vector<Axiom>& axioms = ontology_.axioms;
        for (int count = 2 + below(maxExistentials - 1); count > 0; --count) {
            Existential axiom{anyConcept(), {anyRole(), {}}};
            for (int classes = below(3); classes > 0; --classes) {
                axiom.successor.classes.push_back(anyClass());
            }
            axioms.emplace_back(axiom);
        }
        for (int count = below(3); count > 0; --count) {
            axioms.emplace_back(SubClass{anyConcept(), anyClass()});
        }
        for (int count = below(4); count > 0; --count) {
            axioms.emplace_back(SubRole{anyRole(), anyRole()});
        }
        if (below(8) == 0) {
            axioms.emplace_back(Reflexive{anyRole().property});
        }
    }

    Chase randomFacts() {
        Chase chase;
        for (int count = 1 + below(4); count > 0; --count) {
            const int subject = below(individuals);
            const bool isClass = below(3) > 0;
            const std::string name = isClass ? anyClass() : anyRole().property;
            chase.add(name, subject, isClass ? subject : below(individuals));
        }
        return chase;
    }

    /// Mostly a new variable, even for an element that has one, so that patterns fold.
    Argument argumentFor(int element) {
        std::vector<Argument>& known = arguments_[element];
        if (!known.empty() && below(3) == 0) {
            return anyOf(known);
        }
        if (element < individuals && below(6) == 0) {
            return known.emplace_back(rdf::iri(std::to_string(element)));
        }
        const Variable variable = names_.add("v");
        (below(element < individuals ? 3 : 20) < 2 ? named_ : unnamed_).push_back(variable);
        return known.emplace_back(variable);
    }

    /// A random pattern seldom matches, so this one follows a walk through the chase.
    void addPattern(const Chase& chase) {
        std::vector<int> visited{below(2) == 0 ? below(individuals) : below(chase.size())};
        argumentFor(visited.front());
        for (int count = 1 + below(maxTriples); count > 0; --count) {
            const int element = below(2) == 0 ? visited.back() : anyOf(visited);
            const Argument from =
                below(10) == 0 ? argumentFor(element) : anyOf(arguments_[element]);
            const std::vector<Fact> facts = chase.factsAbout(element);
            const Fact fact = facts.empty() || below(10) == 0 ? Fact{anyClass()} : anyOf(facts);
            if (ontology_.classes.contains(fact.name)) {
                pattern_.push_back({from, rdf::iri(rdf::type), rdf::iri(fact.name)});
                continue;
            }
            const bool forwards = fact.subject == element;
            const Argument to =
                argumentFor(visited.emplace_back(forwards ? fact.object : fact.subject));
            pattern_.push_back({forwards ? from : to, rdf::iri(fact.name), forwards ? to : from});
        }
    }

    Answers answersTo(const ConjunctiveQuery& query, const std::vector<Variable>& unnamed,
                      Chase& chase, const Binding& given = {}) const {
        Answers matches;
        chase.solve(query.triples, unnamed, given, matches);
        Answers answers;
        for (Binding binding : matches) {
            for (const auto& [variable, value] : query.equalities) {
                const auto* constant = std::get_if<rdf::Term>(&value);
                binding[variable] = constant != nullptr ? std::stoi(constant->text)
                                                        : binding.at(std::get<Variable>(value));
            }
            std::erase_if(
                binding, [&](const auto& it) { return std::ranges::count(named_, it.first) == 0; });
            answers.insert(binding);
        }
        return answers;
    }

    Answers rewrittenAnswers(Chase& chase) const {
        Answers answers{{}};
        for (const Alternatives& alternatives : parts_) {
            Answers extended;
            for (const Binding& given : answers) {
                for (const ConjunctiveQuery& query : alternatives) {
                    extended.merge(answersTo(query, {}, chase, given));
                }
            }
            answers = extended;
        }
        return answers;
    }

    std::mt19937 random_;
    Ontology ontology_;
    rdf::VariableNames names_;
    std::map<int, std::vector<Argument>> arguments_;  ///< By the element that they were made for.
    std::vector<Variable> named_;
    std::vector<Variable> unnamed_;
    std::vector<TriplePattern> pattern_;
    std::vector<Alternatives> parts_;
};

TEST(Rewriting, AgreesWithTheChase) {
    constexpr unsigned seeds = 400;
    unsigned neededUnnamed = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        neededUnnamed += RandomCase(seed).check();
    }
    EXPECT_GT(neededUnnamed, seeds / 4);
}

}  // namespace
}  // namespace starql::ontology
