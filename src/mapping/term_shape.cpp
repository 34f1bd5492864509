#include "mapping/term_shape.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/iri.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::mapping {
namespace {

using sql::ColumnType;

std::string_view datatypeOf(const TermMap& map, std::span<const ColumnType> types) {
    if (map.kind != rdf::TermKind::Literal || std::ranges::any_of(types, sql::spellsTerms)) {
        return {};
    }
    if (!map.language.empty()) {
        return rdf::langString;
    }
    if (!map.datatype.empty()) {
        return map.datatype;
    }
    return map.isColumn() ? naturalDatatype(types.front()) : rdf::xsd::string;
}

/// Drops the base where it never applies, and makes it fixed text where it always does.
void resolveBase(TermMap& map) {
    const auto hasColon = [](const std::string& text) {
        return text.find(':') != std::string::npos;
    };
    if (map.kind != rdf::TermKind::Iri || rdf::isAbsolute(map.fixed.front())) {
        map.base.clear();
    } else if (map.columns.empty() || (map.encoded && std::ranges::none_of(map.fixed, hasColon))) {
        map.fixed.front().insert(0, std::exchange(map.base, {}));
    }
}

bool occursInEncodedText(char byte) {
    constexpr unsigned char firstNonAscii = 0x80;
    return isDigit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           std::string_view("-._~%").find(byte) != std::string_view::npos ||
           static_cast<unsigned char>(byte) >= firstNonAscii;
}

template <typename T>
std::vector<T> listed(const std::optional<T>& item) {
    return item ? std::vector<T>(1, *item) : std::vector<T>();
}

}  // namespace

std::string_view naturalDatatype(ColumnType type) {
    switch (type) {
    case ColumnType::Boolean: return rdf::xsd::boolean;
    case ColumnType::Integer: return rdf::xsd::integer;
    case ColumnType::Numeric: return rdf::xsd::decimal;
    case ColumnType::Real:
    case ColumnType::Double: return rdf::xsd::doubleFloat;
    case ColumnType::Date: return rdf::xsd::date;
    case ColumnType::Time:
    case ColumnType::TimeTz: return rdf::xsd::time;
    case ColumnType::Timestamp:
    case ColumnType::TimestampTz: return rdf::xsd::dateTime;
    case ColumnType::Interval: return rdf::xsd::duration;
    case ColumnType::Binary: return rdf::xsd::hexBinary;
    case ColumnType::Text:
    case ColumnType::PaddedText:
    case ColumnType::Term:
    case ColumnType::IndividualTerm:
    case ColumnType::IriTerm:
    case ColumnType::Other: break;
    }
    return rdf::xsd::string;
}

bool canSpell(ColumnType type, rdf::TermKind kind) {
    return kind == rdf::TermKind::Iri || type == ColumnType::Term ||
           (kind == rdf::TermKind::Blank && type == ColumnType::IndividualTerm);
}

TermShape::TermShape(TermMap map, std::vector<ColumnType> types)
    : map_(std::move(map)), types_(std::move(types)), datatype_(datatypeOf(map_, types_)) {
    resolveBase(map_);
}

TermMap TermShape::over(std::vector<std::size_t> columns) const {
    TermMap map = map_;
    map.columns = std::move(columns);
    return map;
}

bool TermShape::mayMake(rdf::TermKind kind) const {
    return isSpelled() ? canSpell(types_.front(), kind) : kind == map_.kind;
}

std::optional<rdf::Term> TermShape::constant() const {
    if (!types_.empty()) {
        return std::nullopt;
    }
    return rdf::Term{map_.kind, map_.fixed.front(), datatype_, map_.language};
}

bool TermShape::isColumn() const {
    return map_.isColumn() && !isSpelled();
}

bool TermShape::injective() const {
    for (std::size_t column = 0; column + 1 < types_.size(); ++column) {
        if (firstDelimiter(column, map_.fixed[column + 1]) == std::string_view::npos) {
            return false;
        }
    }
    return map_.base.empty();
}

bool TermShape::total() const {
    if (map_.kind == rdf::TermKind::Literal) {
        return map_.datatype.empty() && !isSpelled();
    }
    return map_.kind == rdf::TermKind::Blank || (map_.encoded && rdf::isAbsolute(map_.fixed[0]));
}

bool TermShape::overlaps(const TermShape& other) const {
    if (isSpelled() || other.isSpelled()) {
        using enum rdf::TermKind;
        return std::ranges::any_of(std::array{Iri, Blank, Literal}, [&](rdf::TermKind kind) {
            return mayMake(kind) && other.mayMake(kind);
        });
    }
    if (map_.kind != other.map_.kind || datatype_ != other.datatype_ ||
        map_.language != other.map_.language) {
        return false;
    }
    if (!map_.base.empty() || !other.map_.base.empty() || *this == other) {
        return true;
    }
    const std::string& mine = map_.fixed.front();
    const std::string& theirs = other.map_.fixed.front();
    return (mine.starts_with(theirs) || theirs.starts_with(mine)) && textsOverlap(other);
}

bool TermShape::admits(const rdf::Term& term) const {
    if (injective()) {
        return valuesOf(term).has_value();
    }
    const TermMap constant{.kind = term.kind,
                           .fixed = {term.text},
                           .datatype = term.datatype,
                           .language = term.language};
    return overlaps(TermShape(constant, {}));
}

std::optional<std::vector<std::string>> TermShape::valuesOf(const rdf::Term& term) const {
    if (isSpelled()) {
        return mayMake(term.kind) ? std::optional(std::vector{rdf::toString(term)}) : std::nullopt;
    }
    std::string_view rest = term.text;
    if (!hasTypeOf(term) || !rest.starts_with(map_.fixed.front())) {
        return std::nullopt;
    }
    rest.remove_prefix(map_.fixed.front().size());
    std::vector<std::string> values;
    for (std::size_t column = 0; column < types_.size(); ++column) {
        const std::string& next = map_.fixed[column + 1];
        // A difference that wraps around is longer than any text.
        const std::size_t length = column + 1 == types_.size() ? rest.size() - next.size()
                                                               : firstDelimiter(column, rest) -
                                                                     firstDelimiter(column, next);
        if (length > rest.size() || !rest.substr(length).starts_with(next)) {
            return std::nullopt;
        }
        auto value = valueOf(column, rest.substr(0, length));
        if (!value) {
            return std::nullopt;
        }
        values.push_back(std::move(*value));
        rest.remove_prefix(length + next.size());
    }
    return rest.empty() ? std::optional(std::move(values)) : std::nullopt;
}

std::optional<std::vector<std::vector<std::string>>> TermShape::readingsOf(
    const rdf::Term& term) const {
    if (isSpelled()) {
        return listed(valuesOf(term));
    }
    constexpr std::size_t maxTries = 64;
    struct Partial {
        std::string_view rest;
        std::vector<std::string> values;
    };
    std::vector<Partial> pending;
    for (const std::string& start : std::set{map_.fixed.front(), map_.base + map_.fixed.front()}) {
        if (hasTypeOf(term) && term.text.starts_with(start)) {
            pending.push_back({std::string_view(term.text).substr(start.size())});
        }
    }
    std::size_t tries = 0;
    for (std::size_t column = 0; column < types_.size(); ++column) {
        const std::string& next = map_.fixed[column + 1];
        for (const auto& [rest, values] : std::exchange(pending, {})) {
            // The text after the last column ends the term.
            const std::size_t from = column + 1 == types_.size() ? rest.size() - next.size() : 0;
            for (std::size_t at = rest.find(next, from); at != std::string_view::npos;
                 at = rest.find(next, at + 1)) {
                if (++tries > maxTries) {
                    return std::nullopt;
                }
                if (auto value = valueOf(column, rest.substr(0, at))) {
                    pending.push_back({rest.substr(at + next.size()), values});
                    pending.back().values.push_back(std::move(*value));
                }
            }
        }
    }
    std::vector<std::vector<std::string>> readings;
    for (Partial& partial : pending) {
        if (partial.rest.empty()) {
            readings.push_back(std::move(partial.values));
        }
    }
    return readings;
}

bool TermShape::operator==(const TermShape& other) const {
    const auto parts = [](const TermShape& shape) {
        return std::tie(shape.map_.kind, shape.types_, shape.map_.fixed, shape.datatype_,
                        shape.map_.language, shape.map_.encoded, shape.map_.base);
    };
    return parts(*this) == parts(other);
}

bool TermShape::hasTypeOf(const rdf::Term& term) const {
    return term.kind == map_.kind && term.datatype == datatype_ && term.language == map_.language;
}

/// The lexical form for which the column contributes `text`, if there is one.
std::optional<std::string> TermShape::valueOf(std::size_t column, std::string_view text) const {
    if (firstDelimiter(column, text) != std::string_view::npos) {
        return std::nullopt;
    }
    return map_.encoded ? rdf::decodeIriSafe(text) : std::string(text);
}

bool TermShape::canContain(std::size_t column, char byte) const {
    if (types_[column] == ColumnType::Integer) {
        return isDigit(byte) || byte == '-';
    }
    return !map_.encoded || occursInEncodedText(byte);
}

/// The position of the first byte of `text` that the column cannot contribute.
std::size_t TermShape::firstDelimiter(std::size_t column, std::string_view text) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!canContain(column, text[at])) {
            return at;
        }
    }
    return std::string_view::npos;
}

std::vector<TermShape::Token> TermShape::tokens() const {
    std::vector<Token> tokens;
    for (std::size_t part = 0; part < map_.fixed.size(); ++part) {
        for (const char byte : map_.fixed[part]) {
            tokens.push_back({.byte = byte});
        }
        if (part < types_.size()) {
            tokens.push_back({.column = part});
        }
    }
    return tokens;
}

/// Whether the two regular languages intersect. Before round i, `reached[j]` says that some text
/// leads both to my token i and to their token j.
bool TermShape::textsOverlap(const TermShape& other) const {
    const std::vector<Token> mine = tokens();
    const std::vector<Token> theirs = other.tokens();
    const auto takes = [](const TermShape& shape, std::span<const Token> tokens, std::size_t at,
                          const Token& next) {
        const auto column = at < tokens.size() ? tokens[at].column : std::nullopt;
        return next.column || (column && shape.canContain(*column, next.byte));
    };
    std::vector<bool> reached(theirs.size() + 1);
    reached[0] = true;
    for (std::size_t i = 0;; ++i) {
        checkInterrupt();
        for (std::size_t j = 0; j < theirs.size(); ++j) {
            reached[j + 1] = reached[j + 1] || (reached[j] && takes(*this, mine, i, theirs[j]));
        }
        if (i == mine.size()) {
            return reached.back();
        }
        for (std::size_t j = reached.size(); j-- > 0;) {
            const bool sameByte = j > 0 && !mine[i].column && !theirs[j - 1].column &&
                                  mine[i].byte == theirs[j - 1].byte;
            reached[j] =
                (reached[j] && takes(other, theirs, j, mine[i])) || (sameByte && reached[j - 1]);
        }
    }
}

}  // namespace starql::mapping
