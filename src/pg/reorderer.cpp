#include "pg/reorderer.hpp"

#include <cstdio>

#include "base/interrupt.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "storage/buffile.h"
}

namespace starql::pg {

void Reorderer::add(std::uint32_t slice, std::string_view tuples) {
    if (result_ == nullptr || tuples.empty()) {
        return;
    }
    if (slice == current_) {
        result_->addPacked(tuples);
        return;
    }
    Waiting& waiting = waiting_[slice];
    if (waiting.file == nullptr && tuples.size() <= room_) {
        room_ -= tuples.size();
        waiting.batches.emplace_back(tuples);
        return;
    }
    server([&] {
        waiting.file = waiting.file != nullptr ? waiting.file : BufFileCreateTemp(false);
        BufFileWrite(waiting.file, const_cast<char*>(tuples.data()), tuples.size());
    });
    waiting.filed.push_back(tuples.size());
}

void Reorderer::finish(std::uint32_t slice) {
    waiting_[slice].finished = true;
    while (waiting_[current_].finished) {
        waiting_.erase(current_++);
        release(waiting_[current_]);
    }
}

void Reorderer::release(Waiting& waiting) {
    for (const std::string& tuples : std::exchange(waiting.batches, {})) {
        checkInterrupt();
        result_->addPacked(tuples);
        room_ += tuples.size();
    }
    if (waiting.file == nullptr) {
        return;
    }
    bool intact = server([&] { return BufFileSeek(waiting.file, 0, 0, SEEK_SET); }) == 0;
    std::string tuples;
    for (const std::size_t size : waiting.filed) {
        checkInterrupt();
        tuples.resize(size);
        intact = intact &&
                 server([&] { return BufFileRead(waiting.file, tuples.data(), size); }) == size;
        if (!intact) {
            throw Error(ErrorCode::Internal, "could not read result rows from a temporary file");
        }
        result_->addPacked(tuples);
    }
    server([&] { BufFileClose(waiting.file); });
}

}  // namespace starql::pg
