// Running SQL in the server.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

namespace starql::pg {

/// A value in its text form, in UTF-8, or NULL.
using Field = std::optional<std::string>;

Field booleanField(bool value);
Field integerField(std::optional<std::int64_t> value);
/// For a cast to `timestamptz`.
Field timestampField(Instant time);
Field arrayField(std::span<const std::string> elements);
Field arrayField(std::span<const std::int64_t> elements);

/// NULL for the empty text.
Field nonEmptyField(std::string text);

class Row {
public:
    explicit Row(std::vector<Field> fields) : fields_(std::move(fields)) {}

    [[nodiscard]] const Field& field(std::size_t column) const { return fields_.at(column); }
    /// Empty for a NULL.
    [[nodiscard]] std::string text(std::size_t column) const { return field(column).value_or(""); }
    [[nodiscard]] bool boolean(std::size_t column) const { return field(column) == "t"; }
    [[nodiscard]] std::int64_t integer(std::size_t column) const {
        return std::stoll(text(column));
    }
    [[nodiscard]] std::optional<std::int64_t> optionalInteger(std::size_t column) const {
        return field(column) ? std::optional(integer(column)) : std::nullopt;
    }

private:
    std::vector<Field> fields_;
};

enum class Sight : bool {
    Transaction,  ///< As the isolation level says.
    Latest,       ///< All that has been committed.
};

/// A connection to SPI. While it lives the current memory context is SPI's own, so make a
/// function's result after it has ended.
///
/// Statements are for small results. Their parameters are all `text`; cast them where needed.
class Spi {
public:
    Spi();
    ~Spi();
    Spi(const Spi&) = delete;
    Spi& operator=(const Spi&) = delete;

    /// Read-only, under the active snapshot.
    [[nodiscard]] std::vector<Row> read(std::string_view sql,
                                        std::initializer_list<Field> parameters = {}) const;

    /// May write, and sees earlier writes.
    std::vector<Row> execute(std::string_view sql,  // NOLINT(modernize-use-nodiscard)
                             std::initializer_list<Field> parameters = {}) const;

    /// Like `execute`, for one of the few statements that are worth a plan for the whole session.
    [[nodiscard]] std::vector<Row> repeat(std::string_view sql,
                                          std::initializer_list<Field> parameters,
                                          Sight sight = Sight::Transaction) const;
};

}  // namespace starql::pg
