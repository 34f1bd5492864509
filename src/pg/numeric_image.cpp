#include "pg/numeric_image.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>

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

/// Writes a datum of at most `maxWords` at the end of a string.
class ImageWriter {
public:
    ImageWriter(std::string& out, std::size_t maxWords) : out_(&out), start_(out.size()) {
        out.resize(start_ + VARHDRSZ + maxWords * sizeof(Word));
        end_ = out.data() + start_ + VARHDRSZ;
    }

    void put(int number) {
        const auto word = static_cast<Word>(number);
        std::memcpy(end_, &word, sizeof word);
        end_ += sizeof word;
    }

    void finish() {
        const auto size = static_cast<std::size_t>(end_ - out_->data());
        SET_VARSIZE(out_->data() + start_, size - start_);
        out_->erase(size);
    }

private:
    std::string* out_;
    std::size_t start_;
    char* end_;
};

/// Appends `digits / 10^scale`.
void appendDigits(std::string& out, bool negative, std::string_view digits, int scale) {
    const int shownScale = std::max(scale, 0);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    const int firstPower = digits.empty() ? 0 : static_cast<int>(digits.size()) - 1 - scale;
    const int weight = firstPower >> 2;
    if (weight > INT16_MAX || shownScale > maxLongScale) {
        throw Error(ErrorCode::LimitExceeded, "result has more digits than type numeric can hold");
    }
    digits = digits.substr(0, digits.find_last_not_of('0') + 1);

    ImageWriter image(out, 4 + digits.size() / 4);
    if (shownScale <= maxShortScale && weight <= maxShortWeight && weight >= -maxShortWeight - 1) {
        image.put(shortForm | (negative ? shortNegative : 0) | shownScale << shortScaleShift |
                  (weight & shortWeightMask));
    } else {
        image.put((negative ? longNegative : 0) | shownScale);
        image.put(weight);
    }
    std::size_t next = 0;
    for (int places = (firstPower & 3) + 1; next < digits.size(); places = 4) {
        int group = 0;
        for (; places > 0; --places, ++next) {
            group = group * 10 + (next < digits.size() ? digits[next] - '0' : 0);
        }
        image.put(group);
    }
    image.finish();
}

void appendShortNumber(std::string& out, rdf::Decimal number) {
    std::array<char, 20> digits{};
    char* end = std::to_chars(digits.begin(), digits.end(), rdf::magnitudeOf(number.units)).ptr;
    appendDigits(out, number.units < 0, {digits.data(), end}, number.scale);
}

}  // namespace

Value readNumeric(std::string_view content, engine::TermPool& pool) {
    const Word header = wordAt(content, 0);
    const int form = header & formMask;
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
        const rdf::DecimalParts parts = rdf::splitDecimal(value.asShared().text()).value();
        appendDigits(out, parts.negative, parts.digits(), parts.scale());
    } else if (value.kind() == Value::Kind::Integer || value.kind() == Value::Kind::Decimal) {
        appendShortNumber(out, value.asDecimal());
    } else if (const double real = value.asDouble(); std::isfinite(real)) {
        appendShortNumber(out, rdf::shortestDigits(real));
    } else {
        ImageWriter image(out, 1);
        image.put(std::isnan(real) ? notANumber : (real > 0 ? plusInfinity : minusInfinity));
        image.finish();
    }
}

}  // namespace starql::pg
