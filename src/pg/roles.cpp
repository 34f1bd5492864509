#include "pg/roles.hpp"

#include "pg/convert.hpp"
#include "pg/scope.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/syscache.h"
}

namespace starql::pg {
namespace {

Oid ownerOfPrivateTables() {
    const Oid owner = server([] {
        HeapTuple table = SearchSysCache2(RELNAMENSP, CStringGetDatum("model_revision"),
                                          ObjectIdGetDatum(get_namespace_oid("starql", false)));
        if (table == nullptr) {
            return InvalidOid;
        }
        const Oid found = reinterpret_cast<Form_pg_class>(GETSTRUCT(table))->relowner;
        ReleaseSysCache(table);
        return found;
    });
    if (!OidIsValid(owner)) {
        throw Error(ErrorCode::UndefinedObject, "extension \"starql\" does not exist");
    }
    return owner;
}

}  // namespace

std::string currentRole() {
    return fromServer(server([] { return GetUserNameFromId(GetUserId(), false); }));
}

Oid roleNamed(const std::string& name) {
    const std::string converted = toServer(name);
    return server([&] { return get_role_oid(converted.c_str(), false); });
}

bool actsFor(const std::string& owner) {
    const std::string name = toServer(owner);
    return server([&] {
        return superuser() || has_privs_of_role(GetUserId(), get_role_oid(name.c_str(), true));
    });
}

void checkOwner(const std::string& query, const std::string& owner) {
    if (!actsFor(owner)) {
        throw Error(ErrorCode::NoPrivilege, "must be owner of registered query \"{}\"", query);
    }
}

bool isInstalled() {
    return OidIsValid(server([] { return get_extension_oid("starql", true); }));
}

std::vector<Row> runPrivately(std::string_view sql, std::initializer_list<Field> parameters,
                              Sight sight) {
    const RoleScope owner(ownerOfPrivateTables());
    const SettingsScope settings;
    const Spi spi;
    return spi.repeat(sql, parameters, sight);
}

}  // namespace starql::pg
