#include "engine/operators/operator.hpp"

#include "base/error.hpp"
#include "base/overloaded.hpp"

namespace starql::engine {

OperatorPtr makeInner(const algebra::StepKind& step, const Wiring& wiring) {
    return match(step, [&](const auto& kind) -> OperatorPtr {
        if constexpr (requires { makeOperator(kind, wiring); }) {
            return makeOperator(kind, wiring);
        }
        throw Error(ErrorCode::Internal, "a step needs more than its inputs");
    });
}

}  // namespace starql::engine
