// What the launcher, the workers and the sessions share: which workers are wanted, which exist, and
// what they report. A crash empties it, and the launcher then finds the queries again.
//
// A database's queries are divided among *lanes*, each served by one worker.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

constexpr int maxLanes = 32;

/// A bit for each lane.
using Lanes = std::uint32_t;

constexpr Lanes laneBit(int lane) {
    return Lanes{1} << static_cast<unsigned>(lane);
}

struct Demand {
    Oid database = 0;
    Lanes wanted = 0;
    Lanes unavailable = 0;       ///< The server had no process to spare for them.
    std::uint64_t requests = 0;  ///< Grows whenever the workers should look again.
};

/// Of one query, by the worker that serves it.
struct Report {
    std::string name;
    int process = 0;
    std::int64_t revision = 0;  ///< Of the record that the watermark goes with.
    std::string state;
    std::optional<Instant> watermark;
    std::string waitingFor;
    std::uint64_t stateBytes = 0;
};

namespace board {

/// Comes before all else in a process, and is the only step that a session can see fail.
void attach();

/// Has the database's workers read their queries anew, with a first one if there is none. Returns
/// false if the board is full. It never raises an error.
bool request(Oid database) noexcept;
bool hasLauncher() noexcept;

std::optional<Demand> demandOf(Oid database);
std::vector<Report> reportsOf(Oid database);

// For the launcher.

/// False if there is one already.
bool enterAsLauncher();
/// False if there is still a demand.
bool leaveAsLauncher();
/// True for the first caller since the server started.
bool claimSearch();
std::vector<Demand> demands();
bool hasWorker(Oid database, int lane);
void setAvailable(Oid database, int lane, bool available);
void forget(Oid database);

// For workers.

/// False if the lane has a worker already. The place is given up when the process ends.
bool enterAsWorker(Oid database, int lane);
/// Sets the wanted lanes, unless there has been a request since `seen`.
bool settle(const Demand& seen, Lanes wanted);
void publish(const std::vector<Report>& reports);

}  // namespace board
}  // namespace starql::pg
