#include "core/sum/value_statistics.h"

#include "core/cpu/blocks.h"
#include "core/cpu/split.h"

#include <bit>
#include <map>
#include <memory>

namespace segscope {
namespace {

constexpr int lowestExponent = formatOf(ElementType::Float64).minExponent();

} // namespace

/// One thread's share. Most blocks are summed with SIMD, and the rest value by value, into a sum for each
/// binade.
struct ValueStatistics::ThreadShare {
    struct Binade {
        DoubleLimb sum = 0; ///< of the magnitudes
        Limb bits = 0;      ///< set in any of them
    };

    void add(const Values& block) {
        if (const auto quick = cpu::sumOfBlock(block)) {
            Decoded first = decode(static_cast<Limb>(quick->first), formatOf(ElementType::Int64));
            Decoded second = decode(static_cast<Limb>(quick->second), formatOf(ElementType::Int64));
            first.exponent = quick->unit;
            second.exponent = quick->unit - cpu::secondWordBits;
            addTerm(total, lowestExponent, first);
            addTerm(total, lowestExponent, second);
            high = quick->low < quick->high ? std::max(high, quick->high) : high;
            ++blocksByLow[quick->low < quick->high ? quick->low : std::numeric_limits<int>::max()];
            return;
        }
        ++slowBlocks;
        binades.resize(binadeCount(formatOf(block.type)));
        // By value, or each write to a binade would have the view read again.
        withElementType(block.type, [block, all = binades.data()]<ElementType Type> {
            constexpr ElementFormat format = formatOf(Type);
            const Values local = block;
            for (std::size_t i = 0; i < local.count; ++i) {
                const std::uint64_t value = local.at<Type>(i);
                const Limb magnitude = decode(value, format).magnitude;
                Binade& binade = all[value >> binadeShift(format)];
                binade.sum += magnitude;
                binade.bits |= magnitude;
            }
        });
    }

    std::array<Limb, maxSumLimbs> total{};
    int high = std::numeric_limits<int>::min();
    std::map<int, std::size_t> blocksByLow;
    std::size_t slowBlocks = 0;
    std::vector<Binade> binades;
};

ValueStatistics::ValueStatistics(const Values& values, const Progress& progress, const cpu::Options& options)
    : type_(values.type), count_(values.count) {
    std::vector<std::unique_ptr<ThreadShare>> parts(cpu::maxThreads);
    cpu::forEachBlock(count_, 0, options, progress, [&](std::size_t first, std::size_t rows) {
        std::unique_ptr<ThreadShare>& part = parts[cpu::placeOfThread()];
        if (!part) {
            part = std::make_unique<ThreadShare>();
        }
        part->add(values.slice(first, rows));
    });
    std::erase(parts, nullptr);

    std::map<int, std::size_t> blocksByLow;
    std::size_t below = 0;
    for (const std::unique_ptr<ThreadShare>& part : parts) {
        take(*part);
        below += part->slowBlocks;
        for (const auto& [low, blocks] : part->blocksByLow) {
            blocksByLow[low] += blocks;
            low_ = std::min(low_, low);
        }
    }
    usualLow_ = low_;
    for (const auto& [low, blocks] : blocksByLow) {
        usualLow_ = 4 * below * cpu::blockRows <= count_ ? std::min(low, high_) : usualLow_;
        below += blocks;
    }
}

void ValueStatistics::take(const ThreadShare& part) {
    const ElementFormat& format = formatOf(type_);
    addSum(total_, part.total);
    high_ = std::max(high_, part.high);
    for (std::uint64_t i = 0; i < part.binades.size(); ++i) {
        const ThreadShare::Binade& binade = part.binades[i];
        const std::uint64_t first = i << binadeShift(format);
        if (binade.bits == 0) {
            continue;
        }
        if (!format.isFinite(first)) {
            // An infinity has only the leading bit.
            notFinite_ |= notFiniteFlag(std::has_single_bit(binade.bits) ? first : format.nan(), format);
            continue;
        }
        Decoded term = decode(first, format);
        low_ = std::min(low_, term.exponent + std::countr_zero(binade.bits));
        high_ = std::max(high_, term.exponent + 64 - std::countl_zero(binade.bits));
        for (const DoubleLimb half : {binade.sum, binade.sum >> 64U}) {
            term.magnitude = static_cast<Limb>(half);
            addTerm(total_, lowestExponent, term);
            term.exponent += 64;
        }
    }
}

CellLayout ValueStatistics::sumLayout(std::uint64_t terms) const {
    CellLayout layout{
        .type = type_, .sumLimbs = 1, .extra = notFinite_ != 0 ? Extra::NotFinite : Extra::None};
    if (low_ < high_) {
        layout.lowExponent = formatOf(type_).isFloat() ? low_ : 0;
        layout.highExponent = high_;
        layout.usualLowExponent = usualLow_;
        layout.sumLimbs = layout.limbsForSumOf(terms);
    }
    return layout;
}

std::vector<Limb> ValueStatistics::total(const CellLayout& layout) const {
    std::vector<Limb> cell(layout.limbs());
    cell[0] = count_;
    addSum({&cell[1], layout.sumLimbs}, layout.lowExponent, total_, lowestExponent);
    if (layout.extra == Extra::NotFinite) {
        cell.back() = notFinite_;
    }
    return cell;
}

double finiteTotal(const Values& values) {
    const ValueStatistics statistics(values);
    const CellLayout layout = statistics.sumLayout(values.count);
    return finiteTotal(statistics.total(layout), layout);
}

double finiteTotal(std::span<const Limb> cell, const CellLayout& layout) {
    return std::bit_cast<double>(
        roundSum(cell.subspan(1, layout.sumLimbs), layout.lowExponent, 1, ElementType::Float64).value_or(0));
}

} // namespace segscope
