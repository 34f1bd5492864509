// The rows that the queries of a LARS program give.
#pragma once

#include <cstddef>
#include <cstdint>

namespace starql::algebra {

/// The columns of the result. A row without a predicate has only `answer`. The arguments are as
/// many as the widest shown predicate has, and those that an atom lacks are unbound. The last query
/// leaves `at` unbound in an atom that holds at the evaluation time, so that the row stays the same
/// from pulse to pulse, and the engine fills it in.
namespace atom_column {
constexpr std::size_t answer = 0;
constexpr std::size_t predicate = 1;
constexpr std::size_t at = 2;
constexpr std::size_t firstArgument = 3;
}  // namespace atom_column

/// A ground program is a set of rows: a `Clause` as an integer, a *head* and a *premise*. These two
/// are propositions, which are tuples of one width that stand for nothing but themselves; unbound
/// values fill them up. One that is shown is a result row without its `answer`.
///
/// The answer streams are the program's stable models, each with a number from 1 and the
/// propositions that it shows. If there is none, there is one row with the number 0. One that shows
/// nothing has a row with its number alone, unless it is the only one.
enum class Clause : std::uint8_t {
    If,      ///< The head holds if the premise does,
    Unless,  ///< if it does not,
    IfAll,   ///< or if the premises of all such rows of that head do.
    // These have no premise.
    Fact,
    Never,    ///< A model in which the head holds is rejected.
    Shown,    ///< The head is shown where it holds.
    Certain,  ///< The head is shown in every answer stream, and occurs in no other row.
};

/// The most answer streams that one evaluation may give.
constexpr std::size_t maxAnswerStreams = 10'000;

}  // namespace starql::algebra
