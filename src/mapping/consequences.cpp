#include "mapping/consequences.hpp"

#include "base/interrupt.hpp"

namespace starql::mapping {
namespace {

std::string_view textOf(const std::optional<rdf::Term>& term) {
    return term ? term->text : std::string_view();
}

rdf::TripleView conclusionOf(const Rule& rule, const rdf::TripleView& premise) {
    rdf::TripleView conclusion{};
    for (std::size_t place = 0; place < conclusion.size(); ++place) {
        const Origin& origin = rule.conclusion.at(place);
        const auto* constant = std::get_if<rdf::Term>(&origin);
        conclusion.at(place) =
            constant != nullptr ? constant : premise.at(std::get<std::size_t>(origin));
    }
    return conclusion;
}

}  // namespace

Consequences::Consequences(const ontology::TBox& tbox)
    : rules_(rulesFor(tbox, {rdf::Variable{0}, rdf::Variable{1}, rdf::Variable{2}})) {
    for (const Rule& rule : rules_) {
        checkInterrupt();
        index_[{textOf(rule.premise.predicate), textOf(rule.premise.object)}].push_back(&rule);
    }
}

void Consequences::visit(const rdf::TripleView& triple,
                         const std::function<void(const rdf::TripleView&)>& visitor) const {
    const rdf::Term& predicate = *triple[predicatePlace];
    const rdf::Term& object = *triple[objectPlace];
    const bool typing = isType(predicate);
    const bool hasIndividual = !typing && object.kind != rdf::TermKind::Literal;
    const auto apply = [&](std::string_view property, std::string_view classIri) {
        const auto found = index_.find({property, classIri});
        if (found == index_.end()) {
            return;
        }
        for (const Rule* rule : found->second) {
            checkInterrupt();
            const Premise& premise = rule->premise;
            const bool dependsOnTerms = premise.subject || !premise.datatypes.empty();
            if (dependsOnTerms ? premise.holdsOf(triple)
                               : hasIndividual || !premise.objectIsIndividual) {
                visitor(conclusionOf(*rule, triple));
            }
        }
    };
    apply({}, {});
    apply(predicate.text, {});
    if (typing && object.kind == rdf::TermKind::Iri) {
        apply(predicate.text, object.text);
    }
}

}  // namespace starql::mapping
