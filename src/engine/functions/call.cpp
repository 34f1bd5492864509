#include "engine/functions/call.hpp"

#include "engine/arithmetic.hpp"
#include "engine/functions/casts.hpp"
#include "engine/functions/digests.hpp"
#include "engine/functions/moments.hpp"
#include "engine/functions/strings.hpp"
#include "engine/functions/terms.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

using algebra::LibraryFunction;

/// Null if the call leaves the argument out.
const Value* optionalArgument(std::span<const Value> arguments, std::size_t place) {
    return place < arguments.size() ? &arguments[place] : nullptr;
}

}  // namespace

Call::Call(const algebra::Expression& expression, TermPool& pool)
    : function_(expression.library),
      shortcut_(ruleFunctionOf(function_)),
      pool_(&pool),
      matcher_(pool) {
    if (function_ == LibraryFunction::Cast) {
        target_ = rdf::datatypeOf(expression.operands.back().constant.text);
    }
}

Value Call::apply(std::span<const Value> arguments) {
    using enum LibraryFunction;
    TermPool& pool = *pool_;
    if (arguments.empty()) {
        return concatenation(arguments, pool);
    }
    const Value& first = arguments[0];
    if (!first.bound()) {
        return {};
    }
    switch (function_) {
    case IsIri: return Value::boolean(isIri(first));
    case IsBlank: return Value::boolean(isBlank(first));
    case IsNumeric: return Value::boolean(numericType(first) != NumericType::None);
    case Str: return lexicalForm(first, pool);
    case Lang: return first.isLiteral() ? pool.string(languageOf(first)) : Value();
    case Datatype: return first.isLiteral() ? pool.iri(pool.toTerm(first).datatype) : Value();
    case Iri: return resolvedIri(first, textOf(arguments[1]), pool);
    case StrDt: return withDatatype(first, arguments[1], pool);
    case StrLang: return withLanguage(first, arguments[1], pool);

    case StrLen: return lengthOf(first);
    case Substr: return substring(first, arguments[1], optionalArgument(arguments, 2), pool);
    case UpperCase: return upperCase(first, pool);
    case LowerCase: return lowerCase(first, pool);
    case StrStarts: return startsWith(first, arguments[1]);
    case StrEnds: return endsWith(first, arguments[1]);
    case Contains: return contains(first, arguments[1]);
    case StrBefore: return before(first, arguments[1], pool);
    case StrAfter: return after(first, arguments[1], pool);
    case EncodeForUri: return percentEncoded(first, pool);
    case Concat: return concatenation(arguments, pool);
    case LangMatches: return languageMatches(first, arguments[1]);
    case Regex: return matcher_.matches(first, arguments[1], optionalArgument(arguments, 2));
    case Replace:
        return matcher_.replace(first, arguments[1], arguments[2], optionalArgument(arguments, 3));

    case Round: return rounded(first, Rounding::HalfUp, pool);
    case Ceil: return rounded(first, Rounding::Up, pool);
    case Floor: return rounded(first, Rounding::Down, pool);

    case Year:
    case Month:
    case Day: return partOfDate(function_, first);
    case Hours:
    case Minutes:
    case Seconds: return partOfTime(function_, first);
    case Timezone: return zoneOffset(first);
    case Tz: return zoneText(first, pool);
    case EpochMilliseconds: return unitsSinceEpoch(first, oneSecond / 1000);
    case PointOf:
    case IsInteger:
    case RuleConstant:
    case RuleAdd:
    case RuleSubtract:
    case RuleMultiply:
    case RuleDivide:
    case RuleModulo:
    case RulePower:
    case Precedes: return shortcut_(first, arguments.back(), pool);

    case Md5:
    case Sha1:
    case Sha256:
    case Sha384:
    case Sha512: return checksum(function_, first, pool);
    case Rand: return seededFraction(arguments, pool);
    case Uuid: return pool.iri("urn:uuid:" + seededUuid(arguments, pool));
    case StrUuid: return pool.string(seededUuid(arguments, pool));
    case Bnode: return isSimpleString(first) ? seededBlank(arguments, pool) : Value();

    case Cast: break;
    }
    return cast(first, target_, pool);
}

}  // namespace starql::engine
