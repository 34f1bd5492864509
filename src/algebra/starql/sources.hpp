// Finds in the model what FROM names.
#pragma once

#include <string_view>

#include "algebra/lowering/constants.hpp"
#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra::lowering {

/// By its IRI, or by its name in any case. Null if there is none.
const mapping::Stream* findStream(const Model& model, std::string_view name);

/// By its name in any case. Throws 42704, as for a stream, if there is none.
const RegisteredQuery& registeredQuery(const Model& model, std::string_view name, Span use);

/// Sets the ontologies and the static data of `query`. Throws 42704 for a name that is unknown.
void addResources(const Tree& tree, const Model& model, Constants& constants, Query& query);

}  // namespace starql::algebra::lowering
