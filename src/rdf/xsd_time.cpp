#include "rdf/xsd_time.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "rdf/calendar.hpp"
#include "rdf/xsd.hpp"

namespace starql::rdf {
namespace {

/// Reads fields from left to right. After a mistake, what it gives is harmless and `finish` fails.
class Reader {
public:
    explicit Reader(std::string_view text) : rest_(text) {}

    template <typename T>
    [[nodiscard]] std::optional<T> finish(const T& result) const {
        return valid_ && rest_.empty() ? std::optional(result) : std::nullopt;
    }

    void require(bool condition) { valid_ = valid_ && condition; }

    bool accept(char letter) {
        const bool found = rest_.starts_with(letter);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    Instant date() {
        const bool negative = accept('-');
        const std::string_view text = digits();
        require(text.size() == 4 || (text.size() > 4 && text[0] != '0'));
        const std::int64_t year = (negative ? -1 : 1) * within(text, 0, maxYear);
        const std::int64_t month = fieldAfter('-', 1, 12);
        const std::int64_t first = firstDayOf(year, month);
        return (first + fieldAfter('-', 1, firstDayOf(year, month + 1) - first) - 1) * oneDay;
    }

    /// Up to and including 24:00:00.
    Duration time() {
        Duration time = field(0, 24) * oneHour;
        time += fieldAfter(':', 0, 59) * oneMinute;
        time += fieldAfter(':', 0, 59) * oneSecond;
        time += fraction();
        require(time <= oneDay);
        return time;
    }

    std::optional<int> zone() {
        if (rest_.empty()) {
            return std::nullopt;
        }
        if (accept('Z')) {
            return 0;
        }
        const bool negative = accept('-');
        require(negative || accept('+'));
        std::int64_t minutes = field(0, 14) * 60;
        minutes += fieldAfter(':', 0, 59);
        require(minutes <= 14 * 60);
        return static_cast<int>(negative ? -minutes : minutes);
    }

    /// Adds the next part of a duration to `total`, if it has this designator.
    template <typename Total>
    void part(char designator, std::int64_t unit, Total& total) {
        Reader ahead = *this;
        const std::string_view whole = ahead.digits();
        const Duration rest = designator == 'S' ? ahead.fraction() : 0;
        if (whole.empty() || !ahead.accept(designator)) {
            return;
        }
        *this = ahead;
        Total amount = 0;
        require(!__builtin_mul_overflow(within(whole, 0, INT64_MAX), unit, &amount) &&
                !__builtin_add_overflow(amount, rest, &amount) &&
                !__builtin_add_overflow(total, amount, &amount));
        total = valid_ ? amount : 0;
    }

private:
    std::string_view digits() {
        const std::string_view found = rest_.substr(0, rest_.find_first_not_of("0123456789"));
        rest_.remove_prefix(found.size());
        return found;
    }

    std::int64_t within(std::string_view text, std::int64_t min, std::int64_t max) {
        const std::int64_t number = parseInteger(text).value_or(-1);
        require(min <= number && number <= max);
        return valid_ ? number : min;
    }

    std::int64_t field(std::int64_t min, std::int64_t max) {
        const std::string_view text = digits();
        require(text.size() == 2);
        return within(text, min, max);
    }

    std::int64_t fieldAfter(char separator, std::int64_t min, std::int64_t max) {
        require(accept(separator));
        return field(min, max);
    }

    Duration fraction() {
        if (!accept('.')) {
            return 0;
        }
        const std::string_view text = digits();
        require(!text.empty());
        Duration microseconds = 0;
        for (std::size_t place = 0; place < 6; ++place) {
            microseconds = microseconds * 10 + (place < text.size() ? text[place] - '0' : 0);
        }
        return microseconds;
    }

    std::string_view rest_;
    bool valid_ = true;
};

void appendField(std::string& out, std::int64_t number) {
    out += static_cast<char>('0' + number / 10);
    out += static_cast<char>('0' + number % 10);
}

void appendDay(std::string& out, Instant time) {
    const auto [year, month, day] = dayOf(time);
    if (year < 0) {
        out += '-';
    }
    if (std::abs(year) >= 10'000) {
        appendInteger(out, std::abs(year) / 10'000);
    }
    appendField(out, std::abs(year) / 100 % 100);
    appendField(out, std::abs(year) % 100);
    appendField(out += '-', month);
    appendField(out += '-', day);
}

void appendPart(std::string& out, Decimal amount, char designator) {
    if (amount.units != 0) {
        appendDecimal(out, {std::abs(amount.units), amount.scale});
        out += designator;
    }
}

}  // namespace

void appendZone(std::string& out, std::optional<int> offset) {
    if (offset == 0) {
        out += 'Z';
    } else if (offset) {
        appendField(out += *offset < 0 ? '-' : '+', std::abs(*offset) / 60);
        appendField(out += ':', std::abs(*offset) % 60);
    }
}

std::int64_t firstDayOf(std::int64_t year, std::int64_t month) {
    const std::int64_t months = year * 12 + month - 1;
    const std::int64_t era = floorDivide(months, yearsInEra * 12);
    const auto inEra = static_cast<int>(months - era * yearsInEra * 12);
    const std::chrono::sys_days first = std::chrono::year(inEra / 12) / (inEra % 12 + 1) / 1;
    return first.time_since_epoch().count() + era * daysInEra;
}

std::optional<Moment> parseDateTime(std::string_view text) {
    Reader reader(text);
    const Instant day = reader.date();
    reader.require(reader.accept('T'));
    return reader.finish(Moment{day + reader.time(), reader.zone()});
}

std::optional<Moment> parseDate(std::string_view text) {
    Reader reader(text);
    return reader.finish(Moment{reader.date(), reader.zone()});
}

std::optional<Moment> parseTime(std::string_view text) {
    Reader reader(text);
    return reader.finish(Moment{reader.time() % oneDay, reader.zone()});
}

std::optional<XsdDuration> parseDuration(std::string_view text) {
    Reader reader(text);
    const int sign = reader.accept('-') ? -1 : 1;
    reader.require(reader.accept('P') && !text.ends_with('P') && !text.ends_with('T'));
    XsdDuration duration;
    reader.part('Y', 12, duration.months);
    reader.part('M', 1, duration.months);
    reader.part('D', oneDay, duration.microseconds);
    if (reader.accept('T')) {
        reader.part('H', oneHour, duration.microseconds);
        reader.part('M', oneMinute, duration.microseconds);
        reader.part('S', oneSecond, duration.microseconds);
    }
    return reader.finish(XsdDuration{sign * duration.months, sign * duration.microseconds});
}

void appendDateTime(std::string& out, const Moment& moment) {
    appendDay(out, moment.local);
    appendTime(out += 'T', moment);
}

void appendDate(std::string& out, const Moment& moment) {
    appendDay(out, moment.local);
    appendZone(out, moment.offset);
}

void appendTime(std::string& out, const Moment& moment) {
    const Duration time = timeOfDay(moment.local);
    appendField(out, time / oneHour);
    appendField(out += ':', time / oneMinute % 60);
    out += time % oneMinute < 10 * oneSecond ? ":0" : ":";
    appendDecimal(out, {time % oneMinute, 6});
    appendZone(out, moment.offset);
}

void appendDuration(std::string& out, const XsdDuration& duration) {
    if (duration == XsdDuration{}) {
        out += "PT0S";
        return;
    }
    out += duration.months < 0 || duration.microseconds < 0 ? "-P" : "P";
    appendPart(out, {duration.months / 12}, 'Y');
    appendPart(out, {duration.months % 12}, 'M');
    appendPart(out, {duration.microseconds / oneDay}, 'D');
    if (const Duration time = duration.microseconds % oneDay; time != 0) {
        appendPart(out += 'T', {time / oneHour}, 'H');
        appendPart(out, {time / oneMinute % 60}, 'M');
        appendPart(out, {time % oneMinute, 6}, 'S');
    }
}

}  // namespace starql::rdf
