// Analysed SQL back to text. Call these inside a `SettingsScope`, which makes the server qualify
// every name and print constants in one form. They throw 0A000 for what has no faithful text.
#pragma once

#include <string>
#include <vector>

#include "pg/describing/tree.hpp"

namespace starql::pg {

/// The text `fixed[0] columns[0] fixed[1] ... fixed[n]`.
struct DeparsedExpression {
    std::vector<std::string> fixed;
    std::vector<Var*> columns;
};

/// The expression must have no subquery.
DeparsedExpression deparseExpression(Node* expression);

std::string deparseQuery(Query& query);

}  // namespace starql::pg
