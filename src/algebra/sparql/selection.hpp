// From a query's pattern to its sequence of solutions (SPARQL 1.1, sections 18.2.4 and 18.2.5).
#pragma once

#include "algebra/sparql/lowering.hpp"

namespace starql::algebra::lowering::sparql {

struct Selection {
    Solutions solutions;  ///< Only what is selected is in scope: everything, unless it is a SELECT.
    std::vector<ResultColumn> columns;  ///< Of a SELECT.
    std::vector<SortKey> order;
    bool distinct = false;  ///< No two solutions agree on the columns.
};

/// Of any form of `Query`. With `asSet`, the caller ignores how often a solution occurs, and the
/// selection of a SELECT is distinct.
Selection lowerSelection(const Tree& query, Lowering& lowering, std::optional<Graph> graph,
                         bool asSet);

Solutions lowerSubquery(const Tree& query, const Environment& environment);

}  // namespace starql::algebra::lowering::sparql
