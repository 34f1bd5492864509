// The `starql.` settings. None of them changes an answer.
#pragma once

#include <cstddef>

namespace starql::pg {

struct Settings {
    int maxParallelWorkers = 2;
    int minParallelRows = 200'000;
    bool enableIncremental = true;
    int maxStateKilobytes = 1024 * 1024;

    [[nodiscard]] std::size_t maxStateBytes() const {
        return static_cast<std::size_t>(maxStateKilobytes) * 1024;
    }
};

const Settings& settings();

}  // namespace starql::pg
