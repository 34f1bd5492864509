// The main function of a parallel worker. It inherits the leader's snapshot, user and settings.
#include <array>

#include "base/archive.hpp"
#include "pg/parallel/leader.hpp"
#include "pg/scan/server_database.hpp"
#include "pg/workspace.hpp"

#include "pg/parallel/protocol.hpp"

extern "C" {
#include "access/parallel.h"
#include "access/tupdesc.h"
#include "storage/proc.h"

PGDLLEXPORT void starql_parallel_main(dsm_segment* segment, shm_toc* contents);
}

namespace starql::pg {
namespace {

constexpr std::size_t messageBytes = std::size_t{64} << 10;

class Outbox {
public:
    Outbox(dsm_segment* segment, void* queues)
        : handle_(server([&] {
              shm_mq* queue = queueOf(queues, ParallelWorkerNumber);
              shm_mq_set_sender(queue, MyProc);
              return shm_mq_attach(queue, segment, nullptr);
          })) {}

    std::string& body() { return body_; }

    void send(MessageHeader header) {
        std::array<shm_mq_iovec, 2> parts{{{reinterpret_cast<const char*>(&header), sizeof(header)},
                                           {body_.data(), body_.size()}}};
        if (server([&] {
                return shm_mq_sendv(handle_, parts.data(), parts.size(), false, true);
            }) != SHM_MQ_SUCCESS) {
            throw Error(ErrorCode::Internal, "the leader of the run has gone");
        }
        body_.clear();
    }

private:
    shm_mq_handle* handle_;
    std::string body_;
};

void work(dsm_segment* segment, shm_toc* contents) {
    const auto shared = [&](SharedKey key) {
        return server([&] { return shm_toc_lookup(contents, key, false); });
    };
    auto& control = *static_cast<SharedControl*>(shared(ControlKey));
    const auto job = unpack<ParallelJob>({static_cast<char*>(shared(JobKey)), control.jobBytes});
    Outbox outbox(segment, shared(QueuesKey));

    engine::Workspace workspace = workspaceFor(&job.plan);
    ServerDatabase database(workspace, job.progress);
    engine::IncrementalEvaluation evaluation(job.plan, database, workspace, job.timed);
    evaluation.adopt(job.lifetimes);
    auto* sharedDescriptor = static_cast<TupleDesc>(shared(DescriptorKey));
    TupleWriter writer(job.shape, server([&] { return CreateTupleDescCopy(sharedDescriptor); }),
                       workspace.terms());

    std::uint64_t rowCount = 0;
    while (const std::optional<std::uint32_t> slice = control.claimSlice()) {
        const TimeRange times = job.slices[*slice];
        const auto cursor = job.progress.follow(evaluation.open(times), times);
        evaluation.run(*cursor, job.shape.names.size(), [&](const engine::Rows& rows) {
            rowCount += rows.size();
            writer.pack(rows, outbox.body());
            if (outbox.body().size() >= messageBytes) {
                outbox.send({MessageHeader::Kind::Tuples, *slice});
            }
        });
        outbox.send({MessageHeader::Kind::LastTuples, *slice});
    }
    database.closePortals();
    outbox.body() = pack(ProcessReport{evaluation.statistics(), workspace.budget().peak(), rowCount,
                                       database.directRows()});
    outbox.send({MessageHeader::Kind::Report, 0});
}

}  // namespace
}  // namespace starql::pg

void starql_parallel_main(dsm_segment* segment, shm_toc* contents) {
    starql::pg::entry([=] { starql::pg::work(segment, contents); });
}
