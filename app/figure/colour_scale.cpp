#include "app/figure/colour_scale.h"

#include <algorithm>
#include <cmath>

namespace segscope {

using namespace Qt::StringLiterals;

ColourScale::ColourScale(Kind kind, std::span<const Raster* const> rasters)
    : kind_(kind), map_(kind == Kind::Counts ? u"viridis"_s : u"red_blue"_s) {
    std::vector<std::int64_t> magnitudes;
    for (const Raster* raster : rasters) {
        for (const std::int64_t value : raster->values) {
            if (value != 0) {
                magnitudes.push_back(std::abs(value));
                extreme_ = std::abs(value) > std::abs(extreme_) ? value : extreme_;
            }
        }
    }
    if (magnitudes.empty()) {
        return;
    }
    const auto bulkEnd = magnitudes.end() - 1 - std::ssize(magnitudes) / 1000;
    std::ranges::nth_element(magnitudes, bulkEnd);
    constexpr std::int64_t dwarfs = 4;
    limit_ = std::abs(extreme_) / dwarfs > *bulkEnd ? *bulkEnd : std::abs(extreme_);
}

double ColourScale::position(std::int64_t value) const {
    const double reach =
        std::sqrt(std::min(std::abs(static_cast<double>(value)) / static_cast<double>(limit_), 1.0));
    const double signedReach = value < 0 ? -reach : reach;
    return kind_ == Kind::Signed ? (1 + signedReach) / 2 : std::max(signedReach, 0.0);
}

std::vector<std::int64_t> ColourScale::marks() const {
    std::vector<std::int64_t> marks{0};
    const auto add = [&](std::int64_t value) {
        marks.push_back(value);
        if (kind_ == Kind::Signed) {
            marks.push_back(-value);
        }
    };
    add(limit_);
    for (const std::int64_t digit : {1, 5, 2}) {
        for (std::int64_t power = 1'000'000'000'000'000'000; power > 0; power /= 10) {
            if (digit * power < limit_) {
                add(digit * power);
            }
        }
    }
    return marks;
}

} // namespace segscope
