#pragma once

#include "core/diagnosis/model.h"
#include "core/diagnosis/terms.h"
#include "core/platform/compiler.h"

namespace segscope::diagnosis {

/// Calls `use` with every block of the rows, from several threads at once.
void forEachBlock(const Rows& rows, const Progress& progress, const std::function<void(std::span<Row>)>& use);

/// For `Rows::landed`.
[[nodiscard]] std::shared_ptr<const Landed> landingsOf(const Rows& rows, const Progress& progress);

/// Takes consecutive rows: the bin of each, or `nowhere`, and its value.
using Landings = std::function<void(std::span<const std::uint32_t> bins, std::span<const double> values)>;

/// Gives `use`, in order, all that the model would add. The result has the rows that each fault relocated.
std::vector<std::uint64_t> scan(const Rows& rows, const Model& model, const Progress& progress,
                                const Landings& use);

/// Calls `add(cell, value, bin)`, in order, for each row that lands in the bins from `first` on that have
/// cells.
template <class Cell>
std::vector<std::uint64_t> fill(std::vector<Cell>& cells, std::size_t first, const Rows& rows,
                                const Model& model, const Progress& progress, const auto& add) {
    return scan(rows, model, progress,
                [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
                    constexpr std::size_t ahead = 16;
                    for (std::size_t i = 0; i < bins.size(); ++i) {
                        if (i + ahead < bins.size() && bins[i + ahead] - first < cells.size()) {
                            prefetch<Access::Write>(&cells[bins[i + ahead] - first]);
                        }
                        if (bins[i] - first < cells.size()) {
                            add(cells[bins[i] - first], values[i], bins[i]);
                        }
                    }
                });
}

/// Gathers the terms of the bins from `first` on, with their initial values. `terms` must be fresh.
std::vector<std::uint64_t> gatherTerms(std::vector<Terms>& terms, std::size_t first, const Rows& rows,
                                       const Model& model, const Precision& accumulator,
                                       const Progress& progress);

} // namespace segscope::diagnosis
