#pragma once

#include "core/source.h"

#include <QStringList>

#include <format>

namespace segscope::test {

/// Stored points as "x y; x y", with every digit.
[[nodiscard]] inline QString listPoints(const Source& source) {
    QStringList points;
    source.visit([&]<class Chunk>(const Chunk& all) {
        if constexpr (!std::is_same_v<Chunk, GeneratedChunk>) {
            for (std::size_t row = 0; row < all.rows; ++row) {
                points.append(QString::fromStdString(std::format("{} {}", all.x[row], all.y[row])));
            }
        }
    });
    return points.join(u"; ");
}

} // namespace segscope::test
