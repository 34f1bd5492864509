#include "pg/describing/relation.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/describing/keys.hpp"
#include "pg/guard.hpp"
#include "pg/scan/column_reader.hpp"

#include "pg/describing/tree.hpp"
#include "pg/versions.hpp"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/stratnum.h"
#include "access/transam.h"
#include "catalog/pg_am.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "rewrite/rewriteHandler.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "utils/typcache.h"
}

namespace starql::pg {
namespace {

constexpr int maxViewDepth = 16;

/// A copy of the fixed part of a catalog row; zeroes if the object has just been dropped.
template <typename Row>
Row catalogRow(SysCacheIdentifier cache, Oid object) {
    return server([&] {
        Row row{};
        HeapTuple tuple = SearchSysCache1(cache, ObjectIdGetDatum(object));
        if (HeapTupleIsValid(tuple)) {
            row = *reinterpret_cast<const Row*>(GETSTRUCT(tuple));
            ReleaseSysCache(tuple);
        }
        return row;
    });
}

sql::RelationName nameOf(const FormData_pg_class& relation) {
    return {.schema = fromServer(
                server([&] { return get_namespace_name_or_temp(relation.relnamespace); })),
            .name = fromServer(NameStr(relation.relname))};
}

bool isDeterministic(Oid collation) {
    return !OidIsValid(collation) ||
           server([&] { return get_collation_isdeterministic(collation); });
}

/// The relations that a scan reads.
struct Family {
    /// Children by plain inheritance, which need not keep any constraint of their parent.
    bool hasChildren = false;
    bool hasForeignTable = false;
    std::optional<double> rows;
};

Family familyOf(Relation relation, bool only) {
    const Oid root = RelationGetRelid(relation);
    const std::vector<Oid> members =
        only || !relation->rd_rel->relhassubclass ? std::vector<Oid>{root} : withDescendants(root);
    Family family{.hasChildren =
                      members.size() > 1 && relation->rd_rel->relkind != RELKIND_PARTITIONED_TABLE};
    for (const Oid member : members) {
        checkInterrupt();
        const auto row = catalogRow<FormData_pg_class>(RELOID, member);
        family.hasForeignTable |= row.relkind == RELKIND_FOREIGN_TABLE;
        if (row.relkind != RELKIND_PARTITIONED_TABLE && row.reltuples >= 0) {
            family.rows = family.rows.value_or(0) + row.reltuples;
        }
    }
    return family;
}

/// Whether values that differ for the index also differ for the column's own `=`.
bool hasColumnEquality(Relation index, int position, const FormData_pg_attribute& attribute) {
    const Oid input = index->rd_opcintype[position];
    const bool sameOperator = server([&] {
        return get_opfamily_member(index->rd_opfamily[position], input, input,
                                   BTEqualStrategyNumber) ==
               lookup_type_cache(attribute.atttypid, TYPECACHE_EQ_OPR)->eq_opr;
    });
    return sameOperator && (index->rd_indcollation[position] == attribute.attcollation ||
                            isDeterministic(attribute.attcollation));
}

std::optional<sql::Key> keyOf(Relation index, Relation relation, const DescribedRelation& columns) {
    const FormData_pg_index& form = *index->rd_index;
    if (!form.indisunique || !form.indisvalid || !form.indimmediate ||
        index->rd_rel->relam != BTREE_AM_OID || !server([&] {
            return heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
        })) {
        return std::nullopt;
    }
    sql::Key key;
    for (int position = 0; position < form.indnkeyatts; ++position) {
        const int attribute = form.indkey.values[position];
        const bool isExpression = attribute <= 0;
        if (isExpression ||
            !hasColumnEquality(index, position, *TupleDescAttr(relation->rd_att, attribute - 1))) {
            return std::nullopt;
        }
        key.push_back(columns.column(attribute));
    }
    return key;
}

std::vector<sql::Key> keysOf(Relation relation, const DescribedRelation& columns) {
    std::vector<sql::Key> keys;
    for (const Oid oid : oidsOf(server([&] { return RelationGetIndexList(relation); }))) {
        Relation index = server([&] { return index_open(oid, AccessShareLock); });
        if (auto key = keyOf(index, relation, columns)) {
            keys.push_back(std::move(*key));
        }
        server([&] { index_close(index, AccessShareLock); });
    }
    return keys;
}

/// Whether a join with the parent may be dropped: it has the row, and would have shown it.
bool isReliable(const ForeignKeyCacheInfo& key, const FormData_pg_class& parent) {
    const auto constraint = catalogRow<FormData_pg_constraint>(CONSTROID, key.conoid);
    // A key to a partitioned table is repeated for each partition, of which it does not hold.
    const bool toOnePartition = OidIsValid(constraint.conparentid) && parent.relispartition;
    return constraint.convalidated && !constraint.condeferrable && !toOnePartition &&
           !parent.relrowsecurity && mayUseSchema(parent.relnamespace) &&
           server([&] { return pg_class_aclcheck(key.confrelid, GetUserId(), ACL_SELECT); }) ==
               ACLCHECK_OK;
}

std::string equalityClassOfAttribute(Oid relation, AttrNumber attribute) {
    Oid type = InvalidOid;
    int32 modifier = 0;
    Oid collation = InvalidOid;
    server([&] { get_atttypetypmodcoll(relation, attribute, &type, &modifier, &collation); });
    return equalityClassOf(type, collation);
}

std::optional<sql::ForeignKey> foreignKeyOf(const ForeignKeyCacheInfo& key,
                                            const DescribedRelation& child) {
    const auto parent = catalogRow<FormData_pg_class>(RELOID, key.confrelid);
    if (!isReliable(key, parent)) {
        return std::nullopt;
    }
    sql::ForeignKey result{.parent = nameOf(parent)};
    for (int position = 0; position < key.nkeys; ++position) {
        const std::size_t column = child.column(key.conkey[position]);
        const AttrNumber referenced = key.confkey[position];
        const std::string& equalityClass = child.table->columns[column].equalityClass;
        if (equalityClass.empty() || !isBuiltInEquality(key.conpfeqop[position]) ||
            equalityClass != equalityClassOfAttribute(key.confrelid, referenced)) {
            return std::nullopt;
        }
        result.columns.push_back(column);
        result.parentColumns.push_back(
            fromServer(server([&] { return get_attname(key.confrelid, referenced, false); })));
    }
    return result;
}

std::vector<sql::ForeignKey> foreignKeysOf(Relation relation, const DescribedRelation& child) {
    // Any catalog access may free the relation's own list.
    const List* copy =
        server([&] { return static_cast<List*>(copyObjectImpl(RelationGetFKeyList(relation))); });
    std::vector<sql::ForeignKey> keys;
    for (const ForeignKeyCacheInfo* cached : itemsOf<ForeignKeyCacheInfo>(copy)) {
        if (auto key = foreignKeyOf(*cached, child)) {
            keys.push_back(std::move(*key));
        }
    }
    return keys;
}

DescribedRelation describeOpen(Relation relation, bool only, std::vector<sql::Key> keysOfView) {
    const Family family = familyOf(relation, only);
    const auto table = std::make_shared<sql::Table>();
    table->relation = nameOf(*relation->rd_rel);
    table->only = only;
    table->estimatedRows = family.rows;
    table->rowSecurity = relation->rd_rel->relrowsecurity;

    DescribedRelation described{.table = table};
    const bool constrained = !family.hasChildren && !family.hasForeignTable;
    for (int index = 0; index < relation->rd_att->natts; ++index) {
        const FormData_pg_attribute attribute = *TupleDescAttr(relation->rd_att, index);
        described.columnByAttribute.push_back(table->columns.size());
        if (!attribute.attisdropped) {
            table->columns.push_back(
                {.name = fromServer(NameStr(attribute.attname)),
                 .type = columnTypeOf(attribute.atttypid),
                 .notNull = constrained && versions::neverNull(relation->rd_att, index),
                 .equalityClass = equalityClassOf(attribute.atttypid, attribute.attcollation)});
        }
    }
    if (relation->rd_rel->relkind == RELKIND_VIEW) {
        table->keys = std::move(keysOfView);
    } else if (constrained) {
        table->keys = keysOf(relation, described);
        table->foreignKeys = foreignKeysOf(relation, described);
    }
    return described;
}

}  // namespace

std::string equalityClassOf(Oid type, Oid collation) {
    switch (server([&] { return getBaseType(type); })) {
    case BOOLOID: return "boolean";
    case INT2OID:
    case INT4OID:
    case INT8OID: return "integer";
    case NUMERICOID: return "numeric";
    case DATEOID: return "date";
    case TIMESTAMPOID: return "timestamp";
    case TIMESTAMPTZOID: return "timestamptz";
    case BYTEAOID: return "bytea";
    case UUIDOID: return "uuid";
    case TEXTOID:
    case VARCHAROID:
        return OidIsValid(collation) && isDeterministic(collation)
                   ? fmt::format("text {}", collation)
                   : "";
    default: return "";
    }
}

bool isBuiltInEquality(Oid operatorId) {
    return operatorId < FirstNormalObjectId &&
           std::string_view(server([&] { return get_opname(operatorId); })) == "=";
}

bool mayUseSchema(Oid schema) {
    return ACLCHECK_OK == server([&] { return versions::checkSchemaUsage(schema); });
}

const DescribedRelation& Relations::describe(Oid relation, bool only) {
    const std::pair key(relation, only);
    if (!described_.contains(key)) {
        Relation open = server([&] { return relation_open(relation, NoLock); });
        std::vector<sql::Key> keysOfView;
        // The limit also ends a cycle of views.
        if (open->rd_rel->relkind == RELKIND_VIEW && depth_ < maxViewDepth) {
            const NestingGuard guard(depth_, "view");
            const auto* query =
                server([&] { return static_cast<Query*>(copyObjectImpl(get_view_query(open))); });
            keysOfView = keysOfQuery(*query, *this);
        }
        described_.emplace(key, describeOpen(open, only, std::move(keysOfView)));
        server([&] { relation_close(open, NoLock); });
    }
    return described_.at(key);
}

}  // namespace starql::pg
