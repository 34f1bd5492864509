#include "algebra/consistency/checks.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::consistency {
namespace {

using ontology::Concept;
using ontology::Role;

constexpr std::size_t maxChecks = 10'000;

/// A pair of classes is a join that SQL can do, but pairs grow with the square of the classes.
constexpr std::size_t maxPairsOfClasses = 100;

/// The values of the columns before `Subject`.
struct Finding {
    Fault fault;
    std::size_t axiom;
    std::size_t first;
    std::size_t second = first;

    auto operator<=>(const Finding&) const = default;
};

using Findings = std::set<Finding>;

constexpr Variable variableOf(Column column) {
    return static_cast<Variable>(column);
}

constexpr Variable subject = variableOf(Subject);
constexpr Variable object = variableOf(Object);

rdf::Term number(std::size_t value) {
    return rdf::literal(std::to_string(value), rdf::xsd::integer);
}

rdf::TriplePattern tripleOf(const Role& role, Variable from, Variable to) {
    return {role.inverse ? to : from, rdf::iri(role.property), role.inverse ? from : to};
}

template <typename... Operations>
Node joinOf(Node first, Operations... others) {
    Node join = over(Join{}, std::move(first));
    (join.inputs.push_back({.operation = std::move(others)}), ...);
    return join;
}

class CheckBuilder {
public:
    CheckBuilder(const Model& model, const Constraints& constraints, Scope scope, Texts& texts)
        : constraints_(&constraints), texts_(&texts), supply_(model, constraints.tbox, scope) {
        checks_.query.root.operation = Union{};
        for (const char* name : {"fault", "axiom", "first", "second", "subject", "object"}) {
            checks_.query.columns.push_back({name, checks_.query.variables.add(name)});
        }
    }

    Checks run() && {
        for (const auto& [condition, text] : constraints_->axioms) {
            checkInterrupt();
            const std::size_t axiom = texts_->idOf(text);
            std::visit([&](const auto& each) { add(each, axiom); }, condition);
        }
        addBrokenPromises();
        for (const auto& [basic, findings] : emptyConcepts_) {
            addCheck(membersOfAll({basic}), findings);
        }
        if (pairs_.size() > maxPairsOfClasses) {
            addPooledClasses();
        } else {
            for (const auto& [pair, findings] : pairs_) {
                addCheck(membersOfAll({pair.first, pair.second}), findings);
            }
        }
        return std::move(checks_);
    }

private:
    void add(const ontology::DisjointConcepts& disjoint, std::size_t axiom) {
        std::map<Concept, const Origins*> supplied;
        for (const Concept& basic : disjoint.concepts) {
            const Origins& origins = supply_.membersOf(basic);
            if (!origins.empty() && !supplied.emplace(basic, &origins).second) {
                requireEmpty(basic, {Fault::Classes, axiom, idOf(basic)});
            }
        }
        std::set<const Concept*> meeting;
        for (auto first = supplied.begin(); first != supplied.end(); ++first) {
            for (auto second = std::next(first); second != supplied.end(); ++second) {
                if (supply_.mayMeet(*first->second, *second->second)) {
                    meeting.insert({&first->first, &second->first});
                    addPair(first->first, second->first, axiom);
                }
            }
        }
        for (const Concept* basic : meeting) {
            pooled_[*basic].insert(axiom);
        }
    }

    void addPair(const Concept& first, const Concept& second, std::size_t axiom) {
        if (pairs_.size() <= maxPairsOfClasses) {
            const auto [low, high] = std::minmax({idOf(first), idOf(second)});
            pairs_[{first, second}].insert({Fault::Classes, axiom, low, high});
        }
    }

    void add(const ontology::DisjointRoles& disjoint, std::size_t axiom) {
        const std::vector<Role>& roles = disjoint.roles;
        for (auto first = roles.begin(); first != roles.end(); ++first) {
            for (auto second = std::next(first); second != roles.end(); ++second) {
                if (mayStartAlike(*first, *second) &&
                    (isData(*first) || isData(*second) ||
                     mayStartAlike(first->inverted(), second->inverted()))) {
                    const Fault fault =
                        *second == first->inverted() ? Fault::Asymmetry : Fault::Properties;
                    addCheck(pairsOfBoth(*first, *second),
                             {{fault, axiom, idOf(*first), idOf(*second)}});
                }
            }
        }
    }

    void add(const ontology::Irreflexive& irreflexive, std::size_t axiom) {
        const Role role{irreflexive.property};
        if (mayStartAlike(role, role.inverted())) {
            addCheck({Pattern{.triples = {tripleOf(role, subject, subject)}, .outputs = {subject}}},
                     {{Fault::Loop, axiom, idOf(role)}});
        }
    }

    void add(const ontology::Range& range, std::size_t axiom) {
        const Role role{range.property};
        if (supply_.mayViolate(range)) {
            addCheck(joinOf(pairsOfBoth(role, role),
                            Filter{call(Function::Not, {inDatatypes(object, range.range)})}),
                     {{Fault::Range, axiom, idOf(role)}});
        }
    }

    static void add(const ontology::NeedsValue& /*need*/, std::size_t /*axiom*/) {
        throw Error(ErrorCode::Internal, "a data range was not resolved");
    }

    void addBrokenPromises() {
        const std::vector<ontology::Promise>& promises = constraints_->tbox.promises();
        for (std::size_t index = 0; index < promises.size(); ++index) {
            for (const std::size_t axiom : constraints_->clashes.ofPromise[index]) {
                const Finding finding{Fault::Promise,
                                      texts_->idOf(constraints_->axioms[axiom].text),
                                      idOf(promises[index].successor)};
                for (const Concept& holder : promises[index].holders) {
                    checkInterrupt();
                    requireEmpty(holder, finding);
                }
            }
        }
    }

    void requireEmpty(const Concept& basic, const Finding& finding) {
        if (Supply::mayExist(supply_.membersOf(basic))) {
            emptyConcepts_[basic].insert(finding);
        }
    }

    /// All pairs at once: the memberships are joined with themselves, and then with the axioms.
    void addPooledClasses() {
        const Variable first = variableOf(FirstId);
        const Variable second = variableOf(SecondId);
        Node both = joinOf(memberships(first));
        both.inputs.push_back(memberships(second));
        both.inputs.push_back({Filter{call(Function::Less, {valueOf(first), valueOf(second)})}});
        const Values rest{{variableOf(FaultId), object},
                          {{number(static_cast<std::size_t>(Fault::Classes)), number(0)}}};
        checks_.query.root.inputs.push_back(
            joinOf(over(Distinct{{subject, first, second}}, std::move(both)), listings(first),
                   listings(second), rest));
    }

    /// Each member of each pooled concept, with the concept's id in `id`.
    Node memberships(Variable id) {
        Node all{.operation = Union{}};
        for (const auto& [basic, axioms] : pooled_) {
            checkSize(all, "Each class that could share a member with a disjoint one is a check.");
            all.inputs.push_back(
                joinOf(membersOfAll({basic}), Values{{id}, {{number(idOf(basic))}}}));
        }
        return all;
    }

    /// The id of each pooled concept, with each axiom that lists it.
    Values listings(Variable id) {
        Values values{.variables = {id, variableOf(AxiomId)}};
        for (const auto& [basic, axioms] : pooled_) {
            for (const std::size_t axiom : axioms) {
                checkInterrupt();
                values.rows.push_back({number(idOf(basic)), number(axiom)});
                checks_.axioms.insert(axiom);
            }
        }
        return values;
    }

    Node membersOfAll(const std::vector<Concept>& concepts) {
        Pattern pattern{.outputs = {subject}};
        for (const Concept& basic : concepts) {
            if (basic.kind == ontology::ConceptKind::Class) {
                pattern.triples.push_back({subject, rdf::iri(rdf::type), rdf::iri(basic.iri)});
            } else {
                pattern.unnamed.push_back(checks_.query.variables.add("other"));
                pattern.triples.push_back(tripleOf(roleOf(basic), subject, pattern.unnamed.back()));
            }
        }
        return {std::move(pattern)};
    }

    Node pairsOfBoth(const Role& first, const Role& second) {
        if (first == second || !(isData(first) || isData(second))) {
            return {Pattern{
                .triples = {tripleOf(first, subject, object), tripleOf(second, subject, object)},
                .outputs = {subject, object}}};
        }
        const Variable other = checks_.query.variables.add("other");
        Pattern pattern{
            .triples = {tripleOf(first, subject, object), tripleOf(second, subject, other)},
            .outputs = {subject, object, other}};
        Filter same{call(Function::SameTerm, {call(Function::DataValue, {valueOf(object)}),
                                              call(Function::DataValue, {valueOf(other)})})};
        return over(Distinct{{subject, object}}, joinOf({std::move(pattern)}, std::move(same)));
    }

    /// `matches` binds the object exactly if the faults of `findings` have one.
    void addCheck(Node matches, const Findings& findings) {
        checkSize(checks_.query.root,
                  "Each pair of disjoint properties that facts could share is one check.");
        const bool bindsObject = findings.begin()->fault >= Fault::Properties;
        Values values{.variables = {variableOf(FaultId), variableOf(AxiomId), variableOf(FirstId),
                                    variableOf(SecondId), object}};
        values.variables.resize(values.variables.size() - (bindsObject ? 1 : 0));
        for (const auto& [fault, axiom, first, second] : findings) {
            values.rows.push_back({number(static_cast<std::size_t>(fault)), number(axiom),
                                   number(first), number(second), number(0)});
            values.rows.back().resize(values.variables.size());
            checks_.axioms.insert(axiom);
        }
        checks_.query.root.inputs.push_back(joinOf(std::move(matches), std::move(values)));
    }

    static void checkSize(const Node& alternatives, const char* detail) {
        checkInterrupt();
        if (alternatives.inputs.size() == maxChecks) {
            throw Error(ErrorCode::LimitExceeded, "consistency needs more than {} checks",
                        maxChecks)
                .detail(detail);
        }
    }

    bool mayStartAlike(const Role& first, const Role& second) {
        return supply_.mayMeet(supply_.startsOf(first), supply_.startsOf(second));
    }

    [[nodiscard]] bool isData(const Role& role) const {
        return constraints_->tbox.isDataProperty(role.property);
    }

    std::size_t idOf(const Role& role) { return texts_->idOf(toString(role)); }

    std::size_t idOf(const Concept& basic) {
        return basic.kind == ontology::ConceptKind::Class
                   ? texts_->idOf(toString(basic))
                   : idOf(ontology::Successor{roleOf(basic)});
    }

    std::size_t idOf(ontology::Successor successor) {
        if (successor.datatypes.empty() && isData(successor.role)) {
            successor.datatypes = {std::string(rdf::rdfsLiteral)};
        }
        return texts_->idOf(toString(successor));
    }

    const Constraints* constraints_;
    Texts* texts_;
    Supply supply_;
    std::map<Concept, Findings> emptyConcepts_;
    /// The disjoint concepts that may share a member: by pair, up to one more than the limit,
    std::map<std::pair<Concept, Concept>, Findings> pairs_;
    /// and each with the axioms in which it may.
    std::map<Concept, std::set<std::size_t>> pooled_;
    Checks checks_;
};

}  // namespace

Checks checksOf(const Model& model, const Constraints& constraints, Scope scope, Texts& texts) {
    return CheckBuilder(model, constraints, scope, texts).run();
}

}  // namespace starql::algebra::consistency
