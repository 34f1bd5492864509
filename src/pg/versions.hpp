// What differs between the versions of PostgreSQL that starql is built for, 15 to 18.
#pragma once

#include <utility>

#include "pg/postgres.hpp"

extern "C" {
#include "access/tupdesc.h"
#include "catalog/pg_namespace_d.h"
#include "miscadmin.h"
#include "nodes/parsenodes.h"
#include "storage/lock.h"
#include "utils/acl.h"
#include "utils/pg_locale.h"
#include "utils/tuplesort.h"
}

namespace starql::pg::versions {

/// For the walkers and mutators of trees.
template <typename Result>
auto callback(Result (*function)(Node*, void*)) {
#if PG_VERSION_NUM < 160000
    return reinterpret_cast<Result (*)()>(reinterpret_cast<void (*)()>(function));
#else
    return function;
#endif
}

/// What the columns of a join or a grouping stand for. NIL for other entries.
inline List* expressionsBehind(const RangeTblEntry& entry) {
#if PG_VERSION_NUM < 180000
    return entry.joinaliasvars;
#else
    return entry.rtekind == RTE_GROUP ? entry.groupexprs : entry.joinaliasvars;
#endif
}

/// The process's number, and that of the transaction within it.
inline std::pair<int, LocalTransactionId> transactionOf(const LockInstanceData& lock) {
#if PG_VERSION_NUM < 170000
    return {lock.backend, lock.lxid};
#else
    return {lock.vxid.procNumber, lock.vxid.localTransactionId};
#endif
}

/// Not if its constraint leaves older rows unchecked.
inline bool neverNull(TupleDesc columns, int index) {
#if PG_VERSION_NUM < 180000
    return TupleDescAttr(columns, index)->attnotnull;
#else
    return TupleDescCompactAttr(columns, index)->attnullability == ATTNULLABLE_VALID;
#endif
}

// The rest call the server.

/// Whether the current role may make `role` the owner of something.
inline bool mayBecome(Oid role) {
#if PG_VERSION_NUM < 160000
    return is_member_of_role(GetUserId(), role);
#else
    return member_can_set_role(GetUserId(), role);
#endif
}

inline AclResult checkSchemaUsage(Oid schema) {
#if PG_VERSION_NUM < 160000
    return pg_namespace_aclcheck(schema, GetUserId(), ACL_USAGE);
#else
    return object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE);
#endif
}

inline bool collatesAsC(Oid collation) {
#if PG_VERSION_NUM < 180000
    return lc_collate_is_c(collation);
#else
    return OidIsValid(collation) && pg_newlocale_from_collation(collation)->collate_is_c;
#endif
}

/// A copy, or 0 at the end. For a type that is passed by reference and never null.
inline Datum nextSorted(Tuplesortstate* sort) {
    Datum value = 0;
    bool isNull = false;
#if PG_VERSION_NUM < 160000
    tuplesort_getdatum(sort, true, &value, &isNull, nullptr);
#else
    tuplesort_getdatum(sort, true, true, &value, &isNull, nullptr);
#endif
    return value;
}

}  // namespace starql::pg::versions
