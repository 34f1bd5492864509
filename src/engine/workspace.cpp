#include "engine/workspace.hpp"

#include <algorithm>

namespace starql::engine {
namespace {

constexpr std::size_t budgetPerBatchRow = 8192;
constexpr std::size_t maxBatchRows = 1024;

}  // namespace

Workspace::Workspace(std::size_t memoryLimit, std::vector<std::string> iriPrefixes,
                     std::string clingoPath)
    : budget_(memoryLimit),
      terms_(&account("the terms of all operators"), std::move(iriPrefixes)),
      batchRows_(std::clamp<std::size_t>(memoryLimit / budgetPerBatchRow, 1, maxBatchRows)),
      memoryLimit_(memoryLimit),
      clingoPath_(std::move(clingoPath)) {}

Account& Workspace::account(const std::string& owner) {
    return accounts_.try_emplace(owner, budget_, owner).first->second;
}

}  // namespace starql::engine
