// Evaluates an expression over rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "algebra/expression.hpp"
#include "engine/comparison.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "rdf/value_space.hpp"

namespace starql::engine {

class Call;

class Evaluator {
public:
    /// The expression's variables number the columns of several rows, of these widths, laid end to
    /// end. Only the rows that it mentions are ever read.
    Evaluator(const algebra::Expression& expression, std::span<const std::size_t> widths,
              TermPool& pool);

    /// `rows[i]` points to the first value of row i.
    [[nodiscard]] Value evaluate(const Value* const* rows) const;

    /// The same, which is put in `scratch` unless it already lies somewhere.
    const Value& view(const Value* const* rows, Value& scratch) const {
        return isLeaf() ? leaf(rows) : scratch = evaluate(rows);
    }

    /// Whether the effective boolean value (SPARQL 1.1, section 17.2.2) is true.
    [[nodiscard, gnu::always_inline]] bool holds(const Value* const* rows) const {
        if (comparesLeaves_) [[likely]] {
            return contains(trueOn_, compare(operands_[0].leaf(rows), operands_[1].leaf(rows)));
        }
        return test(rows) == Truth::True;
    }

    /// Whether it only compares two columns or constants, which is cheap and raises no error.
    [[nodiscard]] bool comparesLeaves() const { return comparesLeaves_; }

private:
    enum class Truth : std::uint8_t { False, True, Unknown };

    /// A set of `Comparison`s.
    using Outcomes = unsigned;
    using Operation = Value (*)(const Value&, const Value&, TermPool&);

    static Truth truthOf(bool truth) { return truth ? Truth::True : Truth::False; }
    static Truth negation(Truth truth) {
        return truth == Truth::Unknown ? truth : truthOf(truth == Truth::False);
    }
    static bool contains(Outcomes outcomes, Comparison outcome) {
        return ((outcomes >> static_cast<unsigned>(outcome)) & 1U) != 0;
    }

    [[nodiscard]] bool isLeaf() const {
        return function_ == algebra::Function::Variable || function_ == algebra::Function::Constant;
    }
    [[nodiscard]] const Value& leaf(const Value* const* rows) const {
        return function_ == algebra::Function::Variable ? rows[row_][column_] : constant_;
    }

    void locate(std::size_t column, std::span<const std::size_t> widths);

    [[nodiscard]] Value calculate(const Value* const* rows, Operation operation) const;
    [[nodiscard]] Value choose(const Value* const* rows) const;
    [[nodiscard]] Value firstBound(const Value* const* rows) const;
    [[nodiscard]] Value invoke(const Value* const* rows) const;
    [[nodiscard]] Truth test(const Value* const* rows) const;
    [[nodiscard]] Truth testComparison(const Value* const* rows) const;
    [[nodiscard]] Truth testConnective(const Value* const* rows, Truth decisive) const;
    [[nodiscard]] Truth testTerms(const Value* const* rows) const;
    [[nodiscard]] bool areCompatible(const Value* const* rows) const;
    static Truth effectiveTruth(const Value& value);

    algebra::Function function_;
    algebra::Logic logic_;
    bool comparesLeaves_ = false;
    Outcomes trueOn_ = 0;
    Outcomes unknownOn_ = 0;
    std::size_t row_ = 0;
    std::size_t column_ = 0;
    Value constant_;
    std::vector<Evaluator> operands_;
    TermPool* pool_;
    rdf::ValueSpace values_;      ///< Of `InDatatypes`.
    std::shared_ptr<Call> call_;  ///< Of `Library`.
};

}  // namespace starql::engine
