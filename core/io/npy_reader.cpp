#include "core/io/npy_reader.h"

#include "core/error.h"
#include "core/io/arrays.h"
#include "core/io/npy_header.h"
#include "core/text.h"

#include <bit>
#include <format>

namespace segscope::io {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
Source mapColumns(const NpyFile& array, const ChosenColumns& chosen, const MappedFile& file) {
    if (static_cast<std::size_t>(array.data.data() - file.bytes.data()) % alignof(T) != 0) {
        throw InputError("its header is not padded as the .npy format requires; save it again with NumPy");
    }
    const std::size_t rows = array.header.shape[0];

    const auto* values = reinterpret_cast<const T*>(array.data.data());
    const auto column = [&](std::size_t position) {
        return array.header.fortranOrder || rows == 0 ? Column<T>{values + position * rows, 1}
                                                      : Column<T>{values + position, array.header.shape[1]};
    };
    return {StoredChunk<T>{column(chosen[0]), column(chosen[1]), rows,
                           chosen.size() > weightColumn ? std::optional(column(chosen[weightColumn]))
                                                        : std::nullopt},
            file.owner};
}

} // namespace

PointFile readNpyPoints(const MappedFile& file, const ReadOptions& options, const Progress& /*progress*/) {
    const NpyFile array = parseNpy(file.bytes);
    const auto& shape = array.header.shape;
    if (shape.size() != 2 || shape[1] < 2) {
        throw InputError(
            std::format("its shape is {}, and points are N × 2: a row for each", formatShape(shape)));
    }
    // Two long rows are far more likely x and y than two points.
    if (shape[1] > maxColumns || (shape[0] == 2 && shape[1] > 2 && options.columns == ColumnChoice{})) {
        throw InputError(
            std::format("its shape is {}, and points are N × 2: save the transpose", formatShape(shape)));
    }
    FileLayout layout;
    layout.columns.resize(shape[1]);
    layout.chosen = chooseColumns(layout.columns, options.columns);

    if (array.header.type == "<f4") {
        return {.points = mapColumns<float>(array, layout.chosen, file), .layout = layout};
    }
    if (array.header.type == "<f8") {
        return {.points = mapColumns<double>(array, layout.chosen, file), .layout = layout};
    }
    const Array numbers = numbersIn(file).array;
    std::vector<Values> columns;
    for (const std::size_t position : layout.chosen) {
        Values& column = columns.emplace_back(numbers.values.slice(shape[0] == 0 ? 0 : position, shape[0]));
        column.stride = shape[1];
    }
    return {.points = copyOfColumns(columns), .layout = layout};
}

} // namespace segscope::io
