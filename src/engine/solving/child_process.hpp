// Runs another program to its end, without a shell.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace starql::engine {

/// The executable file that `name` stands for. One without a slash is looked for in the absolute
/// directories of PATH and then in the usual ones, since a server often runs without a PATH.
std::optional<std::string> findExecutable(const std::string& name);

struct Command {
    std::vector<std::string> arguments;  ///< The first is the executable file.
    std::size_t memoryLimit = 0;         ///< Of its address space.
};

struct Termination {
    int status = 0;  ///< If no signal ended it.
    int signal = 0;
    std::string complaint;  ///< The first line of its standard error, in printable ASCII.
};

/// Feeds the command `input`, and appends what it prints to `output`. It inherits no other
/// descriptor and no handling of signals. It outlives neither an exception nor this process,
/// however that ends. Throws 38000 if it cannot be started.
Termination runCommand(const Command& command, std::string_view input, std::pmr::string& output);

}  // namespace starql::engine
