#include "ontology/normalize.hpp"

#include <set>
#include <span>

#include "base/interrupt.hpp"
#include "ontology/expressions.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

using Arguments = std::span<const Construct>;

template <typename Visit>
void forEachPair(Arguments arguments, Visit visit) {
    for (const Construct& first : arguments) {
        for (const Construct& second : arguments) {
            if (&first != &second) {
                visit(first, second);
            }
        }
    }
}

class Normalizer : ExpressionReducer {
public:
    Normalizer(const Construct& axiom, Ontology& ontology)
        : ExpressionReducer(axiom, ontology), axiom_(&axiom), ontology_(&ontology) {}

    void run() {
        const auto& [keyword, arguments, term] = *axiom_;
        if (keyword == "Declaration") {
            declare(arguments.front());
            return;
        }
        if (!addClassAxiom(keyword, arguments) && !addPropertyAxiom(keyword, arguments) &&
            !addCharacteristic(keyword, arguments) && !addDataAxiom(keyword, arguments) &&
            !addAssertion(keyword, arguments)) {
            omit(*axiom_);
        }
        ontology_->axiomsInUse += reason().empty() || isUsed() ? 1 : 0;
        if (!reason().empty()) {
            ontology_->ignored.push_back(
                {toString(*axiom_),
                 reason() + (isUsed() ? "; the rest of the axiom is used" : "")});
        }
    }

private:
    void declare(const Construct& entity) {
        const std::string& iri = entity.arguments.front().term.text;
        if (entity.keyword == "Class") {
            noteClass(iri);
        } else if (entity.keyword == "ObjectProperty") {
            noteProperty(iri, PropertyKind::Object);
        } else if (entity.keyword == "DataProperty") {
            noteProperty(iri, PropertyKind::Data);
        } else if (entity.keyword == "Property") {
            noteProperty(iri, PropertyKind::Unknown);
        }
    }

    bool addClassAxiom(std::string_view keyword, Arguments arguments) {
        if (keyword == "SubClassOf") {
            includeClass(arguments[0], arguments[1]);
        } else if (keyword == "EquivalentClasses") {
            forEachPair(arguments, [&](const Construct& sub, const Construct& super) {
                includeClass(sub, super);
            });
        } else if (keyword == "DisjointClasses") {
            addDisjointClasses(arguments);
        } else if (keyword == "DisjointUnion") {
            omit(*axiom_);
            for (const Construct& part : arguments.subspan(1)) {
                includeClass(part, arguments[0]);
            }
            addDisjointClasses(arguments.subspan(1));
        } else {
            return false;
        }
        return true;
    }

    bool addPropertyAxiom(std::string_view keyword, Arguments arguments) {
        const PropertyKind kind = keyword.find("Data") == std::string_view::npos
                                      ? PropertyKind::Unknown
                                      : PropertyKind::Data;
        if (keyword == "SubObjectPropertyOf" || keyword == "SubDataPropertyOf") {
            includeProperty(arguments[0], arguments[1], kind);
        } else if (keyword.starts_with("Equivalent")) {
            forEachPair(arguments, [&](const Construct& sub, const Construct& super) {
                includeProperty(sub, super, kind);
            });
        } else if (keyword == "InverseObjectProperties") {
            const Construct inverse{"ObjectInverseOf", {arguments[1]}};
            includeProperty(arguments[0], inverse, PropertyKind::Object);
            includeProperty(inverse, arguments[0], PropertyKind::Object);
        } else if (keyword.starts_with("Disjoint")) {
            addDisjointProperties(arguments, kind);
        } else if (keyword.ends_with("PropertyDomain") || keyword == "ObjectPropertyRange") {
            const bool isRange = keyword == "ObjectPropertyRange";
            if (const auto role = roleOf(arguments[0], isRange ? PropertyKind::Object : kind)) {
                include({some(isRange ? role->inverted() : *role)}, arguments[1]);
            }
        } else {
            return false;
        }
        return true;
    }

    bool addCharacteristic(std::string_view keyword, Arguments arguments) {
        if (keyword != "SymmetricObjectProperty" && keyword != "AsymmetricObjectProperty" &&
            keyword != "ReflexiveObjectProperty" && keyword != "IrreflexiveObjectProperty") {
            return false;
        }
        if (const auto role = roleOf(arguments[0], PropertyKind::Object)) {
            if (keyword.starts_with("Symmetric")) {
                emit(SubRole{*role, role->inverted()});
            } else if (keyword.starts_with("Asymmetric")) {
                forbid(DisjointRoles{{*role, role->inverted()}});
            } else if (keyword.starts_with("Reflexive")) {
                emit(Reflexive{role->property});
            } else {
                forbid(Irreflexive{role->property});
            }
        }
        return true;
    }

    bool addDataAxiom(std::string_view keyword, Arguments arguments) {
        bool isExact = true;
        if (keyword == "DataPropertyRange") {
            const auto role = roleOf(arguments[0], PropertyKind::Data);
            DataRange range = dataRangeOf(arguments[1], isExact);
            if (role && !range.empty()) {
                forbid(Range{role->property, std::move(range)});
            }
        } else if (keyword == "DatatypeDefinition" && arguments[0].isIri()) {
            DataRange range = dataRangeOf(arguments[1], isExact);
            const bool saysNothing = range.empty();
            DatatypeDefinition definition{arguments[0].term.text, std::move(range), isExact};
            saysNothing ? define(std::move(definition)) : emit(std::move(definition));
        } else {
            return false;
        }
        return true;
    }

    bool addAssertion(std::string_view keyword, Arguments arguments) {
        if (keyword == "ClassAssertion") {
            assertClass(arguments[0], arguments[1]);
        } else if (keyword == "DifferentIndividuals") {
            // Nothing in OWL 2 QL equates two names.
            std::set<rdf::Term> seen;
            for (const Construct& individual : arguments) {
                checkInterrupt();
                if (!seen.insert(individual.term).second) {
                    include(nominal(individual), leaf(rdf::iri(owlNothing)));
                }
            }
        } else {
            return false;
        }
        return true;
    }

    void assertClass(const Construct& expression, const Construct& individual) {
        checkInterrupt();
        if (expression.isIri() && !expression.isIri(owlNothing)) {
            noteClass(expression.term.text);
            state(individual.term, rdf::type, expression.term);
        } else if (expression.keyword == "ObjectIntersectionOf") {
            for (const Construct& part : expression.arguments) {
                assertClass(part, individual);
            }
        } else if (!expression.keyword.ends_with("HasValue")) {
            include(nominal(individual), expression);
        } else if (const auto role = roleOf(expression.arguments[0], PropertyKind::Unknown)) {
            const rdf::Term& value = expression.arguments[1].term;
            state(role->inverse ? value : individual.term, role->property,
                  role->inverse ? individual.term : value);
        }
    }

    void includeClass(const Construct& sub, const Construct& super) {
        if (super.isIri(owlNothing) && sub.keyword == "ObjectIntersectionOf" &&
            sub.arguments.size() == 2) {
            addDisjointClasses(sub.arguments);
        } else if (!sub.isIri(owlNothing)) {
            include(subConcepts(sub), super);
        }
    }

    /// The members of a union need not be disjoint from each other.
    void addDisjointClasses(Arguments classes) {
        DisjointConcepts singles;
        std::vector<std::vector<Concept>> unions;
        for (const Construct& expression : classes) {
            std::vector<Concept> members = subConcepts(expression);
            if (members.size() == 1) {
                singles.concepts.push_back(std::move(members.front()));
            } else {
                unions.push_back(std::move(members));
            }
        }
        std::vector<Concept> earlier = singles.concepts;
        for (const std::vector<Concept>& members : unions) {
            exclude(earlier, members);
            earlier.insert(earlier.end(), members.begin(), members.end());
        }
        if (singles.concepts.size() > 1) {
            forbid(std::move(singles));
        }
    }

    void addDisjointProperties(Arguments properties, PropertyKind kind) {
        DisjointRoles disjoint;
        for (const Construct& expression : properties) {
            if (auto role = roleOf(expression, kind)) {
                disjoint.roles.push_back(std::move(*role));
            }
        }
        if (disjoint.roles.size() > 1) {
            forbid(std::move(disjoint));
        }
    }

    void includeProperty(const Construct& sub, const Construct& super, PropertyKind kind) {
        const auto from = roleOf(sub, kind);
        if (!from || super.isIri(topObjectProperty) || super.isIri(topDataProperty)) {
            return;
        }
        if (const auto to = roleOf(super, kind); to && isBottom(*to)) {
            forbid(DisjointRoles{{*from, *from}});
        } else if (to && !isBottom(*from)) {
            emit(SubRole{*from, *to});
        }
    }

    const Construct* axiom_;
    Ontology* ontology_;
};

}  // namespace

void normalize(const Construct& axiom, Ontology& ontology) {
    Normalizer(axiom, ontology).run();
}

}  // namespace starql::ontology
