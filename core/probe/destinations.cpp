// Where else the values of a sum go. They are dealt into slots, and each slot has a digit of the output. A
// digit that is set in a foreign bin shows that a value of that slot went there. One more call for each bit
// of a value's rank within its slot shows which.
#include "core/probe/tagger.h"

namespace segscope::probe {
namespace {

constexpr unsigned slotBits = 2;

class Destinations {
public:
    Destinations(Tagger& tagger, std::vector<std::uint32_t> positions)
        : tagger_(tagger),
          wentTo_(tagger.trace.wentTo),
          pending_(std::move(positions)),
          digits_(tagger.digitsOf(slotBits)) {}

    /// Tells whether any went elsewhere.
    bool run() {
        bool any = false;
        settle(unknownBin);
        // Rows of one bin often move together, and neighbours get different slots.
        std::ranges::stable_sort(pending_, {},
                                 [&](std::uint32_t position) { return tagger_.input().binOf(position); });
        for (std::size_t spread = 1; !pending_.empty() && spread <= 8;) {
            std::vector<Tag> ones;
            std::ranges::transform(pending_, std::back_inserter(ones),
                                   [](std::uint32_t position) { return Tag{.position = position}; });
            const std::vector<double> counts = foreignSums(ones);
            const auto reached = std::ranges::count_if(counts, [](double count) { return count != 0; });
            const auto busiest = std::ranges::max_element(counts);
            if (reached == 0 || (reached == 1 && *busiest == static_cast<double>(pending_.size()))) {
                settle(reached == 0 ? noOtherBin : busiest - counts.begin());
                return any || reached != 0;
            }
            any = true;
            const auto most = static_cast<std::size_t>(digitOf(*busiest, 0, 30).value_or(1));
            slots_ =
                std::clamp<std::size_t>(most * spread, std::min(digits_, pending_.size()), pending_.size());
            for (std::size_t first = 0; first < slots_; first += digits_) {
                readSlots(first);
            }
            spread *=
                std::erase_if(pending_, [&](std::uint32_t position) { return wentTo_[position] >= 0; }) == 0
                    ? 2U
                    : 1U;
            tagger_.random.shuffle(std::span(pending_));
        }
        return any;
    }

private:
    void settle(std::int64_t bin) {
        for (const std::uint32_t position : pending_) {
            wentTo_[position] = bin;
        }
    }

    /// What the bins get, less what they are known to get from their own rows.
    std::vector<double> foreignSums(std::span<const Tag> tags) {
        std::vector<double> sums = tagger_.call(tags);
        for (const Tag& tag : tags) {
            if (const std::uint32_t bin = tagger_.input().binOf(tag.position); bin != diagnosis::nowhere) {
                sums[bin] -= tag.value * tagger_.trace.times[tag.position];
            }
        }
        return sums;
    }

    /// Of the slots from `first` on, the values whose rank has all the bits of `mask`. With 0 `bits`, all
    /// are 1.
    std::vector<double> sumsOf(std::size_t first, std::size_t mask, unsigned bits) {
        std::vector<Tag> tags;
        for (std::size_t i = 0; i < pending_.size(); ++i) {
            if (const std::size_t place = i % slots_ - first;
                place < digits_ && (i / slots_ & mask) == mask) {
                tags.push_back(
                    {.position = pending_[i], .value = std::exp2(static_cast<double>(place * bits))});
            }
        }
        return foreignSums(tags);
    }

    void readSlots(std::size_t first) {
        const std::vector<double> counts = sumsOf(first, 0, 0);
        if (std::ranges::count(counts, 0.0) == std::ssize(counts)) {
            return;
        }
        const std::vector<double> all = sumsOf(first, 0, slotBits);
        std::vector<std::vector<double>> planes;
        for (std::size_t mask = 1; mask * slots_ < pending_.size(); mask *= 2) {
            planes.push_back(sumsOf(first, mask, slotBits));
        }
        for (std::size_t bin = 0; bin < all.size(); ++bin) {
            double arrivals = 0;
            for (std::size_t place = 0; counts[bin] != 0 && place < digits_; ++place) {
                arrivals += digitOf(all[bin], place, slotBits).value_or(0);
            }
            // Where they differ, a digit has carried.
            for (std::size_t place = 0; arrivals != 0 && arrivals == counts[bin] && place < digits_;
                 ++place) {
                const std::optional<std::size_t> rank = rankAt(all, planes, bin, place);
                if (const std::size_t i = rank.value_or(0) * slots_ + first + place;
                    rank && i < pending_.size()) {
                    wentTo_[pending_[i]] = static_cast<std::int64_t>(bin);
                }
            }
        }
    }

    /// Nothing unless exactly one value of the slot reached the bin.
    static std::optional<std::size_t> rankAt(std::span<const double> all,
                                             std::span<const std::vector<double>> planes, std::size_t bin,
                                             std::size_t place) {
        const std::optional<std::int32_t> times = digitOf(all[bin], place, slotBits);
        std::size_t rank = 0;
        for (std::size_t bit = 0; bit < planes.size(); ++bit) {
            const std::optional<std::int32_t> digit = digitOf(planes[bit][bin], place, slotBits);
            if (digit != 0 && digit != times) {
                return std::nullopt;
            }
            rank |= digit == 0 ? 0 : std::size_t{1} << bit;
        }
        return times > 0 ? std::optional(rank) : std::nullopt;
    }

    Tagger& tagger_;
    std::vector<std::int64_t>& wentTo_;
    std::vector<std::uint32_t> pending_;
    std::size_t digits_;
    std::size_t slots_ = 1;
};

} // namespace

void findDestinations(Tagger& tagger, bool crossed) {
    const std::vector<std::int32_t>& times = tagger.trace.times;
    const auto those = [&](bool arrived) {
        std::vector<std::uint32_t> positions;
        for (std::uint32_t position = 0; position < times.size(); ++position) {
            if (times[position] != unknownTimes && (times[position] != 0) == arrived) {
                positions.push_back(position);
            }
        }
        return positions;
    };
    for (const std::uint32_t position : those(true)) {
        tagger.trace.wentTo[position] = noOtherBin;
    }
    // Where no missing value accounts for what crossed between bins, some that arrived went elsewhere too.
    if (!Destinations(tagger, those(false)).run() && crossed && !tagger.trace.varies) {
        Destinations(tagger, those(true)).run();
    }
}

} // namespace segscope::probe
