// The result of a query, as far as the languages agree on it.
#pragma once

#include <string_view>
#include <vector>

#include "algebra/script.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra::lowering {

/// Throws 54000 unless there is room for one more than `size` columns or triples of a template.
void checkRoom(std::size_t size, std::string_view what, Span span);

std::vector<Variable> variablesIn(const std::vector<ResultColumn>& columns);

/// Binds subject, predicate and object to each instance of the template that RDF allows. Only the
/// variables in `uncertain` can be unbound.
Node construction(const std::vector<rdf::TriplePattern>& triples,
                  const std::vector<ResultColumn>& columns, const VariableSet& uncertain);

}  // namespace starql::algebra::lowering
