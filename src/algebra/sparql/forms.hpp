// SELECT, ASK, CONSTRUCT and DESCRIBE.
#pragma once

#include "algebra/sparql/translation.hpp"

namespace starql::algebra::lowering::sparql {

/// Gives `query`, whose sources and timing are set, the answer that a `Query` asks for.
void lowerForm(const Tree& tree, Translation& translation, Query& query);

}  // namespace starql::algebra::lowering::sparql
