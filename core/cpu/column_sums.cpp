#include "core/cpu/column_sums.h"

#include "core/platform/compiler.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/column_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

// The compiler vectorises these loops for each target.

template <bool First>
HWY_INLINE void addRow(const float* HWY_RESTRICT row, std::size_t width, double* HWY_RESTRICT sums,
                       std::uint32_t* HWY_RESTRICT largest, std::uint32_t* HWY_RESTRICT smallest) {
    for (std::size_t i = 0; i < width; ++i) {
        const std::uint32_t size = hwy::BitCastScalar<std::uint32_t>(row[i]) & 0x7fff'ffffU;
        sums[i] = (First ? 0.0 : sums[i]) + row[i];
        largest[i] = First ? size : HWY_MAX(largest[i], size);
        smallest[i] = First ? size - 1 : HWY_MIN(smallest[i], size - 1);
    }
}

void addRows(const float* data, std::span<const std::uint32_t> rows, std::size_t count,
             std::span<double> sums, std::uint32_t* largest, std::uint32_t* smallest) {
    constexpr std::size_t lineFloats = 16;
    constexpr std::size_t floatsAhead = 1024;
    const std::size_t width = sums.size();
    const std::size_t ahead = floatsAhead / width + 1;
    for (std::size_t i = 0; i < count; ++i) {
        const float* later = data + rows[std::min(i + ahead, rows.size() - 1)] * width;
        for (std::size_t column = 0; column < std::min(width, floatsAhead); column += lineFloats) {
            prefetch<Access::Read, 2>(later + column);
        }
        prefetch<Access::Read, 2>(later + width - 1);
        i == 0 ? addRow<true>(data + rows[i] * width, width, sums.data(), largest, smallest)
               : addRow<false>(data + rows[i] * width, width, sums.data(), largest, smallest);
    }
}

HWY_INLINE bool isExact(std::uint32_t largest, std::uint32_t smallest, int spareBits) {
    const auto top = static_cast<int>(largest >> 23U);
    return HWY_MAX(top - static_cast<int>(smallest >> 23U) - spareBits, top - 254) <= 0;
}

bool isExactColumn(std::uint32_t largest, std::uint32_t smallest, int spareBits) {
    return isExact(largest, smallest, spareBits);
}

bool roundAll(std::span<const double> sums, const std::uint32_t* largest, const std::uint32_t* smallest,
              int spareBits, float* HWY_RESTRICT out) {
    std::uint32_t inexact = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        out[i] = static_cast<float>(sums[i]);
        inexact |= isExact(largest[i], smallest[i], spareBits) ? 0U : 1U;
    }
    return inexact == 0;
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

HWY_EXPORT(addRows);
HWY_EXPORT(isExactColumn);
HWY_EXPORT(roundAll);

void ColumnSums::sum(const float* data, std::span<const std::uint32_t> rows, std::size_t count) {
    // A float64 has 29 bits more than a float32, and each doubling of the terms takes one.
    spareBits_ = 29 - (64 - std::countl_zero(std::uint64_t{count} - 1));
    HWY_DYNAMIC_DISPATCH(addRows)(data, rows, count, sums_, largest_.data(), smallest_.data());
}

std::optional<double> ColumnSums::exact(std::size_t column) const {
    return HWY_DYNAMIC_DISPATCH(isExactColumn)(largest_[column], smallest_[column], spareBits_)
               ? std::optional(sums_[column])
               : std::nullopt;
}

bool ColumnSums::roundInto(std::span<float> out) const {
    return HWY_DYNAMIC_DISPATCH(roundAll)(sums_, largest_.data(), smallest_.data(), spareBits_, out.data());
}

} // namespace segscope::cpu
#endif
