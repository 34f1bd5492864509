// Which streams a source reads, and whether its rows are those of one stream.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapping/stream.hpp"
#include "pg/server_types.hpp"

struct Query;

namespace starql::pg {

/// Whether each row of FROM gives rows of the result without regard to the others: no DISTINCT,
/// grouping, window function, LIMIT or set operation.
bool keepsRowsApart(const Query& query);

struct StreamUse {
    /// The streams whose relations the source names, once for each mention.
    std::vector<const mapping::Stream*> named;
    /// All streams that it reads, through undeclared views too, each once.
    std::vector<const mapping::Stream*> read;
    /// The range table index of the stream's relation, if the source belongs to `named[0]` without
    /// naming a time: it mentions one stream, once, in its top FROM, on no nullable side of a join,
    /// and keeps rows apart.
    std::optional<int> carrier;
};

class StreamRelations {
public:
    /// The streams must outlive it. One whose relation is gone is left out.
    explicit StreamRelations(std::span<const mapping::Stream> streams);

    /// Null if the relation carries no stream.
    [[nodiscard]] const mapping::Stream* streamOf(Oid relation) const;

    [[nodiscard]] StreamUse useIn(Query& query) const;

private:
    [[nodiscard]] std::vector<const mapping::Stream*> streamsRead(Query& query) const;
    [[nodiscard]] std::optional<int> preservedStream(const Query& query) const;

    std::map<Oid, const mapping::Stream*> streams_;
};

/// The output that is `column` of the relation at `carrier`; it is appended if the query does not
/// select it. Nothing if the relation has no such column.
std::optional<std::size_t> selectColumn(Query& query, int carrier, const std::string& column);

/// Appends an output of the subquery at that range table index to the query's, and returns its
/// index.
std::size_t selectFromSubquery(Query& query, int subquery, std::size_t output);

/// Whether a relation in the top FROM has a date or timestamp column of that name.
bool readsTimeColumn(const Query& query, const std::string& column);

}  // namespace starql::pg
