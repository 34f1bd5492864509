#include "algebra/library.hpp"

#include <iterator>

namespace starql::algebra {
namespace {

using enum LibraryFunction;

constexpr std::size_t placeOf(LibraryFunction function) {
    return static_cast<std::size_t>(function);
}

constexpr Prototype prototypes[] = {
    {IsIri, "isIRI", Yield::Boolean},
    {IsBlank, "isBlank", Yield::Boolean},
    {IsNumeric, "isNumeric", Yield::Boolean},
    {Str, "STR", Yield::Text},
    {Lang, "LANG", Yield::Text},
    {Datatype, "DATATYPE", Yield::Text},
    {Iri, "IRI", Yield::Text},
    {StrDt, "STRDT", Yield::Named, {2}},
    {StrLang, "STRLANG", Yield::Text, {2}},

    {StrLen, "STRLEN", Yield::Bigint},
    {Substr, "SUBSTR", Yield::Text, {2, 3}},
    {UpperCase, "UCASE", Yield::Text},
    {LowerCase, "LCASE", Yield::Text},
    {StrStarts, "STRSTARTS", Yield::Boolean, {2}},
    {StrEnds, "STRENDS", Yield::Boolean, {2}},
    {Contains, "CONTAINS", Yield::Boolean, {2}},
    {StrBefore, "STRBEFORE", Yield::Text, {2}},
    {StrAfter, "STRAFTER", Yield::Text, {2}},
    {EncodeForUri, "ENCODE_FOR_URI", Yield::Text},
    {Concat, "CONCAT", Yield::Text, {0, Arity::any}},
    {LangMatches, "langMatches", Yield::Boolean, {2}},
    {Regex, "REGEX", Yield::Boolean, {2, 3}},
    {Replace, "REPLACE", Yield::Text, {3, 4}},

    {Round, "ROUND", Yield::Number},
    {Ceil, "CEIL", Yield::Number},
    {Floor, "FLOOR", Yield::Number},

    {Year, "YEAR", Yield::Bigint},
    {Month, "MONTH", Yield::Bigint},
    {Day, "DAY", Yield::Bigint},
    {Hours, "HOURS", Yield::Bigint},
    {Minutes, "MINUTES", Yield::Bigint},
    {Seconds, "SECONDS", Yield::Decimal},
    {Timezone, "TIMEZONE", Yield::Duration},
    {Tz, "TZ", Yield::Text},

    {Md5, "MD5", Yield::Text},
    {Sha1, "SHA1", Yield::Text},
    {Sha256, "SHA256", Yield::Text},
    {Sha384, "SHA384", Yield::Text},
    {Sha512, "SHA512", Yield::Text},

    {Rand, "RAND", Yield::Double, {0}},
    {Uuid, "UUID", Yield::Text, {0}},
    {StrUuid, "STRUUID", Yield::Text, {0}},
    {Bnode, "BNODE", Yield::Text, {0, 1}},

    {Cast, "cast", Yield::Named},
    {EpochMilliseconds, "epochMilliseconds", Yield::Bigint},
    {PointOf, "point", Yield::Bigint},
    {IsInteger, "isInteger", Yield::Boolean},

    {RuleConstant, "constant", Yield::Number},
    {RuleAdd, "plus", Yield::Number},
    {RuleSubtract, "minus", Yield::Number},
    {RuleMultiply, "times", Yield::Number},
    {RuleDivide, "divide", Yield::Number},
    {RuleModulo, "modulo", Yield::Number},
    {RulePower, "power", Yield::Number},
    {Precedes, "precedes", Yield::Boolean},
};

constexpr bool listsAllInOrder() {
    for (std::size_t place = 0; place < std::size(prototypes); ++place) {
        if (placeOf(prototypes[place].function) != place) {
            return false;
        }
    }
    return std::size(prototypes) == placeOf(Precedes) + 1;
}
static_assert(listsAllInOrder());

}  // namespace

const Prototype& prototypeOf(LibraryFunction function) {
    return prototypes[placeOf(function)];
}

std::span<const Prototype> namedFunctions() {
    return std::span(prototypes).first(placeOf(Cast));
}

}  // namespace starql::algebra
