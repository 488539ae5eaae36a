#include "core/diagnosis/rules/outcome.h"

#include "core/diagnosis/joint_errors.h"
#include "core/diagnosis/rules/phrases.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <mutex>

namespace segscope::diagnosis::rules {

Outcome outcomeOf(const Equations& system, const Rule& rule) {
    const Rows& rows = system.inquiry.rows();
    const double most = std::max(std::ranges::max(rule.spans, {}, &Span::times).times, 1);
    const double limit = most * JointErrors::sigmaLimit(static_cast<double>(system.groups.bins()));
    Outcome outcome{.times = std::vector<std::uint8_t>(rows.count, 1), .misfits = {}};
    std::mutex mutex;
    system.inquiry.progress(0, rows.count);
    tbb::parallel_for(
        tbb::blocked_range<std::uint32_t>(0, static_cast<std::uint32_t>(system.groups.bins())),
        [&](const tbb::blocked_range<std::uint32_t>& bins) {
            Equations own(system.inquiry, system.groups, system.keepsDivisor);
            std::vector<std::uint32_t> misfits;
            std::vector<std::uint8_t> times;
            for (std::uint32_t bin = bins.begin(); bin != bins.end(); ++bin) {
                const std::span positions = system.groups.positionsIn(bin);
                times.resize(positions.size());
                for (std::uint32_t place = 0; place < positions.size(); ++place) {
                    times[place] = static_cast<std::uint8_t>(
                        rule.timesFor(rule.key.of({.bin = bin, .place = place}, system.groups, rows)));
                    if (times[place] != 1) {
                        outcome.times[positions[place]] = times[place];
                    }
                }
                own.clear();
                bool fits = own.add(bin);
                for (std::size_t i = 0; const double left : own.residualsUnder([&](std::size_t term) {
                         return times[own.terms[term].member.place];
                     })) {
                    fits = fits && std::abs(left) <= limit * own.equations[i++].sigma;
                }
                if (!fits) {
                    misfits.push_back(bin);
                }
            }
            const std::scoped_lock lock(mutex);
            outcome.misfits.insert(outcome.misfits.end(), misfits.begin(), misfits.end());
        });
    std::ranges::sort(outcome.misfits);
    return outcome;
}

std::optional<Profile> profileOf(const Equations& system, Key key, std::span<const std::uint8_t> times) {
    constexpr std::size_t mostRows = std::size_t{1} << 21U; // enough for a chart
    const std::optional<std::string> label = axisOf(key);
    if (!label) {
        return std::nullopt;
    }
    std::vector<std::pair<double, int>> all;
    for (std::uint32_t bin = 0; bin < system.groups.bins(); ++bin) {
        const bool byBin = key.trait >= Trait::Segment && key.trait <= Trait::Bin;
        const std::size_t size = system.groups.sizeOf(bin);
        const bool thinned = system.groups.size() > mostRows;
        const std::size_t shown = !thinned || bin % (system.groups.size() / mostRows * 2 + 1) == 0 ? size : 0;
        for (std::uint32_t place = 0; place < (thinned && byBin ? std::min<std::size_t>(size, 1) : shown);
             ++place) {
            all.emplace_back(key.of({.bin = bin, .place = place}, system.groups, system.inquiry.rows()),
                             times[system.groups.positionsIn(bin)[place]]);
        }
    }
    if (all.empty()) {
        return std::nullopt;
    }
    const auto [least, greatest] = std::ranges::minmax(all);
    const Interval range = key.isNumber()
                               ? Interval{.lo = least.first, .hi = greatest.first}
                               : Interval{.lo = 0, .hi = key.period != 0 ? key.period : greatest.first + 1};
    const double length = range.hi - range.lo;
    if (!std::isnormal(length)) {
        return std::nullopt;
    }
    const double count =
        key.isNumber() ? Profile::maxStretches / 4.0 : std::min<double>(length, Profile::maxStretches);
    Profile profile{.label = *label,
                    .range = {.lo = range.lo * key.unit, .hi = range.hi * key.unit},
                    .stretches = std::vector<Stretch>(static_cast<std::size_t>(count))};
    for (const auto& [of, added] : all) {
        profile.stretches[static_cast<std::size_t>(std::min((of - range.lo) * count / length, count - 1))] +=
            {.kept = added == 1 ? 1 : 0, .lost = added == 0 ? 1 : 0, .repeated = added > 1 ? 1 : 0};
    }
    return profile;
}

} // namespace segscope::diagnosis::rules
