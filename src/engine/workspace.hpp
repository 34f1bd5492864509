#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

constexpr const char* defaultClingoPath = "clingo";

/// The memory and the means that all the queries and slices of one run share within a process.
class Workspace {
public:
    /// `iriPrefixes` are for the term pool.
    Workspace(std::size_t memoryLimit, std::vector<std::string> iriPrefixes,
              std::string clingoPath = defaultClingoPath);

    /// The account of that owner, opened on first use. It lasts as long as the workspace.
    Account& account(const std::string& owner);

    TermPool& terms() { return terms_; }
    Budget& budget() { return budget_; }
    [[nodiscard]] const Budget& budget() const { return budget_; }

    /// How many rows to move at once: enough to hide a call, and little of the budget.
    [[nodiscard]] std::size_t batchRows() const { return batchRows_; }

    [[nodiscard]] std::size_t memoryLimit() const { return memoryLimit_; }
    [[nodiscard]] const std::string& clingoPath() const { return clingoPath_; }

private:
    Budget budget_;
    std::map<std::string, Account> accounts_;
    TermPool terms_;
    std::size_t batchRows_;
    std::size_t memoryLimit_;
    std::string clingoPath_;
};

}  // namespace starql::engine
