#include "pg/search_path.hpp"

#include <fmt/format.h>

#include "pg/convert.hpp"
#include "pg/describing/relation.hpp"
#include "pg/guard.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "catalog/namespace.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"
}

namespace starql::pg {

std::string currentSearchPath() {
    std::vector<std::string> names;
    for (const Oid schema : oidsOf(server([] { return fetch_search_path(false); }))) {
        if (!isTempNamespace(schema)) {
            names.push_back(
                quoteIfNeeded(fromServer(server([&] { return get_namespace_name(schema); }))));
        }
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

// Unless it is listed, the temporary schema comes first and the caller's tables take over.
Setting settingFor(const std::string& searchPath) {
    return {"search_path", searchPath.empty() ? "pg_temp" : searchPath + ", pg_temp"};
}

std::string joinedPath(const std::set<std::string>& paths) {
    std::string joined = "pg_catalog, ";
    for (const std::string& path : paths) {
        joined += path.empty() ? "" : path + ", ";
    }
    return joined + "pg_temp";
}

std::vector<Schema> schemasOf(const std::string& searchPath) {
    const std::string path = toServer(searchPath);
    List* names = NIL;
    server([&] { SplitIdentifierString(pstrdup(path.c_str()), ',', &names); });
    std::vector<Schema> schemas;
    for (const char* name : itemsOf<char>(names)) {
        const Oid oid = server([&] { return get_namespace_oid(name, true); });
        if (OidIsValid(oid)) {
            schemas.push_back({name, oid, mayUseSchema(oid)});
        }
    }
    return schemas;
}

}  // namespace starql::pg
