#include "pg/scope.hpp"

#include <array>
#include <utility>

#include "pg/convert.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/resowner.h"
#include "utils/snapmgr.h"
}

namespace starql::pg {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 11> pinnedSettings{{
    {"search_path", "pg_catalog, pg_temp"},
    {"TimeZone", "UTC"},
    {"DateStyle", "ISO, MDY"},
    {"IntervalStyle", "postgres"},
    {"extra_float_digits", "1"},
    {"bytea_output", "hex"},
    {"lc_monetary", "C"},
    {"standard_conforming_strings", "on"},
    {"array_nulls", "on"},
    {"transform_null_equals", "off"},
    {"quote_all_identifiers", "off"},
}};

void set(const char* name, const std::string& value, GucAction action = GUC_ACTION_SAVE) {
    const std::string converted = toServer(value);
    server([&] {
        if (converted != GetConfigOption(name, false, false)) {
            set_config_option(name, converted.c_str(), PGC_USERSET, PGC_S_SESSION, action, true, 0,
                              false);
        }
    });
}

bool isCircumstantial(int state) {
    switch (ERRCODE_TO_CATEGORY(state)) {
    case ERRCODE_OPERATOR_INTERVENTION:
    case ERRCODE_TRANSACTION_ROLLBACK:
    case ERRCODE_INSUFFICIENT_RESOURCES: return true;
    default: return state == ERRCODE_LOCK_NOT_AVAILABLE;
    }
}

/// It must be ended explicitly. The caller's memory context stays current throughout.
class Subtransaction {
public:
    Subtransaction() {
        server([] { BeginInternalSubTransaction(nullptr); });
        MemoryContextSwitchTo(memory_);
    }

    void commit() const { end(ReleaseCurrentSubTransaction); }
    void rollBack() const { end(RollbackAndReleaseCurrentSubTransaction); }

private:
    void end(void (*how)()) const {
        server([&] { how(); });
        MemoryContextSwitchTo(memory_);
        CurrentResourceOwner = owner_;
    }

    MemoryContext memory_ = CurrentMemoryContext;
    ResourceOwner owner_ = CurrentResourceOwner;
};

}  // namespace

void pinSettings() {
    for (const auto& [name, value] : pinnedSettings) {
        set(name, value, GUC_ACTION_SET);
    }
}

SettingsScope::SettingsScope(std::initializer_list<Setting> overrides) : level_(NewGUCNestLevel()) {
    for (const auto& [name, value] : pinnedSettings) {
        set(name, value);
    }
    for (const Setting& setting : overrides) {
        set(setting.name, setting.value);
    }
}

SettingsScope::~SettingsScope() {
    restore([&] { AtEOXact_GUC(false, level_); });
}

RoleScope::RoleScope(unsigned role) {
    GetUserIdAndSecContext(&formerRole_, &formerContext_);
    SetUserIdAndSecContext(
        role, formerContext_ | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
}

RoleScope::~RoleScope() {
    restore([&] { SetUserIdAndSecContext(formerRole_, formerContext_); });
}

FreshSnapshot::FreshSnapshot() {
    server([] {
        CommandCounterIncrement();
        PushActiveSnapshot(GetTransactionSnapshot());
    });
}

FreshSnapshot::~FreshSnapshot() {
    restore(PopActiveSnapshot);
}

std::optional<Diagnostic> attempt(const std::function<void()>& body) {
    const Subtransaction subtransaction;
    try {
        body();
    } catch (const ServerError& error) {
        subtransaction.rollBack();
        if (isCircumstantial(error.data()->sqlerrcode)) {
            throw;
        }
        return error.diagnostic();
    } catch (const Error& error) {
        subtransaction.rollBack();
        return error.diagnostic();
    } catch (...) {
        subtransaction.rollBack();
        throw;
    }
    subtransaction.commit();
    return std::nullopt;
}

void withoutKeepingLocks(const std::function<void()>& body) {
    const Subtransaction subtransaction;
    try {
        body();
    } catch (...) {
        subtransaction.rollBack();
        throw;
    }
    subtransaction.rollBack();
}

}  // namespace starql::pg
