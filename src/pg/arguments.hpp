// The arguments of a SQL function. No function is STRICT, so each names the one that is NULL.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "rdf/encoding.hpp"

struct FunctionCallInfoBaseData;

/// Defines the SQL function `name`, whose body follows, sees `arguments` and returns a `Datum`.
/// Use it at namespace scope, after pg/postgres.hpp.
#define STARQL_FUNCTION(name)                                                  \
    static Datum name##Body(const ::starql::pg::Arguments& arguments);         \
    extern "C" {                                                               \
    PG_FUNCTION_INFO_V1(name);                                                 \
    Datum name(PG_FUNCTION_ARGS) {                                             \
        return ::starql::pg::entry(                                            \
            [fcinfo] { return name##Body(::starql::pg::Arguments(fcinfo)); }); \
    }                                                                          \
    }                                                                          \
    static Datum name##Body([[maybe_unused]] const ::starql::pg::Arguments& arguments)

namespace starql::pg {

/// Positions count from 0. The accessors that return no optional throw 22023 for a NULL.
class Arguments {
public:
    explicit Arguments(FunctionCallInfoBaseData* call) : call_(call) {}

    [[nodiscard]] FunctionCallInfoBaseData* call() const { return call_; }
    [[nodiscard]] bool isNull(int position) const;
    [[nodiscard]] Datum datum(int position) const;
    [[nodiscard]] bool boolean(int position) const;
    /// Like `json` and `document`, it throws 54000 beyond a limit on the size.
    [[nodiscard]] std::string text(int position) const;
    [[nodiscard]] std::optional<std::string> optionalText(int position) const;
    [[nodiscard]] std::optional<std::string> optionalName(int position) const;
    [[nodiscard]] std::optional<Instant> optionalInstant(int position) const;

    /// A `name[]` without NULL elements; empty for a NULL.
    [[nodiscard]] std::vector<std::string> names(int position) const;

    /// A `timestamptz`.
    [[nodiscard]] Instant finiteInstant(int position) const;

    /// An `interval` from zero to `maxDuration`, without months, whose length varies.
    [[nodiscard]] Duration duration(int position) const;

    /// A `text`, or a `bytea` in the encoding that it declares. A web page is refused.
    [[nodiscard]] std::string document(int position,
                                       rdf::Fallback fallback = rdf::Fallback::None) const;

    /// A `jsonb` as JSON text.
    [[nodiscard]] std::string json(int position) const;

    /// The 22023 error `argument "name" <fault>`.
    [[nodiscard]] Error invalid(int position, std::string_view fault) const;

private:
    [[nodiscard]] std::string nameOf(int position) const;
    /// Of variable length, and not yet unpacked.
    [[nodiscard]] Datum datumOfAtMost(std::size_t megabytes, int position) const;

    FunctionCallInfoBaseData* call_;
};

}  // namespace starql::pg
