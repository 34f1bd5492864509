// Where terms come from: constants, columns and term maps. All throw `sql::Untranslatable` for the
// datatypes that no `Family` has.
#pragma once

#include <functional>
#include <string>

#include "algebra/translating/value.hpp"

namespace starql::algebra::translating {

Value constantOf(const Target& target, const rdf::Term& term);

/// The natural term of a column that is not null.
Value naturalTerm(const Target& target, sql::ColumnType type, const std::string& column);

/// `column` gives the term of each column that the map uses.
Value mappedTerm(const Target& target, const mapping::TermMap& map,
                 const std::function<Value(std::size_t)>& column);

}  // namespace starql::algebra::translating
