#include "pg/describing/analysis.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scope.hpp"
#include "pg/search_path.hpp"
#include "rdf/encoding.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "mb/pg_wchar.h"
#include "parser/analyze.h"
#include "tcop/tcopprot.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
}

namespace starql::pg {
namespace {

/// The server counts a position from 1, in the characters of the database's encoding.
Span spanAt(std::string_view sql, int position) {
    const bool countsBytes = GetDatabaseEncoding() == PG_SQL_ASCII;
    std::size_t offset = 0;
    for (; position > 1 && offset < sql.size(); --position) {
        offset += countsBytes ? 1 : rdf::firstCharacter(sql.substr(offset)).size;
    }
    return {offset, offset};
}

/// Sets aside the callbacks of enclosing functions, which take any position for one in their own
/// SQL.
class OwnErrorContext {
public:
    OwnErrorContext() : enclosing_(std::exchange(error_context_stack, nullptr)) {}
    ~OwnErrorContext() { error_context_stack = enclosing_; }
    OwnErrorContext(const OwnErrorContext&) = delete;
    OwnErrorContext& operator=(const OwnErrorContext&) = delete;

private:
    ErrorContextCallback* enclosing_;
};

template <typename Body>
auto notingFault(std::string_view sql, std::optional<Span>& fault, Body body) {
    const OwnErrorContext context;
    try {
        return body();
    } catch (const ServerError& error) {
        if (error.data()->cursorpos > 0) {
            fault = spanAt(sql, error.data()->cursorpos);
        }
        throw;
    }
}

/// The server takes U+00A0 for a letter. Outside quotes it becomes as many spaces as it has bytes.
std::string withPlainSpaces(const std::string& sql, std::optional<Span>& fault) {
    std::string spaced = boost::replace_all_copy(sql, "\u00A0", "  ");
    if (spaced != sql) {
        for (const Span token : notingFault(spaced, fault, [&] { return tokensOf(spaced); })) {
            const std::size_t size = token.end - token.begin;
            spaced.replace(token.begin, size, sql, token.begin, size);
        }
    }
    return spaced;
}

RawStmt& parseSelect(const std::string& sql) {
    const auto statements = itemsOf<RawStmt>(server([&] { return pg_parse_query(sql.c_str()); }));
    if (statements.size() != 1 || !IsA(statements[0]->stmt, SelectStmt)) {
        throw Error(ErrorCode::Syntax, "a source must be a single SELECT").at({});
    }
    return *statements[0];
}

bool hasFunction(Oid schema, const char* name) {
    return server([&] {
        CatCList* candidates = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));
        bool found = false;
        for (int index = 0; index < candidates->n_members; ++index) {
            HeapTuple tuple = &candidates->members[index]->tuple;
            found |= reinterpret_cast<Form_pg_proc>(GETSTRUCT(tuple))->pronamespace == schema;
        }
        ReleaseSysCacheList(candidates);
        return found;
    });
}

/// Whether `node` is the unqualified name of a relation or a function in the schema.
bool isNameIn(Node* node, Oid schema) {
    if (IsA(node, RangeVar)) {
        const RangeVar* relation = castNode(RangeVar, node);
        return relation->schemaname == nullptr &&
               OidIsValid(server([&] { return get_relname_relid(relation->relname, schema); }));
    }
    const List* name = IsA(node, FuncCall) ? castNode(FuncCall, node)->funcname : NIL;
    return list_length(name) == 1 && hasFunction(schema, strVal(linitial(name)));
}

/// The server passes over the schemas of a path that the caller may not use, and would find another
/// object of the same name further on.
void refuseHiddenNames(RawStmt& statement, const std::string& searchPath) {
    const std::vector<Schema> schemas = schemasOf(searchPath);
    if (std::ranges::all_of(schemas, &Schema::usable)) {
        return;
    }
    for (Node* node : rawNodesOf(statement.stmt)) {
        const auto home = std::ranges::find_if(
            schemas, [&](const Schema& schema) { return isNameIn(node, schema.oid); });
        if (home != schemas.end() && !home->usable) {
            throw Error(ErrorCode::NoPrivilege, "permission denied for schema {}",
                        fromServer(home->name));
        }
    }
}

void refuseEffects(Query& query) {
    if (query.commandType != CMD_SELECT) {
        throw Error(ErrorCode::Unsupported, "a source cannot use SELECT INTO").at({});
    }
    if (query.hasModifyingCTE) {
        throw Error(ErrorCode::Unsupported, "a source cannot modify data").at({});
    }
    for (Node* node : nodesOf(asNode(&query))) {
        if (IsA(node, Query) && castNode(Query, node)->rowMarks != NIL) {
            throw Error(ErrorCode::Unsupported, "a source cannot use FOR UPDATE or FOR SHARE")
                .at({});
        }
    }
}

Query& analyse(const std::string& sql, const std::string& searchPath) {
    RawStmt& statement = parseSelect(sql);
    refuseHiddenNames(statement, searchPath);
    Query* query = server([&] {
        ParseState* state = make_parsestate(nullptr);
        state->p_sourcetext = sql.c_str();
        Query* result = transformTopLevelStmt(state, &statement);
        free_parsestate(state);
        return result;
    });
    refuseEffects(*query);
    return *query;
}

std::vector<std::string> columnNamesOf(Oid relation) {
    Relation opened = server([&] { return relation_open(relation, AccessShareLock); });
    std::vector<std::string> names;
    for (int index = 0; index < opened->rd_att->natts; ++index) {
        if (const auto* column = TupleDescAttr(opened->rd_att, index); !column->attisdropped) {
            names.push_back(fromServer(NameStr(column->attname)));
        }
    }
    server([&] { relation_close(opened, AccessShareLock); });
    return names;
}

}  // namespace

Query& analyseSource(const std::string& sql, const std::string& searchPath,
                     std::optional<Span>& fault) {
    const SettingsScope settings({settingFor(searchPath)});
    const std::string spaced = withPlainSpaces(sql, fault);
    try {
        return *notingFault(spaced, fault, [&] { return &analyse(toServer(spaced), searchPath); });
    } catch (const Error& error) {
        fault = error.diagnostic().span;
        throw;
    }
}

std::vector<std::string> columnsInFrom(const std::string& sql, const std::string& searchPath) {
    const SettingsScope settings({settingFor(searchPath)});
    std::optional<Span> fault;
    std::vector<std::string> sentences;
    std::set<Oid> seen{InvalidOid};
    for (Node* node : rawNodesOf(parseSelect(toServer(withPlainSpaces(sql, fault))).stmt)) {
        if (!IsA(node, RangeVar)) {
            continue;
        }
        const RangeVar* name = castNode(RangeVar, node);
        const Oid relation = server([&] { return RangeVarGetRelid(name, NoLock, true); });
        if (seen.insert(relation).second) {
            sentences.push_back(fmt::format("The columns of \"{}\" are: {}.",
                                            fromServer(name->relname),
                                            fmt::join(columnNamesOf(relation), ", ")));
        }
    }
    return sentences;
}

std::string asSubquery(const std::string& sql) {
    std::optional<Span> fault;
    const std::string spaced = withPlainSpaces(sql, fault);
    const std::vector<Span> tokens = tokensOf(spaced);
    const auto isSemicolon = [&](Span token) { return spaced[token.begin] == ';'; };
    const auto first = std::ranges::find_if_not(tokens, isSemicolon);
    const auto end = std::find_if(first, tokens.end(), isSemicolon);
    const std::size_t size = (end == tokens.end() ? spaced.size() : end->begin) - first->begin;
    const std::string text =
        boost::trim_right_copy(spaced.substr(first->begin, size), std::locale::classic());
    return text.find("--") == std::string::npos ? text : text + '\n';
}

}  // namespace starql::pg
