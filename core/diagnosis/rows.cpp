#include "core/diagnosis/rows.h"

#include "core/cpu/generate.h"

namespace segscope::diagnosis {

namespace {

void readPoints(const GeneratedChunk& samples, std::uint64_t first, std::span<Row> rows) {
    cpu::Block<std::int32_t> x;
    cpu::Block<std::int32_t> y;
    const Lattice alongX = samples.gaussian.latticeX();
    const Lattice alongY = samples.gaussian.latticeY();
    for (std::size_t done = 0; done < rows.size();) {
        // A block starts at an even sample.
        const std::uint64_t next = samples.first + first + done;
        cpu::generateBlock(samples.gaussian, next - next % 2, x, y);
        for (std::size_t i = next % 2; i < x.size() && done < rows.size(); ++i) {
            rows[done++] = {.x = alongX.value(x[i]), .y = alongY.value(y[i])};
        }
    }
}

template <class T>
void readPoints(const StoredChunk<T>& points, std::uint64_t first, std::span<Row> rows) {
    for (Row& row : rows) {
        const double weight = points.weight ? (*points.weight)[first] : 1;
        row = {
            .value = weight, .x = points.x[first], .y = points.y[first], .skipped = !std::isfinite(weight)};
        ++first;
    }
}

std::int64_t indexOfId(double id) {
    constexpr double farthest = 0x1p53;
    return std::isnan(id) ? noIndex : static_cast<std::int64_t>(std::clamp(id, -farthest, farthest));
}

bool isConstant(const Values& values) {
    for (std::size_t i = 1; i < values.count; ++i) {
        if (values[i] != values[0]) {
            return false;
        }
    }
    return values.count != 0;
}

} // namespace

Row Rows::at(std::uint64_t position) const {
    Row row;
    read(position, {&row, 1});
    return row;
}

std::string_view Rows::noun() const {
    if (plane) {
        return "point";
    }
    return extent.ny() > 1 ? "value" : "id";
}

Rows pointRows(const Source& source, const Binning& binning) {
    const auto* plane = std::get_if<PlaneBinning>(&binning);
    Rows result{.count = source.rows(),
                .extent = plane != nullptr ? plane->shape() : Shape(shapeOf(binning).bins(), 1),
                .weighted = source.reduce() != Reduce::Count,
                .plane = plane != nullptr ? std::optional(*plane) : std::nullopt};
    const auto x = plane != nullptr
                       ? std::make_shared<const AxisIndexer>(plane->x)
                       : std::make_shared<const AxisIndexer>(std::get<LowerBoundBinning>(binning));
    const auto y = plane != nullptr ? std::make_shared<const AxisIndexer>(plane->y) : nullptr;
    result.read = [source, x, y, weighted = result.weighted](std::uint64_t first, std::span<Row> rows) {
        source.visit([&](const auto& all) { readPoints(all, first, rows); });
        for (Row& row : rows) {
            row.ix = x->indexOf(row.x);
            row.iy = y ? y->indexOf(row.y) : 0;
            row.value = weighted ? row.value : 1;
            row.skipped = row.skipped || (!y && std::isinf(row.x));
        }
    };
    return result;
}

Rows segmentRows(const SegmentArrays& arrays, std::uint64_t segments) {
    Values data = arrays.data.value_or(Values{});
    const bool constant = isConstant(data);
    Rows result{.count = arrays.items(),
                .extent = Shape(segments, arrays.width),
                .weighted = arrays.data && (!constant || numberOf(data[0], data.type) != 1),
                .arrays = arrays};
    if (constant) {
        data.stride = 0;
    } else if (arrays.data) {
        result.count = std::min(result.count, data.count);
    }
    result.read = [arrays, data, weighted = result.weighted](std::uint64_t first, std::span<Row> rows) {
        withElementType(arrays.ids.type, [&]<ElementType Type> {
            std::uint64_t id = first / arrays.width;
            auto column = static_cast<std::int64_t>(first % arrays.width);
            for (Row& row : rows) {
                row = {
                    .ix = indexOfId(arrays.ids.numberAt<Type>(
                        arrays.idForEachValue ? id * arrays.width + static_cast<std::uint64_t>(column) : id)),
                    .iy = column};
                if (++column == std::int64_t{arrays.width}) {
                    column = 0;
                    ++id;
                }
            }
        });
        if (weighted) {
            withElementType(data.type, [&]<ElementType Type> {
                for (Row& row : rows) {
                    row.value = data.numberAt<Type>(first++);
                }
            });
        }
    };
    return result;
}

Rows asIds(const Rows& rows) {
    if (rows.arrays && rows.extent.ny() == 1) {
        return rows;
    }
    const auto read = [read = rows.read, extent = rows.extent](std::uint64_t first, std::span<Row> block) {
        read(first, block);
        for (Row& row : block) {
            const std::uint32_t bin = row.binIn(extent);
            const bool above = !row.skipped && row.ix >= 0 && row.iy >= 0;
            const std::int64_t outside = above ? std::int64_t{extent.bins()} : -1;
            row = {.ix = bin == nowhere ? outside : bin, .value = row.skipped ? 0 : row.value};
        }
    };
    return {.count = rows.count,
            .extent = Shape(rows.extent.bins(), 1),
            .weighted = rows.weighted,
            .arrays = rows.arrays,
            .read = read};
}

} // namespace segscope::diagnosis
