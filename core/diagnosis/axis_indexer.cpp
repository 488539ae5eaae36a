#include "core/diagnosis/axis_indexer.h"

namespace segscope::diagnosis {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

} // namespace

AxisIndexer::AxisIndexer(const Axis& axis) : origin_(axis.line().origin), scale_(axis.line().scale) {
    edges_.reserve(axis.bins() + 1);
    for (std::uint32_t i = 0; i <= axis.bins(); ++i) {
        edges_.push_back(axis.threshold(i));
    }

    // Position never decreases, so its error on both sides of every edge bounds it everywhere.
    margin_ = scale_ > 0 ? 0 : 1;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
        for (const double value : {edges_[i], std::nextafter(edges_[i], -infinity)}) {
            margin_ = std::max(margin_, std::abs(positionOf(value) - static_cast<double>(i)));
        }
    }
}

std::int64_t AxisIndexer::search(double value) const {
    if (std::isnan(value)) {
        return noIndex;
    }
    const std::int64_t guess = std::max(floorIndex(positionOf(value)), floorIndex(-infinity));
    if (value < edges_.front()) {
        return std::min<std::int64_t>(guess, -1);
    }
    if (value >= edges_.back()) {
        return std::max(guess, std::ssize(edges_) - 1);
    }
    for (const std::int64_t near : {guess, guess - 1, guess + 1}) {
        if (const auto bin = static_cast<std::size_t>(near);
            bin < edges_.size() - 1 && edges_[bin] <= value && value < edges_[bin + 1]) {
            return near;
        }
    }
    return std::ranges::upper_bound(edges_, value) - edges_.begin() - 1;
}

} // namespace segscope::diagnosis
