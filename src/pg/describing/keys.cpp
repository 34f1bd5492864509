#include "pg/describing/keys.hpp"

#include <algorithm>
#include <map>

#include "pg/guard.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "storage/lmgr.h"
}

namespace starql::pg {
namespace {

std::vector<sql::Key> keysOfGroups(const Query& query, const List* clauses) {
    const std::vector<TargetEntry*> outputs = outputsOf(query);
    sql::Key key;
    for (const SortGroupClause* clause : itemsOf<SortGroupClause>(clauses)) {
        const auto output =
            std::ranges::find(outputs, clause->tleSortGroupRef, &TargetEntry::ressortgroupref);
        if (output == outputs.end() || !isBuiltInEquality(clause->eqop)) {
            return {};
        }
        key.push_back(static_cast<std::size_t>(output - outputs.begin()));
    }
    return {key};
}

const RangeTblEntry* onlyRelationOf(const Query& query) {
    const std::vector<Node*> from = itemsOf<Node>(query.jointree->fromlist);
    if (from.size() != 1 || !IsA(from.front(), RangeTblRef)) {
        return nullptr;
    }
    const RangeTblEntry& entry = rangeEntry(query, castNode(RangeTblRef, from.front())->rtindex);
    return entry.rtekind == RTE_RELATION ? &entry : nullptr;
}

std::vector<sql::Key> selectedKeys(const Query& query, const DescribedRelation& relation) {
    const std::vector<TargetEntry*> outputs = outputsOf(query);
    std::map<std::size_t, std::size_t> outputByColumn;
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        Node* value = asNode(outputs[output]->expr);
        if (IsA(value, Var) && castNode(Var, value)->varattno > 0) {
            outputByColumn.emplace(relation.column(castNode(Var, value)->varattno), output);
        }
    }
    std::vector<sql::Key> keys;
    for (sql::Key key : relation.table->keys) {
        if (std::ranges::all_of(
                key, [&](std::size_t column) { return outputByColumn.contains(column); })) {
            std::ranges::transform(key, key.begin(),
                                   [&](std::size_t column) { return outputByColumn.at(column); });
            keys.push_back(std::move(key));
        }
    }
    return keys;
}

}  // namespace

std::vector<sql::Key> keysOfQuery(const Query& query, Relations& relations) {
    if (query.hasTargetSRFs || query.groupingSets != NIL || query.setOperations != nullptr) {
        return {};
    }
    if (query.groupClause != NIL) {
        return keysOfGroups(query, query.groupClause);
    }
    std::vector<sql::Key> keys;
    if (const RangeTblEntry* entry = query.hasAggs ? nullptr : onlyRelationOf(query)) {
        server([&] { LockRelationOid(entry->relid, AccessShareLock); });
        keys = selectedKeys(query, relations.describe(entry->relid, !entry->inh));
    }
    return keys.empty() && query.distinctClause != NIL ? keysOfGroups(query, query.distinctClause)
                                                       : keys;
}

}  // namespace starql::pg
