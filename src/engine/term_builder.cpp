#include "engine/term_builder.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "base/characters.hpp"
#include "rdf/iri.hpp"
#include "rdf/value_space.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::engine {
namespace {

using rdf::Datatype;
using Kind = Value::Kind;

// The cache keeps its terms alive, so it takes few, and only short ones.
constexpr std::size_t cacheSlots = 128;
constexpr std::size_t maxCachedSize = 128;

/// A constant is taken as written, like one in a query or a graph.
Value constantOf(const mapping::TermMap& map, TermPool& pool) {
    const std::string& text = map.fixed[0];
    const bool relative = map.kind == rdf::TermKind::Iri && !rdf::isAbsolute(text);
    return pool.fromTerm(
        rdf::Term{.kind = map.kind,
                  .text = relative ? map.base + text : text,
                  .datatype = map.datatype.empty() ? std::string(rdf::xsd::string) : map.datatype,
                  .language = map.language});
}

Value relabelDecimal(rdf::Decimal number, Datatype datatype) {
    if (datatype == Datatype::Decimal) {
        return Value::decimal(number);
    }
    if (rdf::isInteger(datatype)) {
        const bool fits = number.scale == 0 && rdf::inRange(number.units, datatype);
        return fits ? Value::integer(number.units, datatype) : Value();
    }
    // Far from the subnormals, the double spells the same digits.
    if (rdf::magnitudeOf(number.units) < rdf::exactInDouble && number.scale < 100) {
        return Value::floating(rdf::toDouble(number), datatype, Value::Notation::Plain);
    }
    return {};
}

/// The literal with the same lexical form, where it can be had without printing that.
Value relabel(const Value& value, Datatype datatype) {
    const Kind kind = value.kind();
    if (value.datatype() == datatype && value.isLiteral() && kind != Kind::Shared) {
        return value;
    }
    if ((kind == Kind::Integer || kind == Kind::Decimal) && rdf::isNumeric(datatype)) {
        return relabelDecimal(value.asDecimal(), datatype);
    }
    if ((kind == Kind::Double || kind == Kind::Float) &&
        (datatype == Datatype::Double || datatype == Datatype::Float)) {
        return Value::floating(value.asDouble(), datatype, value.notation());
    }
    if (kind == Kind::DateTime && datatype == Datatype::DateTimeStamp && value.asMoment().offset) {
        return Value::moment(value.asMoment(), datatype);
    }
    return datatype == Datatype::String && value.datatype() == datatype ? value : Value();
}

/// The text in quotes, cut after a whole character if it is long.
std::string excerpt(std::string_view text) {
    std::size_t size = std::min<std::size_t>(text.size(), 100);
    while (size < text.size() && !startsCharacter(text[size])) {
        ++size;
    }
    return fmt::format("\"{}{}\"", text.substr(0, size), size < text.size() ? "..." : "");
}

}  // namespace

Error invalidLiteral(std::span<const std::string> mappings, std::string_view lexical,
                     std::string_view datatype) {
    const std::string origin = mappings.empty()
                                   ? "a table of the program"
                                   : fmt::format("mapping \"{}\"", fmt::join(mappings, "\" or \""));
    return {ErrorCode::InvalidData, "{} yields value {}, which is not valid for datatype <{}>",
            origin, excerpt(lexical), datatype};
}

TermBuilder::TermBuilder(const mapping::TermMap& map, TermPool& pool)
    : map_(map),
      pool_(&pool),
      column_(map.columns.empty() ? 0 : map.columns[0]),
      datatype_(map.datatype.empty() ? Datatype::String : rdf::datatypeOf(map.datatype)),
      alwaysValid_(
          map.encoded && rdf::isAbsolute(map.fixed[0]) &&
          rdf::isValidIri(std::accumulate(map.fixed.begin(), map.fixed.end(), std::string()))) {
    const auto prefix = numberedPrefix(map);
    if (map.columns.empty()) {
        method_ = Method::Constant;
        constant_ = constantOf(map, pool);
    } else if (const auto known = prefix ? pool.findPrefix(*prefix) : std::nullopt) {
        method_ = Method::Number;
        prefix_ = *known;
    } else if (map.kind == rdf::TermKind::Literal && map.isColumn() && map.language.empty()) {
        method_ = map.datatype.empty() ? Method::Copy : Method::Relabel;
    }
}

Value TermBuilder::buildOther(const Value* columns) {
    if (method_ == Method::Constant) {
        return constant_;
    }
    if (method_ == Method::Relabel) {
        if (Value value = relabel(columns[column_], datatype_); value.bound()) {
            return value;
        }
    }
    return recall(columns);
}

Value TermBuilder::recall(const Value* columns) {
    const std::size_t width = 1 + map_.columns.size();
    if (recent_.empty()) {
        recent_.resize(cacheSlots * width);
    }
    Value* slot = &recent_[hashOf(columns, map_.columns) % cacheSlots * width];
    const auto valueIn = [columns](std::size_t column) -> const Value& { return columns[column]; };
    const auto matches = [&](std::size_t column, const Value& key) {
        return valueIn(column) == key;
    };
    if (std::equal(map_.columns.begin(), map_.columns.end(), slot + 1, matches)) {
        return *slot;
    }
    Value term = fromText(columns);
    if (text_.size() <= maxCachedSize) {
        *slot = term;
        std::ranges::transform(map_.columns, slot + 1, valueIn);
    }
    return term;
}

Value TermBuilder::fromText(const Value* columns) {
    text_ = map_.fixed[0];
    for (std::size_t place = 0; place < map_.columns.size(); ++place) {
        const Value& value = columns[map_.columns[place]];
        if (map_.encoded && value.kind() != Kind::Integer) {
            part_.clear();
            pool_->appendLexical(part_, value);
            rdf::appendIriSafe(text_, part_);
        } else {
            pool_->appendLexical(text_, value);
        }
        text_ += map_.fixed[place + 1];
    }
    if (map_.kind == rdf::TermKind::Blank) {
        return pool_->blank(text_);
    }
    return map_.kind == rdf::TermKind::Iri ? makeIri() : makeLiteral();
}

Value TermBuilder::makeIri() {
    if (!alwaysValid_) {
        if (!rdf::isAbsolute(text_)) {
            text_.insert(0, map_.base);
        }
        // A template's own text is taken as written, as a constant is.
        if (!rdf::isValidIri(text_) || (!map_.encoded && !rdf::isWellPunctuated(text_))) {
            throw Error(ErrorCode::InvalidData, "mapping \"{}\" yields invalid IRI {}",
                        map_.mapping, excerpt(text_))
                .hint(rdf::isAbsolute(text_) ? "Use a template, which encodes its column values."
                                             : "Give the mapping a base IRI.");
        }
    }
    return pool_->iri(text_);
}

Value TermBuilder::makeLiteral() {
    if (!map_.language.empty()) {
        return pool_->languageString(text_, map_.language);
    }
    const bool other = datatype_ == Datatype::Other;
    if (!map_.keepsIllTyped &&
        !(other ? rdf::ValueSpace().contains(rdf::literal(text_, map_.datatype))
                : rdf::isValid(text_, datatype_))) {
        throw invalidLiteral({&map_.mapping, 1}, text_, map_.datatype)
            .hint(
                "A datatype in a mapping converts nothing. Cast the column in the mapping's "
                "source.");
    }
    return other ? pool_->literal(text_, map_.datatype) : pool_->literal(text_, datatype_);
}

}  // namespace starql::engine
