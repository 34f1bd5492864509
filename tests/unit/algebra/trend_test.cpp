#include "algebra/planning/trend.hpp"

#include <gtest/gtest.h>

#include "algebra/library.hpp"
#include "algebra/lowering/operators.hpp"
#include "algebra/print.hpp"

namespace starql::algebra {
namespace {

TEST(Trends, AreClaimedOnlyOfComparisons) {
    using enum Function;
    const Expression moving = valueOf(rdf::Variable{0});
    const Expression fixed = valueOf(rdf::Variable{1});
    const Expression one = lowering::integer("1");
    const Expression above = call(Greater, {moving, one});
    const std::pair<Expression, Trend> cases[] = {
        {above, Trend::Rising},
        {call(Not, {call(And, {above, fixed})}), Trend::Falling},
        {call(Greater, {moving, call(LibraryFunction::StrLen, {fixed})}), Trend::Rising},
        {call(LibraryFunction::IsIri, {fixed}), Trend::Flat},
        {moving, Trend::Unknown},
        {call(And, {call(Subtract, {moving, fixed})}), Trend::Unknown},
        {call(GreaterOrEqual, {above, fixed}), Trend::Unknown},
        {call(Greater, {call(LibraryFunction::Hours, {moving}), one}), Trend::Unknown},
        {call(Greater, {call(Coalesce, {moving, one}), one}), Trend::Unknown},
        {call(If, {above, fixed, one}), Trend::Unknown},
    };
    const auto name = [](rdf::Variable variable) {
        return variable == rdf::Variable{0} ? "moving" : "fixed";
    };
    for (const auto& [condition, trend] : cases) {
        EXPECT_EQ(trendOf(condition, rdf::Variable{0}), trend) << toString(condition, name);
    }
}

}  // namespace
}  // namespace starql::algebra
