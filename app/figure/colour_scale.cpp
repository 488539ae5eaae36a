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
            }
        }
    }
    if (magnitudes.empty()) {
        return;
    }
    const auto bulkEnd = magnitudes.end() - 1 - std::ssize(magnitudes) / 1000;
    std::ranges::nth_element(magnitudes, bulkEnd);
    constexpr std::int64_t dwarfs = 4;
    const std::int64_t largest = *std::max_element(bulkEnd, magnitudes.end());
    limit_ = std::max(limit_, largest / dwarfs > *bulkEnd ? *bulkEnd : largest);
}

double ColourScale::position(std::int64_t value) const {
    const double end = std::sqrt(static_cast<double>(limit_));
    const double root = std::min(std::sqrt(std::abs(static_cast<double>(value))), end);
    if (kind_ == Kind::Signed) {
        return (1 + (value < 0 ? -root : root) / end) / 2;
    }
    return value > 0 ? (root - 1) / (end - 1) : 0;
}

std::vector<std::int64_t> ColourScale::marks() const {
    std::vector<std::int64_t> marks{kind_ == Kind::Signed ? 0 : 1};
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
