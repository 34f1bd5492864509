// What the system catalogs promise about the rows of a relation. Only what holds for every row that
// a scan can return is reported, because the unfolder drops joins and null tests on its strength.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "pg/server_types.hpp"
#include "sql/select.hpp"

namespace starql::pg {

/// See `sql::Column::equalityClass`.
std::string equalityClassOf(Oid type, Oid collation);

/// Whether an operator is one of the server's own `=`.
bool isBuiltInEquality(Oid operatorId);

bool mayUseSchema(Oid schema);

struct DescribedRelation {
    std::shared_ptr<const sql::Table> table;
    std::vector<std::size_t> columnByAttribute;  ///< Attribute numbers count dropped columns too.

    [[nodiscard]] std::size_t column(int attribute) const {
        return columnByAttribute.at(static_cast<std::size_t>(attribute) - 1);
    }
};

/// Describes each relation once. It is good for one role and one statement.
class Relations {
public:
    /// The relation must be locked.
    const DescribedRelation& describe(Oid relation, bool only);

private:
    std::map<std::pair<Oid, bool>, DescribedRelation> described_;
    int depth_ = 0;  ///< Of views within views.
};

}  // namespace starql::pg
