#include "algebra/translating/functions.hpp"

#include <array>
#include <limits>

#include <fmt/format.h>

#include "algebra/library.hpp"
#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"
#include "algebra/translating/times.hpp"
#include "base/interrupt.hpp"
#include "rdf/calendar.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::translating {
namespace {

/// Unites what `function(type, sql)` gives for the parts of a value: one that is null where the
/// part is, or nothing.
template <typename Function>
Value mapParts(const Value& value, Function function) {
    Value result{.bound = value.bound};
    for (const auto& [type, sql] : value.parts) {
        checkInterrupt();
        const Value own = function(type, sql);
        result.bound = result.bound && own.bound;
        for (const auto& [ownType, ownSql] : own.parts) {
            result.add(ownType, ownSql);
        }
    }
    return result;
}

/// Likewise for a function of a string.
template <typename Function>
Value mapStrings(const Value& value, Function function) {
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        return type.isString() ? function(type, sql) : Value();
    });
}

/// Likewise for a function of a string and of another that is compatible with it.
template <typename Function>
Value mapStrings(const Value& whole, const Value& piece, Function function) {
    return mapStrings(whole, [&](const TermType& type, const std::string& text) {
        return mapStrings(piece, [&](const TermType& other, const std::string& sought) {
            return other.language.empty() || other == type ? function(type, text, sought) : Value();
        });
    });
}

/// For a function whose result follows from the type alone.
template <typename Function>
Value mapTypes(const Target& target, const Value& value, Family family, Function function) {
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        const std::optional<std::string> result = function(type);
        return result ? boundTo(family,
                                provided(isKnown(sql), converted(target, plain(family), *result)))
                      : Value();
    });
}

template <typename Test>
Value testType(const Target& target, const Value& value, Test test) {
    return mapTypes(target, value, Family::Boolean, [&](const TermType& type) {
        return std::optional<std::string>(std::invoke(test, type) ? always : never);
    });
}

Value annotation(const Target& target, const Value& value, Family family,
                 std::string TermType::*which) {
    return mapTypes(target, value, family, [&](const TermType& type) {
        return type.isLiteral() ? std::optional(target.string(type.*which)) : std::nullopt;
    });
}

Value textOf(const Target& target, const Value& value) {
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        return type.family == Family::Blank ? Value()
                                            : boundTo(Family::Text, lexicalForm(target, type, sql));
    });
}

Value search(LibraryFunction function, const Row& operands) {
    const sql::Phrase test{function == LibraryFunction::StrStarts ? "(left({0}, length({1})) = {1})"
                           : function == LibraryFunction::StrEnds
                               ? "(right({0}, length({1})) = {1})"
                               : "(position({1} IN {0}) > 0)"};
    return mapStrings(operands[0], operands[1],
                      [&](const TermType&, const std::string& text, const std::string& sought) {
                          return boundTo(Family::Boolean, test(text, sought));
                      });
}

/// STRBEFORE or STRAFTER. Without a match, the empty result has no language.
Value beside(LibraryFunction function, const Row& operands) {
    const sql::Phrase side{function == LibraryFunction::StrBefore
                               ? "left({0}, {2} - 1)"
                               : "substr({0}, {2} + length({1}))"};
    return mapStrings(
        operands[0], operands[1],
        [&](const TermType& type, const std::string& text, const std::string& sought) {
            const std::string place = fmt::format("position({} IN {})", sought, text);
            Value result =
                boundTo(type, provided(infix(place, ">", "0"), side(text, sought, place)));
            result.add(plain(Family::Text), provided(infix(place, "=", "0"), "''"));
            return result;
        });
}

Value concatenation(const Target& target, const Row& operands) {
    Value result =
        operands.empty()
            ? boundTo(Family::Text, target.asText("''"))
            : mapStrings(operands.front(), [](const auto&... part) { return boundTo(part...); });
    for (std::size_t next = 1; next < operands.size(); ++next) {
        result = limited(mapStrings(result, [&](const TermType& type, const std::string& head) {
            return mapStrings(operands[next], [&](const TermType& other, const std::string& tail) {
                return boundTo(type == other ? type : plain(Family::Text), infix(head, "||", tail));
            });
        }));
    }
    return result;
}

Value rounded(const Target& target, LibraryFunction function, const Value& value) {
    return mapNumbers(value, [&](Family family, const std::string& number) {
        if (family == Family::Integer) {
            return number;
        }
        const auto floorOf = [&](const std::string& sql) {
            return family == Family::Decimal ? fmt::format("floor({})", sql)
                                             : target.floorOfDouble(sql);
        };
        std::string whole = function == LibraryFunction::Ceil
                                ? fmt::format("(-{})", floorOf(fmt::format("(-{})", number)))
                                : floorOf(number);
        if (function == LibraryFunction::Round) {
            whole =
                fmt::format("({1} + CASE WHEN {0} >= {1} + 0.5 AND {0} > {1} THEN 1 ELSE 0 END)",
                            number, whole);
        }
        return converted(target, plain(family), whole);
    });
}

Value substring(const Target& target, const Row& operands) {
    const auto whole = [&](std::size_t operand) {
        return asNumber(target, rounded(target, LibraryFunction::Round, operands[operand]),
                        Family::Double);
    };
    const std::string first = whole(1);
    const std::string end =
        operands.size() > 2 ? infix(first, "+", whole(2)) : target.asDouble("'Infinity'");
    const sql::Phrase place{"CAST(greatest(least({}, 2e9), 1) AS integer)"};
    return mapStrings(operands[0], [&](const TermType& type, const std::string& text) {
        const std::string size = fmt::format(
            "CASE WHEN {0} < {1} AND {1} <> {2} THEN {3} - {4} WHEN {0} + {1} IS NOT NULL THEN 0 "
            "END",
            first, end, notANumber(target), place(end), place(first));
        return Value{{{type, fmt::format("substr({}, {}, {})", text, place(first), size)}}};
    });
}

Value partOfDate(const Target& target, std::string_view field, const Value& value) {
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        return type.isMoment() ? boundTo(Family::Integer,
                                         fmt::format("CAST(extract({} FROM {}) AS bigint)", field,
                                                     target.localAt(localTime(type, sql))))
                               : Value();
    });
}

Value partOfTime(const Target& target, LibraryFunction function, const Value& value) {
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        if (type.family != Family::DateTime) {
            return Value();
        }
        if (function != LibraryFunction::Seconds) {
            return partOfDate(target, function == LibraryFunction::Hours ? "hour" : "minute",
                              boundTo(type, sql));
        }
        return boundTo(Family::Decimal,
                       secondsOf(target, infix(sql, "-", floorOn({.step = rdf::oneMinute}, sql))));
    });
}

/// Between numbers, where no digit of a float or a double has to be cut off.
Value cast(const Target& target, const Value& value, const std::string& datatype) {
    const auto refusal = [&](const TermType& type) {
        return sql::Untranslatable(
            fmt::format("a cast from <{}> to <{}>", type.datatype, datatype));
    };
    if (datatype == rdf::xsd::string) {
        return textOf(target, value);
    }
    constexpr std::array numbers{Family::Integer, Family::Decimal, Family::Float, Family::Double};
    const auto* family =
        std::ranges::find(numbers, datatype, [](Family each) { return plain(each).datatype; });
    return mapParts(value, [&](const TermType& type, const std::string& sql) {
        if (!type.isLiteral()) {
            return Value();
        }
        if (family == numbers.end() || !type.isNumber() ||
            (type.isFloating() && *family < Family::Float)) {
            throw refusal(type);
        }
        if (type.family == Family::Decimal && *family == Family::Integer) {
            return boundTo(*family,
                           target.asWideInteger(fmt::format(
                               "CASE WHEN {0} < 0 THEN ceil({0}) ELSE floor({0}) END", sql)));
        }
        return boundTo(*family, type.family == Family::Float && *family == Family::Double
                                    ? byDigits(target, sql)
                                    : promoted(target, type.family, sql, *family));
    });
}

}  // namespace

Value called(const Target& target, const Expression& call, const Row& operands) {
    using enum LibraryFunction;
    const auto is = [](Family family) {
        return [family](const TermType& type) { return type.family == family; };
    };
    const auto mapText = [&](sql::Phrase phrase) {
        return mapStrings(operands[0], [&](const TermType& type, const std::string& text) {
            return boundTo(type, phrase(text));
        });
    };
    switch (call.library) {
    case IsIri: return testType(target, operands[0], is(Family::Iri));
    case IsBlank: return testType(target, operands[0], is(Family::Blank));
    case IsNumeric: return testType(target, operands[0], &TermType::isNumber);
    case Str: return textOf(target, operands[0]);
    case Lang: return annotation(target, operands[0], Family::Text, &TermType::language);
    case Datatype: return annotation(target, operands[0], Family::Iri, &TermType::datatype);
    case StrLen:
        return mapStrings(operands[0], [](const TermType&, const std::string& text) {
            return boundTo(Family::Integer, fmt::format("CAST(length({}) AS bigint)", text));
        });
    case Substr: return substring(target, operands);
    case UpperCase: return mapText(target.upperCase);
    case LowerCase: return mapText(target.lowerCase);
    case StrStarts:
    case StrEnds:
    case Contains: return search(call.library, operands);
    case StrBefore:
    case StrAfter: return beside(call.library, operands);
    case Concat: return concatenation(target, operands);
    case Round:
    case Ceil:
    case Floor: return rounded(target, call.library, operands[0]);
    case Year:
    case Month:
    case Day: return partOfDate(target, prototypeOf(call.library).name, operands[0]);
    case Hours:
    case Minutes:
    case Seconds: return partOfTime(target, call.library, operands[0]);
    case Cast: return cast(target, operands[0], call.operands.back().constant.text);
    default: throw sql::Untranslatable(fmt::format("function {}", prototypeOf(call.library).name));
    }
}

}  // namespace starql::algebra::translating
