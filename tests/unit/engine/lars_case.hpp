// A LARS program with its data, and what it gives.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/time.hpp"

namespace starql::test::lars {

using Point = std::int64_t;

/// Its order is that of LARS. Numbers must be exact in a double.
using Constant = std::variant<double, std::string>;

std::string textOf(const Constant& constant);

/// All tables have these: a text, a bigint and a numeric.
constexpr std::array<std::string_view, 3> columnNames{"k", "n", "m"};

constexpr std::array<std::string_view, 3> streamNames{"s", "t", "u"};
constexpr std::string_view backgroundTable = "g";

struct Row {
    std::string table;
    Instant time = 0;                             ///< 0 in the background table.
    std::vector<std::optional<Constant>> values;  ///< One for each column.
    std::optional<int> order;
};

struct Case {
    std::string program;
    std::vector<Row> rows;  ///< Those of streams are in time order.
};

std::string insertionsOf(const std::vector<Row>& rows);

/// For each evaluation time, the answer streams in order, each like `p(a,1)@3 q@4`. A time with one
/// answer stream that shows nothing is left out.
using Outcome = std::map<Instant, std::vector<std::string>>;

std::string atomText(const std::string& predicate, const std::vector<std::string>& arguments,
                     Point at);
std::string answerText(std::vector<std::string> atoms);

/// From result rows like `12 1 p 14 a 1`: the second, the answer's number, the predicate, its point
/// and its arguments, with `-` or nothing where there is no value. Throws if a number is skipped.
Outcome outcomeOf(const std::vector<std::string>& lines);

}  // namespace starql::test::lars
