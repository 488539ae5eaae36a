#pragma once

#include "core/data/array.h"
#include "core/data/gaussian.h"
#include "core/data/shape.h"
#include "core/histogram/axes_spec.h"

#include <array>
#include <string_view>

/// Values as people type them, on the command line and in the window. Each parser throws InputError, and
/// starts its message with `field`.
namespace segscope {

/// Says that the text is not what was expected.
[[noreturn]] void refuseValue(std::string_view text, std::string_view field, std::string_view expected);

/// The parts between any of these characters.
[[nodiscard]] std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators);

/// A whole number from 0 to 2^63 - 1: "1000000", "1,000,000", "1_000_000" or "1e6".
[[nodiscard]] std::uint64_t parseCount(std::string_view text, std::string_view field);

/// A line's number, or "none" for `io::noHeader`.
[[nodiscard]] std::size_t parseHeaderLine(std::string_view text, std::string_view field);

[[nodiscard]] double parseNumber(std::string_view text, std::string_view field);

/// A whole number of either sign.
[[nodiscard]] std::int64_t parseInteger(std::string_view text, std::string_view field);

/// A number, "nan" or "inf"; nothing where the text is none of them.
[[nodiscard]] std::optional<double> numberIn(std::string_view text);
/// The same, where it must be one.
[[nodiscard]] double parseAnyNumber(std::string_view text, std::string_view field);

/// A number, or an ISO date as its seconds since 1970.
[[nodiscard]] double parseCoordinate(std::string_view text, std::string_view field);

/// A finite number of 0 or more.
[[nodiscard]] double parseAmount(std::string_view text, std::string_view field);

/// "X,Y", or one number for both.
[[nodiscard]] std::array<double, 2> parsePair(std::string_view text, std::string_view field);

/// "X0,X1,Y0,Y1".
[[nodiscard]] Range parseRange(std::string_view text, std::string_view field);

/// The same, or for one axis "X0,X1". An axis whose ends are both "auto", or left out, has none.
[[nodiscard]] AxisRanges parseAxisRanges(std::string_view text, std::string_view field);

/// Numbers or ISO dates, with commas between.
[[nodiscard]] std::vector<double> parseNumbers(std::string_view text, std::string_view field);
[[nodiscard]] std::string numbersText(std::span<const double> numbers);
/// Whether the text is such a list, of two or more, and so no file's name.
[[nodiscard]] bool isListOfNumbers(std::string_view text);

/// "LO,HI": finite and increasing.
[[nodiscard]] Interval parseLimits(std::string_view text, std::string_view field);

/// "MX,MY,SX,SY[,RHO[,WEIGHT]]", or several with semicolons between.
[[nodiscard]] std::vector<Component> parseComponents(std::string_view text, std::string_view field);

/// "D0,D1,...", also with x between, or in brackets as Python prints a shape.
[[nodiscard]] Dimensions parseDimensions(std::string_view text, std::string_view field);

/// "N" or "NXxNY".
[[nodiscard]] Shape parseShape(std::string_view text, std::string_view field);

} // namespace segscope
