// The library functions that LARS programs are made of.
#include <array>
#include <string>
#include <vector>

#include "algebra/library.hpp"
#include "base/error.hpp"
#include "engine/evaluator.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

using algebra::LibraryFunction;
using enum LibraryFunction;

constexpr const char* greatest = "integer:9223372036854775807";
constexpr const char* least = "integer:-9223372036854775808";

struct Case {
    LibraryFunction function;
    std::vector<std::string> arguments;
    std::string result;
};

class RuleFunctions : public ValueFixture {
protected:
    Value apply(const Case& example) {
        std::vector<algebra::Expression> operands;
        std::vector<Value> row;
        for (const std::string& argument : example.arguments) {
            operands.push_back(algebra::valueOf(static_cast<algebra::Variable>(row.size())));
            row.push_back(value(argument));
        }
        const Value* first = row.data();
        return Evaluator(call(example.function, std::move(operands)), std::array{row.size()}, pool)
            .evaluate(&first);
    }

    void check(const std::vector<Case>& cases) {
        for (const Case& each : cases) {
            EXPECT_TRUE(is(apply(each), each.result))
                << prototypeOf(each.function).name << testing::PrintToString(each.arguments);
        }
    }
};

TEST_F(RuleFunctions, EachValueHasOneConstant) {
    check({
        {RuleConstant, {"int:5"}, "integer:5"},
        {RuleConstant, {"integer:+05"}, "integer:5"},
        {RuleConstant, {"decimal:5.00"}, "integer:5"},
        {RuleConstant, {"double:5.0E2"}, "integer:500"},
        {RuleConstant, {"double:-0.0E0"}, "integer:0"},
        {RuleConstant, {"decimal:-9223372036854775808.0"}, least},
        {RuleConstant, {"decimal:0.10"}, "decimal:0.1"},
        {RuleConstant, {"double:1.0E-1"}, "decimal:0.1"},
        {RuleConstant, {"float:0.1"}, "decimal:0.1"},
        {RuleConstant, {"double:1.0E20"}, "decimal:100000000000000000000"},
        {RuleConstant, {"integer:100000000000000000000"}, "decimal:100000000000000000000"},
        {RuleConstant, {"double:NaN"}, "string:NaN"},
        {RuleConstant, {"string:5"}, "string:5"},
        {RuleConstant, {"boolean:true"}, "string:true"},
        {RuleConstant, {"@en:pump"}, "string:pump"},
        {RuleConstant, {"iri:http://x/7"}, "string:http://x/7"},
        {RuleConstant, {""}, ""},
    });
}

TEST_F(RuleFunctions, ArithmeticGivesConstants) {
    check({
        {RuleAdd, {"integer:2", "integer:3"}, "integer:5"},
        {RuleAdd, {"decimal:0.5", "decimal:1.5"}, "integer:2"},
        {RuleSubtract, {"integer:1", "decimal:0.9"}, "decimal:0.1"},
        {RuleSubtract, {"integer:-1", greatest}, least},
        {RuleMultiply, {"decimal:2.5", "integer:4"}, "integer:10"},
        {RuleDivide, {"integer:-7", "integer:2"}, "integer:-3"},
        {RuleDivide, {"decimal:7.5", "integer:2"}, "decimal:3.75"},
        {RuleModulo, {"integer:-7", "integer:2"}, "integer:-1"},
        {RuleModulo, {"integer:7", "integer:-2"}, "integer:1"},
        {RuleModulo, {least, "integer:-1"}, "integer:0"},
        {RuleModulo, {"decimal:-7.5", "integer:2"}, "decimal:-1.5"},
        {RuleModulo,
         {"integer:2", "decimal:1.00000000000000000001"},
         "decimal:0.99999999999999999999"},
        {RulePower, {"integer:-2", "integer:63"}, least},
        {RulePower, {"integer:0", "integer:0"}, "integer:1"},
        {RulePower, {"decimal:1.5", "integer:2"}, "decimal:2.25"},
        {RulePower, {"integer:-1", least}, "integer:1"},
    });
}

TEST_F(RuleFunctions, UndefinedArithmeticIsUnbound) {
    check({
        {RuleAdd, {"string:1", "integer:1"}, ""},
        {RuleMultiply, {"integer:1", ""}, ""},
        {RuleDivide, {"integer:1", "integer:0"}, ""},
        {RuleDivide, {"decimal:1.5", "integer:0"}, ""},
        {RuleModulo, {"integer:1", "integer:0"}, ""},
        {RuleModulo, {"string:a", "integer:2"}, ""},
        {RulePower, {"integer:2", "integer:-1"}, ""},
        {RulePower, {"integer:4", "decimal:0.5"}, ""},
        {RulePower, {"string:a", "integer:0"}, ""},
    });
}

TEST_F(RuleFunctions, OverflowIsAnError) {
    const std::vector<Case> cases{
        {RuleAdd, {greatest, "integer:1"}},       {RuleSubtract, {"integer:0", least}},
        {RuleMultiply, {greatest, "integer:2"}},  {RuleDivide, {least, "integer:-1"}},
        {RulePower, {"integer:2", "integer:63"}}, {RulePower, {"decimal:1.5", greatest}},
        {RulePower, {"decimal:0.1", greatest}},
    };
    for (const Case& each : cases) {
        try {
            ADD_FAILURE() << show(apply(each)) << testing::PrintToString(each.arguments);
        } catch (const Error& error) {
            EXPECT_EQ(error.diagnostic().state(), "22003");
        }
    }
}

TEST_F(RuleFunctions, NumbersPrecedeStringsAndPointsRoundDown) {
    check({
        {Precedes, {"integer:9", "decimal:10.5"}, "boolean:true"},
        {Precedes, {"integer:9", "integer:9"}, "boolean:false"},
        {Precedes, {"integer:9", "string:1"}, "boolean:true"},
        {Precedes, {"string:z", "string:é"}, "boolean:true"},
        {Precedes, {"", "integer:1"}, ""},
        {IsInteger, {least}, "boolean:true"},
        {IsInteger, {"decimal:100000000000000000000"}, "boolean:false"},
        {PointOf, {"dateTime:1970-01-01T00:00:05.9Z", "integer:2000000"}, "integer:2"},
        {PointOf, {"dateTime:1969-12-31T23:59:59.9Z", "integer:2000000"}, "integer:-1"},
        {PointOf, {"integer:5", "integer:1"}, ""},
    });
}

}  // namespace
}  // namespace starql::engine
