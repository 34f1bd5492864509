#include "base/budget.hpp"

#include <algorithm>
#include <cassert>
#include <new>

#include "base/error.hpp"

namespace starql {

void* Account::do_allocate(std::size_t bytes, [[maybe_unused]] std::size_t alignment) {
    assert(alignment <= alignof(std::max_align_t));
    const std::size_t held = budget_->used_ + budget_->heldByOthers_;
    if (held > budget_->limit_ || bytes > budget_->limit_ - held) {
        throw Error(ErrorCode::OutOfMemory, "state of {} exceeds starql.max_state_memory", owner_)
            .detail(fmt::format("It holds {} bytes and asks for {} more; the process holds {} "
                                "of the {} allowed.",
                                used_, bytes, held, budget_->limit_))
            .hint("Narrow the query or its window, or raise starql.max_state_memory.");
    }
    void* block = ::operator new(bytes);
    used_ += bytes;
    peak_ = std::max(peak_, used_);
    budget_->used_ += bytes;
    budget_->peak_ = std::max(budget_->peak_, budget_->used_);
    return block;
}

void Account::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
    ::operator delete(block);
    used_ -= bytes;
    budget_->used_ -= bytes;
}

}  // namespace starql
