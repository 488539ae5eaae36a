#include "app/run/selection_filter.h"

#include "app/run/wording.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope {
namespace {

constexpr Interval everything{.lo = -std::numeric_limits<double>::infinity(),
                              .hi = std::numeric_limits<double>::infinity()};

/// Narrows a gap to the nearest values below `end`, and at or above it.
Interval gapAround(double end, std::span<const double> values, Interval gap) {
    for (const double value : values) {
        gap = {.lo = value < end ? std::max(gap.lo, value) : gap.lo,
               .hi = value >= end ? std::min(gap.hi, value) : gap.hi};
    }
    return gap;
}

/// The shortest number above `below` and not above `least`.
std::string shortestBetween(double below, double least, bool time) {
    if (time) {
        for (const double unit : {86'400.0, 3600.0, 60.0, 1.0}) {
            if (const double round = std::floor(least / unit) * unit;
                round > below && isCalendarTime(round)) {
                return io::spellText(formatTime(round));
            }
        }
    }
    // The number itself is best where it is short, as a whole number is.
    for (int digits = least == std::trunc(least) ? 17 : 1; digits < 17; ++digits) {
        for (const double near : {least, std::midpoint(below, least)}) {
            const double round = parseWhole<double>(std::format("{:.{}g}", near, digits)).value_or(least);
            if (round > below && round <= least) {
                return std::format("{}", round);
            }
        }
    }
    return std::format("{}", least);
}

/// A quantity, as an operand of a comparison or a call.
std::string spelling(const io::Quantity& quantity) {
    return quantity.position ? io::spellName(quantity.choice) : quantity.label;
}

std::string listOfCategories(const io::Quantity& quantity, Interval side) {
    std::vector<std::string> literals;
    for (double position = 0; const io::Category& category : quantity.column.categories) {
        if (position >= side.lo && position < side.hi) {
            literals.push_back(quantity.kind == io::ValueKind::Text ? io::spellText(category.text)
                                                                    : std::format("{}", category.number));
        }
        ++position;
    }
    return '[' + listed(literals) + ']';
}

/// Empty where every point lies within the side.
std::string conditionFor(std::span<const io::Quantity> sets, Interval side, const Progress& progress) {
    const io::Quantity& quantity = sets.front();
    // A comparison within the expression must not chain with the new ones.
    const std::string name = quantity.kind == io::ValueKind::Truth && !quantity.position
                                 ? '(' + quantity.label + ')'
                                 : spelling(quantity);
    if (quantity.categories) {
        const bool all = side.lo <= 0 && side.hi > static_cast<double>(quantity.categories->size() - 1);
        return all ? "" : name + " in " + listOfCategories(quantity, side);
    }
    std::array gaps{everything, everything};
    for (const io::Quantity& each : sets) {
        forEachChunk(
            each.column.values.count, io::chunkRows, progress, [&](std::size_t first, std::size_t count) {
                const std::vector<double> values = numbersOf<double>(each.column.values.slice(first, count));
                gaps = {gapAround(side.lo, values, gaps[0]), gapAround(side.hi, values, gaps[1])};
            });
    }
    const auto end = [&](std::size_t i, double given) {
        return std::isinf(gaps[i].lo) || std::isinf(gaps[i].hi)
                   ? std::format("{}", given)
                   : shortestBetween(gaps[i].lo, gaps[i].hi, quantity.isTime());
    };
    const std::string from = std::isinf(gaps[0].lo) ? "" : end(0, side.lo) + " <= ";
    const std::string to = std::isinf(gaps[1].hi) ? "" : " < " + end(1, side.hi);
    return from.empty() && to.empty() ? "" : from + name + to;
}

std::string insideFor(const io::PointFile& file, const Polygon& polygon, std::span<const Axis> axes) {
    std::string call = "inside(";
    for (std::size_t i = 0; i < maxAxes; ++i) {
        const std::optional<io::Quantity>& quantity = file.quantities[i];
        std::string name = quantity ? spelling(*quantity) : "0";
        if (quantity && quantity->categories) {
            name = std::format("position({}, {})", name, listOfCategories(*quantity, everything));
        }
        call += (quantity && axes[i].isLog() ? "log10(" + name + ')' : name) + ", ";
    }
    const auto corner = [&](const std::array<double, 2>& point) {
        const auto number = [&](std::size_t i) {
            return i < axes.size() && axes[i].isLog() ? std::format("log10({})", drawable(axes[i], point[i]))
                                                      : std::format("{}", point[i]);
        };
        return number(0) + ", " + number(1);
    };
    return call + '[' + listed(polygon.corners, corner) + "])";
}

} // namespace

std::string filterFor(const RunResult& result, const Selection& selection, const Progress& progress) {
    if (!result.file) {
        throw InputError("only the rows of a file can be filtered");
    }
    const std::vector<Axis> axes = result.axes();
    if (const auto* polygon = std::get_if<Polygon>(&selection)) {
        return insideFor(*result.file, *polygon, axes);
    }
    std::string filter;
    for (std::size_t i = 0; const Interval& side : openEnded(std::get<Range>(selection), axes)) {
        std::vector<io::Quantity> sets;
        for (const RunResult* set : {&result, result.versus.get()}) {
            if (const auto quantity = set != nullptr && set->file ? set->file->quantities[i] : std::nullopt) {
                sets.push_back(*quantity);
            }
        }
        ++i;
        const std::string condition = sets.empty() ? "" : conditionFor(sets, side, progress);
        filter += filter.empty() || condition.empty() ? condition : " and " + condition;
    }
    result.checkUnchanged();
    return filter.empty() ? "True" : filter;
}

} // namespace segscope
