#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pg/result_set.hpp"

struct BufFile;

namespace starql::pg {

/// Writes the packed tuples of the slice whose turn it is, and holds back those of later ones: in
/// memory up to a limit, and beyond it in a temporary file, so that no process has to wait.
class Reorderer {
public:
    /// Without a result set, it drops the tuples.
    Reorderer(ResultSet* result, std::size_t memoryLimit) : result_(result), room_(memoryLimit) {}

    /// The first slice that is not finished.
    [[nodiscard]] std::uint32_t current() const { return current_; }

    void add(std::uint32_t slice, std::string_view tuples);
    void finish(std::uint32_t slice);

private:
    struct Waiting {
        std::vector<std::string> batches;
        BufFile* file = nullptr;         ///< The batches after those. An abort closes it.
        std::vector<std::size_t> filed;  ///< Their sizes.
        bool finished = false;
    };

    void release(Waiting& waiting);

    ResultSet* result_;
    std::size_t room_;
    std::uint32_t current_ = 0;
    std::map<std::uint32_t, Waiting> waiting_;
};

}  // namespace starql::pg
