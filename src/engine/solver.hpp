// The meaning of the algebra at one pulse: backtracking over the bindings of the variables.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "algebra/node.hpp"
#include "engine/evaluator.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {

class Solver {
public:
    /// Gives the rows of a scan's read that the window holds, tagged with their states.
    using ScanRows = std::function<const Rows&(const algebra::Scan&)>;

    Solver(std::size_t variables, ScanRows scanRows, std::function<Instant()> pulse,
           TermPool& terms, std::pmr::memory_resource* memory);

    /// The given variables of each solution of `node`.
    Rows solutions(const algebra::Node& node, const std::vector<rdf::Variable>& variables);

private:
    /// Called with `binding_` set to a solution. Returns whether to look for more.
    using Visit = std::function<bool()>;

    /// The solutions of a node that ignores its context, with an index for each choice of bound
    /// columns, without which no test of realistic size would end.
    struct Table {
        std::vector<rdf::Variable> variables;
        Rows rows;
        std::map<std::vector<std::size_t>,
                 std::pair<RowSet, std::pmr::vector<std::pmr::vector<std::size_t>>>>
            indexes;
    };

    bool solve(const algebra::Node& node, const Visit& visit);
    bool solveJoin(std::span<const algebra::Node> inputs, const Visit& visit);
    bool solveDistinct(const algebra::Distinct& distinct, const algebra::Node& input,
                       const Visit& visit);
    bool solveOptional(const algebra::Node& input, const Visit& visit);
    bool solveFixpoint(const algebra::Fixpoint& fixpoint, const algebra::Node& node,
                       const Visit& visit);
    bool solveRecursion(const algebra::Recursion& recursion, const Visit& visit);
    bool solveTable(Table& table, const Visit& visit);
    bool visitWith(std::span<const rdf::Variable> variables, Row values, const Visit& visit);
    Rows collect(const algebra::Node& node, const std::vector<rdf::Variable>& variables);

    Table& tableOf(const algebra::Node& node);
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
    TermPool& terms_;
    std::pmr::memory_resource* memory_;
    std::vector<Value> binding_;  ///< By variable.
    std::map<const algebra::Node*, Table> tables_;
    std::map<const algebra::Expression*, Evaluator> evaluators_;
    const Rows* recursion_ = nullptr;  ///< The rows so far of the nearest fixpoint.
    int depth_ = 0;
};

}  // namespace starql::engine
