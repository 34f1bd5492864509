// What the leader and its workers agree on.
#pragma once

#include <cstdint>
#include <optional>

#include "pg/postgres.hpp"

extern "C" {
#include "port/atomics.h"
#include "storage/shm_mq.h"
#include "storage/shm_toc.h"
}

namespace starql::pg {

/// The entries of the shared table of contents.
enum SharedKey : std::uint8_t { JobKey, DescriptorKey, ControlKey, QueuesKey };

struct SharedControl {
    pg_atomic_uint32 nextSlice;
    std::uint32_t sliceCount;
    std::size_t jobBytes;

    std::optional<std::uint32_t> claimSlice() {
        const std::uint32_t slice = pg_atomic_fetch_add_u32(&nextSlice, 1);
        return slice < sliceCount ? std::optional(slice) : std::nullopt;
    }
};

/// Roomy, so that a worker rarely waits while the leader is busy with a batch of its own.
constexpr std::size_t queueBytes = std::size_t{1} << 20;

inline shm_mq* queueOf(void* queues, int worker) {
    return reinterpret_cast<shm_mq*>(static_cast<char*>(queues) + worker * queueBytes);
}

/// Starts each message. A worker sends tuples of one slice after another, then its report.
struct alignas(MAXIMUM_ALIGNOF) MessageHeader {
    enum class Kind : std::uint8_t { Tuples, LastTuples, Report };

    Kind kind;
    std::uint32_t slice;
};

}  // namespace starql::pg
