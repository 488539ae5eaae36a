#include "core/io/csv_number.h"

#include "core/text.h"
#include "core/time.h"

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
    constexpr std::array<std::string_view, 8> spellings{"",     "NA",   "N/A",  "#N/A",
                                                        "<NA>", "null", "None", "NaT"};
    return std::ranges::any_of(spellings,
                               [&](std::string_view word) { return equalIgnoringCase(word, cell); });
}

/// With plain signs for a typeset minus, and for the no-break spaces and apostrophes that group digits.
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

std::optional<double> parseTimeCell(std::string_view cell) {
    cell = trimmed(cell);
    const std::optional<double> time = parseTime(cell);
    return !time && (isMissing(cell) || equalIgnoringCase(cell, "NaN"))
               ? std::numeric_limits<double>::quiet_NaN()
               : time;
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
    std::string plain = inAscii(cell);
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
