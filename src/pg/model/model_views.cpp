// The functions behind the views whose rows are computed.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "algebra/unfolding/knowledge.hpp"
#include "mapping/vocabulary.hpp"
#include "ontology/tbox.hpp"
#include "pg/arguments.hpp"
#include "pg/model/documents.hpp"
#include "pg/plan_cache.hpp"
#include "pg/result/result_set.hpp"
#include "pg/scope.hpp"
#include "pg/spi.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/array.h"
}

namespace starql::pg {
namespace {

std::optional<Datum> textOrNull(std::string_view text) {
    return text.empty() ? std::nullopt : std::optional(textDatum(text));
}

Datum textArray(const std::vector<std::string>& texts) {
    std::vector<Datum> elements(texts.size());
    std::ranges::transform(texts, elements.begin(), textDatum);
    return server([&] {
        return PointerGetDatum(construct_array(elements.data(), static_cast<int>(elements.size()),
                                               TEXTOID, -1, false, TYPALIGN_INT));
    });
}

}  // namespace

STARQL_FUNCTION(starql_analyse_ontologies) {
    ResultSet rows(arguments);
    const SettingsScope settings;
    const Spi spi;
    const ontology::Ontologies& ontologies = loadOntologies(spi);
    const ontology::Imports imports(ontologies);
    for (const auto& [name, ontology] : ontologies) {
        const std::set<std::string> missing = imports.missingFrom(ontology);
        rows.add({textDatum(name), Int64GetDatum(ontology.axiomsInUse), textOrNull(ontology.iri),
                  textOrNull(ontology.versionIri), textArray(ontology.imports),
                  textArray({missing.begin(), missing.end()})});
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_list_ignored_axioms) {
    ResultSet rows(arguments);
    const SettingsScope settings;
    const Spi spi;
    for (const auto& [name, ontology] : loadOntologies(spi)) {
        for (const ontology::IgnoredAxiom& ignored : ontology.ignored) {
            rows.add({textDatum(name), textDatum(ignored.axiom), textDatum(ignored.reason)});
        }
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_list_vocabulary) {
    ResultSet rows(arguments);
    const SharedModel model = currentModel();
    const ontology::TBox tbox(model->allOntologies());
    for (const auto& entry :
         mapping::vocabulary(tbox, model->mappings, algebra::unfolding::assertionsOf(*model))) {
        rows.add({textDatum(entry.iri), textDatum(toString(entry.kind)), textOrNull(entry.datatype),
                  textArray(entry.mappings)});
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_analyse_mappings) {
    ResultSet rows(arguments);
    const SharedModel model = currentModel();
    std::map<std::string, int> positions;
    for (const mapping::Mapping& mapping : model->mappings) {
        const int position = ++positions[mapping.document];
        rows.add({textDatum(mapping.document), Int32GetDatum(position),
                  textOrNull(mapping.time ? mapping.time->stream : ""),
                  textOrNull(mapping.failure ? mapping.failure->message : "")});
    }
    PG_RETURN_VOID();
}

STARQL_FUNCTION(starql_count_cache_use) {
    ResultSet rows(arguments);
    const PlanCacheStatistics plans = planCacheStatistics();
    rows.add({Int64GetDatum(mappingsAnalysed()), Int64GetDatum(plans.made),
              Int64GetDatum(plans.reused), Int64GetDatum(plans.kept)});
    PG_RETURN_VOID();
}

}  // namespace starql::pg
