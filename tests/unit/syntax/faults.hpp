// For the tests of wrong queries.
#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace starql::syntax {

inline std::string repeat(std::string_view text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i) {
        result += text;
    }
    return result;
}

/// What `parse` throws, or else the message "accepted".
template <typename Parse>
Diagnostic faultIn(Parse parse) {
    try {
        parse();
    } catch (const Error& error) {
        return error.diagnostic();
    }
    return {.message = "accepted"};
}

}  // namespace starql::syntax
