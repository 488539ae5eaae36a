#include "core/io/npz_reader.h"

#include "core/error.h"
#include "core/io/arrays.h"
#include "core/io/npy_header.h"
#include "core/io/npy_reader.h"
#include "core/io/npz.h"
#include "core/text.h"

#include <format>

namespace segscope::io {

namespace {

/// Only a vector is chosen by default: an archive may hold a grid or a label beside the points.
ColumnKind kindOf(const MappedFile& archive, const std::string& key) {
    try {
        const MappedFile start = unpackNpz(archive, key, 2 * maxNpyHeaderBytes);
        return parseNpyHeader(start.bytes).header.shape.size() == 1 ? ColumnKind::Numeric : ColumnKind::Other;
    } catch (const InputError&) {
        return ColumnKind::Other; // if it is chosen by name, reading it says why
    }
}

} // namespace

PointFile readNpzPoints(const MappedFile& file, const ReadOptions& options, const Progress& progress) {
    const std::vector<std::string> keys = npzKeys(file);
    if (keys.size() == 1) {
        return readNpyPoints(unpackNpz(file, keys.front()), options, progress);
    }
    FileLayout layout;
    for (const std::string& key : keys) {
        layout.columns.push_back({.name = key, .kind = kindOf(file, key)});
    }
    layout.chosen = chooseColumns(layout.columns, options.columns);

    std::vector<Array> arrays;
    std::vector<Values> columns;
    for (const std::size_t position : layout.chosen) {
        progress(arrays.size(), layout.chosen.size());
        try {
            arrays.push_back(numbersIn(unpackNpz(file, keys[position])).array);
        } catch (const InputError& error) {
            throw InputError(std::format("{}: {}", inQuotes(keys[position]), error.what()));
        }
        columns.push_back(arrays.back().values);
        if (columns.back().count != columns.front().count) {
            throw InputError(std::format(
                "{} has {}, and {} has {}; choose arrays of one length with --x, --y and --weight",
                inQuotes(keys[layout.chosen.front()]), counted(columns.front().count, "value"),
                inQuotes(keys[position]), grouped(columns.back().count)));
        }
    }
    return {.points = copyOfColumns(columns), .layout = layout};
}

} // namespace segscope::io
