#pragma once

#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

/// The rows that a model lands, grouped by bin, and within a bin in the order of the input. They take 12
/// bytes each.
class Groups {
public:
    static constexpr std::uint64_t maxRows = std::uint64_t{1} << 26U;

    /// There must be no more than `maxRows`, and the model must neither pad nor select them.
    Groups(const Rows& rows, const Model& model, const Progress& progress);

    [[nodiscard]] std::size_t bins() const { return starts_.size() - 1; }
    [[nodiscard]] std::size_t size() const { return values_.size(); }
    [[nodiscard]] std::size_t sizeOf(std::size_t bin) const { return starts_[bin + 1] - starts_[bin]; }
    [[nodiscard]] std::span<const std::uint32_t> positionsIn(std::size_t bin) const {
        return std::span(positions_).subspan(starts_[bin], sizeOf(bin));
    }
    [[nodiscard]] std::span<const double> valuesIn(std::size_t bin) const {
        return std::span(values_).subspan(starts_[bin], sizeOf(bin));
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> positions_;
    std::vector<double> values_;
};

} // namespace segscope::diagnosis
