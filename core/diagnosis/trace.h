#pragma once

#include "core/diagnosis/evidence.h"
#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

/// What became of a row that the kernel treated wrongly.
struct Fate {
    std::uint64_t position = 0;
    Row row;
    std::uint32_t from = nowhere; ///< its proper bin
    std::uint32_t to = nowhere;
};

/// Consecutive rows, by their fate.
struct Stretch {
    std::int64_t kept = 0;
    std::int64_t lost = 0;
    std::int64_t moved = 0;    ///< to another bin
    std::int64_t admitted = 0; ///< they should have been in none

    [[nodiscard]] std::int64_t wronged() const { return lost + moved + admitted; }
};

/// Follows each row through a model that replays the observed output exactly.
class Trace {
public:
    static constexpr std::size_t maxStretches = 512;

    Trace(std::shared_ptr<const Evidence> evidence, Model model, const Progress& progress);

    [[nodiscard]] const Rows& rows() const { return evidence_->rows; }
    /// The input in equal parts.
    [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
    [[nodiscard]] const Stretch& total() const { return total_; }

    /// In order, for the rows that were lost, moved or admitted.
    void forEachWronged(const Progress& progress, const std::function<void(const Fate&)>& use) const;

private:
    /// For one block. An `Addition` needs the blocks in order, and keeps its sums in `cells`.
    void follow(std::size_t first, std::size_t count, std::vector<Running>& cells, const auto& use) const;

    std::shared_ptr<const Evidence> evidence_;
    Model model_;
    std::vector<Stretch> stretches_;
    Stretch total_;
};

} // namespace segscope::diagnosis
