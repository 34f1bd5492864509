#include "pg/describing/streams.hpp"

#include <algorithm>
#include <set>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type_d.h"
#include "nodes/makefuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
}

namespace starql::pg {
namespace {

struct Mention {
    Oid relation;
    bool isView;
};

std::vector<Mention> mentionsIn(Query& query) {
    std::vector<Mention> mentions;
    for (Node* node : nodesOf(asNode(&query))) {
        if (IsA(node, RangeTblEntry) && castNode(RangeTblEntry, node)->rtekind == RTE_RELATION) {
            const RangeTblEntry& entry = *castNode(RangeTblEntry, node);
            mentions.push_back({entry.relid, entry.relkind == RELKIND_VIEW});
        }
    }
    return mentions;
}

std::vector<Mention> mentionsInView(Oid view) {
    Relation relation = server([&] { return relation_open(view, AccessShareLock); });
    std::vector<Mention> mentions = mentionsIn(*server([&] { return get_view_query(relation); }));
    server([&] { relation_close(relation, AccessShareLock); });
    return mentions;
}

/// The alias of a join hides the relations inside it, so that their columns cannot be named.
void dropJoinAliases(Query& query) {
    std::vector<Node*> items = itemsOf<Node>(query.jointree->fromlist);
    while (!items.empty()) {
        Node* item = items.back();
        items.pop_back();
        if (IsA(item, JoinExpr)) {
            JoinExpr& join = *castNode(JoinExpr, item);
            join.alias = nullptr;
            rangeEntry(query, join.rtindex).alias = nullptr;
            items.insert(items.end(), {join.larg, join.rarg});
        }
    }
}

/// Before the entries that only ORDER BY needs, so that an output's index is its entry's.
void appendOutput(Query& query, Var* column, char* name) {
    const auto place = static_cast<int>(outputsOf(query).size());
    server([&] {
        query.targetList =
            list_insert_nth(query.targetList, place, makeTargetEntry(&column->xpr, 0, name, false));
    });
    AttrNumber number = 0;
    for (TargetEntry* entry : itemsOf<TargetEntry>(query.targetList)) {
        entry->resno = ++number;
    }
}

void appendColumn(Query& query, int carrier, AttrNumber attribute) {
    dropJoinAliases(query);
    const Oid relation = rangeEntry(query, carrier).relid;
    Var* column = server([&] {
        Oid type = InvalidOid;
        int32 modifier = 0;
        Oid collation = InvalidOid;
        get_atttypetypmodcoll(relation, attribute, &type, &modifier, &collation);
        return makeVar(carrier, attribute, type, modifier, collation, 0);
    });
    appendOutput(query, column, server([&] { return get_attname(relation, attribute, false); }));
}

}  // namespace

bool keepsRowsApart(const Query& query) {
    return query.distinctClause == NIL && !query.hasAggs && query.groupClause == NIL &&
           query.groupingSets == NIL && query.havingQual == nullptr && !query.hasWindowFuncs &&
           query.limitCount == nullptr && query.limitOffset == nullptr &&
           query.setOperations == nullptr;
}

StreamRelations::StreamRelations(std::span<const mapping::Stream> streams) {
    for (const mapping::Stream& stream : streams) {
        const std::string schema = toServer(stream.relation.schema);
        const std::string name = toServer(stream.relation.name);
        const Oid relation = server([&] {
            return get_relname_relid(name.c_str(), LookupNamespaceNoError(schema.c_str()));
        });
        if (OidIsValid(relation)) {
            streams_.emplace(relation, &stream);
        }
    }
}

const mapping::Stream* StreamRelations::streamOf(Oid relation) const {
    const auto found = streams_.find(relation);
    return found != streams_.end() ? found->second : nullptr;
}

StreamUse StreamRelations::useIn(Query& query) const {
    StreamUse use;
    if (streams_.empty()) {
        return use;
    }
    for (const Mention& mention : mentionsIn(query)) {
        if (const mapping::Stream* stream = streamOf(mention.relation)) {
            use.named.push_back(stream);
        }
    }
    use.read = streamsRead(query);
    if (use.named.size() == 1 && keepsRowsApart(query)) {
        use.carrier = preservedStream(query);
    }
    return use;
}

std::vector<const mapping::Stream*> StreamRelations::streamsRead(Query& query) const {
    std::vector<const mapping::Stream*> read;
    std::set<Oid> seen;
    std::vector<Mention> mentions = mentionsIn(query);
    for (std::size_t next = 0; next < mentions.size(); ++next) {
        checkInterrupt();
        const Mention mention = mentions[next];
        if (!seen.insert(mention.relation).second) {
            continue;
        }
        if (const mapping::Stream* stream = streamOf(mention.relation)) {
            read.push_back(stream);
        } else if (mention.isView) {
            std::ranges::copy(mentionsInView(mention.relation), std::back_inserter(mentions));
        }
    }
    return read;
}

std::optional<int> StreamRelations::preservedStream(const Query& query) const {
    std::vector<Node*> items = itemsOf<Node>(query.jointree->fromlist);
    while (!items.empty()) {
        Node* item = items.back();
        items.pop_back();
        if (IsA(item, JoinExpr)) {
            const JoinExpr& join = *castNode(JoinExpr, item);
            if (join.jointype == JOIN_INNER || join.jointype == JOIN_LEFT) {
                items.push_back(join.larg);
            }
            if (join.jointype == JOIN_INNER || join.jointype == JOIN_RIGHT) {
                items.push_back(join.rarg);
            }
        } else if (const int index = castNode(RangeTblRef, item)->rtindex;
                   streamOf(rangeEntry(query, index).relid) != nullptr) {
            return index;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> selectColumn(Query& query, int carrier, const std::string& column) {
    const std::string name = toServer(column);
    const AttrNumber attribute =
        server([&] { return get_attnum(rangeEntry(query, carrier).relid, name.c_str()); });
    if (attribute <= 0) {
        return std::nullopt;
    }
    const std::vector<TargetEntry*> outputs = outputsOf(query);
    const auto selected = std::ranges::find_if(outputs, [&](const TargetEntry* entry) {
        return IsA(entry->expr, Var) && castNode(Var, entry->expr)->varno == carrier &&
               castNode(Var, entry->expr)->varattno == attribute;
    });
    if (selected == outputs.end()) {
        appendColumn(query, carrier, attribute);
    }
    return static_cast<std::size_t>(selected - outputs.begin());
}

std::size_t selectFromSubquery(Query& query, int subquery, std::size_t output) {
    RangeTblEntry& range = rangeEntry(query, subquery);
    TargetEntry* entry = outputsOf(*range.subquery).at(output);
    if (entry->resno > list_length(range.eref->colnames)) {
        server([&] {
            range.eref->colnames = lappend(range.eref->colnames, makeString(entry->resname));
        });
    }
    appendOutput(query, server([&] { return makeVarFromTargetEntry(subquery, entry); }),
                 entry->resname);
    return outputsOf(query).size() - 1;
}

bool readsTimeColumn(const Query& query, const std::string& column) {
    const std::string name = toServer(column);
    return std::ranges::any_of(
        itemsOf<RangeTblEntry>(query.rtable), [&](const RangeTblEntry* range) {
            const Oid type = server([&] {
                const AttrNumber attribute = get_attnum(range->relid, name.c_str());
                return attribute > 0 ? get_atttype(range->relid, attribute) : InvalidOid;
            });
            return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
        });
}

}  // namespace starql::pg
