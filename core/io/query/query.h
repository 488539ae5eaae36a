#pragma once

#include "core/io/query/formula.h"

namespace segscope::io {

/// What is asked of a table: formulas for x, y and the weight, and a filter.
struct Query {
    struct Role {
        Formula formula;
        std::string choice; ///< the text that asks for it again
        bool categorical = false;
    };

    /// Resolves the options' columns and filter, and picks defaults for the axes that they do not name.
    /// Throws InputError.
    Query(std::span<const ColumnInfo> columns, const ReadOptions& options);

    /// With those of the plain columns it is never empty, so that there are rows to count.
    [[nodiscard]] Needs needs(bool ofPlainColumns = true) const;

    std::array<std::optional<Role>, 3> roles; ///< in the order of a `ColumnChoice`
    std::optional<Formula> filter;
};

/// Whether the names are those of a longitude and a latitude.
[[nodiscard]] bool isLongitudeAndLatitude(std::string_view x, std::string_view y);

} // namespace segscope::io
