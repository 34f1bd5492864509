#include "algebra/result_types.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "algebra/typing.hpp"

namespace starql::algebra {
namespace {

ResultType typeOf(Kinds kinds) {
    constexpr std::array<std::pair<Kinds, ResultType>, 7> types{{
        {kind::otherText | kind::date, ResultType::Text},
        {kind::bigint, ResultType::Bigint},
        {kind::exact, ResultType::Numeric},
        {kind::floating, ResultType::Double},
        {kind::boolean, ResultType::Boolean},
        {kind::dateTime, ResultType::Timestamp},
        {kind::duration, ResultType::Interval},
    }};
    const auto* fitting =
        std::ranges::find_if(types, [&](const auto& type) { return (kinds & ~type.first) == 0; });
    return fitting == types.end() ? ResultType::Mixed : fitting->second;
}

}  // namespace

std::vector<ResultType> resultTypes(const Script& script) {
    const KindsByVariable bindings = inferKinds(script);
    std::vector<ResultType> types;
    for (const ResultColumn& column : script.queries.back().columns) {
        types.push_back(typeOf(kindsOf(column.variable, bindings)));
    }
    return types;
}

}  // namespace starql::algebra
