#include "pg/result/numeric_image.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <vector>

#include "base/error.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {
namespace {

using engine::Value;

// A numeric is one or two header words, then groups of four decimal digits, a word for each. The
// first group counts 10000^weight, and neither it nor the last is zero.
using Word = std::uint16_t;
constexpr int groupBase = 10'000;

constexpr Word formMask = 0xC000;
constexpr Word longNegative = 0x4000;
constexpr Word shortForm = 0x8000;
constexpr Word notANumber = 0xC000;
constexpr Word plusInfinity = 0xD000;
constexpr Word minusInfinity = 0xF000;
constexpr int maxLongScale = 0x3FFF;

// The short form's word holds the sign, six bits of scale and seven of signed weight.
constexpr Word shortNegative = 0x2000;
constexpr int shortScaleShift = 7;
constexpr int maxShortScale = 63;
constexpr int shortWeightMask = 0x7F;
constexpr int maxShortWeight = 63;

Word wordAt(std::string_view bytes, std::size_t index) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
    return word;
}

/// The groups as one integer, times `10^-scale`.
Value fromGroups(std::string_view groups, bool negative, int scale, engine::TermPool& pool) {
    const std::size_t count = groups.size() / sizeof(Word);
    if (count + static_cast<std::size_t>(std::max(0, -scale / 4)) <= 4) {
        std::int64_t units = 0;
        for (std::size_t index = 0; index < count; ++index) {
            units = units * groupBase + wordAt(groups, index);
        }
        for (; scale < 0; scale += 4) {
            units *= groupBase;
        }
        return Value::decimal({negative ? -units : units, scale});
    }
    std::string digits = fmt::format("{}", wordAt(groups, 0));
    for (std::size_t index = 1; index < count; ++index) {
        fmt::format_to(std::back_inserter(digits), "{:04}", wordAt(groups, index));
    }
    std::string text = negative ? "-" : "";
    rdf::appendScaled(text, digits, scale);
    return pool.literal(text, rdf::Datatype::Decimal);
}

/// The length word and the longer header. A datum is built backwards, in a buffer with this much
/// room before its groups.
constexpr std::ptrdiff_t headroom = 4;

/// Appends the datum whose header and groups are `[first, end)`.
void appendDatum(std::string& out, Word* first, const Word* end) {
    const auto size = VARHDRSZ + static_cast<std::size_t>(end - first) * sizeof(Word);
    alignas(std::uint32_t) std::array<char, VARHDRSZ> length{};
    SET_VARSIZE(length.data(), size);
    constexpr std::ptrdiff_t lengthWords = VARHDRSZ / sizeof(Word);
    first -= lengthWords;
    std::memcpy(first, length.data(), VARHDRSZ);
    out.append(reinterpret_cast<const char*>(first), size);
}

/// The zeros that fill up the last group of a number with this scale.
int paddingFor(int scale) {
    return -scale & 3;
}

/// Appends the padded groups `[first, end)`, which have `headroom` before them.
void appendGroups(std::string& out, Word* first, Word* end, bool negative, int scale) {
    first = std::find_if(first, end, [](Word group) { return group != 0; });
    const int weight =
        first == end ? 0 : static_cast<int>(end - first) - 1 - (scale + paddingFor(scale)) / 4;
    const int shownScale = std::max(scale, 0);
    if (weight > INT16_MAX || shownScale > maxLongScale) {
        throw Error(ErrorCode::LimitExceeded, "result has more digits than type numeric can hold");
    }
    while (end != first && end[-1] == 0) {
        --end;
    }
    if (shownScale <= maxShortScale && weight <= maxShortWeight && weight >= -maxShortWeight - 1) {
        *--first = static_cast<Word>(shortForm | (negative ? shortNegative : 0) |
                                     shownScale << shortScaleShift | (weight & shortWeightMask));
    } else {
        *--first = static_cast<Word>(weight);
        *--first = static_cast<Word>((negative ? longNegative : 0) | shownScale);
    }
    appendDatum(out, first, end);
}

void appendShortNumber(std::string& out, rdf::Decimal number) {
    constexpr std::array<std::uint64_t, 4> paddings = {1, 10, 100, 1000};
    const std::uint64_t padding = paddings[static_cast<std::size_t>(paddingFor(number.scale))];
    const std::uint64_t magnitude = rdf::magnitudeOf(number.units);
    // The whole magnitude may be too large to pad.
    const std::uint64_t last = magnitude % groupBase * padding;
    std::array<Word, headroom + 6> buffer{};
    Word* first = buffer.end();
    *--first = static_cast<Word>(last % groupBase);
    for (auto rest = magnitude / groupBase * padding + last / groupBase; rest != 0;
         rest /= groupBase) {
        *--first = static_cast<Word>(rest % groupBase);
    }
    appendGroups(out, first, buffer.end(), number.units < 0, number.scale);
}

void appendLongNumber(std::string& out, const rdf::DecimalParts& parts) {
    const std::string digits =
        parts.digits().append(static_cast<std::size_t>(paddingFor(parts.scale())), '0');
    std::vector<Word> buffer(headroom + (digits.size() + 3) / 4);
    for (std::size_t place = 0; place < digits.size(); ++place) {
        Word& group = buffer[buffer.size() - 1 - (digits.size() - 1 - place) / 4];
        group = static_cast<Word>(group * 10 + digits[place] - '0');
    }
    appendGroups(out, buffer.data() + headroom, buffer.data() + buffer.size(), parts.negative,
                 parts.scale());
}

}  // namespace

Value readNumeric(std::string_view content, engine::TermPool& pool) {
    const Word header = wordAt(content, 0);
    const Word form = header & formMask;
    if (form == notANumber) {
        return {};
    }
    const bool isShort = form == shortForm;
    const bool negative = isShort ? (header & shortNegative) != 0 : form == longNegative;
    const int weight = isShort ? (header & maxShortWeight) - (header & (maxShortWeight + 1))
                               : static_cast<std::int16_t>(wordAt(content, 1));
    const std::string_view groups = content.substr((isShort ? 1 : 2) * sizeof(Word));
    const auto count = static_cast<int>(groups.size() / sizeof(Word));
    return count == 0 ? Value::decimal({})
                      : fromGroups(groups, negative, 4 * (count - 1 - weight), pool);
}

void appendNumeric(std::string& out, const Value& number) {
    const Value& value = number.meaning();
    if (value.kind() == Value::Kind::Shared) {
        appendLongNumber(out, rdf::splitDecimal(value.asShared().text()).value());
    } else if (value.kind() == Value::Kind::Integer || value.kind() == Value::Kind::Decimal) {
        appendShortNumber(out, value.asDecimal());
    } else if (const double real = value.asDouble(); std::isfinite(real)) {
        appendShortNumber(out, rdf::shortestDigits(real));
    } else {
        std::array<Word, headroom> buffer{};
        buffer.back() = std::isnan(real) ? notANumber : (real > 0 ? plusInfinity : minusInfinity);
        appendDatum(out, &buffer.back(), buffer.end());
    }
}

}  // namespace starql::pg
