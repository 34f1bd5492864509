// A first mapping for a relation, after the W3C's Direct Mapping of Relational Data to RDF.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/select.hpp"

namespace starql::mapping {

struct RelationSketch {
    sql::RelationName name;
    bool qualified = false;  ///< Its IRIs include the schema.
    std::vector<std::string> columns;
    std::vector<std::string> key;  ///< Unique and never null; empty if there is none.
    bool storesRows = false;       ///< Its rows have a `ctid`.
    std::string timeColumn;        ///< Empty unless it carries a stream.
};

struct ForeignKeySketch {
    std::string name;
    std::vector<std::string> columns;
    RelationSketch parent;
    std::vector<std::string> parentColumns;
    bool sameSpelling = false;  ///< Equal values on its two sides have the same lexical form.
};

/// An .obda document with one mapping for the rows and one for each foreign key.
std::string bootstrap(const RelationSketch& relation,
                      const std::vector<ForeignKeySketch>& foreignKeys, std::string_view base);

}  // namespace starql::mapping
