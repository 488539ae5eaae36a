#pragma once

#include "core/support/progress.h"

#include <span>
#include <string>

namespace segscope {

/// Made-up data, shaped like the real thing, to try segscope on. The same name always gives the same rows.
struct Example {
    std::string_view name;
    std::string_view summary;
    std::string_view header;
    std::uint64_t rows;
    std::string (*line)(std::uint64_t row);

    /// As CSV, in pieces.
    void write(const std::function<void(std::string_view)>& append, const Progress& progress) const;
};

[[nodiscard]] std::span<const Example> examples();

} // namespace segscope
