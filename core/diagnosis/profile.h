#pragma once

#include "core/segscope.h"

namespace segscope::diagnosis {

/// Some of the rows, by their fate. Each value of a wide row counts.
struct Stretch {
    std::int64_t kept = 0;
    std::int64_t lost = 0;
    std::int64_t moved = 0;    ///< to another bin
    std::int64_t admitted = 0; ///< they should have been in none
    std::int64_t repeated = 0;

    [[nodiscard]] std::int64_t wronged() const { return lost + moved + admitted + repeated; }

    Stretch& operator+=(const Stretch& other) {
        kept += other.kept;
        lost += other.lost;
        moved += other.moved;
        admitted += other.admitted;
        repeated += other.repeated;
        return *this;
    }
};

/// The fates of the rows along an axis, in equal stretches.
struct Profile {
    static constexpr std::size_t maxStretches = 512;

    std::string label; ///< "along the input"
    Interval range;
    std::vector<Stretch> stretches;
};

} // namespace segscope::diagnosis
