#include "algebra/translating/aggregates.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::translating {
namespace {

/// Whether `first` comes before `second`, which has another type, in the order of MIN and MAX.
std::string precedes(const Target& target, const Part& first, const Part& second) {
    if (second.first < first.first) {
        return negation(precedes(target, second, first));
    }
    if (first.first.isNumber() && second.first.isNumber()) {
        const Family family = second.first.isFloating() ? Family::Double : Family::Decimal;
        return infix(promoted(target, first.first.family, first.second, family),
                     "<=", promoted(target, second.first.family, second.second, family));
    }
    return first.first.family == second.first.family ? infix(first.second, "<=", second.second)
                                                     : std::string(always);
}

bool isTime(const TermType& type) {
    return type.isMoment() || type.family == Family::State;
}

/// Times count in seconds where a statistic is of pairs.
Value onAxis(const Target& target, const Value& value, const std::string& origin) {
    Value number{.bound = value.bound};
    for (const auto& [type, sql] : value.parts) {
        if (isTime(type)) {
            number.add(plain(Family::Double),
                       infix(target.asDouble(infix(sql, "-", origin)), "/", "1000000"));
        } else {
            number.add(type, sql);
        }
    }
    return number;
}

class Aggregator {
public:
    Aggregator(const Target& target, const Collect& collect) : target_(target), collect_(collect) {}

    [[nodiscard]] Value count(const std::string& condition) const {
        return boundTo(Family::Integer, collect_("count", {provided(condition, "1")}));
    }

    /// Each part has its own extreme, which is the result unless that of another beats it.
    [[nodiscard]] Value extreme(const Value& value, bool greatest) const {
        Value extremes;
        for (const auto& [type, sql] : withoutKey(target_, value).parts) {
            extremes.add(type, extremeOf(type, sql, greatest));
        }
        Value result{.bound = value.bound};
        for (const Part& own : extremes.parts) {
            std::vector<std::string> beaten;
            for (const Part& other : extremes.parts) {
                checkInterrupt();
                if (own.first != other.first) {
                    beaten.push_back(
                        allOf({isKnown(other.second), greatest ? precedes(target_, own, other)
                                                               : precedes(target_, other, own)}));
                }
            }
            result.add(own.first, provided(negation(anyOf(std::move(beaten))), own.second));
        }
        return result;
    }

    /// It has the greatest family of its terms, so it is summed once for each.
    [[nodiscard]] Value sum(const Value& value) const {
        Value terms;
        Value result;
        for (const auto& [type, number] : numbersOf(value).parts) {
            terms.add(type, number);
            const Family wide = type.isFloating() ? Family::Double : type.family;
            const std::string total = collect_("sum", {asNumber(target_, terms, wide)});
            const std::string occurs = value.isSimple()
                                           ? std::string(always)
                                           : infix(collect_("count", {number}), ">", "0");
            result = provided(negation(occurs), std::move(result));
            // SQL's sums widen these two.
            const bool widened = type.family == Family::Decimal || type.family == Family::Float;
            result.add(type, provided(occurs, widened ? converted(target_, type, total) : total));
        }
        result.bound = value.bound;
        if (!value.bound) {
            const TermType integer = plain(Family::Integer);
            result.add(integer, provided(infix(count(isBound(value)).onlyPart(), "=", "0"),
                                         converted(target_, integer, "0")));
        }
        return provided(onlyNumbers(value), std::move(result));
    }

    [[nodiscard]] Value mean(const Value& value) const {
        const Value total = sum(value);
        Value result = calculated(target_, Function::Divide, total, count(isBound(value)));
        result.bound = total.bound;
        return result;
    }

    [[nodiscard]] Value dispersion(const Value& value, bool root) const {
        const std::string variance = varianceOf(asNumber(target_, value, Family::Double));
        return provided(
            onlyNumbers(value),
            perhaps(Family::Double, root ? fmt::format("sqrt({})", variance) : variance));
    }

    [[nodiscard]] Value regression(const Row& arguments, bool slope, const Origins& origins) const {
        const bool ofTimes = std::ranges::any_of(
            arguments, [](const Value& value) { return hasType(value, isTime) != never; });
        Value result;
        for (const auto& [time, condition] : ofTimes ? origins() : std::vector<Origin>(1)) {
            result.add(plain(Family::Double),
                       provided(condition, regression(arguments, slope, time)));
        }
        return result;
    }

private:
    /// From the covariance, because Spark's `corr` raises an error for a constant.
    [[nodiscard]] std::string regression(const Row& arguments, bool slope,
                                         const std::string& origin) const {
        const Value y = provided(isBound(arguments[1]), onAxis(target_, arguments[0], origin));
        const Value x = provided(isBound(arguments[0]), onAxis(target_, arguments[1], origin));
        const std::string ys = asNumber(target_, y, Family::Double);
        const std::string xs = asNumber(target_, x, Family::Double);
        const std::string covariance = infix(collect_("covar_samp", {ys, xs}), "*", varies(ys));
        // A NaN on either axis must outlast a constant on the other.
        const sql::Phrase divisor{slope ? "{1} + 0 * {0}" : "sqrt({0}) * sqrt({1})"};
        return provided(allOf({onlyNumbers(y), onlyNumbers(x)}),
                        fmt::format("({} / NULLIF({}, 0))", covariance,
                                    divisor(varianceOf(ys), varianceOf(xs))));
    }

    [[nodiscard]] std::string extremeOf(const TermType& type, const std::string& sql,
                                        bool greatest) const {
        if (type.family == Family::Boolean) {
            return collect_(greatest ? "bool_or" : "bool_and", {sql});
        }
        const bool text = type.family == Family::Text || !type.isOrdered();
        return collect_(greatest ? "max" : "min", {text ? target_.byCodePoint(sql) : sql});
    }

    static Value numbersOf(const Value& value) {
        return mapNumbers(value, [](Family, const std::string& sql) { return sql; });
    }

    [[nodiscard]] std::string onlyNumbers(const Value& value) const {
        const std::string other = hasType(value, std::not_fn(&TermType::isNumber));
        return other == never ? std::string(always) : infix(count(other).onlyPart(), "=", "0");
    }

    /// A factor that takes the rounding errors out of the moments of a constant.
    [[nodiscard]] std::string varies(const std::string& number) const {
        return fmt::format("CASE WHEN {} < {} THEN 1 ELSE 0 END", collect_("min", {number}),
                           collect_("max", {number}));
    }

    [[nodiscard]] std::string varianceOf(const std::string& number) const {
        return infix(collect_("var_samp", {number}), "*", varies(number));
    }

    const Target& target_;
    const Collect& collect_;
};

}  // namespace

Value aggregated(const Target& target, AggregateFunction function, const Row& arguments,
                 const Collect& collect, const Origins& origins) {
    using enum AggregateFunction;
    const Aggregator aggregator(target, collect);
    switch (function) {
    case Count:
        return aggregator.count(arguments.empty() ? std::string(always) : isBound(arguments[0]));
    case Sum: return aggregator.sum(arguments[0]);
    case Avg:
    case Median: return aggregator.mean(arguments[0]);
    case Min:
    case Max: return aggregator.extreme(arguments[0], function == Max);
    case Variance:
    case StdDev: return aggregator.dispersion(arguments[0], function == StdDev);
    case Corr:
    case Slope: return aggregator.regression(arguments, function == Slope, origins);
    case Concat: break;
    }
    throw Error(ErrorCode::Internal, "STARQL has no such aggregate");
}

}  // namespace starql::algebra::translating
