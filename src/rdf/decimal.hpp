// Values of `xsd:decimal`: those of 64 bits as numbers, and all as text.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace starql::rdf {

/// The number `units / 10^scale`.
struct Decimal {
    std::int64_t units = 0;
    int scale = 0;

    /// The same number without zeros at the end of its fraction.
    [[nodiscard]] Decimal trimmed() const {
        Decimal result = *this;
        while (result.scale > 0 && result.units % 10 == 0) {
            result.units /= 10;
            --result.scale;
        }
        return result;
    }

    bool operator==(const Decimal&) const = default;
};

/// The digits around the point, without zeros at either end. Zero has none, and is not negative.
struct DecimalParts {
    bool negative = false;
    std::string_view whole;
    std::string_view fraction;

    [[nodiscard]] std::string digits() const { return std::string(whole).append(fraction); }
    [[nodiscard]] int scale() const { return static_cast<int>(fraction.size()); }
};

std::optional<DecimalParts> splitDecimal(std::string_view text);
bool isDecimal(std::string_view text);

/// The canonical form of a decimal or integer of any length: `12.5`, `42`, `-0.01`.
std::optional<std::string> canonicalDecimal(std::string_view text);

/// Trimmed. Gives nothing if the units need more than 64 bits.
std::optional<Decimal> parseDecimal(std::string_view text);

void appendDecimal(std::string& out, Decimal number);

/// Appends `digits / 10^scale` in canonical form. The digits have no sign and no leading zero.
void appendScaled(std::string& out, std::string_view digits, int scale);

/// Correctly rounded.
double toDouble(Decimal number);

constexpr std::uint64_t magnitudeOf(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return number < 0 ? 0 - bits : bits;
}

/// Units below it survive a round trip through a double.
constexpr std::uint64_t exactInDouble = 1'000'000'000'000'000;

}  // namespace starql::rdf
