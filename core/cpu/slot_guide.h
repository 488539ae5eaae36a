#pragma once

#include "core/cpu/locate.h"
#include "core/data/element.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace segscope::cpu {

/// Finds slots among uneven thresholds. The leading bits of a value choose a bucket, and most buckets hold no
/// more than one threshold. Those bits grow as a logarithm does, which suits geometric edges best.
template <class T>
class SlotGuide {
public:
    explicit SlotGuide(std::vector<T> thresholds)
        : thresholds_(std::move(thresholds)),
          lowest_(keyOf(thresholds_.front())),
          highest_(keyOf(thresholds_.back())) {
        const std::uint64_t buckets = std::clamp<std::uint64_t>(8 * thresholds_.size(), 1U << 12U, 1U << 20U);
        while ((highest_ - lowest_) >> shift_ >= buckets) {
            ++shift_;
        }
        before_.resize(bucketOf(thresholds_.back()) + 2);
        for (const T threshold : thresholds_) {
            ++before_[bucketOf(threshold) + 1];
        }
        std::partial_sum(before_.begin(), before_.end(), before_.begin());
    }

    /// The number of thresholds at or below the value.
    [[nodiscard]] std::int32_t slotOf(T value) const {
        const std::size_t bucket = bucketOf(value);
        const T* first = thresholds_.data() + before_[bucket];
        std::int32_t slot = before_[bucket] + (value >= *first ? 1 : 0);
        if (before_[bucket + 1] - before_[bucket] > 1) [[unlikely]] {
            slot = static_cast<std::int32_t>(
                std::upper_bound(first, thresholds_.data() + before_[bucket + 1], value) -
                thresholds_.data());
        }
        return std::isfinite(value) ? slot : notFiniteSlot;
    }

private:
    /// Adding 0 gives -0 the key of 0, to which it is equal.
    [[nodiscard]] static std::uint64_t keyOf(T value) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
        return orderKey(std::bit_cast<Bits>(value + 0), formatOf(elementTypeOf<T>()));
    }
    [[nodiscard]] std::size_t bucketOf(T value) const {
        return (std::clamp(keyOf(value), lowest_, highest_) - lowest_) >> shift_;
    }

    std::vector<T> thresholds_;
    std::uint64_t lowest_;
    std::uint64_t highest_;
    unsigned shift_ = 0;
    std::vector<std::int32_t> before_; ///< for each bucket, the thresholds in those before it
};

} // namespace segscope::cpu
