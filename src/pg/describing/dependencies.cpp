// Tables and built-in types are followed one by one. A source with anything rarer depends on all
// notices, which costs no more than analysing that one source again.
#include "pg/describing/dependencies.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <re2/re2.h>

#include "base/interrupt.hpp"
#include "pg/describing/analysis.hpp"
#include "pg/guard.hpp"
#include "pg/search_path.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "access/relation.h"
#include "access/transam.h"
#include "catalog/pg_class.h"
#include "catalog/pg_namespace_d.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
}

namespace starql::pg {
namespace {

bool isBuiltIn(Oid object) {
    return object < FirstGenbkiObjectId;
}

/// Whether the text of a constant is not the name of an object, as that of a `regclass` is.
bool isPlainValue(Oid type) {
    const Oid element = server([&] { return get_element_type(type); });
    const std::string_view name =
        server([&] { return format_type_be(OidIsValid(element) ? element : type); });
    return isBuiltIn(type) && !name.starts_with("reg");
}

/// Whether the node means and prints the same whatever happens to types and to other relations.
bool isSelfContained(Node* node) {
    switch (nodeTag(node)) {
    case T_Const: return isPlainValue(castNode(Const, node)->consttype);
    case T_ArrayCoerceExpr:
    case T_ArrayExpr:
    case T_CoerceViaIO:
    case T_FuncExpr:
    case T_RelabelType:
    case T_RowExpr: return isBuiltIn(server([&] { return exprType(node); }));
    case T_CoerceToDomain:
    case T_ConvertRowtypeExpr:
    case T_FieldSelect:
    case T_RangeTblFunction:
    case T_TableFunc:
    case T_TableSampleClause: return false;
    default: return true;
    }
}

/// A new function may be a better match for a call by name, even for that of a built-in one.
bool dependsOnFunctions(Node* node) {
    const auto isUsers = [](Oid function, void*) { return !isBuiltIn(function); };
    return IsA(node, Aggref) || IsA(node, WindowFunc) ||
           (IsA(node, FuncExpr) && castNode(FuncExpr, node)->funcformat == COERCE_EXPLICIT_CALL) ||
           server([&] { return check_functions_in_node(node, isUsers, nullptr); });
}

/// Adds the relation with its children and the parents of its foreign keys. Returns those that it
/// reads if it is a view.
std::vector<Oid> addRelation(Oid oid, std::set<Topic>& topics) {
    Relation relation = server([&] { return relation_open(oid, AccessShareLock); });
    for (const Oid member : withDescendants(oid)) {
        topics.insert(relationTopic(member));
    }
    const List* keys = server([&] { return RelationGetFKeyList(relation); });
    for (const ForeignKeyCacheInfo* key : itemsOf<ForeignKeyCacheInfo>(keys)) {
        topics.insert(relationTopic(key->confrelid));
    }
    std::vector<Oid> read;
    if (relation->rd_rel->relkind == RELKIND_VIEW) {
        const auto nodes = nodesOf(asNode(server([&] { return get_view_query(relation); })));
        std::ranges::transform(nodes, std::back_inserter(read), relationOf);
        std::erase(read, InvalidOid);
    }
    server([&] { relation_close(relation, NoLock); });
    return read;
}

void addRelations(std::vector<Oid> pending, std::set<Topic>& topics) {
    std::set<Oid> seen;
    while (!pending.empty()) {
        checkInterrupt();
        const Oid relation = pending.back();
        pending.pop_back();
        if (seen.insert(relation).second) {
            std::ranges::copy(addRelation(relation, topics), std::back_inserter(pending));
        }
    }
}

/// A new relation anywhere on the path may take a name over.
void addNames(const std::vector<Oid>& relations, const std::string& searchPath,
              std::set<Topic>& topics) {
    const std::vector<Schema> schemas = schemasOf(searchPath);
    for (const Oid relation : relations) {
        const char* name = server([&] { return get_rel_name(relation); });
        for (const Schema& schema : schemas) {
            topics.insert(nameTopic(name, schema.oid));
        }
    }
    // Unless it comes first, as it does when it is left out, built-in types can be hidden too.
    if (std::ranges::find(schemas, PG_CATALOG_NAMESPACE, &Schema::oid) != schemas.end() &&
        schemas.front().oid != PG_CATALOG_NAMESPACE) {
        topics.insert(anyTopic());
    }
}

bool readsClock(const std::string& sql) {
    static const RE2 word(R"((?i)\b(now|today|tomorrow|yesterday)\b)");
    const auto isSuchString = [&](Span span) {
        const std::string token = sql.substr(span.begin, span.end - span.begin);
        return (token.ends_with('\'') || token.ends_with('$')) && RE2::PartialMatch(token, word);
    };
    return RE2::PartialMatch(sql, word) && std::ranges::any_of(tokensOf(sql), isSuchString);
}

}  // namespace

Dependencies dependenciesOf(Query& query, const std::string& sql, const std::string& searchPath) {
    std::vector<Oid> relations;
    std::set<Topic> topics;
    for (Node* node : nodesOf(asNode(&query))) {
        if (const Oid relation = relationOf(node); OidIsValid(relation)) {
            relations.push_back(relation);
        } else if (!isSelfContained(node)) {
            topics.insert(anyTopic());
        } else if (dependsOnFunctions(node)) {
            topics.insert(anyFunctionTopic());
        }
    }
    addRelations(relations, topics);
    addNames(relations, searchPath, topics);
    return {std::move(relations), {topics.begin(), topics.end()}, readsClock(sql)};
}

}  // namespace starql::pg
