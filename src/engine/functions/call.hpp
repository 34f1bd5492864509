// One call of a library function (algebra/library.hpp) in an expression.
#pragma once

#include <span>

#include "algebra/library.hpp"
#include "engine/functions/matcher.hpp"
#include "engine/functions/rules.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

class Call {
public:
    Call(const algebra::Expression& expression, TermPool& pool);

    /// There is one argument for each operand.
    Value apply(std::span<const Value> arguments);

    /// If set, it does the same without a list of arguments.
    [[nodiscard]] RuleFunction shortcut() const { return shortcut_; }

private:
    algebra::LibraryFunction function_;
    RuleFunction shortcut_;
    rdf::Datatype target_ = rdf::Datatype::Other;  ///< Of a cast.
    TermPool* pool_;
    Matcher matcher_;
};

}  // namespace starql::engine
