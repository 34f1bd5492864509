#include "pg/live/static_watch.hpp"

#include <boost/container_hash/hash.hpp>

#include "pg/guard.hpp"
#include "pg/live/relations.hpp"
#include "pg/scan/server_database.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/relation.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t maxJoinedBytes = std::size_t{16} << 20;

/// Of the places and creators of the visible rows. It reads no column, so it needs no grant.
std::uint64_t digestOfVersions(Relation table) {
    std::uint64_t digest = 0;
    TupleTableSlot* row = table_slot_create(table, nullptr);
    TableScanDesc scan = table_beginscan(table, GetActiveSnapshot(), 0, nullptr);
    while (table_scan_getnextslot(scan, ForwardScanDirection, row)) {
        CHECK_FOR_INTERRUPTS();
        bool isNull = false;
        std::size_t hash = slot_getsysattr(row, MinTransactionIdAttributeNumber, &isNull);
        boost::hash_combine(hash, ItemPointerGetBlockNumber(&row->tts_tid));
        boost::hash_combine(hash, ItemPointerGetOffsetNumber(&row->tts_tid));
        digest += hash;
    }
    table_endscan(scan);
    ExecDropSingleTupleTableSlot(row);
    return digest;
}

std::uint64_t digestIfSmall(Oid relation) {
    Relation table = try_relation_open(relation, AccessShareLock);
    if (table == nullptr) {
        return 0;
    }
    const bool small = table->rd_tableam == GetHeapamTableAmRoutine() &&
                       RelationGetNumberOfBlocks(table) <= maxJoinedBytes / BLCKSZ;
    const std::uint64_t digest = small ? digestOfVersions(table) : 0;
    relation_close(table, NoLock);
    return digest;
}

}  // namespace

StaticWatch::StaticWatch(const std::string& owner, const PreparedQuery& query,
                         std::span<const mapping::Stream> streams) {
    std::vector<std::string> reads;
    for (const algebra::Read& read : query.script.reads) {
        if (read.stream.empty()) {
            reads_.push_back({owner, query.searchPath, read.sql});
        } else {
            reads.push_back(read.sql);
        }
    }
    joined_ = ReadRelations(reads).all();
    for (const mapping::Stream& stream : streams) {
        const std::vector<Oid> growing = tablesBehind(stream.relation, stream.timeColumn);
        std::erase_if(joined_,
                      [&](Oid table) { return std::ranges::binary_search(growing, table); });
    }
}

std::uint64_t StaticWatch::digest(Digests& known) const {
    std::size_t digest = 0;
    for (const Digests::key_type& read : reads_) {
        const auto found = known.find(read);
        boost::hash_combine(
            digest, found != known.end() ? found->second : known[read] = digestOfRows(read.back()));
    }
    for (const Oid relation : joined_) {
        boost::hash_combine(digest, server([&] { return digestIfSmall(relation); }));
    }
    return digest;
}

}  // namespace starql::pg
