#include "pg/model/model_version.hpp"

#include "base/interrupt.hpp"
#include "pg/guard.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "nodes/makefuncs.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
}

namespace starql::pg {
namespace {

TableVersion versionOf(const char* name) {
    Relation table = server([&] {
        return table_openrv(makeRangeVar(pstrdup("starql"), pstrdup(name), -1), AccessShareLock);
    });
    // A synchronised scan would start anywhere.
    TableScanDesc scan = server(
        [&] { return table_beginscan_strat(table, GetActiveSnapshot(), 0, nullptr, true, false); });
    TableVersion version{table->rd_rel->relfilenode};
    while (HeapTuple row = server([&] { return heap_getnext(scan, ForwardScanDirection); })) {
        checkInterrupt();
        version.push_back(std::uint64_t{ItemPointerGetBlockNumber(&row->t_self)} << 16U |
                          ItemPointerGetOffsetNumber(&row->t_self));
        version.push_back(HeapTupleHeaderGetRawXmin(row->t_data));
    }
    server([&] {
        table_endscan(scan);
        table_close(table, NoLock);
    });
    return version;
}

}  // namespace

ModelVersion currentModelVersion() {
    return {.prefixes = versionOf("stored_prefixes"),
            .ontologies = versionOf("stored_ontologies"),
            .graphs = versionOf("stored_graphs"),
            .mappingDocuments = versionOf("stored_mapping_documents"),
            .mappings = versionOf("stored_mappings"),
            .streams = versionOf("stored_streams"),
            .queries = versionOf("stored_queries")};
}

}  // namespace starql::pg
