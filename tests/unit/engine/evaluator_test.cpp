#include "engine/evaluator.hpp"

#include <array>
#include <vector>

#include "base/error.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

using algebra::call;
using algebra::Expression;
using algebra::Function;
using algebra::Logic;

Expression column(int number) {
    return algebra::valueOf(static_cast<algebra::Variable>(number));
}

class Expressions : public ValueFixture {
protected:
    /// The operands are columns 1 and 2, in two rows with an empty one between them.
    Value evaluate(const Expression& expression, const Value& left, const Value& right) {
        const std::array first = {Value(), left};
        const std::array<const Value*, 3> rows = {first.data(), nullptr, &right};
        const Evaluator evaluator(expression, std::array<std::size_t, 3>{2, 0, 1}, pool);
        Value result = evaluator.evaluate(rows.data());
        if (!result.bound() || result.kind() == Value::Kind::Boolean) {
            EXPECT_EQ(evaluator.holds(rows.data()), result.isTrue());
        }
        return result;
    }

    Value apply(Function function, std::string_view left, std::string_view right,
                Logic logic = Logic::TwoValued) {
        Expression expression = call(function, {column(1), column(2)});
        expression.logic = logic;
        return evaluate(expression, value(left), value(right));
    }

    static char letterOf(const Value& truth) {
        return !truth.bound() ? '?' : (truth.isTrue() ? 'T' : 'F');
    }
};

TEST_F(Expressions, DivideByZeroAsTheirLogicSays) {
    EXPECT_TRUE(is(apply(Function::Divide, "double:-1", "integer:0"), ""));
    EXPECT_TRUE(
        is(apply(Function::Divide, "double:-1", "integer:0", Logic::ThreeValued), "double:-INF"));
    EXPECT_TRUE(
        is(apply(Function::Divide, "integer:0", "float:0", Logic::ThreeValued), "float:NaN"));
    EXPECT_TRUE(is(apply(Function::Divide, "decimal:1", "integer:0", Logic::ThreeValued), ""));
}

TEST_F(Expressions, CompareByValue) {
    const struct {
        std::string_view left;
        std::string_view right;
        std::string_view twoValued;  ///< For =, !=, <, <=, > and >=.
        std::string_view threeValued = twoValued;
    } cases[] = {
        {"integer:5", "double:5.0E0", "TFFTFT"},
        {"int:+05", "decimal:5.5", "FTTTFF"},
        {"double:-0.0E0", "double:0.0E0", "TFFTFT"},
        {"float:0.1", "decimal:0.1", "TFFTFT"},
        {"float:0.1", "double:0.1", "FTFFTT"},
        {"integer:9007199254740993", "decimal:9007199254740992.5", "FTFFTT"},
        {"integer:99999999999999999999", "integer:99999999999999999998", "FTFFTT"},
        {"integer:9223372036854775807", "decimal:9.223372036854775807", "FTFFTT"},
        {"decimal:-12.5", "decimal:-12.49", "FTTTFF"},
        {"decimal:7", "int:7", "TFFTFT"},
        {"decimal:0.0000000000000000001", "integer:0", "FTFFTT"},
        {"double:NaN", "double:NaN", "FTFFFF"},
        {"string:z", "string:é", "FTTTFF"},
        {"boolean:1", "boolean:false", "FTFFTT"},
        {"dateTime:2020-01-01T01:00:00+01:00", "dateTime:2020-01-01T00:00:00", "TFFTFT"},
        {"date:2020-01-01", "date:2020-01-02", "FTTTFF"},
        {"date:2020-01-01", "date:2020-01-01Z", "TFFTFT", "??FTFT"},
        {"date:2020-01-01", "dateTime:2020-01-01T00:00:00", "FTFFFF", "FT????"},
        {"duration:PT24H", "dayTimeDuration:P1D", "TFFTFT"},
        {"duration:P1M", "duration:P32D", "FTTTFF"},
        {"duration:P1M", "duration:P30D", "FTFFFF"},
        {"iri:http://x/1", "iri:http://x/1", "TFFFFF", "TF????"},
        {"iri:http://x/1", "iri:http://x/2", "FTFFFF", "FT????"},
        {"@en:a", "string:a", "FTFFFF", "FT????"},
        {"integer:5", "string:5", "FTFFFF", "??????"},
        {"integer:five", "integer:5", "FTFFFF", "??????"},
        {"integer:5", "", "FFFFFF", "??????"},
    };
    for (const auto& [left, right, twoValued, threeValued] : cases) {
        for (const Logic logic : {Logic::TwoValued, Logic::ThreeValued}) {
            std::string actual;
            for (const Function function :
                 {Function::Equal, Function::NotEqual, Function::Less, Function::LessOrEqual,
                  Function::Greater, Function::GreaterOrEqual}) {
                actual += letterOf(apply(function, left, right, logic));
            }
            EXPECT_EQ(actual, logic == Logic::TwoValued ? twoValued : threeValued)
                << left << ' ' << right;
        }
    }
}

TEST_F(Expressions, Calculate) {
    using enum Function;
    const struct {
        Function function;
        std::string_view left;
        std::string_view right;
        std::string_view result;
    } cases[] = {
        {Add, "int:2", "byte:+3", "integer:5"},
        {Add, "integer:9223372036854775807", "integer:1", "integer:9223372036854775808"},
        {Add, "decimal:0.1", "decimal:0.9", "decimal:1"},
        {Add, "double:0.1", "decimal:0.2", "double:3.0000000000000004E-1"},
        {Add, "float:0.1", "integer:1", "float:1.1E0"},
        {Add, "integer:1", "string:1", ""},
        {Subtract, "integer:9223372036854775808", "integer:1", "integer:9223372036854775807"},
        {Subtract, "dateTime:2020-01-01T00:01:00.5Z", "dateTime:2020-01-01T00:00:00",
         "decimal:60.5"},
        {Subtract, "date:2020-01-01", "date:2020-01-02", "decimal:-86400"},
        {Multiply, "decimal:-1.5", "decimal:0.02", "decimal:-0.03"},
        {Multiply, "integer:100000000000000000001", "integer:-100000000000000000001",
         "integer:-10000000000000000000200000000000000000001"},
        {Divide, "integer:6", "integer:3", "decimal:2"},
        {Divide, "integer:-2", "integer:3", "decimal:-0.666666666666666667"},
        {Divide, "integer:1", "integer:300", "decimal:0.00333333333333333333"},
        {Divide, "integer:100", "decimal:0.3", "decimal:333.333333333333333"},
        {Divide, "decimal:1.0000000000000000000001", "integer:1",
         "decimal:1.0000000000000000000001"},
        {Divide, "integer:100000000000000000001", "integer:2", "decimal:50000000000000000000"},
        {Divide, "integer:1", "decimal:0.0", ""},
        {Divide, "double:1", "double:-0.0E0", ""},
        {Divide, "", "integer:1", ""},
        {Abs, "long:-9223372036854775808", "", "integer:9223372036854775808"},
        {Abs, "double:-1.5", "", "double:1.5E0"},
    };
    for (const auto& [function, left, right, result] : cases) {
        EXPECT_TRUE(is(apply(function, left, right), result));
    }
    const std::string huge = "integer:" + std::string(6000, '7');
    EXPECT_THROW(apply(Multiply, huge, huge), Error);
}

TEST_F(Expressions, TreatUnboundAsAnError) {
    std::string conjunctions;
    std::string disjunctions;
    std::string negations;
    const std::array operands = {"string:a", "double:NaN", ""};
    for (const char* left : operands) {
        negations += letterOf(apply(Function::Not, left, ""));
        for (const char* right : operands) {
            conjunctions += letterOf(apply(Function::And, left, right));
            disjunctions += letterOf(apply(Function::Or, left, right));
        }
    }
    EXPECT_EQ(conjunctions, "TF?FFF?F?");
    EXPECT_EQ(disjunctions, "TTTTF?T??");
    EXPECT_EQ(negations, "FT?");
}

TEST_F(Expressions, TestTerms) {
    EXPECT_EQ(letterOf(apply(Function::SameTerm, "integer:5", "int:5")), 'F');
    EXPECT_EQ(letterOf(apply(Function::SameTerm, "double:NaN", "double:NaN")), 'T');
    EXPECT_EQ(letterOf(apply(Function::SameTerm, "", "")), 'F');
    EXPECT_EQ(letterOf(apply(Function::IsLiteral, "token:a", "")), 'T');
    EXPECT_EQ(letterOf(apply(Function::IsLiteral, "iri:http://x/1", "")), 'F');
    EXPECT_EQ(letterOf(apply(Function::IsLiteral, "", "", Logic::ThreeValued)), '?');
    EXPECT_EQ(letterOf(apply(Function::Bound, "", "")), 'F');
}

TEST_F(Expressions, MeasureTimeBetweenStates) {
    const Expression elapsed = call(Function::Subtract, {call(Function::TimeOf, {column(2)}),
                                                         call(Function::TimeOf, {column(1)})});
    const Expression slow = call(
        Function::And, {call(Function::Less, {column(1), column(2)}),
                        call(Function::Greater, {elapsed, algebra::valueOf(term("integer:60"))})});
    EXPECT_EQ(letterOf(evaluate(slow, Value::state(0), Value::state(60 * oneSecond))), 'F');
    EXPECT_EQ(letterOf(evaluate(slow, Value::state(-1), Value::state(60 * oneSecond))), 'T');
}

TEST_F(Expressions, OrderAllValuesTotally) {
    std::vector<Value> ascending = {Value(), Value::state(1)};
    for (const char* notation : {"_:b",
                                 "iri:http://x/10",
                                 "iri:http://x/9",
                                 "iri:http://x/a",
                                 "double:-INF",
                                 "double:-0.0E0",
                                 "integer:0",
                                 "double:0.0E0",
                                 "decimal:0.1",
                                 "double:1.0E-1",
                                 "float:0.1",
                                 "int:5",
                                 "integer:5",
                                 "double:9.007199254740992E15",
                                 "integer:9007199254740993",
                                 "integer:99999999999999999999",
                                 "double:INF",
                                 "double:NaN",
                                 "float:NaN",
                                 "boolean:false",
                                 "boolean:1",
                                 "dateTime:2020-01-01T01:00:00+02:00",
                                 "dateTime:2020-01-01T00:00:00",
                                 "dateTime:2020-01-01T00:00:00Z",
                                 "date:2000-01-01",
                                 "duration:P1M",
                                 "duration:P32D",
                                 "@en:a",
                                 "string:a",
                                 "integer:b"}) {
        ascending.push_back(value(notation));
    }
    for (std::size_t left = 0; left < ascending.size(); ++left) {
        for (std::size_t right = 0; right < ascending.size(); ++right) {
            EXPECT_TRUE(order(ascending[left], ascending[right], pool) == (left <=> right))
                << show(ascending[left]) << ' ' << show(ascending[right]);
        }
    }
}

}  // namespace
}  // namespace starql::engine
