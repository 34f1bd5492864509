#include "engine/term_pool.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/characters.hpp"
#include "engine/term_table.hpp"
#include "rdf/iri.hpp"

namespace starql::engine {
namespace {

using rdf::Datatype;
using rdf::TermKind;
using Kind = Value::Kind;

template <typename T, typename Make>
Value valueIf(const std::optional<T>& parsed, Make make) {
    return parsed ? make(*parsed) : Value();
}

/// The unshared value that a valid lexical form denotes, if there is one.
Value denotation(std::string_view lexical, Datatype datatype) {
    const auto moment = [=](const rdf::Moment& parsed) { return Value::moment(parsed, datatype); };
    switch (datatype) {
    case Datatype::Other:
    case Datatype::String:
    case Datatype::LangString:
    case Datatype::HexBinary: return {};
    case Datatype::Boolean: return valueIf(rdf::parseBoolean(lexical), Value::boolean);
    case Datatype::DateTime:
    case Datatype::DateTimeStamp: return valueIf(rdf::parseDateTime(lexical), moment);
    case Datatype::Date: return valueIf(rdf::parseDate(lexical), moment);
    case Datatype::Time: return valueIf(rdf::parseTime(lexical), moment);
    case Datatype::Duration:
    case Datatype::DayTimeDuration:
    case Datatype::YearMonthDuration:
        return Value::duration(*rdf::parseDuration(lexical), datatype);
    case Datatype::Double:
    case Datatype::Float: {
        const double number = *rdf::parseDouble(lexical);
        const bool plain = std::isfinite(number) && rdf::isDecimal(lexical);
        return Value::floating(number, datatype,
                               plain ? Value::Notation::Plain : Value::Notation::Scientific);
    }
    case Datatype::Decimal: return valueIf(rdf::parseDecimal(lexical), Value::decimal);
    default:
        return valueIf(rdf::parseInteger(lexical),
                       [=](std::int64_t number) { return Value::integer(number, datatype); });
    }
}

void appendFloating(std::string& out, const Value& value) {
    if (value.notation() == Value::Notation::Plain) {
        rdf::appendDecimal(out, rdf::shortestDigits(value.asDouble()));
    } else {
        rdf::appendDouble(out, value.asDouble());
    }
}

/// Where the prefix ended could not be told from an IRI.
bool endsInDigit(std::string_view prefix) {
    return !prefix.empty() && isDigit(prefix.back());
}

}  // namespace

TermPool::TermPool(std::pmr::memory_resource* memory, std::vector<std::string> prefixes)
    : memory_(memory), prefixes_(std::move(prefixes)), table_(std::make_unique<TermTable>(memory)) {
    std::erase_if(prefixes_, endsInDigit);
    std::ranges::sort(prefixes_);
}

TermPool::~TermPool() = default;

Value TermPool::fromTerm(const rdf::TermView& term) {
    if (term.kind == TermKind::Iri) {
        return iri(term.text);
    }
    if (term.kind == TermKind::Blank) {
        return blank(term.text);
    }
    return term.language.empty() ? literal(term.text, term.datatype)
                                 : languageString(term.text, term.language);
}

Value TermPool::iri(std::string_view text) {
    std::size_t split = text.size();
    while (endsInDigit(text.substr(0, split))) {
        --split;
    }
    const std::string_view digits = text.substr(split);
    if (digits.size() == 1 || (!digits.empty() && digits[0] != '0')) {
        const auto prefix = findPrefix(text.substr(0, split));
        if (const auto number = prefix ? rdf::parseInteger(digits) : std::nullopt) {
            return Value::numberedIri(*prefix, *number);
        }
    }
    return table_->intern({.kind = TermKind::Iri, .text = text});
}

Value TermPool::blank(std::string_view label) {
    return table_->intern({.kind = TermKind::Blank, .text = label});
}

Value TermPool::string(std::string_view text) {
    return table_->intern({.text = text, .datatype = Datatype::String});
}

Value TermPool::languageString(std::string_view text, std::string_view language) {
    return table_->intern({.text = text, .datatype = Datatype::LangString, .annotation = language});
}

Value TermPool::literal(std::string_view lexical, Datatype datatype) {
    const bool valid = rdf::isValid(lexical, datatype);
    Value meaning = valid ? denotation(lexical, datatype) : Value();
    if (meaning.bound()) {
        scratch_.clear();
        appendLexical(scratch_, meaning);
        if (scratch_ == lexical) {
            return meaning;
        }
    }
    const bool longNumber = valid && rdf::isNumeric(datatype) && !meaning.bound();
    return table_->intern({.text = lexical, .datatype = datatype}, meaning, longNumber);
}

Value TermPool::literal(std::string_view lexical, std::string_view datatype) {
    const Datatype known = rdf::datatypeOf(datatype);
    return known == Datatype::Other ? table_->intern({.text = lexical, .annotation = datatype})
                                    : literal(lexical, known);
}

rdf::Term TermPool::toTerm(const Value& value) const {
    rdf::Term term;
    appendLexical(term.text, value);
    if (value.kind() == Kind::Shared) {
        const SharedTerm& shared = value.asShared();
        term.kind = shared.kind;
        term.datatype =
            shared.datatype == Datatype::Other ? shared.annotation() : rdf::iriOf(shared.datatype);
        term.language = shared.datatype == Datatype::LangString ? shared.annotation() : "";
    } else if (value.kind() != Kind::NumberedIri) {
        term.kind = TermKind::Literal;
        term.datatype =
            rdf::iriOf(value.kind() == Kind::State ? Datatype::DateTime : value.datatype());
    }
    return term;
}

void TermPool::appendLexical(std::string& out, const Value& value) const {
    assert(value.bound());
    switch (value.kind()) {
    case Kind::Unbound: break;
    case Kind::Boolean: rdf::appendBoolean(out, value.isTrue()); break;
    case Kind::Integer: rdf::appendInteger(out, value.asInteger()); break;
    case Kind::Decimal: rdf::appendDecimal(out, value.asDecimal()); break;
    case Kind::Float:
    case Kind::Double: appendFloating(out, value); break;
    case Kind::State:
    case Kind::DateTime: rdf::appendDateTime(out, value.asMoment()); break;
    case Kind::Date: rdf::appendDate(out, value.asMoment()); break;
    case Kind::Time: rdf::appendTime(out, value.asMoment()); break;
    case Kind::Duration: rdf::appendDuration(out, value.asDuration()); break;
    case Kind::NumberedIri:
        out += prefixes_[static_cast<std::size_t>(value.prefix())];
        rdf::appendInteger(out, value.asInteger());
        break;
    case Kind::Shared: out += value.asShared().text(); break;
    }
}

std::optional<std::int32_t> TermPool::findPrefix(std::string_view prefix) const {
    const auto found = std::lower_bound(prefixes_.begin(), prefixes_.end(), prefix);
    if (found == prefixes_.end() || *found != prefix) {
        return std::nullopt;
    }
    return static_cast<std::int32_t>(found - prefixes_.begin());
}

std::optional<std::string> numberedPrefix(const mapping::TermMap& map) {
    if (map.kind != TermKind::Iri || map.columns.size() != 1 || !map.fixed[1].empty()) {
        return std::nullopt;
    }
    std::string prefix = rdf::isAbsolute(map.fixed[0]) ? map.fixed[0] : map.base + map.fixed[0];
    if (!rdf::isValidIri(prefix) || endsInDigit(prefix)) {
        return std::nullopt;
    }
    return prefix;
}

}  // namespace starql::engine
