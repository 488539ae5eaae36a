#include "core/cpu/quick_cells.h"

#include "core/cpu/row_loop.h"
#include "core/sum/guessed_layout.h"

#include <atomic>

namespace segscope::cpu {

std::size_t QuickCells::wordsFor(const CellLayout& layout) {
    const int bits = layout.highExponent - layout.usualLowExponent;
    if (layout.sumLimbs == 0 || layout.extra > Extra::NotFinite ||
        !canSplit(layout.type, layout.highExponent) || bits > firstWordBits + secondWordBits) {
        return 0;
    }
    return bits > firstWordBits ? 2 : 1;
}

QuickCells::QuickCells(const CellLayout& layout, std::uint32_t count, std::uint64_t rows,
                       std::optional<std::uint32_t> notFiniteCell)
    : layout_(layout),
      count_(count),
      rows_(rows),
      notFiniteCell_(notFiniteCell),
      words_(wordsFor(layout)),
      totals_(layout.limbs() + 8), // a cache line apart
      quick_((count + std::size_t{1}) * words_),
      exactStorage_(ElementType::Int64, {count + std::size_t{1}, layout.limbs()}) {}

template <Sharing Cells>
void QuickCells::addRows(Limb* cell, std::uint64_t rows, const std::uint64_t* words,
                         std::uint64_t terms) const {
    addToLimb<Cells>(cell[0], rows);
    const int unit = layout_.highExponent - firstWordBits;
    for (std::size_t word = 0; word < words_; ++word) {
        Decoded term = decode(words[word] - (word == 0 ? terms * (termCount + termBias) : 0),
                              formatOf(ElementType::Int64));
        term.exponent = word == 0 ? unit : unit - secondWordBits;
        addTerm<Cells>({cell + 1, layout_.sumLimbs}, layout_.lowExponent, term);
    }
}

template <std::size_t SumLimbs>
void QuickCells::addToShortSums(const std::uint64_t* quick, std::span<Limb> cells) const {
    // A word is a whole number of the sum's units, so a shift to the right loses nothing.
    const auto inUnits = [](std::uint64_t word, int shift) {
        return static_cast<DoubleLimb>(Int128{static_cast<std::int64_t>(word) >> std::max(-shift, 0)})
               << std::max(shift, 0);
    };
    const int shift = layout_.highExponent - firstWordBits - layout_.lowExponent;
    const std::size_t words = words_;
    const std::size_t limbs = layout_.limbs();
    for (; !cells.empty(); cells = cells.subspan(limbs), quick += words) {
        const std::uint64_t rows = quick[0] / termCount;
        const DoubleLimb sum = static_cast<DoubleLimb>(shortSum(cells.subspan(1, SumLimbs))) +
                               inUnits(quick[0] - rows * (termCount + termBias), shift) +
                               (words == 2 ? inUnits(quick[1], shift - secondWordBits) : 0);
        cells[0] += rows;
        cells[1] = static_cast<Limb>(sum);
        if constexpr (SumLimbs == 2) {
            cells[2] = static_cast<Limb>(sum >> 64U);
        }
    }
}

void QuickCells::addAlone(std::uint32_t id, std::uint64_t value) {
    const ElementFormat& format = formatOf(layout_.type);
    if (layout_.guessed && format.isFinite(value)) {
        checkFits(decode(value, format), layout_, rows_);
        addTerm({totals_.local() + 1, layout_.sumLimbs}, layout_.lowExponent, decode(value, format));
    } else if (layout_.guessed) {
        id = notFiniteCell_.value_or(id);
    }
    Limb* cell = exactCell(id);
    addToLimb<Sharing::Shared>(cell[0], 1);
    if (format.isFinite(value)) {
        addTerm<Sharing::Shared>({cell + 1, layout_.sumLimbs}, layout_.lowExponent, decode(value, format));
    } else if (layout_.extra == Extra::NotFinite) {
        std::atomic_ref(cell[1 + layout_.sumLimbs])
            .fetch_or(notFiniteFlag(value, format), std::memory_order_relaxed);
    }
}

template <std::size_t Words>
void QuickCells::addTerms(const std::uint32_t* ids, const Terms& terms, const Values& values,
                          const Values& alongside) {
    std::uint64_t* cells = quick_.local();
    // An exact cell is unlikely to be in cache, so it is prefetched now and updated after the loop.
    struct Full {
        std::uint32_t id;
        std::array<std::uint64_t, Words> words;
    };
    std::array<Full, blockRows> full;
    std::size_t fullCount = 0;
    forEachRow(ids, values, alongside, std::span(cells, Words * count_), Words, [&](std::size_t i) {
        const std::size_t first = Words * ids[i];
        if constexpr (Words == 2) {
            cells[first + 1] += terms[2 * i + 1];
        }
        if (addWraps(cells[first], terms[Words * i], cells[first])) [[unlikely]] {
            Full& moved = full[fullCount++];
            moved.id = ids[i];
            for (std::size_t word = 0; word < Words; ++word) {
                moved.words[word] = std::exchange(cells[Words * moved.id + word], 0);
            }
            prefetch<Access::Write>(exactCell(moved.id));
        }
    });
    constexpr std::uint64_t rowsOfFull = 256;
    for (const Full& moved : std::span(full).first(fullCount)) {
        addRows<Sharing::Shared>(exactCell(moved.id), rowsOfFull, moved.words.data(), rowsOfFull);
    }
}

void QuickCells::add(const std::uint32_t* ids, const Values& values, const Values& alongside) {
    Terms terms;
    const Split split = splitIntoTerms(values, layout_.highExponent, words_, terms);
    std::uint64_t fitted = blockRows;
    for (std::size_t i = 0; !split.whole && i < values.count; ++i) {
        if (terms[words_ * i] == 0) {
            addAlone(ids[i], values[i]);
            --fitted;
        }
    }
    if (layout_.guessed) {
        addRows<Sharing::Own>(totals_.local(), values.count, split.sums.data(), fitted);
    }
    if (allInOneCell({ids, values.count})) {
        addRows<Sharing::Shared>(exactCell(ids[0]), values.count - (blockRows - fitted), split.sums.data(),
                                 fitted);
        return;
    }
    words_ == 1 ? addTerms<1>(ids, terms, values, alongside) : addTerms<2>(ids, terms, values, alongside);
}

std::vector<Limb> QuickCells::total() const {
    std::vector<Limb> cell(layout_.limbs());
    totals_.forEach([&](const Limb* own) { mergeCell(cell.data(), own, layout_); });
    return cell;
}

void QuickCells::read(std::size_t first, std::span<Limb> cells) const {
    std::copy_n(exactCell(first), cells.size(), cells.begin());
    quick_.forEach([&](const std::uint64_t* own) {
        const std::uint64_t* quick = own + first * words_;
        if (layout_.sumLimbs <= 2) {
            layout_.sumLimbs == 1 ? addToShortSums<1>(quick, cells) : addToShortSums<2>(quick, cells);
            return;
        }
        for (std::size_t limb = 0; limb < cells.size(); limb += layout_.limbs(), quick += words_) {
            if (const std::uint64_t rows = *quick / termCount; rows != 0) {
                addRows<Sharing::Own>(&cells[limb], rows, quick, rows);
            }
        }
    });
}

} // namespace segscope::cpu
