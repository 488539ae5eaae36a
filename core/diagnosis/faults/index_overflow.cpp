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
};

std::vector<Cast> castsFor(const Inquiry& inquiry) {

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
    const Index end =
        observed.rend() - std::ranges::find_if(observed | std::views::reverse, [&](double value) {
            return !within(0, value, inquiry.reduction().empty);
        });
    const auto bins = std::ssize(observed);
    if (end == 1 ||
        (end > 0 && !inquiry.rows().arePoints() && std::cmp_less_equal(end, inquiry.rows().extent.ny()))) {
        casts.push_back({.description = "all came out as 0",
                         .apply = [bins](Index id) { return id >= 0 && id < bins ? 0 : id; }});
    }
    // An id times a stride can overflow at any id. Only a limit of 16 bits or more, in elements or in bytes,
    // is a reason to think so.
    const auto beyond = std::ranges::count_if(inquiry.replay.wrong, [&](Index bin) { return bin >= end; });
    const auto cut = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(end)));
    if (const Index width = inquiry.rows().arePoints() ? 1 : inquiry.rows().extent.ny();
        cut > std::numeric_limits<std::int16_t>::max() && std::cmp_greater_equal(beyond, minTellingBins)) {
        const Index firstLost = (cut + width - 1) / width;
        casts.push_back({.description = std::format(
                             "from {} on were all lost, as they are where an id or its offset overflows",
                             grouped(firstLost)),
                         .apply = [firstLost](Index id) { return id < firstLost ? id : -1; }});
    }
    return casts;
}

/// Whether every bin that the cast cannot reach is empty, or could have been reached from the end.
bool isPlausible(const Inquiry& inquiry, const Cast& cast) {
    const Index width = inquiry.rows().arePoints() ? 1 : inquiry.rows().extent.ny();
    const Index ids = std::ssize(inquiry.replay.sums) / width;
    bool emptied = false;
    for (const std::uint32_t bin : inquiry.replay.wrong) {
        const Index id = bin / width;
        if (cast.apply(id) == id) {
            continue;
        }
        if (!inquiry.isEmpty(bin) && (!cast.isSigned || cast.apply(id - ids) != id - ids)) {
            return false;
        }
        emptied = emptied || inquiry.replay.rowsIn(bin) != 0;
    }
    return emptied;
}

} // namespace

void suspectIndexOverflow(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    if (rows.arrays && rows.arrays->fromOffsets) {
        return;
    }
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
        if (isPlausible(inquiry, cast) &&
            inquiry.offer(
                {.finding = {.cause = Cause::IndexOverflow,
                             .explanation = std::format("The ids {}.", cast.description),
                             .fix = "Compute and store ids and offsets in integers of at least 32 bits, or "
                                    "64 for large arrays.",
                             .parameter = cast.bits == 0 ? Parameter{}
                                                         : Parameter{.name = "bits", .value = cast.bits}},
                 .effect = relocation(Relocation::Step::Cast, change)})) {
            return;
        }
    }
}

} // namespace segscope::diagnosis
