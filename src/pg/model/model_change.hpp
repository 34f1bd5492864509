// The one way to write the model.
#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pg/scope.hpp"
#include "pg/spi.hpp"

namespace starql::pg {

/// Waits for other changes, and excludes them until the transaction ends. While it lives a
/// `SettingsScope` holds, and the active snapshot shows the latest model, its own writes included.
/// Any exception must abort the transaction, which is what undoes those writes.
class ModelChange {
public:
    ModelChange();

    /// Runs statements with the caller's rights.
    [[nodiscard]] const Spi& spi() const { return spi_; }

    /// Like `runPrivately`, and later reads see what it wrote.
    std::vector<Row> write(std::string_view sql, std::initializer_list<Field> parameters = {});

    /// Exempts a query that this change redefines or removes from `finish`.
    void release(const std::string& query) { working_.erase(query); }

    /// Throws 2BP01 if a registered query that worked before no longer compiles, or no longer to
    /// its result columns. Passes on the warnings that are new to a query.
    void finish();

private:
    struct WorkingQuery {
        std::string columns;
        std::set<std::string> warnings;
    };

    void findWorkingQueries();

    SettingsScope settings_;
    Spi spi_;
    std::optional<FreshSnapshot> snapshot_{std::in_place};
    std::map<std::string, WorkingQuery> working_;
};

}  // namespace starql::pg
