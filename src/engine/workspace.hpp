#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

/// The memory that all the queries and slices of one run share within a process.
class Workspace {
public:
    /// `iriPrefixes` are for the term pool.
    Workspace(std::size_t memoryLimit, std::vector<std::string> iriPrefixes);

    /// The account of that owner, opened on first use. It lasts as long as the workspace.
    Account& account(const std::string& owner);

    TermPool& terms() { return terms_; }
    Budget& budget() { return budget_; }
    [[nodiscard]] const Budget& budget() const { return budget_; }

    /// How many rows to move at once: enough to hide a call, and little of the budget.
    [[nodiscard]] std::size_t batchRows() const { return batchRows_; }

private:
    Budget budget_;
    std::map<std::string, Account> accounts_;
    TermPool terms_;
    std::size_t batchRows_;
};

}  // namespace starql::engine
