#include "app/output/output.h"
#include "core/io/query/record_writers.h"

#include <format>

namespace segscope {

namespace {

/// With the digits that give the same float64, or integer, back.
std::string cellOf(const Values& values, std::size_t id) {
    return formatOf(values.type).isFloat() ? std::format("{}", values.exactAt(id).rounded)
                                           : std::to_string(values.integerAt(id));
}

std::string differenceCell(const Values& reference, const Values& observed, std::size_t id) {
    if (formatOf(reference.type).isFloat()) {
        return std::format("{}", observed.exactAt(id).rounded - reference.exactAt(id).rounded);
    }
    return std::format("{}", Int128{observed.integerAt(id)} - reference.integerAt(id));
}

std::string placeCells(std::span<const Axis> axes, std::size_t id) {
    if (axes.size() < 2) {
        const auto x = static_cast<std::uint32_t>(id);
        return axes.empty() ? std::to_string(id)
                            : std::format("{},{},{}", x, axes[0].edge(x), axes[0].edge(x + 1));
    }
    const auto x = static_cast<std::uint32_t>(id / axes[1].bins());
    const auto y = static_cast<std::uint32_t>(id % axes[1].bins());
    return std::format("{},{},{},{},{},{}", x, y, axes[0].edge(x), axes[0].edge(x + 1), axes[1].edge(y),
                       axes[1].edge(y + 1));
}

std::string categoryCells(std::span<const Axis> axes, std::size_t id) {
    const std::size_t ny = axes.size() > 1 ? axes[1].bins() : 1;
    std::string cells;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        cells += axes[i].categories() ? ',' + io::csvText(axes[i].integer()->nameOf(
                                                  static_cast<std::uint32_t>(i == 0 ? id / ny : id % ny)))
                                      : "";
    }
    return cells;
}

} // namespace

void writeCsv(const RunResult& result, const Destination& to) {
    const std::vector<Axis> axes = result.axes();
    std::string header = std::array{"index", "ix,x0,x1", "ix,iy,x0,x1,y0,y1"}.at(axes.size());
    std::vector<Array> arrays;
    std::vector<Values> sides;
    result.forEachSide([&](Role role, const Side& side) {
        header += role == Role::Reference ? ",reference" : ",observed";
        sides.push_back(arrays.emplace_back(result.arrayOf(side)).values);
    });
    header += sides.size() == 2 ? ",difference" : "";
    header += result.versus ? ",versus" : "";
    for (std::size_t i = 0; i < axes.size(); ++i) {
        header += axes[i].categories() ? std::format(",{}_category", "xy"[i]) : "";
    }
    to.file.append(header + '\n');
    forEachChunk(sides[0].count, 4096, to.progress, [&](std::size_t first, std::size_t count) {
        for (std::size_t id = first; id < first + count; ++id) {
            std::string line = placeCells(axes, id);
            for (const Values& side : sides) {
                line.append(1, ',') += cellOf(side, id);
            }
            line += sides.size() == 2 ? ',' + differenceCell(sides[0], sides[1], id) : "";
            line += result.versus ? ',' + cellOf(result.versus->primary().answer.shown().values, id) : "";
            to.file.append(line + categoryCells(axes, id) + '\n');
        }
    });
}

} // namespace segscope
