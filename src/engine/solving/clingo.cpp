#include "engine/solving/clingo.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

using algebra::Answers;

/// The program and its libraries need some address space, however small the budget.
constexpr std::size_t minAddressSpace = std::size_t{256} << 20;

namespace exit_status {
constexpr int enoughModels = 10;
constexpr int noModel = 20;
constexpr int allModels = 30;
constexpr int outOfMemory = 33;
}  // namespace exit_status

std::string executableOf(const std::string& path) {
    std::optional<std::string> file = findExecutable(path);
    if (!file) {
        throw Error(ErrorCode::SolverFailed, "could not find the solver \"{}\"", path)
            .detail("A program that recurses through negation needs clingo.")
            .hint("Install Debian's package \"gringo\" on the server, or set starql.clingo_path.");
    }
    return std::move(*file);
}

std::vector<std::string> optionsFor(Answers answers) {
    switch (answers) {
    case Answers::All: return {fmt::format("--models={}", algebra::maxAnswerStreams + 1)};
    case Answers::First: return {"--models=1"};
    // These print ever better estimates as models, of which only the last is wanted.
    case Answers::Cautious: return {"--models=0", "--enum-mode=cautious", "--quiet=1"};
    case Answers::Brave: return {"--models=0", "--enum-mode=brave", "--quiet=1"};
    }
    return {};
}

/// Removes the text up to a separator, and that too.
std::string_view takeUntil(char separator, std::string_view& text) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

}  // namespace

Clingo::Clingo(Answers answers, const Workspace& workspace, std::pmr::memory_resource* memory)
    : command_{{executableOf(workspace.clingoPath()), "--mode=clasp", "--verbose=0"},
               std::max(workspace.memoryLimit(), minAddressSpace)},
      input_(memory),
      output_(memory) {
    std::ranges::move(optionsFor(answers), std::back_inserter(command_.arguments));
}

/// The output has a line for each model, and then one that says whether there was any.
Models Clingo::solve(const Aspif& program) {
    if (program.text != input_) {
        run(program.text);
    }
    Models models(output_.get_allocator());
    for (std::string_view rest = output_; !rest.empty();) {
        const std::string_view line = takeUntil('\n', rest);
        if (line == (models.empty() ? "UNSATISFIABLE" : "SATISFIABLE")) {
            return models;
        }
        if (line.starts_with("Consequences:")) {
            continue;
        }
        if (models.size() == algebra::maxAnswerStreams) {
            throw Error(ErrorCode::LimitExceeded, "program has more than {} answer streams",
                        algebra::maxAnswerStreams)
                .hint("Add constraints, or ask for #answers first, cautious or brave.");
        }
        models.push_back(readModel(line, program.shown));
    }
    throw failure("Its output ends too early.");
}

void Clingo::run(std::string_view text) {
    input_.clear();
    output_.clear();
    const auto [status, signal, complaint] = runCommand(command_, text, output_);
    if (status == exit_status::outOfMemory) {
        throw Error(ErrorCode::OutOfMemory, "state of the solver exceeds starql.max_state_memory")
            .detail(fmt::format("Its process is allowed {} bytes.", command_.memoryLimit))
            .hint("Narrow the program or its windows, or raise starql.max_state_memory.");
    }
    if (status != exit_status::enoughModels && status != exit_status::noModel &&
        status != exit_status::allModels) {
        throw failure(
            fmt::format("It {} {}{}.", signal != 0 ? "was ended by signal" : "exited with status",
                        signal != 0 ? signal : status,
                        complaint.empty() ? "" : fmt::format(" and reported \"{}\"", complaint)));
    }
    input_ = text;
}

Propositions Clingo::readModel(std::string_view line, const Propositions& shown) const {
    Propositions model(output_.get_allocator());
    while (!line.empty()) {
        checkInterrupt();
        const std::string_view name = takeUntil(' ', line);
        std::size_t place = shown.size();
        if (std::from_chars(name.begin(), name.end(), place).ptr != name.end() ||
            place >= shown.size()) {
            throw failure("Its output is not that of clingo.");
        }
        model.push_back(shown[place]);
    }
    return model;
}

Error Clingo::failure(std::string detail) const {
    return Error(ErrorCode::SolverFailed, "solver \"{}\" failed", command_.arguments.front())
        .detail(std::move(detail));
}

}  // namespace starql::engine
