#include "core/cpu/gather.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/gather.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// For a stride of 2 or 3. It reads that many whole blocks.
template <class T>
void deinterleave(const T* values, std::size_t stride, T* out) {
    const hn::ScalableTag<T> d;
    const std::size_t lanes = hn::Lanes(d);
    for (std::size_t i = 0; stride == 2 && i < blockRows; i += lanes) {
        __builtin_prefetch(values + 2 * (i + blockRows));
        hn::Store(hn::ConcatEven(d, hn::LoadU(d, values + 2 * i + lanes), hn::LoadU(d, values + 2 * i)), d,
                  out + i);
    }
    for (std::size_t i = 0; stride == 3 && i < blockRows; i += lanes) {
        hn::Vec<decltype(d)> first;
        hn::Vec<decltype(d)> second;
        hn::Vec<decltype(d)> third;
        hn::LoadInterleaved3(d, values + 3 * i, first, second, third);
        hn::Store(first, d, out + i);
    }
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

template <class T>
const T* wholeBlock(Column<T> column, std::size_t rowsLeft, Block<T>& scratch) {
    if (column.stride == 1 && rowsLeft >= blockRows) {
        return column.data;
    }
    if (column.stride == 0) {
        scratch.fill(column[0]);
    } else if (column.stride <= 3 && rowsLeft > blockRows) {
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(deinterleave<T>)(column.data, column.stride, scratch.data());
    } else {
        for (std::size_t row = 0; row < blockRows; ++row) {
            scratch[row] = column[std::min(row, rowsLeft - 1)];
        }
    }
    return scratch.data();
}

template const float* wholeBlock(Column<float>, std::size_t, Block<float>&);
template const double* wholeBlock(Column<double>, std::size_t, Block<double>&);

} // namespace segscope::cpu
#endif
