#include "pg/parallel/leader.hpp"

#include <array>
#include <functional>

#include "base/archive.hpp"
#include "base/interrupt.hpp"
#include "pg/parallel/reorderer.hpp"
#include "pg/settings.hpp"

#include "pg/parallel/protocol.hpp"

extern "C" {
#include "access/parallel.h"
#include "access/tupdesc.h"
#include "access/xact.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "storage/latch.h"
#include "storage/proc.h"
#include "utils/wait_event.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t maxWaitingBytes = std::size_t{32} << 20;

/// If it is left by an error, the abort stops the workers and leaves parallel mode.
class ParallelRun {
public:
    ParallelRun(const ParallelJob& job, Leader& leader)
        : job_(job),
          leader_(leader),
          reorderer_(leader.result, std::min(maxWaitingBytes, settings().maxStateBytes() / 4)),
          rows_(job.shape.names.size(), &leader.evaluation.workspace().account("the result")) {}

    std::vector<ProcessReport> run(int workers) {
        launch(workers);
        while (reorderer_.current() < job_.slices.size() || !inboxes_.empty()) {
            checkInterrupt();
            if (!step()) {
                server([] {
                    WaitLatch(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH, 0,
                              WAIT_EVENT_EXECUTE_GATHER);
                    ResetLatch(MyLatch);
                });
            }
        }
        server([&] {
            WaitForParallelWorkersToFinish(context_);
            DestroyParallelContext(context_);
            ExitParallelMode();
        });
        return std::move(reports_);
    }

private:
    struct Inbox {
        shm_mq_handle* queue;
        std::uint32_t slice = 0;  ///< Its next tuples are of no earlier one.
        bool closed = false;
    };

    void launch(int workers) {
        const std::string job = pack(job_);
        void* queues = server([&] {
            EnterParallelMode();
            context_ = CreateParallelContext("$libdir/starql", "starql_parallel_main", workers);
            const std::array sizes{job.size(), TupleDescSize(leader_.descriptor),
                                   sizeof(SharedControl), queueBytes * workers};
            for (const std::size_t size : sizes) {
                shm_toc_estimate_chunk(&context_->estimator, size);
            }
            shm_toc_estimate_keys(&context_->estimator, sizes.size());
            InitializeParallelDSM(context_);
            const auto share = [&](SharedKey key) {
                void* place = shm_toc_allocate(context_->toc, sizes[key]);
                shm_toc_insert(context_->toc, key, place);
                return place;
            };
            job.copy(static_cast<char*>(share(JobKey)), job.size());
            TupleDesc columns = CreateTupleDescCopy(leader_.descriptor);
            // Workers need only the columns, and the server makes flat copies of no named type.
            columns->tdtypeid = RECORDOID;
            columns->tdtypmod = -1;
            TupleDescCopy(static_cast<TupleDesc>(share(DescriptorKey)), columns);
            control_ = static_cast<SharedControl*>(share(ControlKey));
            return share(QueuesKey);
        });
        pg_atomic_init_u32(&control_->nextSlice, 0);
        control_->sliceCount = static_cast<std::uint32_t>(job_.slices.size());
        control_->jobBytes = job.size();
        server([&] {
            for (int i = 0; i < context_->nworkers; ++i) {
                shm_mq_set_receiver(shm_mq_create(queueOf(queues, i), queueBytes), MyProc);
            }
            LaunchParallelWorkers(context_);
        });
        for (int i = 0; i < context_->nworkers_launched; ++i) {
            inboxes_.push_back({server([&] {
                return shm_mq_attach(queueOf(queues, i), context_->seg,
                                     context_->worker[i].bgwhandle);
            })});
        }
    }

    /// Only the leader can write, so that comes before its own slice, unless that slice is due.
    /// While it is behind with writing, a worker that is far ahead waits. Returns whether anything
    /// happened.
    bool step() {
        const bool behind = reorderer_.advance();
        const bool received = receive(!behind);
        if (behind || (received && !reorderer_.isDue(slice_))) {
            return true;
        }
        return work() || received;
    }

    /// Takes the messages that have come: all, or those that need no file.
    bool receive(bool all) {
        bool progress = false;
        for (Inbox& inbox : inboxes_) {
            shm_mq_result outcome = SHM_MQ_SUCCESS;
            while (outcome == SHM_MQ_SUCCESS && (all || hasRoomFor(inbox))) {
                checkInterrupt();
                Size size = 0;
                void* data = nullptr;
                outcome = server([&] { return shm_mq_receive(inbox.queue, &size, &data, true); });
                progress = progress || outcome != SHM_MQ_WOULD_BLOCK;
                if (outcome == SHM_MQ_SUCCESS) {
                    handle({static_cast<const char*>(data), size}, inbox);
                }
            }
            inbox.closed = outcome == SHM_MQ_DETACHED;
        }
        std::erase_if(inboxes_, std::mem_fn(&Inbox::closed));
        return progress;
    }

    [[nodiscard]] bool hasRoomFor(const Inbox& inbox) const {
        return !reorderer_.full() || reorderer_.isDue(std::max(inbox.slice, reorderer_.current()));
    }

    void handle(std::string_view message, Inbox& inbox) {
        const auto header = unpack<MessageHeader>(message);
        message.remove_prefix(sizeof(header));
        if (header.kind == MessageHeader::Kind::Report) {
            reports_.push_back(unpack<ProcessReport>(message));
            return;
        }
        reorderer_.add(header.slice, message);
        inbox.slice = header.slice;
        if (header.kind == MessageHeader::Kind::LastTuples) {
            reorderer_.finish(inbox.slice++);
        }
    }

    /// Evaluates one batch of the leader's own slice. Returns whether it could.
    bool work() {
        if (!cursor_ && !exhausted_) {
            const std::optional<std::uint32_t> slice = control_->claimSlice();
            exhausted_ = !slice;
            slice_ = slice.value_or(0);
            if (slice) {
                const TimeRange times = job_.slices[slice_];
                cursor_ = job_.progress.follow(leader_.evaluation.open(times), times);
            }
        }
        if (!cursor_) {
            return false;
        }
        rows_.clear();
        const Instant complete = cursor_->fetch(rows_, leader_.evaluation.workspace().batchRows());
        leader_.rows += rows_.size();
        if (reorderer_.isDue(slice_) && leader_.result != nullptr) {
            leader_.writer.write(rows_, *leader_.result);
        } else {
            tuples_.clear();
            leader_.writer.pack(rows_, tuples_);
            reorderer_.add(slice_, tuples_);
        }
        if (complete == endOfTime) {
            cursor_.reset();
            reorderer_.finish(slice_);
        }
        return true;
    }

    const ParallelJob& job_;
    Leader& leader_;
    Reorderer reorderer_;
    ParallelContext* context_ = nullptr;
    SharedControl* control_ = nullptr;
    std::vector<Inbox> inboxes_;
    std::vector<ProcessReport> reports_;

    std::unique_ptr<engine::Cursor> cursor_;
    std::uint32_t slice_ = 0;
    bool exhausted_ = false;
    engine::Rows rows_;
    std::string tuples_;
};

}  // namespace

std::vector<ProcessReport> runInParallel(const ParallelJob& job, int workers, Leader& leader) {
    return ParallelRun(job, leader).run(workers);
}

}  // namespace starql::pg
