// What a backtracking parser would have accepted at the furthest place it reached.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace starql::syntax {

class Expectations {
public:
    /// Either a description, such as `an IRI`, or a token's own text. It must outlive this object.
    struct Item {
        std::string_view text;
        bool quoted = false;

        bool operator==(const Item&) const = default;
    };

    void add(std::size_t offset, Item item);

    /// How many items are expected at `offset` so far.
    [[nodiscard]] std::size_t countAt(std::size_t offset) const;

    /// Puts `summary`, if any, in place of all but the first `kept` items expected at `offset`.
    void summarise(std::size_t offset, std::size_t kept, std::optional<Item> summary);

    /// The 42601 that says what `text` has at the furthest place, and what was expected instead.
    [[nodiscard]] Error error(std::string_view text) const;

private:
    std::size_t offset_ = 0;
    std::vector<Item> items_;
};

}  // namespace starql::syntax
