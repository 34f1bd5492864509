#include "pg/live/lanes.hpp"

#include <algorithm>
#include <bit>

namespace starql::pg {
namespace {

/// Gives connected queries the least of their tickets.
std::map<std::string, std::int64_t> sharedTickets(const std::vector<RunRecord>& runs) {
    std::map<std::string, std::int64_t> tickets;
    for (const RunRecord& run : runs) {
        tickets[run.name] = run.ticket.value_or(0);
    }
    for (bool changed = true; std::exchange(changed, false);) {
        for (const RunRecord& run : runs) {
            std::int64_t& own = tickets[run.name];
            for (const std::string& name : run.upstream) {
                if (const auto other = tickets.find(name);
                    other != tickets.end() && other->second != own) {
                    own = other->second = std::min(own, other->second);
                    changed = true;
                }
            }
        }
    }
    return tickets;
}

}  // namespace

Assignment assign(std::vector<RunRecord> runs, int laneCount, Lanes unavailable, int ownLane) {
    std::erase_if(runs, [](const RunRecord& run) { return !run.ticket; });
    std::ranges::stable_sort(runs, {}, [](const RunRecord& run) { return run.upstream.size(); });
    const auto tickets = sharedTickets(runs);
    const auto laneOf = [&](const RunRecord& run) {
        return static_cast<int>(tickets.at(run.name) % std::max(laneCount, 1));
    };
    Assignment assignment;
    for (const RunRecord& run : runs) {
        assignment.wanted |= laneBit(laneOf(run));
    }
    // The caller may be wanted only to stand in.
    const Lanes available = assignment.wanted & ~unavailable;
    const int standIn = available != 0 ? std::countr_zero(available) : ownLane;
    for (RunRecord& run : runs) {
        const int lane = (unavailable & laneBit(laneOf(run))) != 0 ? standIn : laneOf(run);
        if (lane == ownLane && ownLane < laneCount) {
            assignment.own.push_back(std::move(run));
        }
    }
    return assignment;
}

}  // namespace starql::pg
