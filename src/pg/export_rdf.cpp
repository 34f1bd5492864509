// starql_export_rdf. The server sorts the lines, on disk if need be, which brings equal ones
// together.
#include <string>

#include "base/interrupt.hpp"
#include "engine/quad_writer.hpp"
#include "pg/arguments.hpp"
#include "pg/model/model_cache.hpp"
#include "pg/result/result_set.hpp"
#include "pg/scan/server_database.hpp"
#include "pg/scope.hpp"
#include "pg/script_mappings.hpp"
#include "pg/workspace.hpp"

#include "pg/versions.hpp"

extern "C" {
#include "catalog/pg_collation_d.h"
#include "catalog/pg_operator_d.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/tuplesort.h"
}

namespace starql::pg {
namespace {

/// After an error, the abort frees its memory and its files.
class LineSet {
public:
    LineSet()
        : sort_(server([] {
              return tuplesort_begin_datum(TEXTOID, TextLessOperator, C_COLLATION_OID, false,
                                           work_mem, nullptr, TUPLESORT_NONE);
          })) {}

    void add(std::string_view line) {
        const Datum text = textDatum(line);
        server([&] {
            tuplesort_putdatum(sort_, text, false);
            pfree(DatumGetPointer(text));
        });
    }

    void moveTo(ResultSet& rows) && {
        server([&] { tuplesort_performsort(sort_); });
        Datum previous = 0;
        for (Datum line = next(); line != 0; line = next()) {
            checkInterrupt();
            if (previous == 0 || !server([&] { return datumIsEqual(line, previous, false, -1); })) {
                bool isNull = false;
                rows.add(&line, &isNull);
            }
            if (previous != 0) {
                server([&] { pfree(DatumGetPointer(previous)); });
            }
            previous = line;
        }
        server([&] { tuplesort_end(sort_); });
    }

private:
    /// A copy, or 0 at the end.
    Datum next() {
        return server([&] { return versions::nextSorted(sort_); });
    }

    Tuplesortstate* sort_;
};

void writeFacts(const SessionModel& model, engine::QuadWriter& writer) {
    for (const auto& [name, ontology] : model.ontologies) {
        writer.write(rdf::TripleStore(ontology.assertions), fmt::format("ontology \"{}\"", name));
    }
    for (const auto& [name, triples] : model.graphs) {
        writer.write(triples, fmt::format("graph \"{}\"", name));
    }
    for (std::size_t index = 0; index < model.mappings.size(); ++index) {
        const SettingsScope scope({{"search_path", searchPathOf({model.origins[index].get()})}});
        engine::Workspace workspace = workspaceFor(nullptr);
        ServerDatabase database(workspace);
        writer.write(model.mappings[index], database, workspace);
        database.closePortals();
    }
}

}  // namespace

STARQL_FUNCTION(starql_export_rdf) {
    const bool inferred = arguments.boolean(0);
    ResultSet rows(arguments);
    const SharedModel model = loadModel();
    LineSet lines;
    engine::QuadWriter writer(inferred ? ontology::TBox(model->allOntologies()) : ontology::TBox(),
                              [&](std::string_view line) { lines.add(line); });
    writeFacts(*model, writer);
    std::move(lines).moveTo(rows);
    PG_RETURN_VOID();
}

}  // namespace starql::pg
