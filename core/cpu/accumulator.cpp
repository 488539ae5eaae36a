#include "core/cpu/accumulator.h"

#include "core/cpu/locate.h"
#include "core/platform/compiler.h"
#include "core/sum/value_statistics.h"

namespace segscope::cpu {
namespace {

/// `layout` and `values` are copies, so the compiler knows that writing to a cell cannot change them.
template <ElementType Type>
[[gnu::flatten]] void addAll(Limb* cells, CellLayout layout, std::uint32_t first, std::uint32_t count,
                             const std::uint32_t* ids, Values values) {
    for (std::size_t i = 0; i < values.count; ++i) {
        if (const std::uint32_t cell = ids[i] - first; cell < count) {
            addToCell<Type>(cells + cell * layout.limbs(), layout, values.at<Type>(i));
        }
    }
}

} // namespace

Accumulator::Accumulator(const CellPlan& plan, const Pass& pass, std::size_t rows)
    : layout_(plan.layout), first_(pass.first), count_(pass.count), cells_(pass.count * layout_.limbs()) {
    const CellLayout& layout = layout_;
    // With few rows, a second set of cells costs more than it saves.
    if (QuickCells::wordsFor(layout) != 0 && rows >= pass.count / 4) {
        quick_.emplace(layout, pass.count, rows,
                       plan.operatorWidth ? std::nullopt
                                          : std::optional(skippedId(plan.bins(), Skip::NotFinite)));
    } else if (ExtremeCells::suits(layout, rows) && rows >= pass.count / 4) {
        extremes_.emplace(layout, pass.count);
    }
    if (quick_ || layout.extra != Extra::None || layout.sumLimbs > 2) {
        return;
    }
    const ElementFormat& format = formatOf(layout.type);
    scales_.resize(binadeCount(format));
    for (std::uint64_t i = 0; i < scales_.size(); ++i) {
        const std::uint64_t first = i << binadeShift(format);
        const Decoded term = decode(first, format);
        // The other binades hold nothing to add.
        if (const int shift = term.exponent - layout.lowExponent;
            format.isFinite(first) && shift > -64 && shift < 128) {
            const DoubleLimb power = DoubleLimb{1} << std::max(shift, 0);
            scales_[i] = {.factor = term.negative ? 0 - power : power, .down = std::max(-shift, 0)};
        }
    }
}

/// `addToCell` with no branch on a value's sign or size.
template <ElementType Type, class Sum>
void Accumulator::addNarrow(Limb* cells, const std::uint32_t* ids, Values values) const {
    constexpr ElementFormat format = formatOf(Type);
    constexpr std::size_t limbs = std::is_same_v<Sum, Limb> ? 2 : 3;
    const Scale* scales = scales_.data();
    const std::uint32_t first = first_;
    const std::uint32_t count = count_;
    for (std::size_t i = 0; i < values.count; ++i) {
        if (const std::uint32_t index = ids[i] - first; index < count) {
            const std::uint64_t value = values.at<Type>(i);
            const Scale& scale = scales[value >> binadeShift(format)];
            Limb* cell = cells + index * limbs;
            Sum sum = 0;
            std::memcpy(&sum, cell + 1, sizeof sum);
            sum += static_cast<Sum>(scale.factor) * (decode(value, format).magnitude >> scale.down);
            std::memcpy(cell + 1, &sum, sizeof sum);
            ++cell[0];
        }
    }
}

std::size_t Accumulator::bytesPerThread() const {
    if (extremes_) {
        return count_ * sizeof(Limb);
    }
    return count_ * (quick_ ? QuickCells::wordsFor(layout_) * sizeof(Limb) : layout_.bytes());
}

void Accumulator::add(const std::uint32_t* ids, const Values& values,
                      const std::optional<Values>& alongside) {
    if (quick_ || extremes_) {
        Block<std::uint32_t> own;
        confineIds({ids, values.count}, first_, count_, own);
        if (quick_) {
            quick_->add(own.data(), values, alongside.value_or(values));
        } else if (extremes_) {
            extremes_->add(own.data(), values, alongside.value_or(values));
        }
        return;
    }
    Limb* cells = cells_.local();
    // If the cells do not fit the cache, prefetch them together to avoid waiting for one miss at a time.
    constexpr std::size_t cachedBytes = std::size_t{1} << 22U;
    if (count_ * layout_.bytes() > cachedBytes) {
        for (std::size_t i = 0; i < values.count; ++i) {
            prefetch<Access::Write, 2>(cells + std::min(ids[i] - first_, count_) * layout_.limbs());
        }
    }
    withElementType(layout_.type, [&]<ElementType Type> {
        if (scales_.empty()) {
            addAll<Type>(cells, layout_, first_, count_, ids, values);
        } else if (layout_.sumLimbs == 1) {
            addNarrow<Type, Limb>(cells, ids, values);
        } else {
            addNarrow<Type, DoubleLimb>(cells, ids, values);
        }
    });
}

std::span<const Limb> Accumulator::read(std::size_t first, std::size_t count,
                                        std::vector<Limb>& cells) const {
    const std::size_t limbs = layout_.limbs();
    const std::size_t start = first - first_;
    cells.assign(count * limbs, 0);
    if (quick_) {
        quick_->read(start, cells);
    } else if (extremes_) {
        extremes_->read(start, cells);
    }
    cells_.forEach([&](const Limb* own) {
        for (std::size_t limb = 0; limb < cells.size(); limb += limbs) {
            mergeCell(&cells[limb], own + start * limbs + limb, layout_);
        }
    });
    return cells;
}

} // namespace segscope::cpu
