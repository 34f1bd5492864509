#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pg/result/result_set.hpp"

struct BufFile;

namespace starql::pg {

/// Writes the packed tuples of the slice whose turn it is, and holds back those of later ones: in
/// memory up to a limit, and beyond it in a temporary file.
class Reorderer {
public:
    /// Without a result set, it drops the tuples.
    Reorderer(ResultSet* result, std::size_t memoryLimit) : result_(result), limit_(memoryLimit) {}

    /// The first slice that is not written whole.
    [[nodiscard]] std::uint32_t current() const { return current_; }
    /// Whether the next tuples of the slice are the next of the result.
    [[nodiscard]] bool isDue(std::uint32_t slice) const;
    /// Whether tuples that are not due go to a file.
    [[nodiscard]] bool full() const { return held_ >= limit_; }

    void add(std::uint32_t slice, std::string_view tuples);
    void finish(std::uint32_t slice);

    /// Writes one batch that was held back, or goes on to the next slice. False if it can do
    /// neither.
    bool advance();

private:
    struct Waiting {
        std::deque<std::string> batches;
        BufFile* file = nullptr;         ///< The batches after those. An abort closes it.
        std::vector<std::size_t> filed;  ///< Their sizes.
        bool finished = false;

        [[nodiscard]] bool empty() const { return batches.empty() && file == nullptr; }
    };

    void writeFile(Waiting& waiting);

    ResultSet* result_;
    std::size_t limit_;
    std::size_t held_ = 0;
    std::uint32_t current_ = 0;
    std::map<std::uint32_t, Waiting> waiting_;
};

}  // namespace starql::pg
