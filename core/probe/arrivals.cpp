// How often each value of a sum reaches its own bin. Rows are given the values 1, 4, 16 and so on, so that
// the digits of a bin count their arrivals. All bins are read in the same calls. A long bin is tested in
// ranges with random values, and only the wrong ranges are split. Each bin's counts must then predict its sum
// of fresh values; one that fails has other bins' rows in it, or counts past a digit, and is read again.
#include "core/probe/tagger.h"

#include <numeric>

namespace segscope::probe {
namespace {

using Members = std::span<const std::uint32_t>;

/// The ranges of a bin that are still to be tagged.
struct Queue {
    std::uint32_t bin = 0;
    std::vector<Members> ranges{};
    double expected = 0;
};

void pushParts(Queue& queue, Members range, std::size_t size) {
    for (std::size_t parts = (range.size() + size - 1) / size; parts-- > 0;) {
        queue.ranges.push_back(range.subspan(parts * size, std::min(size, range.size() - parts * size)));
    }
}

class Arrivals {
public:
    explicit Arrivals(Tagger& tagger)
        : tagger_(tagger), times_(tagger.trace.times), exactUpTo_(tagger.input().type.exactUpTo) {}

    bool run() {
        constexpr unsigned widestDigit = 16;
        constexpr std::size_t longBin = 200;
        std::vector<std::uint32_t> pending;
        bool anyLong = false;
        for (std::uint32_t bin = 0; bin < tagger_.input().bins(); ++bin) {
            pending.resize(pending.size() + (tagger_.membersOf(bin).empty() ? 0 : 1), bin);
            anyLong = anyLong || tagger_.membersOf(bin).size() > longBin;
        }
        // Long bins that disturb each other would be split to the last row in vain.
        for (int round = 0, fruitless = 0; !pending.empty() && fruitless < 4; ++round) {
            const std::vector<std::uint32_t> bins = round == 0 && !anyLong ? pending : undisturbed(pending);
            read(bins);
            const std::vector<std::uint32_t> failed = unconfirmed(bins);
            if (round == 0 || !failed.empty()) {
                tagger_.repeat();
            }
            if (tagger_.trace.varies) {
                return crossed_; // each count is then of a single call
            }
            crossed_ = crossed_ || !failed.empty();
            std::erase_if(pending, [&](std::uint32_t bin) {
                return std::ranges::binary_search(bins, bin) && !std::ranges::binary_search(failed, bin);
            });
            for (const std::uint32_t bin : failed) {
                assign(tagger_.membersOf(bin), unknownTimes);
            }
            fruitless = failed.size() == bins.size() ? fruitless + 1 : 0;
            bits_ = round > 0 && 2 * failed.size() > bins.size() ? std::min(2 * bits_, widestDigit) : bits_;
        }
        return crossed_;
    }

private:
    void assign(Members range, std::int32_t times) {
        for (const std::uint32_t position : range) {
            times_[position] = times;
        }
    }

    /// So many rows can have varied values, and still add exactly.
    [[nodiscard]] std::size_t longestRange() const {
        return static_cast<std::size_t>(std::min(exactUpTo_ / 8, 0x1p24));
    }

    /// Gives the sum that is expected, where each row arrives `timesOf(position)` times.
    double tagAtRandom(Members range, const auto& timesOf) {
        double arrivals = 0;
        for (const std::uint32_t position : range) {
            arrivals += std::max(timesOf(position), 1);
        }
        double sum = 0;
        for (const std::uint32_t position : range) {
            tags_.push_back({.position = position,
                             .value = tagger_.random.upTo(std::min(exactUpTo_ / arrivals / 2, 0x1p20))});
            sum += tags_.back().value * timesOf(position);
        }
        return sum;
    }

    static std::int32_t once(std::uint32_t /*position*/) { return 1; }

    /// Some of the bins, none of which seems to get rows from the others.
    std::vector<std::uint32_t> undisturbed(std::vector<std::uint32_t> bins) {
        for (int quietCalls = 0; quietCalls < 4 && bins.size() > 1;) {
            std::vector<bool> tagged(tagger_.input().bins());
            tags_.clear();
            for (const std::uint32_t bin : bins) {
                tagged[bin] = tagger_.random.oneIn(2);
                for (const std::uint32_t position : tagged[bin] ? tagger_.membersOf(bin) : Members()) {
                    tags_.push_back({.position = position});
                }
            }
            if (tags_.empty()) {
                continue;
            }
            const std::vector<double> response = tagger_.call(tags_);
            const bool disturbed = std::erase_if(bins, [&](std::uint32_t bin) {
                                       return !tagged[bin] && response[bin] != 0;
                                   }) != 0;
            quietCalls = disturbed ? 0 : quietCalls + 1;
            crossed_ = crossed_ || disturbed;
        }
        return bins;
    }

    /// Each call takes the next range of every bin. `tag(range)` gives the sum to expect, and `use(queue,
    /// range, sum)` gets the one that came.
    void work(std::span<const std::uint32_t> bins, const auto& tag, const auto& use) {
        std::vector<Queue> queues;
        for (const std::uint32_t bin : bins) {
            pushParts(queues.emplace_back(Queue{.bin = bin}), tagger_.membersOf(bin), longestRange());
        }
        while (!queues.empty()) {
            tags_.clear();
            for (Queue& queue : queues) {
                queue.expected = tag(queue.ranges.back());
            }
            std::vector<double> response = tagger_.call(tags_);
            for (Queue& queue : queues) {
                const Members range = queue.ranges.back();
                queue.ranges.pop_back();
                use(queue, range, std::exchange(response[queue.bin], 0));
            }
            crossed_ = crossed_ || std::ranges::any_of(response, [](double sum) { return sum != 0; });
            std::erase_if(queues, [](const Queue& queue) { return queue.ranges.empty(); });
        }
    }

    void read(std::span<const std::uint32_t> bins) {
        const std::size_t digits = tagger_.digitsOf(bits_);
        const auto tag = [&](Members range) {
            if (range.size() > digits) {
                return tagAtRandom(range, once);
            }
            for (std::size_t place = 0; place < range.size(); ++place) {
                tags_.push_back(
                    {.position = range[place], .value = std::exp2(static_cast<double>(place * bits_))});
            }
            return 0.0;
        };
        work(bins, tag, [&](Queue& queue, Members range, double sum) {
            if (range.size() <= digits) {
                for (std::size_t place = 0; place < range.size(); ++place) {
                    times_[range[place]] = digitOf(sum, place, bits_).value_or(unknownTimes);
                }
            } else if (const auto times = digitOf(sum / queue.expected, 0, 30)) {
                assign(range, *times);
            } else if (digitOf(sum, 0, 1)) {
                pushParts(queue, range, range.size() <= 4 * digits ? digits : (range.size() + 1) / 2);
            }
        });
    }

    std::vector<std::uint32_t> unconfirmed(std::span<const std::uint32_t> bins) {
        std::vector<std::uint32_t> failed;
        // A narrow type has few values, so a wrong count may predict one sum by chance.
        for (int pass = 0; pass < (exactUpTo_ < 0x1p20 ? 3 : 1); ++pass) {
            work(
                bins,
                [&](Members range) {
                    return tagAtRandom(range, [&](std::uint32_t position) { return times_[position]; });
                },
                [&](Queue& queue, Members range, double sum) {
                    if (sum != queue.expected || std::ranges::any_of(range, [&](std::uint32_t position) {
                            return times_[position] < 0;
                        })) {
                        failed.push_back(queue.bin);
                        queue.ranges.clear();
                    }
                });
        }
        std::ranges::sort(failed);
        failed.erase(std::ranges::unique(failed).begin(), failed.end());
        return failed;
    }

    Tagger& tagger_;
    std::vector<std::int32_t>& times_;
    double exactUpTo_;
    unsigned bits_ = 2;
    bool crossed_ = false;
    std::vector<Tag> tags_;
};

} // namespace

bool countArrivals(Tagger& tagger) {
    return Arrivals(tagger).run();
}

} // namespace segscope::probe
