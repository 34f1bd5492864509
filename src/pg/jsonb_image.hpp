// Writes `jsonb` directly, byte for byte as `jsonb_in` would. Building a `JsonbValue` tree and
// converting it costs several times as much as evaluating a row.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "pg/image.hpp"

namespace starql::pg {

/// A key or a value of a container. Text is in the database's encoding.
struct JsonElement {
    std::string_view bytes;
    std::uint32_t jsonType = 0;  ///< A string by default.
};

/// The order of an object's keys.
inline bool precedesAsKey(std::string_view left, std::string_view right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
}

/// Finite numbers and booleans are JSON's own, and all other terms strings.
void writeJsonScalar(Image& image, const engine::Value& value, const engine::TermPool& pool);

/// The term's object in the SPARQL 1.1 JSON results format.
void writeJsonTerm(Image& image, const engine::Value& value, const engine::TermPool& pool);

/// Makes `datum` the object with these keys, in order, followed by their values.
void writeJsonbObject(std::string& datum, std::span<const JsonElement> keysThenValues);

/// Makes `datum` the scalar of `writeJsonScalar`.
void writeJsonbScalar(std::string& datum, const engine::Value& value, const engine::TermPool& pool);

}  // namespace starql::pg
