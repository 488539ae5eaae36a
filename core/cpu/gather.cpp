#include "core/cpu/gather.h"

#include "core/platform/compiler.h"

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
        prefetch(values + 2 * (i + blockRows));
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
const T* wholeBlock(const Values& column, std::size_t first, Block<T>& scratch) {
    const Values rest = column.slice(first, column.count - first);
    const auto* own = reinterpret_cast<const T*>(rest.data);
    const bool usable =
        rest.type == elementTypeOf<T>() && reinterpret_cast<std::uintptr_t>(rest.data) % sizeof(T) == 0;
    if (usable && rest.stride == 1 && rest.count >= blockRows) {
        return own;
    }
    if (usable && (rest.stride == 2 || rest.stride == 3) && rest.count > blockRows) {
        HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(deinterleave<T>)(own, static_cast<std::size_t>(rest.stride),
                                                           scratch.data());
        return scratch.data();
    }
    withElementType(rest.type, [&, rest]<ElementType Type> {
        for (std::size_t row = 0; row < blockRows; ++row) {
            scratch[row] = rest.numberAt<Type, T>(std::min(row, rest.count - 1));
        }
    });
    return scratch.data();
}

template const float* wholeBlock(const Values&, std::size_t, Block<float>&);
template const double* wholeBlock(const Values&, std::size_t, Block<double>&);

} // namespace segscope::cpu
#endif
