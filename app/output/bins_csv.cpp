#include "app/output/output.h"

#include <format>

namespace segscope {

namespace {

/// With the digits that give the same float64, or integer, back.
std::string textOf(long double number, ElementType type) {
    return formatOf(type).isFloat() ? std::format("{}", static_cast<double>(number))
                                    : std::format("{:.0f}", number);
}

} // namespace

void writeCsv(const Exportable& result, const Destination& to) {
    const PlaneBinning* plane = result.plane;
    const ElementType type = result.primary().values.type;
    const std::string_view place = result.xAlone ? "ix,x0,x1" : "ix,iy,x0,x1,y0,y1";
    std::string text = std::format("{}{}{}{}\n", plane != nullptr ? place : "index",
                                   result.reference ? ",reference" : "", result.observed ? ",observed" : "",
                                   result.reference && result.observed ? ",difference" : "");
    const auto appendLine = [&](std::size_t id) {
        if (plane != nullptr && result.xAlone) {
            const auto x = static_cast<std::uint32_t>(id);
            std::format_to(std::back_inserter(text), "{},{},{}", x, plane->x.edge(x), plane->x.edge(x + 1));
        } else if (plane != nullptr) {
            const auto x = static_cast<std::uint32_t>(id / plane->y.bins());
            const auto y = static_cast<std::uint32_t>(id % plane->y.bins());
            std::format_to(std::back_inserter(text), "{},{},{},{},{},{}", x, y, plane->x.edge(x),
                           plane->x.edge(x + 1), plane->y.edge(y), plane->y.edge(y + 1));
        } else {
            text += std::to_string(id);
        }
        long double difference = 0;
        for (const std::optional<Array>* side : {&result.reference, &result.observed}) {
            if (side->has_value()) {
                const long double number = numberOf((*side)->values[id], type);
                difference = number - difference;
                text += ',' + textOf(number, type);
            }
        }
        text += result.reference && result.observed ? ',' + textOf(difference, type) + '\n' : "\n";
    };
    forEachChunk(result.primary().values.count, 4096, to.progress, [&](std::size_t first, std::size_t count) {
        for (std::size_t id = first; id < first + count; ++id) {
            appendLine(id);
        }
        to.file.append(text);
        text.clear();
    });
    to.file.append(text);
}

} // namespace segscope
