// What the description of a source was read from, and so what makes it out of date.
#pragma once

#include <string>
#include <vector>

#include "pg/model/invalidations.hpp"
#include "pg/server_types.hpp"

struct Query;

namespace starql::pg {

/// By default, those of a source that could not be analysed: any change may cure it.
struct Dependencies {
    std::vector<Oid> relations;  ///< Those that the source names. Their locks keep it true.
    std::vector<Topic> topics{anyTopic()};
    /// It may have a constant such as 'today', which means something else in the next statement.
    bool readsClock = false;
};

/// `query` is what `analyseSource` made of the other two.
Dependencies dependenciesOf(Query& query, const std::string& sql, const std::string& searchPath);

}  // namespace starql::pg
