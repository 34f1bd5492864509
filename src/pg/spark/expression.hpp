// An analysed expression in the SQL of Spark. Only what is known to mean the same there is written.
#pragma once

#include <functional>
#include <string>

#include "pg/describing/tree.hpp"
#include "sql/target.hpp"

namespace starql::pg {

/// What an expression needs of the query that it stands in.
struct SparkScope {
    const sql::Target* spark;
    std::function<std::string(const Var&)> column;
    std::function<std::string(Query&)> subquery;
    int* depth;  ///< For a `NestingGuard`.
};

/// It can stand beside any operator. Throws `sql::Untranslatable`.
std::string sparkExpression(Node* expression, const SparkScope& scope);

/// Throws likewise unless Spark sorts the expression's values as the server does.
void checkSortsAlike(Node* expression);

}  // namespace starql::pg
