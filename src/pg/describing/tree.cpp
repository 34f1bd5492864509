#include <cstring>

#include "pg/convert.hpp"
#include "pg/guard.hpp"

#include "pg/describing/tree.hpp"
#include "pg/versions.hpp"

extern "C" {
#include "catalog/pg_inherits.h"
#include "common/keywords.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/scanner.h"
}

namespace starql::pg {
namespace {

using versions::callback;

// The server calls the next four functions, and may leave them by longjmp.

void note(Node* node, void* list) {
    CHECK_FOR_INTERRUPTS();
    *static_cast<List**>(list) = lappend(*static_cast<List**>(list), node);
}

bool collect(Node* node, void* list) {
    if (node == nullptr) {
        return false;
    }
    note(node, list);
    if (IsA(node, Query)) {
        check_stack_depth();
        return query_tree_walker(castNode(Query, node), callback(collect), list,
                                 QTW_EXAMINE_RTES_BEFORE | QTW_IGNORE_JOINALIASES);
    }
    return !IsA(node, RangeTblEntry) && expression_tree_walker(node, callback(collect), list);
}

bool collectRaw(Node* node, void* list) {
    if (node == nullptr) {
        return false;
    }
    note(node, list);
    return raw_expression_tree_walker(node, callback(collectRaw), list);
}

Node* replaceColumns(Node* node, void* list) {
    if (node == nullptr || !IsA(node, Var)) {
        return expression_tree_mutator(node, callback(replaceColumns), list);
    }
    note(node, list);
    const Var* column = castNode(Var, node);
    Param* parameter = makeNode(Param);
    parameter->paramkind = PARAM_EXTERN;
    parameter->paramid = list_length(*static_cast<List**>(list));
    parameter->paramtype = column->vartype;
    parameter->paramtypmod = column->vartypmod;
    parameter->paramcollid = column->varcollid;
    return asNode(parameter);
}

std::vector<Node*> gather(bool (*walker)(Node*, void*), Node* tree) {
    List* nodes = NIL;
    server([&] { walker(tree, &nodes); });
    return itemsOf<Node>(nodes);
}

}  // namespace

std::vector<Node*> nodesOf(Node* tree) {
    return gather(collect, tree);
}

std::vector<Node*> rawNodesOf(Node* tree) {
    return gather(collectRaw, tree);
}

Parameterised parameterise(Node* expression) {
    Parameterised result{};
    server([&] { result.expression = replaceColumns(expression, &result.columns); });
    return result;
}

std::vector<TargetEntry*> outputsOf(const Query& query) {
    std::vector<TargetEntry*> entries = itemsOf<TargetEntry>(query.targetList);
    std::erase_if(entries, [](const TargetEntry* entry) { return entry->resjunk; });
    return entries;
}

std::vector<std::string> outputNamesOf(const Query& query) {
    std::vector<std::string> names;
    for (const TargetEntry* entry : outputsOf(query)) {
        names.push_back(fromServer(entry->resname));
    }
    return names;
}

RangeTblEntry& rangeEntry(const Query& query, int index) {
    return *static_cast<RangeTblEntry*>(list_nth(query.rtable, index - 1));
}

std::vector<Oid> oidsOf(const List* list) {
    std::vector<Oid> oids;
    oids.reserve(list_length(list));
    for (int index = 0; index < list_length(list); ++index) {
        oids.push_back(list_nth_oid(list, index));
    }
    return oids;
}

Oid relationOf(Node* node) {
    return IsA(node, RangeTblEntry) ? castNode(RangeTblEntry, node)->relid : InvalidOid;
}

std::vector<Oid> withDescendants(Oid relation) {
    return oidsOf(server([&] { return find_all_inheritors(relation, NoLock, nullptr); }));
}

std::vector<Span> tokensOf(const std::string& sql) {
    core_yy_extra_type state;
    core_yyscan_t scanner =
        server([&] { return scanner_init(sql.c_str(), &state, &ScanKeywords, ScanKeywordTokens); });
    std::vector<Span> tokens;
    core_YYSTYPE value;
    YYLTYPE start = 0;
    while (server([&] {
        CHECK_FOR_INTERRUPTS();
        return core_yylex(&value, &start, scanner) != 0;
    })) {
        // The scanner ends the current token with a NUL in its own copy of the text.
        const auto begin = static_cast<std::size_t>(start);
        tokens.push_back({begin, begin + std::strlen(state.scanbuf + begin)});
    }
    server([&] { scanner_finish(scanner); });
    return tokens;
}

}  // namespace starql::pg
