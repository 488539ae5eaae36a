#include "core/cpu/quick_cells.h"
#include "core/platform/compiler.h"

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

QuickCells::QuickCells(const CellLayout& layout, std::uint32_t count)
    : layout_(layout),
      count_(count),
      words_(wordsFor(layout)),
      quick_((count + std::size_t{1}) * words_),
      exact_(largeVector<Limb>((count + std::size_t{1}) * layout.limbs())) {}

template <Sharing Cells>
void QuickCells::spill(std::size_t id, std::uint64_t* quick, std::uint64_t rows) {
    Limb* cell = &exact_[id * layout_.limbs()];
    addToLimb<Cells>(cell[0], rows);
    const int unit = layout_.highExponent - firstWordBits;
    quick[0] = quick[0] % termCount - rows * termBias;
    for (std::size_t word = 0; word < words_; ++word) {
        Decoded term = decode(std::exchange(quick[word], 0), formatOf(ElementType::Int64));
        term.exponent = word == 0 ? unit : unit - secondWordBits;
        addTerm<Cells>({cell + 1, layout_.sumLimbs}, layout_.lowExponent, term);
    }
}

void QuickCells::addAlone(std::uint32_t id, std::uint64_t value) {
    const ElementFormat& format = formatOf(layout_.type);
    Limb* cell = &exact_[id * layout_.limbs()];
    addToLimb<Sharing::Shared>(cell[0], 1);
    if (format.isFinite(value)) {
        addTerm<Sharing::Shared>({cell + 1, layout_.sumLimbs}, layout_.lowExponent, decode(value, format));
    } else if (layout_.extra == Extra::NotFinite) {
        std::atomic_ref(cell[1 + layout_.sumLimbs])
            .fetch_or(notFiniteFlag(value, format), std::memory_order_relaxed);
    }
}

template <std::size_t Words, bool Prefetch>
void QuickCells::addTerms(const std::uint32_t* ids, const Terms& terms, const Values& values,
                          const Values& alongside) {
    const std::size_t rows = values.count;
    constexpr std::size_t ahead = 32;
    std::uint64_t* cells = quick_.local();
    // An exact cell is unlikely to be in cache, so it is prefetched now and updated after the loop.
    struct Full {
        std::uint32_t id;
        std::array<std::uint64_t, Words> words;
    };
    std::array<Full, blockRows> full;
    std::size_t fullCount = 0;
    const auto addRow = [&](std::size_t i) {
        if constexpr (Prefetch) {
            prefetch<Access::Write>(cells + Words * ids[std::min(i + ahead, rows - 1)]);
        }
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
    };
    const auto pitchOf = [](const Values& array) {
        return array.address(1, formatOf(array.type).bytes()) - array.data;
    };
    const std::array starts{values.data, alongside.data};
    const std::array pitches{pitchOf(values), pitchOf(alongside)};
    constexpr std::size_t rowsInLine = 8;
    std::size_t row = 0;
    for (; row + rowsInLine <= rows; row += rowsInLine) {
        prefetch(starts[0] + static_cast<std::ptrdiff_t>(blockRows + row) * pitches[0]);
        prefetch(starts[1] + static_cast<std::ptrdiff_t>(blockRows + row) * pitches[1]);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < rowsInLine; ++i) {
            addRow(row + i);
        }
    }
    for (; row < rows; ++row) {
        addRow(row);
    }
    for (Full& moved : std::span(full).first(fullCount)) {
        spill<Sharing::Shared>(moved.id, moved.words.data(), 256);
    }
}

void QuickCells::add(const std::uint32_t* ids, const Values& values, const Values& alongside) {
    Terms terms;
    if (!splitIntoTerms(values, layout_.highExponent, words_, terms)) {
        for (std::size_t i = 0; i < values.count; ++i) {
            if (terms[words_ * i] == 0) {
                addAlone(ids[i], values[i]);
            }
        }
    }
    constexpr std::size_t cachedWords = std::size_t{1} << 18U;
    const bool large = count_ * words_ > cachedWords;
    if (words_ == 1) {
        large ? addTerms<1, true>(ids, terms, values, alongside)
              : addTerms<1, false>(ids, terms, values, alongside);
    } else {
        large ? addTerms<2, true>(ids, terms, values, alongside)
              : addTerms<2, false>(ids, terms, values, alongside);
    }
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
