// The search for stable models, which a child process does.
#pragma once

#include <string>
#include <vector>

#include "algebra/script.hpp"
#include "engine/solving/aspif.hpp"
#include "engine/solving/child_process.hpp"
#include "engine/workspace.hpp"

namespace starql::engine {

/// The propositions that each model shows.
using Models = std::pmr::vector<Propositions>;

class Clingo {
public:
    /// Throws 38000 if the workspace's path leads to no program.
    Clingo(algebra::Answers answers, const Workspace& workspace, std::pmr::memory_resource* memory);

    /// In no particular order. The same text as last time starts no process.
    Models solve(const Aspif& program);

private:
    void run(std::string_view text);
    [[nodiscard]] Propositions readModel(std::string_view line, const Propositions& shown) const;
    [[nodiscard]] Error failure(std::string detail) const;

    Command command_;
    std::pmr::string input_;
    std::pmr::string output_;  ///< For `input_`.
};

}  // namespace starql::engine
