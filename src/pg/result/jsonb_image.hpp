// Writes `jsonb` directly, byte for byte as `jsonb_in` would. Building a `JsonbValue` tree and
// converting it costs several times as much as evaluating a row.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "engine/rows.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "pg/result/image.hpp"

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

/// Makes arrays of the values of rows.
class JsonArrayWriter {
public:
    /// With `terms`, the elements are those of `writeJsonTerm`, else those of `writeJsonScalar`.
    JsonArrayWriter(bool terms, const engine::TermPool& pool);

    /// The datum of the array of the values, which are bound. It lasts until the next call.
    const std::string& datum(engine::Row values);
    /// The same as an element of another container.
    JsonElement element(engine::Row values);

private:
    static constexpr std::size_t mostSlots = 16384;
    static constexpr std::size_t maxCachedSize = 128;

    struct Recent {
        boost::container::small_vector<engine::Value, 2> values;
        std::string datum;
    };

    /// Grows the cache, so that small runs pay little, or goes without it while it does not pay.
    void adapt();
    const std::string& write(engine::Row values);

    std::vector<Recent> recent_;  ///< An atom mostly holds at many points.
    std::size_t hits_ = 0;
    std::size_t misses_ = 0;
    std::size_t pause_ = 0;
    const engine::TermPool* pool_;
    void (*write_)(Image&, const engine::Value&, const engine::TermPool&);
    std::vector<Image> images_;
    std::vector<JsonElement> elements_;
    std::string datum_;
};

/// Makes `datum` the scalar of `writeJsonScalar`.
void writeJsonbScalar(std::string& datum, const engine::Value& value, const engine::TermPool& pool);

}  // namespace starql::pg
