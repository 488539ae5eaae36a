#include "core/io/formats.h"

#include "core/error.h"
#include "core/io/csv_reader.h"
#include "core/io/npy_reader.h"
#include "core/io/npz_reader.h"
#include "core/text.h"

namespace segscope::io {
namespace {

constexpr std::array formats{
    PointFormat{.extension = ".csv", .read = readCsv},
    PointFormat{.extension = ".tsv", .read = readCsv},
    PointFormat{.extension = ".txt", .read = readCsv},
    PointFormat{.extension = ".npy", .read = readNpyPoints},
    PointFormat{.extension = ".npz", .read = readNpzPoints},
};

} // namespace

std::span<const PointFormat> pointFormats() {
    return formats;
}

PointFile readPoints(const std::filesystem::path& path, const ReadOptions& options,
                     const Progress& progress) {
    try {
        const MappedFile file = mapFile(path);
        for (const PointFormat& format : formats) {
            if (equalIgnoringCase(format.extension, path.extension().string())) {
                return format.read(file, options, progress);
            }
        }
        throw InputError("segscope reads files whose names end in " +
                         listed(formats, &PointFormat::extension));
    } catch (const InputError& error) {
        throw InputError(printable(path.string()) + ": " + error.what());
    }
}

} // namespace segscope::io
