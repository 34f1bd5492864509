// A set of bytes, for the loops that see every byte of a document.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace starql::rdf {

class ByteSet {
public:
    /// The listed bytes, and all those below `limit`.
    constexpr explicit ByteSet(std::string_view bytes, unsigned char limit = 0) {
        for (std::size_t byte = 0; byte < limit; ++byte) {
            members_[byte] = true;
        }
        for (const char byte : bytes) {
            members_[static_cast<unsigned char>(byte)] = true;
        }
    }

    [[nodiscard]] constexpr bool contains(char byte) const {
        return members_[static_cast<unsigned char>(byte)];
    }

    /// The offset of the first member from `at` on, or else the size of the text.
    [[nodiscard]] constexpr std::size_t findIn(std::string_view text, std::size_t at = 0) const {
        const auto has = [&](std::size_t ahead) { return int{contains(text[at + ahead])}; };
        while (at + 4 <= text.size() && (has(0) | has(1) | has(2) | has(3)) == 0) {
            at += 4;
        }
        while (at < text.size() && !contains(text[at])) {
            ++at;
        }
        return at < text.size() ? at : text.size();
    }

    [[nodiscard]] constexpr bool occursIn(std::string_view text) const {
        return findIn(text) < text.size();
    }

private:
    std::array<bool, 256> members_{};
};

}  // namespace starql::rdf
