// A mean, an extreme or a product has no digits to read, so each call tags one row of every bin.
#include "core/probe/tagger.h"

namespace segscope::probe {
namespace {

constexpr double leastTag = 2;
constexpr double mostTag = 120;

/// How often the tag arrived, before any rounding. Tags differ between bins, so a foreign one gives a
/// fraction.
double arrivalsIn(Reduce reduce, double found, double tag, std::size_t rows) {
    if (reduce == Reduce::Mean) {
        return std::isnan(found) ? 0 : found * static_cast<double>(rows) / tag;
    }
    if (reduce == Reduce::Prod) {
        return found == 0 ? 0 : std::log(found) / std::log(tag);
    }
    if (found == tag) {
        return 1;
    }
    return found >= leastTag && found <= mostTag ? std::numeric_limits<double>::quiet_NaN() : 0;
}

class OneAtATime {
public:
    explicit OneAtATime(Tagger& tagger)
        : tagger_(tagger),
          input_(tagger.input()),
          times_(tagger.trace.times),
          slack_(8 / std::min(input_.type.exactUpTo, 0x1p20)),
          arrivals_(times_.size(), std::numeric_limits<double>::quiet_NaN()),
          settled_(times_.size()) {}

    void run() {
        read(1, false);
        // A fraction may be another bin's tag. Then a count holds only if it comes twice, and the rows that
        // are left are tagged ever more sparsely.
        if (!tagger_.trace.varies && std::ranges::count(times_, unknownTimes) != 0) {
            for (std::size_t position = 0; position < times_.size(); ++position) {
                times_[position] = input_.binOf(position) == diagnosis::nowhere ? 0 : unknownTimes;
            }
            for (const std::uint64_t sparseness : {1U, 1U, 2U, 2U, 4U, 4U, 8U, 8U, 16U, 16U}) {
                read(sparseness, true);
            }
        }
        for (std::size_t bin = 0; input_.reduce == Reduce::Mean && bin < input_.bins(); ++bin) {
            rescale(tagger_.membersOf(bin));
        }
        if (!tagger_.trace.varies) {
            lookForStrays();
        }
    }

private:
    [[nodiscard]] bool isNear(double a, double b) const { return std::abs(a - b) <= slack_ * std::abs(a); }

    [[nodiscard]] std::int32_t whole(double count) const {
        return isNear(count, std::round(count)) ? digitOf(std::round(count), 0, 30).value_or(unknownTimes)
                                                : unknownTimes;
    }

    double nextTag() {
        return input_.reduce == Reduce::Prod ? std::array{2.0, 3.0, 5.0}[tagger_.random.below(3)]
                                             : leastTag - 1 + tagger_.random.upTo(mostTag - leastTag);
    }

    /// Tags each value that is not settled once. A call takes one bin in `sparseness` of those that have one.
    void read(std::uint64_t sparseness, bool confirming) {
        std::vector<std::span<const std::uint32_t>> left(input_.bins());
        for (std::size_t bin = 0; bin < left.size(); ++bin) {
            left[bin] = tagger_.membersOf(bin);
        }
        for (bool first = !confirming; !left.empty(); first = false) {
            std::vector<Tag> tags;
            for (std::span<const std::uint32_t>& members : left) {
                members = {std::ranges::find_if(members, [&](std::uint32_t each) { return !settled_[each]; }),
                           members.end()};
                if (!members.empty() && tagger_.random.oneIn(sparseness)) {
                    tags.push_back({.position = members.front(), .value = nextTag()});
                    members = members.subspan(1);
                }
            }
            std::erase_if(left, [](std::span<const std::uint32_t> members) { return members.empty(); });
            if (!tags.empty()) {
                note(tags, tagger_.call(tags), confirming);
            }
            if (first && !tags.empty()) {
                tagger_.repeat();
            }
        }
    }

    void note(std::span<const Tag> tags, std::span<const double> found, bool confirming) {
        for (const auto& [position, tag] : tags) {
            const std::uint32_t bin = input_.binOf(position);
            const double count = arrivalsIn(input_.reduce, found[bin], tag, tagger_.membersOf(bin).size());
            settled_[position] = isNear(count, std::exchange(arrivals_[position], count));
            times_[position] = settled_[position] || !confirming ? whole(count) : unknownTimes;
        }
    }

    /// Tags the rows of half the bins, and those that have a bad id. No other bin should change.
    void lookForStrays() {
        const std::vector<double> untouched = tagger_.call({});
        for (int round = 0; round < 12 && !tagger_.trace.strays; ++round) {
            std::vector<bool> tagged(input_.bins());
            for (std::size_t bin = 0; round > 0 && bin < tagged.size(); ++bin) {
                tagged[bin] = tagger_.random.oneIn(2);
            }
            std::vector<Tag> tags;
            for (std::uint32_t position = 0; position < times_.size(); ++position) {
                if (const std::uint32_t bin = input_.binOf(position);
                    bin == diagnosis::nowhere || tagged[bin]) {
                    tags.push_back({.position = position, .value = leastTag});
                }
            }
            const std::vector<double> found = tagger_.call(tags);
            for (std::size_t bin = 0; bin < found.size(); ++bin) {
                tagger_.trace.strays |= !tagged[bin] && gapBetween({found[bin]}, {untouched[bin]}) != 0;
            }
        }
    }

    /// A mean may divide by the rows that arrived, and not by those that should have.
    void rescale(std::span<const std::uint32_t> members) {
        double least = std::numeric_limits<double>::infinity();
        bool fractions = false;
        for (const std::uint32_t position : members) {
            if (!settled_[position]) {
                return;
            }
            least = arrivals_[position] > 0 ? std::min(least, arrivals_[position]) : least;
            fractions = fractions || times_[position] == unknownTimes;
        }
        for (const std::uint32_t position : fractions ? members : members.first(0)) {
            times_[position] = whole(arrivals_[position] / least);
        }
    }

    Tagger& tagger_;
    const Case& input_;
    std::vector<std::int32_t>& times_;
    double slack_;
    std::vector<double> arrivals_; ///< as last read
    std::vector<bool> settled_;    ///< read twice alike
};

} // namespace

void tagOneAtATime(Tagger& tagger) {
    OneAtATime(tagger).run();
}

} // namespace segscope::probe
