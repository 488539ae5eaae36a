#pragma once

#include "core/io/query/kept_rows.h"
#include "core/io/query/query.h"

namespace segscope::io {

inline constexpr std::size_t maxCategories = 100'000;

/// One distinct value of an axis. Numbers sort as numbers, and texts by their code points.
struct Category {
    double number = 0;
    std::string text{};

    auto operator<=>(const Category&) const = default;
};

/// A value for each point.
struct PointColumn {
    Values values;
    MappedFile storage;
    std::vector<Category> categories{}; ///< sorted, where the values are positions among them
};

struct Evaluation {
    std::array<std::optional<PointColumn>, 3> columns; ///< as a query's roles
    KeptRows kept;
};

/// On every core, a chunk at a time. Past `budget` bytes, the columns go to temporary files. Throws
/// InputError.
[[nodiscard]] Evaluation evaluate(const Query& query, const Frame& frame, std::size_t budget,
                                  const Progress& progress);

/// The same points as positions among `all`, which is sorted and has the column's own categories.
[[nodiscard]] PointColumn amongCategories(const PointColumn& column, std::vector<Category> all,
                                          std::size_t budget);

} // namespace segscope::io
