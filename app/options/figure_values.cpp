#include "app/options/figure_values.h"

#include "app/options/values.h"
#include "core/support/text.h"

#include <QRegularExpression>
#include <format>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

constexpr std::size_t mostContours = 30;
constexpr std::size_t usualContours = 4;

} // namespace

Range parseWindow(std::string_view text, std::string_view field) {
    const Range window = parseRange(text, field);
    try {
        std::ignore = Binning(window, Shape(1024, 1024));
    } catch (const InputError& error) {
        throw errorIn(field, error);
    }
    return window;
}

std::variant<QSize, PrintSize> parseSize(std::string_view text, std::string_view field) {
    constexpr auto units = std::to_array<Named<double>>({{"in", 1}, {"mm", 25.4}, {"cm", 2.54}, {"pt", 72}});
    const QRegularExpressionMatch match =
        QRegularExpression(uR"(^\s*([\d.]+)\s*(in|mm|cm|pt)?\s*[x×]\s*([\d.]+)\s*(in|mm|cm|pt)\s*$)"_s,
                           QRegularExpression::CaseInsensitiveOption)
            .match(QString::fromUtf8(text));
    if (match.hasMatch() && (!match.hasCaptured(2) || match.captured(2) == match.captured(4))) {
        const Named<double>& unit = findNamed(units, match.captured(4).toStdString(), "unit");
        const PrintSize print{.size = {match.captured(1).toDouble(), match.captured(3).toDouble()},
                              .unit = unit.name,
                              .unitsPerInch = unit.value};
        const auto [shorter, longer] = std::minmax({print.inches().width(), print.inches().height()});
        if (shorter < 1 || longer > 50) {
            refuseValue(text, field, "from 1 to 50 inches on each side");
        }
        return print;
    }
    const bool plain = !QString::fromUtf8(text).contains(QRegularExpression(
        u"[a-df-wyz]|^[^e]*\\.[^e]*$|x\\s*$"_s, QRegularExpression::CaseInsensitiveOption));
    const Dimensions size = plain ? parseDimensions(text, field) : Dimensions();
    if (size.size() != 2 || std::ranges::min(size) < 320 || std::ranges::max(size) > 8192) {
        refuseValue(text, field,
                    "WIDTHxHEIGHT, each from 320 to 8,192 pixels, or with a unit, as in 3.5x4in or 89x70mm");
    }
    return QSize(static_cast<int>(size[0]), static_cast<int>(size[1]));
}

Contours parseContours(std::string_view text, std::string_view field) {
    text = trimmed(text);
    if (isAnyOf(text, {"", "auto"})) {
        return usualContours;
    }
    if (const auto count = parseWhole<std::size_t>(text); count && *count >= 1 && *count <= mostContours) {
        return *count;
    }
    std::vector<double> levels =
        parseNumbers(text.substr(0, text.size() - (text.ends_with(',') ? 1 : 0)), field);
    if (levels.size() > mostContours || (levels.size() == 1 && parseWhole<std::size_t>(text)) ||
        !std::ranges::all_of(levels, [](double level) { return std::isfinite(level); })) {
        refuseValue(
            text, field,
            "a count from 1 to 30, or up to 30 levels with commas, as in 10,100 or for one level 100,");
    }
    return levels;
}

std::string contoursText(const Contours& contours) {
    const auto* levels = std::get_if<std::vector<double>>(&contours);
    return levels == nullptr ? std::to_string(std::get<std::size_t>(contours))
                             : numbersText(*levels) + (levels->size() == 1 ? "," : "");
}

Selection parseSelection(std::string_view text, std::string_view field) {
    const std::vector<double> numbers = parseNumbers(text, field);
    if (numbers.size() == 4 && numbers[0] <= numbers[1] && numbers[2] <= numbers[3]) {
        return Range{.x = {.lo = numbers[0], .hi = numbers[1]}, .y = {.lo = numbers[2], .hi = numbers[3]}};
    }
    if (numbers.size() < 6 || numbers.size() % 2 != 0 ||
        !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
        refuseValue(text, field,
                    "a box X0,X1,Y0,Y1 with its lower ends first, or the X,Y of three corners or more");
    }
    Polygon polygon;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        polygon.corners.push_back({numbers[i], numbers[i + 1]});
    }
    return polygon;
}

std::string selectionText(const Selection& selection) {
    if (const auto* box = std::get_if<Range>(&selection)) {
        return numbersText(std::array{box->x.lo, box->x.hi, box->y.lo, box->y.hi});
    }
    std::vector<double> numbers;
    for (const auto& corner : std::get<Polygon>(selection).corners) {
        numbers.insert(numbers.end(), corner.begin(), corner.end());
    }
    return numbersText(numbers);
}

double parseWithin(Interval limits, std::string_view text, std::string_view field) {
    const double value = parseNumber(text, field);
    if (std::isnan(value) || value < limits.lo || value > limits.hi) {
        refuseValue(text, field, std::format("from {} to {}", limits.lo, limits.hi));
    }
    return value;
}

} // namespace segscope
