// What the launcher and the workers do as a client's backend would have it done for them.
#pragma once

#include <functional>
#include <optional>

#include "base/error.hpp"
#include "base/time.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

/// As the superuser. With `InvalidOid`, only the shared catalogs can be read.
void connectProcess(Oid database);

/// Runs `body` in a transaction, under `statement_timeout`, and returns the error that rolled it
/// back. `Superseded` passes through, after the rollback.
std::optional<Diagnostic> transact(const std::function<void()>& body);

/// Until the transaction ends, so that policies that ask for `session_user` do not get the
/// superuser.
void becomeSessionUser(const std::string& role);

/// Or until the process is woken. Reloads the configuration if that was asked for.
void sleepFor(Duration duration);

}  // namespace starql::pg
