#include "pg/parallel/reorderer.hpp"

#include <cstdio>
#include <utility>

#include "base/interrupt.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "storage/buffile.h"
}

namespace starql::pg {

bool Reorderer::isDue(std::uint32_t slice) const {
    const auto waiting = waiting_.find(slice);
    return slice == current_ && (waiting == waiting_.end() || waiting->second.empty());
}

void Reorderer::add(std::uint32_t slice, std::string_view tuples) {
    if (result_ == nullptr || tuples.empty()) {
        return;
    }
    if (isDue(slice)) {
        result_->addPacked(tuples);
        return;
    }
    Waiting& waiting = waiting_[slice];
    if (waiting.file == nullptr && !full()) {
        held_ += tuples.size();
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
}

bool Reorderer::advance() {
    Waiting& waiting = waiting_[current_];
    if (!waiting.batches.empty()) {
        result_->addPacked(waiting.batches.front());
        held_ -= waiting.batches.front().size();
        waiting.batches.pop_front();
    } else if (waiting.file != nullptr) {
        writeFile(waiting);
    } else if (waiting.finished) {
        waiting_.erase(current_++);
    } else {
        return false;
    }
    return true;
}

void Reorderer::writeFile(Waiting& waiting) {
    bool intact = server([&] { return BufFileSeek(waiting.file, 0, 0, SEEK_SET); }) == 0;
    std::string tuples;
    for (const std::size_t size : std::exchange(waiting.filed, {})) {
        checkInterrupt();
        tuples.resize(size);
        intact = intact &&
                 server([&] { return BufFileRead(waiting.file, tuples.data(), size); }) == size;
        if (!intact) {
            throw Error(ErrorCode::Internal, "could not read result rows from a temporary file");
        }
        result_->addPacked(tuples);
    }
    server([&] { BufFileClose(std::exchange(waiting.file, nullptr)); });
}

}  // namespace starql::pg
