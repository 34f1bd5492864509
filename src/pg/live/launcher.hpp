// The one process that starts the workers of all databases. It is connected to none.
#pragma once

namespace starql::pg {

/// While the library is being preloaded.
void registerLauncher();

/// If the current transaction commits, the database's workers read their queries anew. The launcher
/// and a first worker are started if need be.
void alertWorkersAtCommit();

}  // namespace starql::pg
