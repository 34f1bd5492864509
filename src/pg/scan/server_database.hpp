// Gives the engine the rows of its reads, through SPI cursors.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/database.hpp"
#include "engine/workspace.hpp"
#include "pg/progress.hpp"
#include "pg/spi.hpp"

struct PortalData;

namespace starql::pg {

/// Differs, but for a rare accident, whenever the rows of a static read do.
std::uint64_t digestOfRows(const std::string& sql);

/// Reads under the active snapshot and with the caller's rights, within a `SettingsScope`.
class ServerDatabase final : public engine::Database {
public:
    explicit ServerDatabase(engine::Workspace& workspace, ProgressMeter progress = {})
        : workspace_(workspace), progress_(progress) {}

    std::unique_ptr<engine::Cursor> open(const algebra::Read& read, TimeRange range) override;
    std::optional<TimeRange> extent(const algebra::Source& source) override;

    /// Closes the portals of the cursors that are gone. A destructor cannot do that, because it may
    /// fail; after an error, the abort does it.
    void closePortals();

    /// How many rows its cursors have read without the executor.
    [[nodiscard]] std::uint64_t directRows() const { return directRows_; }

private:
    Spi spi_;
    engine::Workspace& workspace_;
    ProgressMeter progress_;
    std::vector<std::shared_ptr<PortalData*>> portals_;  ///< Each shared with its cursor.
    std::map<std::string, std::optional<TimeRange>> extents_;
    std::uint64_t directRows_ = 0;
};

}  // namespace starql::pg
