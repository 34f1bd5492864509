// Makes the term of a term map from a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "engine/rows.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "mapping/term_map.hpp"

namespace starql::engine {

/// The 22000 error for a value that one of the mappings gives a datatype which lacks it.
Error invalidLiteral(std::span<const std::string> mappings, std::string_view lexical,
                     std::string_view datatype);

class TermBuilder {
public:
    TermBuilder(const mapping::TermMap& map, TermPool& pool);

    /// The columns that the map uses must be bound, unless it only copies one. Throws 22000 if the
    /// result is no valid IRI, or is not valid for the map's datatype.
    Value build(const Value* columns) {
        if (method_ == Method::Copy) {
            return columns[column_];
        }
        if (method_ == Method::Number) {
            const Value& key = columns[column_];
            if (key.kind() == Value::Kind::Integer && key.asInteger() >= 0) {
                return Value::numberedIri(prefix_, key.asInteger());
            }
        }
        return buildOther(columns);
    }

    /// The same for each row. The terms lie `stride` values apart.
    void build(RowsToRead rows, Value* terms, std::size_t stride) {
        const Value* columns = rows.values;
        if (method_ == Method::Copy) {
            columns += column_;
            for (std::size_t left = rows.size; left > 0;
                 --left, columns += rows.width, terms += stride) {
                *terms = *columns;
            }
            return;
        }
        for (std::size_t left = rows.size; left > 0;
             --left, columns += rows.width, terms += stride) {
            *terms = build(columns);
        }
    }

private:
    enum class Method : std::uint8_t { Constant, Copy, Number, Relabel, Template };

    Value buildOther(const Value* columns);
    Value recall(const Value* columns);
    Value fromText(const Value* columns);
    Value makeIri();
    Value makeLiteral();

    mapping::TermMap map_;
    TermPool* pool_;
    Method method_ = Method::Template;
    std::size_t column_ = 0;
    std::int32_t prefix_ = 0;
    rdf::Datatype datatype_ = rdf::Datatype::String;
    bool alwaysValid_ = false;  ///< No column value can spoil the IRI.
    Value constant_;
    std::vector<Value> recent_;  ///< A direct-mapped cache. Each slot is a term, then its columns.
    std::string text_;
    std::string part_;
};

}  // namespace starql::engine
