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

} // namespace

void tagOneAtATime(Tagger& tagger) {
    const Case& input = tagger.input();
    std::vector<std::int32_t>& times = tagger.trace.times;
    const double slack = 8 / std::min(input.type.exactUpTo, 0x1p20);
    const auto whole = [&](double count) {
        return std::abs(count - std::round(count)) <= slack * count
                   ? digitOf(std::round(count), 0, 30).value_or(unknownTimes)
                   : unknownTimes;
    };
    std::vector<double> arrivals(times.size());
    for (std::size_t place = 0;; ++place) {
        std::vector<Tag> tags;
        for (std::size_t bin = 0; bin < input.bins(); ++bin) {
            if (const std::span members = tagger.membersOf(bin); place < members.size()) {
                tags.push_back({.position = members[place],
                                .value = input.reduce == Reduce::Prod
                                             ? std::array{2.0, 3.0, 5.0}[tagger.random.below(3)]
                                             : leastTag - 1 + tagger.random.upTo(mostTag - leastTag)});
            }
        }
        if (tags.empty()) {
            break;
        }
        const std::vector<double> found = tagger.call(tags);
        for (const auto& [position, tag] : tags) {
            const std::uint32_t bin = input.binOf(position);
            arrivals[position] = arrivalsIn(input.reduce, found[bin], tag, tagger.membersOf(bin).size());
            times[position] = whole(arrivals[position]);
        }
        if (place == 0) {
            tagger.repeat();
        }
    }
    // A mean may divide by the rows that arrived, and not by those that should have.
    for (std::size_t bin = 0; input.reduce == Reduce::Mean && bin < input.bins(); ++bin) {
        const std::span members = tagger.membersOf(bin);
        double least = std::numeric_limits<double>::infinity();
        bool fractions = false;
        for (const std::uint32_t position : members) {
            least = arrivals[position] > 0 ? std::min(least, arrivals[position]) : least;
            fractions = fractions || times[position] == unknownTimes;
        }
        for (const std::uint32_t position : fractions ? members : members.first(0)) {
            times[position] = whole(arrivals[position] / least);
        }
    }
}

} // namespace segscope::probe
