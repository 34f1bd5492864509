// The watermark of one stream: the time before which all its rows are in.
//
// A candidate is the time of the newest row, or of the clock once the stream is idle, less the
// allowed lateness. It becomes the watermark when the transactions that were then writing have
// ended.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapping/stream.hpp"
#include "pg/live/relations.hpp"

namespace starql::pg {

class StreamWatch {
public:
    StreamWatch(mapping::Stream stream, std::optional<Sighting> former);

    /// With the rights of a query's owner, in READ COMMITTED. The rows before the watermark are
    /// visible to snapshots that are taken afterwards.
    void poll();

    [[nodiscard]] const mapping::Stream& stream() const { return stream_; }
    [[nodiscard]] Instant watermark() const { return sighting_.watermark; }
    /// If so, no row lies between the newest that was seen and the watermark.
    [[nodiscard]] bool idle() const { return idle_; }
    [[nodiscard]] const Sighting& sighting() const { return sighting_; }

    /// What must happen for the watermark to pass `pulse`, in words.
    [[nodiscard]] std::string obstacleTo(Instant pulse) const;

private:
    void describe();
    bool seesNewRow(Instant clock);
    void propose(Instant time, const std::vector<Writer>& open);

    mapping::Stream stream_;
    std::string newestSql_;
    std::optional<ReadRelations> relations_;
    Sighting sighting_;
    bool idle_ = false;
    bool locked_ = false;
};

}  // namespace starql::pg
