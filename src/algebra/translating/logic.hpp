// SQL conditions, simplified where the types of their operands already decide them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace starql::algebra::translating {

constexpr std::string_view always = "true";
constexpr std::string_view never = "false";

// Operands and results can stand beside any operator.

std::string allOf(std::vector<std::string> conditions);
std::string anyOf(std::vector<std::string> conditions);
std::string negation(std::string_view condition);
std::string infix(std::string_view left, std::string_view symbol, std::string_view right);
std::string isKnown(std::string_view value);

/// False where the condition is null.
std::string definitely(std::string_view condition);

/// Null where the condition does not hold.
std::string provided(std::string_view condition, std::string_view value);

/// The first that is not null, of at least one.
std::string firstKnown(const std::vector<std::string>& values);

}  // namespace starql::algebra::translating
