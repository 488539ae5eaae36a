#include "core/sum/census.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <limits>

namespace segscope {

Census::Census(const Values& values) : type_(values.type), count_(values.count) {
    using Indices = tbb::blocked_range<std::size_t>;
    const auto scan = [&](const Indices& indices, std::vector<Binade> binades) {
        withElementType(type_, [part = values.slice(indices.begin(), indices.size()),
                                all = binades.data()]<ElementType Type> {
            constexpr ElementFormat format = formatOf(Type);
            const Values local = part; // or each write to a binade would have it read again
            for (std::size_t i = 0; i < local.count; ++i) {
                const std::uint64_t value = local.at<Type>(i);
                const Limb magnitude = decode(value, format).magnitude;
                Binade& binade = all[value >> binadeShift(format)];
                binade.sum += magnitude;
                binade.bits |= magnitude;
            }
        });
        return binades;
    };
    const auto join = [](std::vector<Binade> binades, const std::vector<Binade>& others) {
        for (std::size_t i = 0; i < binades.size(); ++i) {
            binades[i].sum += others[i].sum;
            binades[i].bits |= others[i].bits;
        }
        return binades;
    };
    binades_ = tbb::parallel_reduce(Indices(0, count_, 1U << 16U),
                                    std::vector<Binade>(binadeCount(formatOf(type_))), scan, join);
}

CellLayout Census::sumLayout(std::uint64_t terms) const {
    const ElementFormat& format = formatOf(type_);
    CellLayout layout{.type = type_, .sumLimbs = 1};
    int low = std::numeric_limits<int>::max();
    int high = std::numeric_limits<int>::min();
    for (std::uint64_t i = 0; i < binades_.size(); ++i) {
        const Limb bits = binades_[i].bits;
        const std::uint64_t first = i << binadeShift(format);
        if (bits != 0 && !format.isFinite(first)) {
            layout.extra = Extra::NotFinite;
        } else if (bits != 0) {
            low = std::min(low, decode(first, format).exponent + std::countr_zero(bits));
            high = std::max(high, decode(first, format).exponent + 64 - std::countl_zero(bits));
        }
    }
    if (low < high) {
        layout.lowExponent = format.isFloat() ? low : 0;
        // Room for the largest value, as many times as there are terms, and a sign.
        const int bits = high - layout.lowExponent + (64 - std::countl_zero(terms)) + 1;
        layout.sumLimbs = static_cast<std::uint32_t>(bits + 63) / 64;
    }
    return layout;
}

std::vector<Limb> Census::total(const CellLayout& layout) const {
    const ElementFormat& format = formatOf(type_);
    std::vector<Limb> cell(layout.limbs());
    cell[0] = count_;
    for (std::uint64_t i = 0; i < binades_.size(); ++i) {
        const Binade& binade = binades_[i];
        const std::uint64_t first = i << binadeShift(format);
        Decoded term = decode(first, format);
        if (format.isFinite(first)) {
            for (const DoubleLimb half : {binade.sum, binade.sum >> 64U}) {
                term.magnitude = static_cast<Limb>(half);
                addTerm({&cell[1], layout.sumLimbs}, layout.lowExponent, term);
                term.exponent += 64;
            }
        } else if (binade.bits != 0 && layout.extra == Extra::NotFinite) {
            // An infinity has only the leading bit.
            cell.back() |= notFiniteFlag(std::has_single_bit(binade.bits) ? first : format.nan(), format);
        }
    }
    return cell;
}

double finiteTotal(const Values& values) {
    const Census census(values);
    const CellLayout layout = census.sumLayout(values.count);
    const std::vector<Limb> cell = census.total(layout);
    return std::bit_cast<double>(
        roundSum({&cell[1], layout.sumLimbs}, layout.lowExponent, 1, ElementType::Float64).value_or(0));
}

CellLayout segmentLayout(const Values& values, std::uint64_t terms, Reduce reduce) {
    const Extra extreme = extremeFor(reduce);
    return extreme == Extra::None ? Census(values).sumLayout(terms)
                                  : CellLayout{.type = values.type, .extra = extreme};
}

} // namespace segscope
