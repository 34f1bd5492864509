// SELECT, ASK, CONSTRUCT and DESCRIBE.
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

/// Gives `query`, whose sources and timing are set, the answer that a `Query` asks for.
void lowerForm(const Tree& tree, Lowering& lowering, Query& query);

}  // namespace starql::algebra::lowering::sparql
