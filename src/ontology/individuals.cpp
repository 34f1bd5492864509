#include "ontology/individuals.hpp"

#include "base/interrupt.hpp"
#include "ontology/axiom.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {

void assertDeclared(std::set<rdf::Term> individuals, std::vector<rdf::Triple>& assertions) {
    for (const auto& [subject, predicate, object] : assertions) {
        checkInterrupt();
        individuals.erase(subject);
        if (predicate.text != rdf::type) {
            individuals.erase(object);
        }
    }
    for (const rdf::Term& individual : individuals) {
        checkInterrupt();
        assertions.push_back({individual, rdf::iri(rdf::type), rdf::iri(owlThing)});
    }
}

}  // namespace starql::ontology
