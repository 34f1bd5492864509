// The memory budget of one run. Every container of operator state allocates through an `Account`.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <string>

namespace starql {

class Budget {
public:
    explicit Budget(std::size_t limit) : limit_(limit) {}

    /// For a run that lasts, and takes turns with others in its process.
    void share(std::size_t limit, std::size_t heldByOthers) {
        limit_ = limit;
        heldByOthers_ = heldByOthers;
    }

    [[nodiscard]] std::size_t used() const { return used_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }

private:
    friend class Account;

    std::size_t limit_;
    std::size_t heldByOthers_ = 0;
    std::size_t used_ = 0;
    std::size_t peak_ = 0;
};

/// One operator's share of a budget. Allocation throws 53200, naming the owner, at the limit.
/// It must outlive the containers that use it.
class Account final : public std::pmr::memory_resource {
public:
    Account(Budget& budget, std::string owner) : budget_(&budget), owner_(std::move(owner)) {}
    Account(const Account&) = delete;
    Account& operator=(const Account&) = delete;
    ~Account() override = default;

    [[nodiscard]] const std::string& owner() const { return owner_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    Budget* budget_;
    std::string owner_;
    std::size_t used_ = 0;
    std::size_t peak_ = 0;
};

}  // namespace starql
