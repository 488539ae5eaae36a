#include "core/diagnosis/rows.h"

#include "core/cpu/generate.h"
#include "core/support/text.h"

#include <format>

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
    const auto read = [&](const Values& column, double Row::* member) {
        withElementType(column.type, [&, column]<ElementType Type> {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                rows[i].*member = column.numberAt<Type>(first + i);
            }
        });
    };
    std::ranges::fill(rows, Row{});
    for (std::size_t axis = 0; axis < points.coordinates.size(); ++axis) {
        read(points.coordinates[axis], axis == 0 ? &Row::x : &Row::y);
    }
    if (points.weights) {
        read(*points.weights, &Row::value);
    }
}

std::int64_t indexOfId(double id) {
    constexpr double farthest = 0x1p53;
    return std::isnan(id) ? noIndex : static_cast<std::int64_t>(std::clamp(id, -farthest, farthest));
}

void readIds(const ops::SegmentArrays& arrays, std::int64_t segments, std::uint64_t first,
             std::span<Row> rows) {
    const auto inner = static_cast<std::int64_t>(arrays.width / arrays.order.outer);
    const std::uint64_t length = std::max<std::uint64_t>(arrays.items() / arrays.width, 1);
    withElementType(arrays.ids.type, [&]<ElementType Type> {
        const std::uint64_t slice = first / static_cast<std::uint64_t>(inner);
        std::uint64_t dataRow = slice % length;
        std::int64_t firstColumn = static_cast<std::int64_t>(slice / length) * inner;
        std::int64_t step = static_cast<std::int64_t>(first) % inner;
        for (Row& row : rows) {
            const std::uint64_t id = arrays.idForEachValue ? first++ : dataRow;
            row = {.ix = indexOfId(arrays.ids.numberAt<Type>(id)),
                   .iy = firstColumn + step,
                   .ignored = arrays.isIgnored(id)};
            row.ix += arrays.wrapsNegative && row.ix < 0 && row.ix >= -segments ? segments : 0;
            if (++step == inner) {
                step = 0;
                if (++dataRow == length) {
                    dataRow = 0;
                    firstColumn += inner;
                }
            }
        }
    });
}

} // namespace

Row Rows::at(std::uint64_t position) const {
    Row row;
    read(position, {&row, 1});
    return row;
}

std::uint64_t Rows::columnOf(std::uint64_t position) const {
    const std::uint64_t inner = arrays ? arrays->width / arrays->order.outer : 1;
    return position / inner / dataRows() * inner + position % inner;
}

std::string Rows::share(std::uint64_t values) const {
    const bool inRows = arrays && sharesIds() && arrays->order.outer == 1 && values % width() == 0;
    return inRows ? std::format("{} of {}", grouped(values / width()), counted(dataRows(), "row"))
                  : std::format("{} of {}", grouped(values), counted(count, noun()));
}

std::string_view Rows::noun() const {
    if (arePoints()) {
        return "point";
    }
    return extent.ny() > 1 ? "value" : "id";
}

Rows pointRows(const Source& source, const Binning& binning) {
    Rows result{.count = source.rows(),
                .extent = binning.extent(),
                .weighted = source.reduce() != Reduce::Count,
                .axes = binning.spanAxes(),
                .reduction = {.reduce = std::max(source.reduce(), Reduce::Sum)}};
    const auto indexers =
        std::make_shared<const std::vector<AxisIndexer>>(binning.axes().begin(), binning.axes().end());
    result.read = [source, indexers, weighted = result.weighted](std::uint64_t first, std::span<Row> rows) {
        source.visit([&](const auto& all) { readPoints(all, first, rows); });
        for (Row& row : rows) {
            row.ix = indexers->front().indexOf(row.x);
            row.iy = indexers->size() > 1 ? indexers->back().indexOf(row.y) : 0;
            row.skipped = !std::isfinite(row.value);
            row.value = weighted ? row.value : 1;
        }
    };
    return result;
}

Rows segmentRows(const ops::SegmentArrays& arrays, std::uint64_t segments, bool countOnly) {
    const std::optional<Values> data = arrays.values();
    Rows result{.count = data ? data->count : arrays.items(),
                .extent = Shape(segments, arrays.width),
                .weighted = !countOnly && arrays.weighted(),
                .arrays = arrays};
    if (result.weighted) {
        result.reduction = {
            .reduce = arrays.reduce, .initial = arrays.initial, .excludesInitial = arrays.excludesInitial};
    }
    result.read = [arrays, segments, data, weighted = result.weighted](std::uint64_t first,
                                                                       std::span<Row> rows) {
        readIds(arrays, static_cast<std::int64_t>(segments), first, rows);
        if (data && (weighted || arrays.skipsNotFinite)) {
            withElementType(data->type, [&, values = *data]<ElementType Type> {
                for (Row& row : rows) {
                    const double value = values.numberAt<Type>(first++);
                    row.skipped = arrays.skipsNotFinite && !std::isfinite(value);
                    row.value = weighted ? value : 1;
                }
            });
        }
    };
    return result;
}

Rows asIds(const Rows& rows) {
    if (rows.arrays && rows.extent.ny() == 1 && !rows.arrays->ignored) {
        return rows;
    }
    const auto read = [read = rows.read, extent = rows.extent](std::uint64_t first, std::span<Row> block) {
        read(first, block);
        for (Row& row : block) {
            const std::uint32_t bin = row.binIn(extent);
            const bool above = !row.skipped && !row.ignored && row.ix >= 0 && row.iy >= 0;
            const std::int64_t outside = above ? std::int64_t{extent.bins()} : -1;
            row = {.ix = bin == nowhere ? outside : bin, .value = row.skipped ? 0 : row.value};
        }
    };
    return {.count = rows.count,
            .extent = Shape(rows.extent.bins(), 1),
            .weighted = rows.weighted,
            .arrays = rows.arrays,
            .reduction = rows.reduction,
            .read = read};
}

} // namespace segscope::diagnosis
