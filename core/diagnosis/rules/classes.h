#pragma once

#include "core/diagnosis/rules/search.h"

namespace segscope::diagnosis::rules {

/// Consecutive classes, by their indices, whose rows were added `times` times.
struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
    int times = 0;
};

/// The terms of some equations, sorted into the classes of a key.
class Classes {
public:
    /// A term in units of its equation's scale.
    struct Entry {
        std::uint32_t equation = 0;
        std::uint32_t term = 0;
        double weight = 0;
    };

    Classes(const Equations& sample, Key key);

    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    [[nodiscard]] std::span<const Entry> entriesOf(std::size_t index) const {
        return std::span(entries_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }
    /// The first class whose key is at least this.
    [[nodiscard]] std::size_t indexOf(double key) const {
        return static_cast<std::size_t>(std::ranges::lower_bound(keys_, key) - keys_.begin());
    }
    [[nodiscard]] double keyOf(std::size_t index) const { return keys_[index]; }

    /// The rule that these runs make, if it satisfies the equations.
    [[nodiscard]] std::optional<Fit> fitOf(std::span<const Run> runs) const;

private:
    struct Bound {
        double key = 0;
        double cost = 0;
    };

    /// The roundest key that parts class `index` from the one before.
    [[nodiscard]] Bound boundBefore(std::size_t index) const;

    const Equations& sample_;
    Key key_;
    std::vector<double> keys_;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> entries_;
};

/// The fit with the best score, marked if it has a rival.
[[nodiscard]] std::optional<Fit> bestOf(std::vector<Fit> fits);

} // namespace segscope::diagnosis::rules
