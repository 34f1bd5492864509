#include "algebra/translating/logic.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sql/print.hpp"

namespace starql::algebra::translating {
namespace {

std::string connected(std::vector<std::string> conditions, std::string_view connective,
                      std::string_view neutral) {
    if (std::string decisive = negation(neutral); std::ranges::count(conditions, decisive) > 0) {
        return decisive;
    }
    std::erase(conditions, neutral);
    if (conditions.size() < 2) {
        return conditions.empty() ? std::string(neutral) : conditions.front();
    }
    return fmt::format("({})", fmt::join(conditions, connective));
}

}  // namespace

std::string allOf(std::vector<std::string> conditions) {
    return connected(std::move(conditions), " AND ", always);
}

std::string anyOf(std::vector<std::string> conditions) {
    return connected(std::move(conditions), " OR ", never);
}

std::string negation(std::string_view condition) {
    if (condition == always || condition == never) {
        return std::string(condition == always ? never : always);
    }
    return fmt::format("(NOT {})", condition);
}

std::string infix(std::string_view left, std::string_view symbol, std::string_view right) {
    return fmt::format("({} {} {})", left, symbol, right);
}

std::string isKnown(std::string_view value) {
    return fmt::format("({})", sql::isNotNull(value));
}

std::string definitely(std::string_view condition) {
    return condition == always || condition == never
               ? std::string(condition)
               : firstKnown({std::string(condition), std::string(never)});
}

std::string provided(std::string_view condition, std::string_view value) {
    return condition == always ? std::string(value) : sql::onlyIf(condition, value);
}

std::string firstKnown(const std::vector<std::string>& values) {
    return values.size() == 1 ? values.front()
                              : fmt::format("COALESCE({})", fmt::join(values, ", "));
}

}  // namespace starql::algebra::translating
