#pragma once

#include "core/io/arrays.h"
#include "core/io/query/point_file.h"

#include <QStringList>

#include <format>

namespace segscope::test {

/// Stored points as "x y; x y", or "x; x", with every digit.
[[nodiscard]] inline QString listPoints(const Source& source) {
    QStringList points;
    source.visit([&]<class Chunk>(const Chunk& all) {
        if constexpr (!std::is_same_v<Chunk, GeneratedChunk>) {
            for (std::size_t row = 0; row < all.rows; ++row) {
                QStringList point;
                for (const Values& column : all.coordinates) {
                    point.append(QString::fromStdString(formatElement(column[row], column.type)));
                }
                points.append(point.join(u' '));
            }
        }
    });
    return points.join(u"; ");
}

[[nodiscard]] inline io::PointFile readPoints(const std::filesystem::path& path,
                                              const io::ReadOptions& options = {},
                                              std::size_t budget = io::defaultBudget) {
    io::FileOpener files;
    return io::readPoints(files, std::array{io::ArrayName(path.string())}, options, budget);
}

/// The name may end with a part of the file.
[[nodiscard]] inline Array readArray(const std::filesystem::path& name) {
    io::FileOpener files;
    return io::readArray(files, io::ArrayName(name.string()));
}

} // namespace segscope::test
