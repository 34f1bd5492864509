#pragma once

#include <string_view>
#include <utility>

#include "base/error.hpp"

namespace starql::algebra {

/// Like `locatingErrors`, and locates the warnings too, whether or not `body` throws.
template <typename Body>
auto locatingDiagnostics(std::string_view text, Warnings& warnings, Body&& body) {
    const auto locateWarnings = [&] {
        for (Diagnostic& warning : warnings) {
            warning.locate(text);
        }
    };
    try {
        auto result = locatingErrors(text, std::forward<Body>(body));
        locateWarnings();
        return result;
    } catch (const Error&) {
        locateWarnings();
        throw;
    }
}

}  // namespace starql::algebra
