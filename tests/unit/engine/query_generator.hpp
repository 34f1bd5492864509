// Random STARQL queries and data. Call these from inside a RapidCheck property.
//
// The stream `s` has the properties :a and :b, the stream `t` has :c, and the static data has
// :limit and the class :Probe. Subjects are :k0 to :k2.
#pragma once

#include <string>
#include <vector>

#include "rdf/term.hpp"

namespace starql::test {

struct Reading {
    int second = 0;
    std::string property;  ///< Its local name.
    int subject = 0;
    rdf::Term value;
};

/// From `low` to `high`, both included. Shrinks towards `low`.
int between(int low, int high);

/// Shrinks towards false.
bool chance(int percent);

using Words = std::vector<std::string>;

std::string oneOf(const Words& words);

/// Only STARQL has scripts, so a query that others read stands before an empty line.
struct Statements {
    std::string derived;  ///< To be registered under that name, unless it is empty.
    std::string last;
};

Statements statementsOf(const std::string& script);

/// Observations are the rows of `s`. Each is `:by` a subject and may have a `:result`.
enum class Vocabulary : bool { Plain, WithObservations };

/// A safe script.
std::string generateQuery(Vocabulary vocabulary = Vocabulary::Plain);

/// In time order, with repeats, silences, and now and then a value that is no ordinary number.
std::vector<Reading> generateReadings();

}  // namespace starql::test
