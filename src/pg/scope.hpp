// Server state that holds for a C++ scope. After a server error the abort restores it instead.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "base/error.hpp"
#include "pg/guard.hpp"

namespace starql::pg {

/// For destructors: calls a server routine that cannot fail, unless a server error is under way.
template <typename Body>
void restore(Body body) noexcept {
    if (!ServerError::pending()) {
        body();
    }
}

struct Setting {
    const char* name;
    std::string value;
};

/// Pins all that the meaning of generated SQL and the text of values depend on:
/// `search_path = pg_catalog, pg_temp`, UTC, ISO dates, shortest exact floats, standard strings.
/// `overrides` are applied after these.
class SettingsScope {
public:
    explicit SettingsScope(std::initializer_list<Setting> overrides = {});
    ~SettingsScope();
    SettingsScope(const SettingsScope&) = delete;
    SettingsScope& operator=(const SettingsScope&) = delete;

private:
    int level_;
};

/// For the rest of the session, which makes each `SettingsScope` cheap.
void pinSettings();

/// Acts as another role, with the restrictions of a maintenance command.
class RoleScope {
public:
    explicit RoleScope(unsigned role);
    ~RoleScope();
    RoleScope(const RoleScope&) = delete;
    RoleScope& operator=(const RoleScope&) = delete;

private:
    unsigned formerRole_ = 0;
    int formerContext_ = 0;
};

/// Makes the active snapshot that of a new statement.
class FreshSnapshot {
public:
    FreshSnapshot();
    ~FreshSnapshot();
    FreshSnapshot(const FreshSnapshot&) = delete;
    FreshSnapshot& operator=(const FreshSnapshot&) = delete;
};

/// Runs `body` in a subtransaction, and returns the `Error` or server error that rolled it back.
/// Those that say nothing about `body` (cancellation, deadlock, a lock timeout, lack of resources)
/// pass through.
std::optional<Diagnostic> attempt(const std::function<void()>& body);

/// Runs `body`, which must write nothing, in a subtransaction that is always rolled back.
void withoutKeepingLocks(const std::function<void()>& body);

}  // namespace starql::pg
