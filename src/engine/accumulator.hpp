// The running value of one aggregate over one group.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>

#include "algebra/expression.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// The result depends only on the bag of rows held, never on their order or on rows that have
/// left: arithmetic is exact, and rounded once.
///
/// SUM has the promoted type of its numbers. So have AVG and MEDIAN, except that integers give a
/// decimal. The other statistics are doubles. One argument that is no number makes any of these
/// unbound, as a blank node does GROUP_CONCAT. Of no rows, COUNT and SUM are 0, GROUP_CONCAT is the
/// empty string, and all others are unbound.
class Accumulator {
public:
    /// The aggregate's arguments are left to the caller; `distinct` needs one or two. `fifo`
    /// promises that rows are retracted in the order of their insertion.
    Accumulator(const algebra::Aggregate& aggregate, bool fifo, TermPool& pool,
                std::pmr::memory_resource* memory);

    /// A negative multiplicity retracts rows that are held. A row with an unbound argument is
    /// ignored.
    void add(std::span<const Value> arguments, std::int64_t multiplicity) {
        for (const Value& argument : arguments) {
            if (!argument.bound()) {
                return;
            }
        }
        if (multiplicity != 0) {
            state_->add(arguments, multiplicity);
        }
    }

    Value result() { return state_->result(); }

    /// What an aggregate function keeps.
    class State {
    public:
        State() = default;
        State(const State&) = delete;
        State& operator=(const State&) = delete;
        virtual ~State() = default;

        virtual void add(std::span<const Value> arguments, std::int64_t multiplicity) = 0;
        virtual Value result() = 0;
    };

private:
    struct Deleter {
        std::pmr::memory_resource* memory;
        std::size_t size;

        void operator()(State* state) const;
    };

    template <typename Concrete, typename... Parameters>
    void emplace(std::pmr::memory_resource* memory, Parameters&&... parameters);

    std::unique_ptr<State, Deleter> state_;
};

}  // namespace starql::engine
