#include "algebra/translating/terms.hpp"

#include <cmath>

#include <fmt/format.h>

#include "algebra/translating/lexical.hpp"
#include "algebra/translating/numbers.hpp"
#include "mapping/term_shape.hpp"
#include "rdf/iri.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::translating {
namespace {

using rdf::Datatype;
using sql::ColumnType;

sql::Untranslatable refusalOf(std::string_view datatype) {
    return sql::Untranslatable(fmt::format("datatype <{}>", datatype));
}

Family familyOf(std::string_view datatypeIri) {
    const Datatype datatype = rdf::datatypeOf(datatypeIri);
    switch (datatype) {
    case Datatype::Other:
    case Datatype::String:
    case Datatype::LangString: return Family::Text;
    case Datatype::Boolean: return Family::Boolean;
    case Datatype::DateTime:
    case Datatype::DateTimeStamp: return Family::DateTime;
    case Datatype::Date: return Family::Date;
    case Datatype::Double: return Family::Double;
    case Datatype::Float: return Family::Float;
    case Datatype::Decimal: return Family::Decimal;
    default:
        if (!rdf::isInteger(datatype)) {
            throw refusalOf(datatypeIri);
        }
        return Family::Integer;
    }
}

std::string floatingConstant(const Target& target, double number) {
    if (std::isnan(number)) {
        return notANumber(target);
    }
    return target.asDouble(std::isinf(number) ? (number < 0 ? "'-Infinity'" : "'Infinity'")
                                              : fmt::format("'{}'", number));
}

/// The literal is valid.
Value literalOf(const Target& target, const rdf::Term& term) {
    TermType type{familyOf(term.datatype), term.datatype, term.language};
    const std::string& text = term.text;
    switch (type.family) {
    case Family::Integer:
    case Family::Decimal: {
        const std::string digits = rdf::canonicalDecimal(text).value_or("");
        const bool wide = type.family == Family::Integer && !rdf::parseInteger(text);
        return boundTo(type, wide ? target.asWideInteger(digits) : converted(target, type, digits));
    }
    case Family::Float:
    case Family::Double: {
        const std::string number = floatingConstant(target, rdf::parseDouble(text).value_or(0));
        return boundTo(type, promoted(target, Family::Double, number, type.family));
    }
    case Family::Boolean:
        return boundTo(type, std::string(rdf::parseBoolean(text).value_or(false) ? always : never));
    case Family::DateTime:
    case Family::Date: {
        const rdf::Moment moment =
            (type.family == Family::Date ? rdf::parseDate(text) : rdf::parseDateTime(text))
                .value_or(rdf::Moment());
        type.offset = moment.offset;
        return boundTo(type, converted(target, type, fmt::to_string(moment.utc())));
    }
    default: return boundTo(type, converted(target, type, target.string(text)));
    }
}

/// The literal of another datatype with the lexical form of a natural term.
Value relabelled(const Target& target, const Value& natural, const mapping::TermMap& map) {
    const auto& [from, sql] = *natural.parts.begin();
    const std::string datatype =
        map.datatype.empty() ? std::string(rdf::xsd::string) : map.datatype;
    const TermType type{familyOf(datatype), datatype, map.language};
    if (type.family == Family::Text) {
        return boundTo(type, lexicalForm(target, from, sql));
    }
    if (type.family == from.family) {
        return boundTo({type.family, datatype, "", from.offset}, sql);
    }
    if (type.isNumber() && from.isNumber() && (type.isFloating() || !from.isFloating())) {
        return boundTo(type, converted(target, type, sql));
    }
    if (type.isMoment()) {
        throw sql::Untranslatable(fmt::format("a <{}> from another type of column", datatype));
    }
    return boundTo(type, converted(target, type, lexicalForm(target, from, sql)));
}

std::string textOf(const Target& target, const mapping::TermMap& map, const Row& columns) {
    std::vector<std::string> texts;
    for (const Value& column : columns) {
        const auto& [type, sql] = *column.parts.begin();
        const std::string text = lexicalForm(target, type, sql);
        texts.push_back(map.encoded && !type.isNumber() ? iriSafe(target, text) : text);
    }
    return interleaved(target, map.fixed, texts);
}

Value iriOf(const Target& target, const mapping::TermMap& map, const Row& columns) {
    const bool absolute = rdf::isAbsolute(map.fixed.front());
    if (absolute && map.encoded && columns.size() == 1) {
        const auto& [type, sql] = *columns.front().parts.begin();
        const bool integer = type.family == Family::Integer;
        return boundTo({.family = Family::Iri, .key = {{map.fixed[0], map.fixed[1], integer}}},
                       integer ? sql : lexicalForm(target, type, sql));
    }
    const std::string text = textOf(target, map, columns);
    if (absolute || map.base.empty()) {
        return boundTo(Family::Iri, text);
    }
    return boundTo(Family::Iri, fmt::format("(CASE WHEN {} THEN '' ELSE {} END || {})",
                                            target.matches(text, "'^[A-Za-z][-+.0-9A-Za-z]*:'"),
                                            target.string(map.base), text));
}

}  // namespace

Value constantOf(const Target& target, const rdf::Term& term) {
    if (term.kind == rdf::TermKind::Literal &&
        rdf::isValid(term.text, rdf::datatypeOf(term.datatype))) {
        return literalOf(target, term);
    }
    const TermType type =
        term.kind == rdf::TermKind::Literal
            ? TermType{Family::Text, term.datatype}
            : plain(term.kind == rdf::TermKind::Iri ? Family::Iri : Family::Blank);
    return boundTo(type, converted(target, type, target.string(term.text)));
}

Value naturalTerm(const Target& target, ColumnType type, const std::string& column) {
    if (sql::spellsTerms(type)) {
        throw sql::Untranslatable("an RDF stream");
    }
    TermType own = plain(familyOf(mapping::naturalDatatype(type)));
    switch (type) {
    case ColumnType::Boolean: return boundTo(own, column);
    case ColumnType::Double: return boundTo(own, target.shielded(column));
    case ColumnType::Real: return boundTo(own, byDigits(target, column));
    case ColumnType::TimestampTz: return boundTo(own, target.timeOfInstant(column));
    case ColumnType::Timestamp:
    case ColumnType::Date: own.offset.reset(); return boundTo(own, target.timeOfLocal(column));
    case ColumnType::PaddedText:
    case ColumnType::Other: return boundTo(own, target.byCodePoint(target.printed(column)));
    default: return boundTo(own, converted(target, own, column));
    }
}

Value mappedTerm(const Target& target, const mapping::TermMap& map,
                 const std::function<Value(std::size_t)>& column) {
    if (map.columns.empty()) {
        return constantOf(target, mapping::TermShape(map, {}).constant().value_or(rdf::Term()));
    }
    Row columns;
    std::ranges::transform(map.columns, std::back_inserter(columns), column);
    if (map.kind == rdf::TermKind::Iri) {
        return iriOf(target, map, columns);
    }
    if (map.kind == rdf::TermKind::Blank) {
        return boundTo(Family::Blank, textOf(target, map, columns));
    }
    if (!map.isColumn()) {
        return relabelled(target, boundTo(Family::Text, textOf(target, map, columns)), map);
    }
    return map.datatype.empty() && map.language.empty() ? columns.front()
                                                        : relabelled(target, columns.front(), map);
}

}  // namespace starql::algebra::translating
