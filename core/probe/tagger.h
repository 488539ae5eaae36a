#pragma once

#include "core/probe/random.h"
#include "core/probe/trace.h"
#include "core/support/stopwatch.h"

/// The steps of a trace.
namespace segscope::probe {

/// A value for one position of the data.
struct Tag {
    std::uint32_t position = 0;
    double value = 1;
};

/// Ends a trace, which keeps what it has found.
class OutOfCalls : public std::exception {};

/// Calls a kernel on one set of ids, with values on some rows and a background on the others.
class Tagger {
public:
    Tagger(const Kernel& kernel, RowTrace& result, TraceLimits limits, std::uint64_t seed);

    /// What each bin holds; of a sum or a mean, less what it holds with no tags. Throws OutOfCalls.
    std::vector<double> call(std::span<const Tag> tags);
    /// Calls it again with the last tags, and notes whether the answer is another.
    void repeat();

    [[nodiscard]] const Case& input() const { return trace.input; }
    /// The positions that belong in a bin.
    [[nodiscard]] std::span<const std::uint32_t> membersOf(std::size_t bin) const {
        return std::span(members_).subspan(starts_[bin], starts_[bin + 1] - starts_[bin]);
    }
    /// How many digits of so many bits a sum holds exactly.
    [[nodiscard]] std::size_t digitsOf(unsigned bits) const {
        return std::max<std::size_t>(static_cast<std::size_t>(std::log2(input().type.exactUpTo + 1)) / bits,
                                     1);
    }

    RowTrace& trace;
    Random random;
    const double background;

private:
    std::vector<double> callAsItIs();

    const Kernel& kernel_;
    TraceLimits limits_;
    Stopwatch watch_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> members_;
    std::vector<double> baseline_;
    std::vector<double> last_;
};

/// Digit `place` of a whole number from 0 to 2^53, or nothing for any other.
[[nodiscard]] inline std::optional<std::int32_t> digitOf(double number, std::size_t place, unsigned bits) {
    if (number < 0 || number > 0x1p53 || number != std::trunc(number)) {
        return std::nullopt;
    }
    return static_cast<std::int32_t>(static_cast<std::uint64_t>(number) >> (place * bits) &
                                     ((1U << bits) - 1));
}

/// Fills the times in for a sum, and tells whether any bin got something from outside.
bool countArrivals(Tagger& tagger);
/// Finds the other bins that the values of a sum reach. `crossed` is what `countArrivals` gave.
void findDestinations(Tagger& tagger, bool crossed);
/// Fills the times in for any other reduction, with one row of each segment to a call.
void tagOneAtATime(Tagger& tagger);

} // namespace segscope::probe
