// Values as the bytes that the server stores for them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::pg {

struct Image {
    std::string bytes;
    std::uint32_t jsonType =
        0;  ///< Of an element of a jsonb container: the type bits of its entry.
};

/// The images of the values that a column has lately held.
class ImageCache {
public:
    /// The image of a bound value, which lasts until the next call. `write` fills an empty one.
    template <typename Write>
    const Image& get(const engine::Value& value, Write write) {
        // With two places for each value, a few dozen values do not push each other out.
        const std::uint64_t hash = value.hash();
        Slot& first = slots_[hash % slots_.size()];
        if (first.value == value) {
            return first.image;
        }
        Slot& second = slots_[(hash >> 32U) % slots_.size()];
        if (second.value == value) {
            return second.image;
        }
        Slot& slot = first.value.bound() && !second.value.bound() ? second : first;
        // The cache keeps terms and buffers alive, so it takes only short ones.
        const bool isLong = value.kind() == engine::Value::Kind::Shared &&
                            value.asShared().textSize > maxCachedSize;
        Slot& target = isLong ? overflow_ : slot;
        target.value = {};
        target.image.bytes.clear();
        write(target.image);
        target.value = value;
        return target.image;
    }

private:
    static constexpr std::size_t maxCachedSize = 128;

    struct Slot {
        engine::Value value;
        Image image;
    };

    std::array<Slot, 128> slots_;
    Slot overflow_;
};

/// Whether the text is the same in all encodings, and valid in each.
inline bool isPlainAscii(std::string_view text) {
    unsigned char bits = 0;
    for (const char byte : text) {
        bits |= static_cast<unsigned char>(byte | (byte - 1));
    }
    return bits < 0x80;
}

/// Appends the lexical form, or for a blank node `_:label`, in the database's encoding.
void appendText(std::string& out, const engine::Value& value, const engine::TermPool& pool);

}  // namespace starql::pg
