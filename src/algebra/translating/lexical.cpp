#include "algebra/translating/lexical.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "algebra/translating/times.hpp"
#include "base/interrupt.hpp"
#include "rdf/calendar.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::translating {
namespace {

constexpr std::string_view reservedAscii = "'[^-._~0-9A-Za-z]'";

/// The `ucschar` production of RFC 3987, for the code point `ascii(letter)`.
constexpr std::string_view unreservedBeyondAscii =
    "ascii(letter) BETWEEN 160 AND 55295 OR ascii(letter) BETWEEN 63744 AND 64975 "
    "OR ascii(letter) BETWEEN 65008 AND 65519 OR ascii(letter) % 65536 <= 65533 "
    "AND (ascii(letter) BETWEEN 65536 AND 917503 OR ascii(letter) BETWEEN 921600 AND 983039)";

std::string momentText(const Target& target, const TermType& type, const std::string& sql) {
    const std::string zone = rdf::printed(rdf::appendZone, type.offset);
    const std::string local = target.localAt(localTime(type, sql));
    const std::string text =
        type.family == Family::Date ? target.dateText(local) : target.dateTimeText(local);
    return interleaved(target, std::array{std::string(), zone}, {&text, 1});
}

std::string iriText(const Target& target, const IriKey& key, const std::string& sql) {
    const std::string text = key.integer ? target.asText(sql) : iriSafe(target, sql);
    return interleaved(target, std::array{key.before, key.after}, {&text, 1});
}

}  // namespace

std::string localTime(const TermType& type, const std::string& sql) {
    return shifted(sql, type.offset.value_or(0) * rdf::oneMinute);
}

std::string lexicalForm(const Target& target, const TermType& type, const std::string& sql) {
    switch (type.family) {
    case Family::Integer:
    case Family::Boolean: return target.asText(sql);
    case Family::Decimal: return target.decimalText(sql);
    case Family::Float:
    case Family::Double: throw sql::Untranslatable("the text of a floating-point number");
    case Family::State: return momentText(target, plain(Family::DateTime), sql);
    case Family::DateTime:
    case Family::Date: return momentText(target, type, sql);
    case Family::Blank:
    case Family::Iri:
    case Family::Text: break;
    }
    return type.key ? iriText(target, *type.key, sql) : sql;
}

std::string iriSafe(const Target& target, const std::string& text) {
    const std::string unreserved =
        fmt::format("NOT {} OR {}", target.matches("letter", reservedAscii), unreservedBeyondAscii);
    return fmt::format("CASE WHEN {} THEN {} ELSE {} END", target.matches(text, reservedAscii),
                       target.percentEncoded(text, unreserved), text);
}

std::string interleaved(const Target& target, std::span<const std::string> fixed,
                        std::span<const std::string> texts) {
    std::vector<std::string> pieces;
    for (std::size_t place = 0; place < fixed.size(); ++place) {
        if (!fixed[place].empty() || texts.empty()) {
            pieces.push_back(target.string(fixed[place]));
        }
        if (place < texts.size()) {
            pieces.push_back(texts[place]);
        }
    }
    return pieces.size() == 1 ? pieces.front() : fmt::format("({})", fmt::join(pieces, " || "));
}

Value withoutKey(const Target& target, Value value) {
    const auto keyed = std::ranges::find_if(
        value.parts, [](const auto& part) { return part.first.key.has_value(); });
    if (keyed != value.parts.end()) {
        std::string iri = lexicalForm(target, keyed->first, keyed->second);
        value.parts.erase(keyed);
        value.add(plain(Family::Iri), std::move(iri));
    }
    return value;
}

void alignIris(const Target& target, std::span<Value> values) {
    std::set<TermType> types;
    for (const Value& value : values) {
        checkInterrupt();
        for (const auto& [type, sql] : value.parts) {
            if (type.family == Family::Iri) {
                types.insert(type);
            }
        }
    }
    if (types.size() > 1) {
        for (Value& value : values) {
            value = withoutKey(target, std::move(value));
        }
    }
}

}  // namespace starql::algebra::translating
