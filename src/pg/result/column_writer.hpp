// Turns values into the datums of one column of a row type.
#pragma once

#include <memory>
#include <optional>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "pg/convert.hpp"
#include "pg/result/jsonb_image.hpp"

struct FormData_pg_attribute;

namespace starql::pg {

/// The common types take the values that fit them directly. Strings, and all values of other
/// types, go through the input function. Type modifiers and domains apply as in an assignment.
class ColumnWriter {
public:
    /// The current memory context must outlive the writer.
    ColumnWriter(const FormData_pg_attribute& attribute, const engine::TermPool& pool);
    ColumnWriter(ColumnWriter&& other) noexcept;
    ~ColumnWriter();

    /// Zero for an unbound value, which stands for null. The datum points into the writer or the
    /// current memory context.
    Datum write(const engine::Value& value) {
        if (value.kind() == nativeKind_) {
            return value.bits();
        }
        return plainText_ && value.bound() ? writeText(value) : convert(value);
    }

    /// For a list of bound values: an SQL array if the column is one, else a JSON array or its
    /// text.
    Datum writeList(engine::Row values);

private:
    struct Routines;

    Datum writeText(const engine::Value& value);
    Datum convert(const engine::Value& value);
    std::optional<Datum> writeDirectly(const engine::Value& value);
    std::optional<Datum> writeByMeaning(const engine::Value& value);
    Datum writeThroughInput(const engine::Value& value);
    [[noreturn]] void refuse(const engine::Value& value) const;

    const engine::TermPool* pool_;
    std::unique_ptr<Routines> routines_;
    std::optional<engine::Value::Kind> nativeKind_;  ///< Its values are datums as they are.
    bool plainText_ = false;                         ///< The type is `text` itself.
    ImageCache images_;
    JsonArrayWriter arrays_;
};

}  // namespace starql::pg
