// Finds in the model what FROM names.
#pragma once

#include <string_view>

#include "algebra/lowering/constants.hpp"
#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra::lowering {

/// The child that names the stream, if the tree is a clause that reads one. Otherwise null.
const Tree* streamOf(const Tree& clause);

/// Of a `Name` or an iri.
std::string streamName(const Tree& reference, Constants& constants);

/// What the keyword of a stream's definition asks for; `usual` if it leaves that open.
Emission emissionOf(const Tree& keyword, Emission usual);

/// By its IRI, or by its name in any case. Null if there is none.
const mapping::Stream* findStream(const Model& model, std::string_view name);

/// By its name in any case, or by an IRI: the one that its text gives it, or if there is none, any
/// that ends in its name. Throws 42704, as for a stream, if there is none.
const RegisteredQuery& registeredQuery(const Model& model, std::string_view name, Span use);

Error unknownResource(std::string_view kind, std::string_view name, Span span);

/// Sets the ontologies and the static data of `query`. Throws 42704 for a name that is unknown.
void addResources(const Tree& tree, const Model& model, Constants& constants, Query& query);

}  // namespace starql::algebra::lowering
