// The meaning of the algebra at one pulse: backtracking over the bindings of the variables.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "algebra/node.hpp"
#include "algebra/references.hpp"
#include "engine/evaluator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {

class Backtracker {
public:
    /// Gives the rows of a scan's read that the window holds, tagged with their states.
    using ScanRows = std::function<const Rows&(const algebra::Scan&)>;

    Backtracker(std::size_t variables, ScanRows scanRows, std::function<Instant()> pulse,
                TimeRange lifetime, TermPool& terms, std::pmr::memory_resource* memory);

    /// The given variables of each solution of `node`.
    Rows solutions(const algebra::Node& node, const std::vector<rdf::Variable>& variables);

private:
    /// Called with `binding_` set to a solution. Returns whether to look for more.
    using Visit = std::function<bool()>;

    using Places = boost::container::small_vector<std::size_t, 8>;

    /// The numbers of a table's rows, in ascending order for each key.
    struct Index {
        Index(std::size_t width, std::pmr::memory_resource* memory)
            : keys(width, memory), members(memory) {}

        RowSet keys;
        std::pmr::vector<std::pmr::vector<std::size_t>> members;
        std::size_t size = 0;  ///< How many rows it has seen.
    };

    /// The solutions of a node that ignores its context, with an index for each choice of bound
    /// columns, without which no test of realistic size would end.
    struct Table {
        std::vector<rdf::Variable> variables;
        Rows rows;
        std::map<Places, Index> indexes;
    };

    /// A fixpoint that is being computed.
    struct Loop {
        Table* table = nullptr;
        /// If set, only the solutions are sought in which this `Recursion` reads a fresh row.
        const algebra::Descent* focus = nullptr;
        std::size_t firstFresh = 0;
    };

    bool solve(const algebra::Node& node, const Visit& visit);
    bool solveJoin(std::span<const algebra::Node> inputs, const Visit& visit);
    bool solveDistinct(const algebra::Distinct& distinct, const algebra::Node& input,
                       const Visit& visit);
    bool solveOptional(const algebra::Node& input, const Visit& visit);
    bool solveBind(const algebra::Bind& bind, const Visit& visit);
    bool solveUnion(const algebra::Node& node, const Visit& visit);
    bool solveWith(const algebra::With& with, const algebra::Node& node, const Visit& visit);
    bool solveRecursion(const algebra::Node& node, const Visit& visit);
    /// Of a node whose solutions are computed as a table.
    bool solveWhole(const algebra::Node& node, const Visit& visit);
    /// `variables` stand for the table's own. The rows before `first` are left out.
    bool solveTable(Table& table, std::span<const rdf::Variable> variables, const Visit& visit,
                    std::size_t first = 0);
    bool visitWith(std::span<const rdf::Variable> variables, Row values, const Visit& visit);
    Rows collect(const algebra::Node& node, const std::vector<rdf::Variable>& variables);

    void collect(const algebra::Node& node, const std::vector<rdf::Variable>& variables,
                 Rows& rows);

    Table tableOf(const algebra::Node& node);
    Table fixpoint(const algebra::Fixpoint& fixpoint, const algebra::Node& node);
    Table scan(const algebra::Scan& scan);
    Table values(const algebra::Values& values);
    Table states(const algebra::States& states, const algebra::Node& input);
    Table slice(const algebra::Slice& slice, const algebra::Node& input);
    Table group(const algebra::Group& group, const algebra::Node& input);

    Value aggregate(const algebra::Aggregate& aggregate, const Rows& rows,
                    std::span<const std::size_t> members);

    const Evaluator& evaluatorOf(const algebra::Expression& expression);
    Value evaluate(const algebra::Expression& expression, Row binding);

    ScanRows scanRows_;
    std::function<Instant()> pulse_;
    TimeRange lifetime_;
    TermPool& terms_;
    std::pmr::memory_resource* memory_;
    std::vector<Value> binding_;  ///< By variable.
    std::map<const algebra::Node*, Table> tables_;
    std::map<const algebra::Expression*, Evaluator> evaluators_;
    std::map<std::size_t, Table> definitions_;
    Loop loop_;  ///< The nearest.
    int depth_ = 0;
};

}  // namespace starql::engine
