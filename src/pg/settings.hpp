// The `starql.` settings. None of them changes an answer.
#pragma once

#include <cstddef>
#include <optional>

#include "base/time.hpp"

namespace starql::pg {

struct Settings {
    int maxParallelWorkers = 2;
    int minParallelRows = 200'000;
    bool enableIncremental = true;
    bool enableDirectScan = true;
    int maxStateKilobytes = 1024 * 1024;
    int maxLiveWorkers = 2;
    int pollMilliseconds = 100;
    std::optional<Instant> fixedClock;
    char* clingoPath = nullptr;  ///< The server owns it, and sets it when the library is loaded.

    [[nodiscard]] Duration pollInterval() const { return pollMilliseconds * (oneSecond / 1000); }
    [[nodiscard]] std::size_t maxStateBytes() const {
        return static_cast<std::size_t>(maxStateKilobytes) * 1024;
    }
};

const Settings& settings();

}  // namespace starql::pg
