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
    int times = 1; ///< that it was added there

    [[nodiscard]] bool isWrong() const { return from != to || (to != nowhere && times != 1); }
    /// "lost", "moved", "admitted" or "repeated".
    [[nodiscard]] std::string_view name() const;
};

/// A row of the data that was treated wrongly: all its values alike, or else one of them.
struct WrongedRow {
    std::uint64_t row = 0;
    std::optional<std::uint64_t> column{}; ///< where it is about one of several values
    std::optional<double> value{};         ///< unless it is about several
    Fate fate;
};

/// Follows each row through a model that replays the observed output exactly.
class Trace {
public:
    Trace(std::shared_ptr<const Evidence> evidence, Model model, const Progress& progress);

    [[nodiscard]] const Rows& rows() const { return evidence_->rows; }
    /// Along the input, or along whatever shows a rule best.
    [[nodiscard]] const Profile& profile() const { return profile_; }
    [[nodiscard]] const Stretch& total() const { return total_; }
    /// The additions that the kernel made, less those that it should have.
    [[nodiscard]] std::int64_t gained() const { return gained_; }
    /// Whether the values of each row shared their fate.
    [[nodiscard]] bool treatsRowsWhole() const { return wholeRows_; }

    /// In the order of the rows. `use` tells whether to go on.
    void forEachWronged(const Progress& progress, const std::function<bool(const WrongedRow&)>& use) const;

private:
    /// For one block. An `Addition` needs the blocks in order, and keeps its sums in `cells`.
    void follow(std::size_t first, std::size_t count, std::vector<Running>& cells, const auto& use) const;

    std::shared_ptr<const Evidence> evidence_;
    Model model_;
    Profile profile_;
    Stretch total_;
    std::int64_t gained_ = 0;
    bool wholeRows_ = true;
};

} // namespace segscope::diagnosis
