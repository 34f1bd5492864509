// Applies OWL's axioms as they are written, one by one, until nothing changes. It shares no code
// with the normal form or with the value spaces.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ontology/axiom.hpp"
#include "ontology/construct.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::test {

/// A set of the values -1, 5, 1.5, "x" and 5.0e0, which tell the datatypes below apart.
using Samples = unsigned;
constexpr Samples allSamples = 0b11111;

inline std::string xsd(std::string_view name) {
    return std::string(rdf::xsdNamespace).append(name);
}

inline const std::map<std::string, Samples> sampleDatatypes{
    {xsd("nonNegativeInteger"), 0b10},
    {xsd("integer"), 0b11},
    {xsd("decimal"), 0b111},
    {xsd("string"), 0b1000},
    {"x:defined", 0b11},
    {std::string(rdf::rdfsLiteral), allSamples}};

inline const std::map<rdf::Term, Samples> sampleLiterals{
    {rdf::literal("-1", xsd("integer")), 0b1},   {rdf::literal("5", xsd("int")), 0b10},
    {rdf::literal("5.0", xsd("decimal")), 0b10}, {rdf::literal("1.5", xsd("decimal")), 0b100},
    {rdf::literal("x", xsd("string")), 0b1000},  {rdf::literal("5", xsd("double")), 0b10000}};

/// Stands for any range that a promised value cannot be in.
constexpr std::string_view someRange = "DataPropertyRange";

class OwlChase {
public:
    using Construct = ontology::Construct;
    /// Axioms, each with the named individual at or below which it is violated.
    using Violations = std::set<std::pair<std::string, std::string>>;

    explicit OwlChase(std::span<const rdf::Triple> facts) {
        for (const auto& [subject, predicate, object] : facts) {
            const int from = elementOf(subject);
            predicate.text == rdf::type ? add(object.text, from, from)
                                        : add(predicate.text, from, elementOf(object));
        }
    }

    /// False if the model grows too large.
    bool run(std::span<const Construct> axioms) {
        do {
            changed_ = false;
            for (int element = 0; element < size(); ++element) {
                if (!at(element).isValue) {
                    add(std::string(ontology::owlThing), element, element);
                }
            }
            for (const Construct& axiom : axioms) {
                axiom_ = &axiom;
                apply(axiom.keyword, axiom.arguments);
            }
        } while (changed_ && size() <= maxElements);
        return !changed_;
    }

    [[nodiscard]] const Violations& violations() const { return violations_; }

    /// The named values of variable 0 in the matches that extend `binding`.
    std::set<rdf::Term> answers(std::span<const rdf::TriplePattern> triples,
                                const std::map<rdf::Argument, int>& binding = {}) {
        if (triples.empty()) {
            const Element& answer = at(binding.at(rdf::Variable{}));
            return answer.depth == 0 ? std::set{answer.name} : std::set<rdf::Term>{};
        }
        const auto& [subject, predicate, object] = triples.front();
        const bool isClass = predicate == rdf::Argument(rdf::iri(rdf::type));
        std::set<rdf::Term> found;
        for (const auto& [from, to] :
             pairsOf(ontology::leaf(std::get<rdf::Term>(isClass ? object : predicate)))) {
            auto next = binding;
            if (next.emplace(subject, from).first->second == from &&
                (isClass || next.emplace(object, to).first->second == to)) {
                found.merge(answers(triples.subspan(1), next));
            }
        }
        return found;
    }

private:
    using Arguments = std::span<const Construct>;
    using Pairs = std::set<std::pair<int, int>>;

    static constexpr int maxElements = 40;
    static constexpr int maxDepth = 9;

    struct Element {
        rdf::Term name;  ///< Its own, or that of the named individual above it.
        int depth = 0;
        bool isValue = false;
        Samples stated = 0;    ///< The values that it may be by its literal or its promise,
        Samples possible = 0;  ///< and by the ranges too.
    };

    [[nodiscard]] int size() const { return static_cast<int>(elements_.size()); }
    Element& at(int element) { return elements_.at(static_cast<std::size_t>(element)); }

    int elementOf(const rdf::Term& term) {
        const auto [entry, isNew] = named_.try_emplace(term, size());
        if (isNew) {
            const bool isValue = term.kind == rdf::TermKind::Literal;
            const Samples value = isValue ? sampleLiterals.at(term) : 0;
            elements_.push_back({term, 0, isValue, value, value});
        }
        return entry->second;
    }

    void add(const std::string& name, int from, int to) {
        changed_ |= facts_[name].emplace(from, to).second;
    }

    void link(const Construct& role, int from, int to) {
        role.isIri() ? add(role.term.text, from, to) : link(role.arguments[0], to, from);
    }

    void violate(int element) { violations_.emplace(toString(*axiom_), at(element).name.text); }

    Pairs pairsOf(const Construct& role) {
        Pairs pairs;
        if (role.isIri(ontology::topObjectProperty)) {
            for (const int from : everyone()) {
                for (const int to : everyone()) {
                    pairs.emplace(from, to);
                }
            }
        } else if (role.isIri()) {
            pairs = facts_[role.term.text];
        } else {
            for (const auto& [from, to] : pairsOf(role.arguments[0])) {
                pairs.emplace(to, from);
            }
        }
        return pairs;
    }

    static Samples samplesOf(const Construct& range) {
        return range.isIri() ? sampleDatatypes.at(range.term.text)
                             : samplesOf(range.arguments[0]) & samplesOf(range.arguments[1]);
    }

    std::set<int> everyone() { return membersOf(ontology::leaf(rdf::iri(ontology::owlThing))); }

    std::set<int> membersOf(const Construct& sub) {
        std::set<int> members;
        if (sub.keyword == "ObjectUnionOf") {
            members = membersOf(sub.arguments[0]);
            members.merge(membersOf(sub.arguments[1]));
            return members;
        }
        for (const auto& [from, to] : pairsOf(sub.isIri() ? sub : sub.arguments[0])) {
            if (sub.keyword != "DataSomeValuesFrom" ||
                (at(to).possible & ~samplesOf(sub.arguments[1])) == 0) {
                members.insert(from);
            }
        }
        return members;
    }

    void include(int element, const Construct& super) {
        if (super.isIri(ontology::owlNothing)) {
            violate(element);
        } else if (super.isIri()) {
            add(super.term.text, element, element);
        } else if (super.keyword == "ObjectIntersectionOf") {
            include(element, super.arguments[0]);
            include(element, super.arguments[1]);
        } else if (super.keyword == "ObjectComplementOf") {
            if (membersOf(super.arguments[0]).contains(element)) {
                violate(element);
            }
        } else if (at(element).depth < maxDepth) {
            keepPromise(element, super);
        }
    }

    void keepPromise(int element, const Construct& promise) {
        const bool isValue = promise.keyword == "DataSomeValuesFrom";
        const auto [entry, isNew] = children_.try_emplace({&promise, element}, size());
        if (isNew) {
            const Samples values = isValue ? samplesOf(promise.arguments[1]) : 0;
            elements_.push_back({at(element).name, at(element).depth + 1, isValue, values, values});
            link(promise.arguments[0], element, entry->second);
        }
        if (!isValue) {
            include(entry->second, promise.arguments[1]);
        } else if (at(entry->second).stated == 0) {
            violate(element);
        }
    }

    void apply(std::string_view keyword, Arguments arguments) {
        if (keyword == "SubClassOf") {
            for (const int member : membersOf(arguments[0])) {
                include(member, arguments[1]);
            }
        } else if (keyword == "ClassAssertion") {
            include(elementOf(arguments[1].term), arguments[0]);
        } else if (keyword == "DisjointClasses") {
            std::set<int> seen;
            for (const Construct& each : arguments) {
                for (const int member : membersOf(each)) {
                    seen.insert(member).second ? void() : violate(member);
                }
            }
        } else if (keyword == "ReflexiveObjectProperty") {
            for (const int element : everyone()) {
                link(arguments[0], element, element);
            }
        } else if (keyword != "DatatypeDefinition") {
            for (const auto& [from, to] : pairsOf(arguments[0])) {
                applyToPair(keyword, arguments, from, to);
            }
        }
    }

    void applyToPair(std::string_view keyword, Arguments arguments, int from, int to) {
        if (keyword.starts_with("Sub")) {
            link(arguments[1], from, to);
        } else if (keyword.ends_with("Domain")) {
            include(from, arguments[1]);
        } else if (keyword == "ObjectPropertyRange") {
            include(to, arguments[1]);
        } else if (keyword == "DataPropertyRange") {
            narrow(from, at(to), samplesOf(arguments[1]));
        } else if (keyword == "IrreflexiveObjectProperty") {
            from == to ? violate(from) : void();
        } else if (keyword == "AsymmetricObjectProperty") {
            if (pairsOf(arguments[0]).contains({to, from})) {
                violate(at(from).name < at(to).name ? from : to);
            }
        } else if (std::ranges::any_of(pairsOf(arguments[1]), [&](const auto& other) {
                       return other.first == from && same(other.second, to);
                   })) {
            violate(from);
        }
    }

    bool same(int left, int right) {
        return left == right || (at(left).isValue && at(left).depth + at(right).depth == 0 &&
                                 at(left).stated == at(right).stated);
    }

    void narrow(int holder, Element& value, Samples range) {
        if (value.depth == 0) {
            (value.stated & range) == 0 ? violate(holder) : void();
            return;
        }
        changed_ |= (value.possible & ~range) != 0;
        value.possible &= range;
        if (value.possible == 0 && value.stated != 0) {
            violations_.emplace(someRange, value.name.text);
        }
    }

    std::vector<Element> elements_;
    std::map<rdf::Term, int> named_;
    std::map<std::string, Pairs> facts_;  ///< A class holds of its member as of a loop.
    std::map<std::pair<const Construct*, int>, int> children_;
    const Construct* axiom_ = nullptr;
    Violations violations_;
    bool changed_ = false;
};

}  // namespace starql::test
