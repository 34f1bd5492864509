// Declares and drops streams.
#pragma once

#include <string>

#include "mapping/stream.hpp"
#include "pg/model/model_change.hpp"

namespace starql::pg {

/// Replaces the stream of the same name, in any case, and ends the change.
void declareStream(ModelChange& change, const mapping::Stream& stream);

/// Ends the change, and returns whether there was a stream of this name, in any case.
bool dropStream(ModelChange& change, const std::string& name);

/// Throws if the relation or the column is gone. Within a `SettingsScope`.
sql::ColumnType timeTypeOf(const mapping::Stream& stream);

}  // namespace starql::pg
