#include "engine/solving/aspif.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

using algebra::Clause;

class AspifWriter {
public:
    AspifWriter(const Verdicts& verdicts, std::pmr::memory_resource* memory)
        : verdicts_(verdicts),
          numbers_(memory),
          result_{std::pmr::string(memory), Propositions(memory)} {
        Proposition open = 0;
        for (const Verdict verdict : verdicts) {
            numbers_.push_back(verdict == Verdict::Open ? ++open : 0);
        }
    }

    Aspif write(std::span<const GroundRule> rules) && {
        print("asp 1 0 0\n");
        while (!rules.empty()) {
            checkInterrupt();
            const std::size_t count = partsOfFirst(rules);
            if (isOpen(rules.front().head)) {
                writeStatement(rules.first(count));
            }
            rules = rules.subspan(count);
        }
        print("0\n");
        return std::move(result_);
    }

private:
    /// The `IfAll` rules of a head make one statement, and every other rule its own.
    static std::size_t partsOfFirst(std::span<const GroundRule> rules) {
        if (rules.front().clause != Clause::IfAll) {
            return 1;
        }
        const auto end = std::ranges::find_if(rules, [&](const GroundRule& rule) {
            return rule.head != rules.front().head || rule.clause != Clause::IfAll;
        });
        return static_cast<std::size_t>(end - rules.begin());
    }

    void writeStatement(std::span<const GroundRule> parts) {
        const Proposition head = parts.front().head;
        if (parts.front().clause == Clause::Never) {
            print("1 0 0 0 1 {}\n", numbers_[head]);
        } else if (parts.front().clause == Clause::Shown) {
            const std::string name = std::to_string(result_.shown.size());
            print("4 {} {} 1 {}\n", name.size(), name, numbers_[head]);
            result_.shown.push_back(head);
        } else {
            writeRule(parts);
        }
    }

    void writeRule(std::span<const GroundRule> parts) {
        const bool negative = parts.front().clause == Clause::Unless;
        const Verdict failing = negative ? Verdict::True : Verdict::False;
        const auto verdictOf = [&](const GroundRule& part) { return verdicts_[part.premise]; };
        if (std::ranges::count(parts, failing, verdictOf) > 0) {
            return;
        }
        print("1 0 1 {} 0 {}", numbers_[parts.front().head],
              std::ranges::count(parts, Verdict::Open, verdictOf));
        for (const GroundRule& part : parts) {
            if (isOpen(part.premise)) {
                print(" {}{}", negative ? "-" : "", numbers_[part.premise]);
            }
        }
        print("\n");
    }

    [[nodiscard]] bool isOpen(Proposition proposition) const { return numbers_[proposition] != 0; }

    template <typename... Args>
    void print(fmt::format_string<Args...> format, Args&&... args) {
        fmt::memory_buffer piece;
        fmt::format_to(std::back_inserter(piece), format, std::forward<Args>(args)...);
        result_.text.append(piece.data(), piece.size());
    }

    const Verdicts& verdicts_;
    Propositions numbers_;  ///< From 1 for those that are open, and otherwise 0.
    Aspif result_;
};

}  // namespace

Aspif writeAspif(const GroundProgram& program, const Verdicts& verdicts,
                 std::pmr::memory_resource* memory) {
    return AspifWriter(verdicts, memory).write(program.rules());
}

}  // namespace starql::engine
