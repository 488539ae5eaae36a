// index-overflow: the id passed through a type that cannot hold it.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <ranges>
#include <utility>

namespace segscope::diagnosis {

namespace {

using Index = std::int64_t;

struct Cast {
    std::string description;
    Index bits = 0;
    bool isSigned = false;
    std::function<Index(Index)> apply;
    Confidence confidence = Confidence::Exact;
};

std::vector<Cast> castsFor(const Inquiry& inquiry) {
    constexpr Index minRoundCut = 64; // a smaller power of two may be an accident
    constexpr std::size_t minBinsPastOtherCut = 8;
    std::vector<Cast> casts;
    for (const unsigned bits : {8U, 16U}) {
        const Index half = Index{1} << (bits - 1);
        const auto low = [bits](Index id) {
            return static_cast<Index>(static_cast<std::uint64_t>(id) & ((1U << bits) - 1));
        };
        casts.push_back({.description = std::format(
                             "passed through int{}, so those from {} on turned negative or wrapped round",
                             bits, grouped(half)),
                         .bits = bits,
                         .isSigned = true,
                         .apply = [=](Index id) { return low(id + half) - half; }});
        casts.push_back(
            {.description = std::format("passed through uint{}, so those from {} on wrapped round", bits,
                                        grouped(2 * half)),
             .bits = bits,
             .apply = low});
        for (const Index top : {half - 1, 2 * half - 1}) {
            casts.push_back(
                {.description = std::format("were held in {} bits, and stopped at {}", bits, grouped(top)),
                 .bits = bits,
                 .apply = [top](Index id) { return std::min(id, top); }});
        }
    }
    for (const Precision& precision : precisions::narrow) {
        casts.push_back(
            {.description = std::format(
                 "passed through {}, which past {} skips whole numbers, and leaves a comb of empty bins",
                 precision.name, formatAmount(precision.plateau())),
             .bits = precision.digits == 24 ? 32 : 16,
             .apply = [precision](Index id) {
                 return floorIndex(precision.round(static_cast<double>(id)));
             }});
    }

    const std::vector<double>& observed = inquiry.evidence.observed;
    const Index end = observed.rend() - std::ranges::find_if(observed | std::views::reverse,
                                                             [](double value) { return value != 0; });
    const auto bins = std::ssize(observed);
    if (end == 1) {
        casts.push_back({.description = "all came out as 0",
                         .apply = [bins](Index id) { return id >= 0 && id < bins ? 0 : id; }});
    }
    // An id times a stride can overflow at any id, but only a cut at a power of two is strong evidence.
    const auto beyond = std::ranges::count_if(inquiry.replay.wrong, [&](Index bin) { return bin >= end; });
    for (const Index cut : {static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(end))), end}) {
        const bool round = std::has_single_bit(static_cast<std::uint64_t>(cut)) && cut >= minRoundCut;
        if (end > 1 && std::cmp_greater_equal(beyond, round ? minTellingBins : minBinsPastOtherCut)) {
            casts.push_back({.description = std::format(
                                 "from {} on were all lost, as they are where an id or its offset overflows",
                                 grouped(cut)),
                             .apply = [cut](Index id) { return id < cut ? id : -1; },
                             .confidence = round ? Confidence::Exact : Confidence::Likely});
        }
    }
    return casts;
}

/// Whether every bin that the cast cannot reach is empty, or could have been reached from the end.
bool isPlausible(const Inquiry& inquiry, const Cast& cast) {
    const auto bins = std::ssize(inquiry.replay.sums);
    bool emptied = false;
    for (const Index bin : inquiry.replay.wrong) {
        if (cast.apply(bin) == bin) {
            continue;
        }
        if (inquiry.observed(static_cast<std::size_t>(bin)) != 0 &&
            (!cast.isSigned || cast.apply(bin - bins) != bin - bins)) {
            return false;
        }
        emptied = emptied || inquiry.expected(static_cast<std::size_t>(bin)) != 0;
    }
    return emptied;
}

} // namespace

void suspectIndexOverflow(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    const Shape extent = rows.extent;
    const Index ny = extent.ny();
    for (const Cast& cast : castsFor(inquiry)) {
        // The ids of a segment sum are cast before their bounds are checked, and those of points after.
        const auto change = [=, apply = cast.apply, checked = rows.arePoints()](Row& row) {
            if (!checked) {
                row.ix = row.ix == noIndex ? noIndex : apply(row.ix);
            } else if (const std::uint32_t bin = row.binIn(extent); bin != nowhere) {
                const Index id = apply(bin);
                row.iy = (id % ny + ny) % ny;
                row.ix = (id - row.iy) / ny;
            }
        };
        const bool altersIdOfWideRows = ny > 1 && !rows.arePoints() && cast.bits != 0 &&
                                        cast.apply(extent.nx() - 1) != Index{extent.nx()} - 1;
        if ((altersIdOfWideRows || isPlausible(inquiry, cast)) &&
            inquiry.offer(
                {.finding = {.cause = Cause::IndexOverflow,
                             .explanation = std::format("The ids {}.", cast.description),
                             .fix = "Compute and store ids and offsets in integers of at least 32 bits, or "
                                    "64 for large arrays.",
                             .parameter =
                                 cast.bits == 0 ? Parameter{} : Parameter{.name = "bits", .value = cast.bits},
                             .confidence = cast.confidence},
                 .effect = relocation(Relocation::Step::Cast, change)})) {
            return;
        }
    }
}

} // namespace segscope::diagnosis
