#include "core/cpu/quick_cells.h"

#include "core/cpu/row_loop.h"
#include "core/sum/guessed_layout.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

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
      exact_(largeVector<Limb>((count + std::size_t{1}) * layout.limbs())) {}

template <Sharing Cells>
void QuickCells::addWords(Limb* cell, const std::uint64_t* words, std::uint64_t terms) const {
    const int unit = layout_.highExponent - firstWordBits;
    for (std::size_t word = 0; word < words_; ++word) {
        Decoded term = decode(words[word] - (word == 0 ? terms * (termCount + termBias) : 0),
                              formatOf(ElementType::Int64));
        term.exponent = word == 0 ? unit : unit - secondWordBits;
        addTerm<Cells>({cell + 1, layout_.sumLimbs}, layout_.lowExponent, term);
    }
}

template <Sharing Cells>
void QuickCells::spill(std::size_t id, std::uint64_t* quick, std::uint64_t rows) {
    Limb* cell = &exact_[id * layout_.limbs()];
    addToLimb<Cells>(cell[0], rows);
    addWords<Cells>(cell, quick, rows);
}

void QuickCells::addAlone(std::uint32_t id, std::uint64_t value) {
    const ElementFormat& format = formatOf(layout_.type);
    if (layout_.guessed && format.isFinite(value)) {
        checkFits(decode(value, format), layout_, rows_);
        addTerm({totals_.local() + 1, layout_.sumLimbs}, layout_.lowExponent, decode(value, format));
    } else if (layout_.guessed) {
        id = notFiniteCell_.value_or(id);
    }
    Limb* cell = &exact_[id * layout_.limbs()];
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
        std::uint64_t* cell = cells + Words * ids[i];
        if constexpr (Words == 2) {
            cell[1] += terms[2 * i + 1];
        }
        if (addWraps(cell[0], terms[Words * i], cell[0])) [[unlikely]] {
            Full& moved = full[fullCount++];
            moved.id = ids[i];
            for (std::size_t word = 0; word < Words; ++word) {
                moved.words[word] = std::exchange(cell[word], 0);
            }
            prefetch<Access::Write>(&exact_[moved.id * layout_.limbs()]);
        }
    });
    for (Full& moved : std::span(full).first(fullCount)) {
        spill<Sharing::Shared>(moved.id, moved.words.data(), 256);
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
        Limb* total = totals_.local();
        total[0] += values.count;
        addWords<Sharing::Own>(total, split.sums.data(), fitted);
    }
    words_ == 1 ? addTerms<1>(ids, terms, values, alongside) : addTerms<2>(ids, terms, values, alongside);
}

std::vector<Limb> QuickCells::total() const {
    std::vector<Limb> cell(layout_.limbs());
    totals_.forEach([&](const Limb* own) { mergeCell(cell.data(), own, layout_); });
    return cell;
}

std::vector<Limb> QuickCells::finish() && {
    using Ids = tbb::blocked_range<std::size_t>;
    auto parts = std::move(quick_).take();
    tbb::parallel_for(Ids(0, count_, 4096), [&](const Ids& ids) {
        for (std::vector<std::uint64_t>& part : parts) {
            for (std::size_t id = ids.begin(); id != ids.end(); ++id) {
                if (std::uint64_t* quick = &part[id * words_]; *quick != 0) {
                    spill<Sharing::Own>(id, quick, *quick / termCount);
                }
            }
        }
    });
    exact_.resize(count_ * layout_.limbs());
    return std::move(exact_);
}

} // namespace segscope::cpu
