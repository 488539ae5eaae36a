#include "core/io/csv_number.h"

#include "core/io/time.h"
#include "core/support/text.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace segscope::io {
namespace {

std::optional<double> parsePlain(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
        return std::nullopt;
    }
    if (error == std::errc::result_out_of_range) {
        // Too small for float64 is zero and too large is infinite, as in NumPy.
        const bool tiny =
            text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
        return std::copysign(tiny ? 0 : std::numeric_limits<double>::infinity(),
                             text.starts_with('-') ? -1.0 : 1.0);
    }
    return value;
}

bool isMissing(std::string_view cell) {
    return isAnyOf(cell, {"", "NA", "N/A", "#N/A", "<NA>", "null", "None", "NaT"});
}

/// Replaces a typeset minus, and the no-break spaces and apostrophes that group digits, with ASCII.
std::string inAscii(std::string_view cell) {
    std::string text(cell);
    if (std::ranges::all_of(cell, [](unsigned char c) { return c < 0x80; })) {
        return text;
    }
    for (const auto& [sign, plain] : {std::pair<std::string_view, char>{"\u2212", '-'},
                                      {"\u00a0", ' '},
                                      {"\u202f", ' '},
                                      {"\u2019", '\''}}) {
        for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign)) {
            text.replace(at, sign.size(), 1, plain);
        }
    }
    return std::string(trimmed(text));
}

/// "$" or "€", or with a country before it, "US$".
bool isCurrency(std::string_view text) {
    const std::size_t letters = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), text.size());
    if (letters != 0 || text.size() > 4) {
        return letters <= 2 && text.substr(letters) == "$";
    }
    const auto sign = icu::UnicodeString::fromUTF8(text);
    return sign.countChar32() == 1 && u_charType(sign.char32At(0)) == U_CURRENCY_SYMBOL;
}

/// The number in "-$5", "$ -5", "5 €" or an accountant's "($5)", which is negative. Other text stays as it
/// is.
std::string withoutCurrency(std::string text) {
    const std::size_t first = text.find_first_of("0123456789.,");
    const std::size_t end = text.find_last_of("0123456789") + 1;
    if (first >= end || (end == text.size() && (first == 0 || (first == 1 && text[0] == '-')))) {
        return text;
    }
    std::string before = text.substr(0, first);
    std::string after = text.substr(end);
    std::size_t minuses = std::erase(before, '-');
    if (std::ranges::count(before, '(') == 1 && std::ranges::count(after, ')') == 1) {
        minuses += std::erase(before, '(');
        std::erase(after, ')');
    }
    const bool oneSide = trimmed(before).empty() || trimmed(after).empty();
    if (minuses > 1 || !oneSide || !isCurrency(trimmed(before + after))) {
        return text;
    }
    return std::string(minuses, '-') + text.substr(first, end - first);
}

/// True for "12,345,678" with the separator ','.
bool isGroupedInThousands(std::string_view whole, char separator) {
    whole.remove_prefix(whole.starts_with('-') ? 1 : 0);
    if (whole.size() % 4 == 0 || whole.front() == '0') {
        return false;
    }
    for (std::size_t i = 0; i < whole.size(); ++i) {
        if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : whole[i] < '0' || whole[i] > '9') {
            return false;
        }
    }
    return true;
}

} // namespace

bool isMissingCell(std::string_view cell) {
    // C's printf gives a NaN a sign, and on Windows a suffix.
    return isMissing(trimmed(cell)) ||
           isAnyOf(trimmed(cell), {"NaN", "-NaN", "+NaN", "NaN(ind)", "-NaN(ind)"});
}

std::optional<double> parseTimeCell(std::string_view cell) {
    const std::optional<double> time = parseTime(trimmed(cell));
    return !time && isMissingCell(cell) ? std::numeric_limits<double>::quiet_NaN() : time;
}

std::optional<double> parseTruthCell(std::string_view cell) {
    if (isAnyOf(trimmed(cell), {"true", "false"})) {
        return equalIgnoringCase(trimmed(cell), "true") ? 1 : 0;
    }
    return parseCell(cell, DecimalMark::Point);
}

bool isYearLastDate(std::string_view cell) {
    const std::string_view date = trimmed(cell).substr(0, trimmed(cell).find(' '));
    const std::size_t first = date.find_first_of("/.-");
    return first >= 1 && first <= 2 && date.size() <= 10 && std::ranges::count(date, date[first]) == 2 &&
           date.find_first_not_of(std::string("0123456789") + date[first]) == std::string_view::npos;
}

std::optional<DecimalMark> onlyMarkThatReads(std::string_view cell) {
    const bool byPoint = parseCell(cell, DecimalMark::Point).has_value();
    if (byPoint == parseCell(cell, DecimalMark::Comma).has_value()) {
        return std::nullopt;
    }
    return byPoint ? DecimalMark::Point : DecimalMark::Comma;
}

bool isPrice(std::string_view number) {
    const std::string plain = inAscii(trimmed(number));
    return withoutCurrency(plain) != plain;
}

bool isWholeText(std::string_view number) {
    return std::ranges::all_of(number, [](char c) { return (c >= '0' && c <= '9') || c == '-' || c == '+'; });
}

std::optional<double> parseCell(std::string_view cell, DecimalMark mark) {
    cell = trimmed(cell);
    if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') {
        cell.remove_prefix(1);
    }
    if (mark == DecimalMark::Point) {
        if (const auto value = parsePlain(cell)) {
            return value;
        }
    }
    if (isMissing(cell)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const auto decimal = static_cast<char>(mark);
    std::string plain = withoutCurrency(inAscii(cell));
    for (const char thousands : {static_cast<char>(otherThan(mark)), ' ', '\''}) {
        if (const std::size_t last = plain.rfind(thousands); last != std::string::npos) {
            const std::string_view whole = std::string_view(plain).substr(0, plain.find(decimal));
            if (last >= whole.size() || !isGroupedInThousands(whole, thousands)) {
                return std::nullopt;
            }
            std::erase(plain, thousands);
        }
    }
    std::ranges::replace(plain, decimal, '.');
    return parsePlain(plain);
}

} // namespace segscope::io
