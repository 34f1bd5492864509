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

/// A safe script.
std::string generateQuery();

/// In time order, with repeats, silences, and now and then a value that is no ordinary number.
std::vector<Reading> generateReadings();

}  // namespace starql::test
