// The functions behind the views whose rows are computed.
#include <map>
#include <string>
#include <vector>

#include "mapping/vocabulary.hpp"
#include "ontology/tbox.hpp"
#include "pg/arguments.hpp"
#include "pg/catalog.hpp"
#include "pg/documents.hpp"
#include "pg/scope.hpp"
#include "pg/spi.hpp"
#include "pg/text_rows.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {

STARQL_FUNCTION(starql_list_ignored_axioms) {
    TextRows rows(arguments);
    const SettingsScope settings;
    const Spi spi;
    for (const auto& [name, ontology] : loadOntologies(spi)) {
        for (const ontology::IgnoredAxiom& ignored : ontology.ignored) {
            rows.add({name, ignored.axiom, ignored.reason});
        }
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_list_vocabulary) {
    TextRows rows(arguments);
    const algebra::Model model = loadModel();
    std::vector<const ontology::Ontology*> ontologies;
    std::vector<rdf::Triple> assertions;
    for (const auto& [name, ontology] : model.ontologies) {
        ontologies.push_back(&ontology);
        assertions.insert(assertions.end(), ontology.assertions.begin(), ontology.assertions.end());
    }
    for (const auto& [name, triples] : model.graphs) {
        assertions.insert(assertions.end(), triples.begin(), triples.end());
    }
    const ontology::TBox tbox(ontologies);
    for (const auto& entry : mapping::vocabulary(tbox, model.mappings, assertions)) {
        rows.add({entry.iri, std::string(toString(entry.kind)), nonEmptyField(entry.datatype),
                  arrayField(entry.mappings)});
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_analyse_mappings) {
    TextRows rows(arguments);
    const algebra::Model model = loadModel();
    std::map<std::string, int> positions;
    for (const mapping::Mapping& mapping : model.mappings) {
        rows.add({mapping.document, std::to_string(++positions[mapping.document]),
                  mapping.time ? Field(mapping.time->stream) : std::nullopt,
                  mapping.failure ? Field(mapping.failure->message) : std::nullopt});
    }
    PG_RETURN_VOID();
}

}  // namespace starql::pg
