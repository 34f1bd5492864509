// Statements whose rows are fetched in batches, under the active snapshot. All needs an `Spi`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "base/time.hpp"
#include "pg/guard.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "tcop/pquery.h"
}

namespace starql::pg {

/// The two bounds of a stream's read, as constants that the planner may look at.
ParamListInfo rangeParameters(TimeRange range);

/// Plans the statement and starts it, which checks the caller's privileges. After an error, the
/// abort closes the portal.
Portal openPortal(const std::string& sql, std::optional<TimeRange> range);
void closePortal(Portal portal);

/// Calls the server as a fetch from the portal does. After an error, the abort restores the state.
template <typename Body>
auto withinPortal(PortalData& portal, Body body) {
    return server([&] {
        ResourceOwner callerOwner = std::exchange(CurrentResourceOwner, portal.resowner);
        MemoryContext callerContext = MemoryContextSwitchTo(portal.queryDesc->estate->es_query_cxt);
        const auto result = body();
        MemoryContextSwitchTo(callerContext);
        CurrentResourceOwner = callerOwner;
        return result;
    });
}

/// Has the executor call `body(slot)` for each row, without a copy.
template <typename Body>
struct Receiver {
    DestReceiver base{.receiveSlot =
                          [](TupleTableSlot* slot, DestReceiver* self) {
                              slot_getallattrs(slot);
                              entry([&] { (*reinterpret_cast<Receiver*>(self)->body)(*slot); });
                              return true;
                          },
                      .rStartup = [](DestReceiver*, int, TupleDesc) {},
                      .rShutdown = [](DestReceiver*) {},
                      .rDestroy = [](DestReceiver*) {},
                      // Not DestNone, whose rows a portal would skip.
                      .mydest = DestTuplestore};
    Body* body;
};

/// Calls `body(slot)` for each of the next `limit` rows, and returns their number.
template <typename Body>
std::size_t fetchInto(Portal portal, std::size_t limit, Body body) {
    Receiver<Body> receiver{.body = &body};
    return server([&] {
        return PortalRunFetch(portal, FETCH_FORWARD, static_cast<long>(limit), &receiver.base);
    });
}

void runInto(const std::string& sql, DestReceiver& receiver);

/// The same for all rows of a statement. It needs no portal, and so may have a parallel plan.
template <typename Body>
void runInto(const std::string& sql, Body body) {
    Receiver<Body> receiver{.body = &body};
    runInto(sql, receiver.base);
}

}  // namespace starql::pg
