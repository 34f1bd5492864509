// What every reader of users' text promises, whatever the text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "rdf/encoding.hpp"

namespace starql::fuzz {

/// `read` returns or throws an `Error` that blames its input. Any other exception escapes, and
/// libFuzzer reports it. Readers get only text that PostgreSQL can hold, so the rest is cut off.
template <typename Read>
void tryReading(const std::uint8_t* data, std::size_t size, Read read) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        read(bytes.substr(0, rdf::validPrefix(bytes)));
    } catch (const Error& error) {
        if (error.diagnostic().code == ErrorCode::Internal) {
            throw;
        }
    }
}

}  // namespace starql::fuzz
