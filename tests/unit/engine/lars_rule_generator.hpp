// Random LARS rules over given predicates.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace starql::test::lars {

/// The data lies on the points from `Vocabulary::origin` to this many after it.
constexpr int dataPoints = 9;

/// What an argument mostly holds.
enum class Sort : std::uint8_t { Key, Number, Time };

struct Predicate {
    std::string name;
    std::vector<Sort> sorts;
    int level = 0;  ///< A rule reads no predicate above its head.
};

struct Vocabulary {
    std::vector<Predicate> streams;
    std::vector<Predicate> background;
    std::vector<Predicate> derived;
    int origin = 0;
    int tickSeconds = 1;
    bool stratified = true;
    bool fractions = false;  ///< The data has halves, so only exact arithmetic may be used.
    bool tuples = false;     ///< Windows may count atoms.
};

std::string generateConstant(const Vocabulary& vocabulary, Sort sort);

/// Whether a rule may read the level of its head.
enum class Loops : bool { No, Perhaps };

/// A constraint if `head` is null.
std::string generateRule(const Vocabulary& vocabulary, const Predicate* head, Loops loops);

/// Two rules with one body, each of whose heads holds unless the other does.
std::string generateChoice(const Vocabulary& vocabulary, const Predicate& one,
                           const Predicate& other);

std::string atomOf(const std::string& predicate, const std::vector<std::string>& arguments);

}  // namespace starql::test::lars
