// A pattern and its rewriting, for explain.
#pragma once

#include <span>
#include <string>

#include "algebra/node.hpp"
#include "ontology/rewriting.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::unfolding {

/// One line, such as `{ ?p :hasMotor ?m } => { ?p :hasMotor ?m } UNION { ?p a :Pump }`.
std::string describeRewriting(const Pattern& pattern, std::span<const ontology::Alternatives> parts,
                              const rdf::VariableNames& variables, const rdf::Prefixes& prefixes);

}  // namespace starql::algebra::unfolding
