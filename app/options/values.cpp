#include "app/options/values.h"

#include "core/io/csv_number.h"
#include "core/io/npy_header.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <algorithm>

#include <cmath>
#include <format>

namespace segscope {

void refuseValue(std::string_view text, std::string_view field, std::string_view expected) {
    throw InputError(std::format("{}: {} is not {}", field, inQuotes(text), expected));
}

std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::uint64_t parseCount(std::string_view text, std::string_view field) {
    std::string digits(trimmed(text));
    std::ranges::replace(digits, '_', ',');
    if (const auto exact = parseWhole<std::int64_t>(digits); exact && *exact >= 0) {
        return static_cast<std::uint64_t>(*exact);
    }
    const double value = io::parseCell(digits, io::DecimalMark::Point).value_or(-1);
    if (value < 0 || value != std::floor(value)) {
        refuseValue(text, field, "a whole number of 0 or more");
    }
    // Past this, float64 may already have changed the digits.
    if (value >= 0x1p53) {
        throw InputError(std::format("{}: {} is too large", field, inQuotes(text)));
    }
    return static_cast<std::uint64_t>(value);
}

std::size_t parseHeaderLine(std::string_view text, std::string_view field) {
    const auto line = parseWhole<std::size_t>(trimmed(text));
    if (line.value_or(0) == 0 && !equalIgnoringCase(trimmed(text), "none")) {
        refuseValue(text, field, "a line's number, from 1, or none");
    }
    return line.value_or(io::noHeader);
}

double parseNumber(std::string_view text, std::string_view field) {
    const std::string_view number = trimmed(text);
    const auto value = parseWhole<double>(number.substr(number.starts_with('+') ? 1 : 0));
    if (!value) {
        refuseValue(text, field, "a number");
    }
    return *value;
}

std::int64_t parseInteger(std::string_view text, std::string_view field) {
    const auto value = parseWhole<std::int64_t>(trimmed(text));
    return value ? *value
                 : throw InputError(std::format("{}: {} is not a whole number", field, inQuotes(text)));
}

std::optional<double> numberIn(std::string_view text) {
    text = trimmed(text);
    return parseWhole<double>(text.substr(text.starts_with('+') ? 1 : 0));
}

double parseAnyNumber(std::string_view text, std::string_view field) {
    const std::optional<double> value = numberIn(text);
    return value ? *value
                 : throw InputError(std::format("{}: {} is not a number, nan or inf", field, inQuotes(text)));
}

double parseCoordinate(std::string_view text, std::string_view field) {
    const std::optional<double> time = parseTime(trimmed(text));
    return time ? *time : parseNumber(text, field);
}

double parseAmount(std::string_view text, std::string_view field) {
    const double value = parseNumber(text, field);
    if (!std::isfinite(value) || value < 0) {
        refuseValue(text, field, "a finite number of 0 or more");
    }
    return value;
}

std::array<double, 2> parsePair(std::string_view text, std::string_view field) {
    const auto parts = splitAt(text, ",");
    if (parts.size() > 2) {
        refuseValue(text, field, "two numbers, X,Y");
    }
    return {parseNumber(parts.front(), field), parseNumber(parts.back(), field)};
}

Range parseRange(std::string_view text, std::string_view field) {
    const auto parts = splitAt(text, ",");
    if (parts.size() != 4) {
        refuseValue(text, field, "four numbers, X0,X1,Y0,Y1");
    }
    return {.x = {.lo = parseCoordinate(parts[0], field), .hi = parseCoordinate(parts[1], field)},
            .y = {.lo = parseCoordinate(parts[2], field), .hi = parseCoordinate(parts[3], field)}};
}

AxisRanges parseAxisRanges(std::string_view text, std::string_view field) {
    const auto parts = splitAt(text, ",");
    if (parts.size() != 2 && parts.size() != 4) {
        refuseValue(text, field, "four numbers, X0,X1,Y0,Y1");
    }
    AxisRanges ranges(parts.size() / 2);
    for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
        const std::string_view lo = parts[2 * axis];
        const std::string_view hi = parts[2 * axis + 1];
        if (!isAnyOf(trimmed(lo), {"", "auto"}) || !isAnyOf(trimmed(hi), {"", "auto"})) {
            ranges[axis] = {.lo = parseCoordinate(lo, field), .hi = parseCoordinate(hi, field)};
        }
    }
    return ranges;
}

std::vector<double> parseNumbers(std::string_view text, std::string_view field) {
    std::vector<double> numbers;
    std::ranges::transform(splitAt(text, ","), std::back_inserter(numbers),
                           [&](std::string_view part) { return parseCoordinate(part, field); });
    return numbers;
}

std::string numbersText(std::span<const double> numbers) {
    std::string text;
    for (const double number : numbers) {
        text += std::format("{}{}", text.empty() ? "" : ",", number);
    }
    return text;
}

bool isListOfNumbers(std::string_view text) {
    const auto parts = splitAt(text, ",");
    return parts.size() > 1 && std::ranges::all_of(parts, [](std::string_view part) {
               return numberIn(part) || parseTime(trimmed(part));
           });
}

Interval parseLimits(std::string_view text, std::string_view field) {
    const auto [lo, hi] = parsePair(text, field);
    if (!std::isfinite(lo) || !std::isfinite(hi) || lo >= hi) {
        refuseValue(text, field, "two finite numbers, the lower first");
    }
    return {.lo = lo, .hi = hi};
}

std::vector<Component> parseComponents(std::string_view text, std::string_view field) {
    std::vector<Component> components;
    for (const std::string_view each : splitAt(text, ";")) {
        const auto parts = splitAt(each, ",");
        if (parts.size() < 4 || parts.size() > 6) {
            refuseValue(each, field, "MX,MY,SX,SY, and perhaps RHO and then WEIGHT");
        }
        std::array<double, 6> numbers{0, 0, 0, 0, 0, 1};
        std::ranges::transform(parts, numbers.begin(),
                               [&](std::string_view part) { return parseNumber(part, field); });
        components.push_back({.mean = {numbers[0], numbers[1]},
                              .sigma = {numbers[2], numbers[3]},
                              .rho = numbers[4],
                              .weight = numbers[5]});
    }
    return components;
}

Dimensions parseDimensions(std::string_view text, std::string_view field) {
    std::string_view list = trimmed(text);
    if ((list.starts_with('(') && list.ends_with(')')) || (list.starts_with('[') && list.ends_with(']'))) {
        list = list.substr(1, list.size() - 2);
    }
    list.remove_suffix(list.ends_with(',') ? 1 : 0);
    Dimensions shape;
    for (const std::string_view part : splitAt(list, ",xX")) {
        shape.push_back(parseCount(part, field));
    }
    if (shape.size() > io::maxRank) {
        refuseValue(text, field, std::format("a shape of at most {} axes", io::maxRank));
    }
    return shape;
}

Shape parseShape(std::string_view text, std::string_view field) {
    const auto parts = splitAt(text, "xX");
    // "100,200" is likelier two counts than one of 100,200.
    if (parts.size() > 2 || text.find(',') != std::string_view::npos) {
        refuseValue(text, field, "N or NXxNY, such as 256 or 640x480");
    }
    const std::uint64_t nx = parseCount(parts.front(), field);
    const std::uint64_t ny = parseCount(parts.back(), field);
    try {
        return {nx, ny};
    } catch (const InputError& error) {
        throw InputError(std::format("{}: {}", field, error.what()));
    }
}

} // namespace segscope
