// long-data and padded-tail: the kernel read past the last id, and all that it found went to one bin.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

namespace {

/// What a read past the end gives.
struct Stray {
    Row row;
    std::string_view description;
};

std::vector<Stray> straysOf(const Rows& rows) {
    std::vector<Stray> strays{{.row = {}, .description = "id 0"}};
    if (rows.arePoints()) {
        const bool hasY = rows.axes.size() > 1;
        strays.push_back({.row = {.ix = AxisIndexer(rows.axes[0]).indexOf(0),
                                  .iy = hasY ? AxisIndexer(rows.axes[1]).indexOf(0) : 0},
                          .description = hasY ? "the point (0, 0)" : "the point 0"});
    }
    strays.push_back({.row = rows.at(rows.count - 1),
                      .description = rows.arePoints() ? "the last point again" : "the last id again"});
    return strays;
}

bool offerPaddedTail(const Inquiry& inquiry, const Stray& stray, std::uint32_t bin) {
    constexpr std::uint64_t minTellingLanes = 8; // fewer would match some number of warps by chance
    const std::uint64_t count = inquiry.rows().count;
    const double value = inquiry.statistics.constant() ? inquiry.statistics.leastValue : stray.row.value;
    for (const std::uint64_t size : groupSizes()) {
        const std::uint64_t lanes = (size - count % size) % size;
        const double added = value * static_cast<double>(lanes);
        if (lanes == 0 || !within(std::abs(value) / 2, added, inquiry.excess(bin))) {
            continue;
        }
        const bool telling = isUsualGroupSize(size) || (size % warpLanes == 0 && lanes >= minTellingLanes);
        return inquiry.offer(
            {.finding =
                 {.cause = Cause::PaddedTail,
                  .explanation = std::format(
                      "{} leave {} past the end of the last group of {}. Each read {} and added it: {}.",
                      counted(count, inquiry.rows().noun()), counted(lanes, "lane"), grouped(size),
                      stray.description, inquiry.example(bin)),
                  .fix = "Skip the add, and not only the load, where the index is n or more.",
                  .parameter = {.name = "group_size", .value = static_cast<std::int64_t>(size)},
                  .confidence = telling ? Confidence::Exact : Confidence::Likely},
             .effect = Padding{.row = stray.row, .values = std::vector(lanes, value)}});
    }
    return false;
}

Fault longData(const Inquiry& inquiry, const Stray& stray, std::uint32_t bin, std::uint64_t length,
               std::vector<double> values, Confidence confidence) {
    const std::uint64_t count = inquiry.rows().count;
    return {.finding = {.cause = Cause::LongData,
                        .explanation = std::format(
                            "`data` {} {} for {}. The reads past the last id gave {}, so {}.",
                            confidence == Confidence::Exact ? "has" : "may have", counted(length, "value"),
                            counted(count, "id"), stray.description, inquiry.example(bin)),
                        .fix = "Make `data` as long as `ids`.",
                        .parameter = {.name = "length", .value = static_cast<std::int64_t>(length)},
                        .confidence = confidence},
            .effect = Padding{.row = stray.row, .values = std::move(values)}};
}

} // namespace

void suspectOverrun(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    if (rows.count == 0 || !inquiry.addsPlainly() || inquiry.model.find<Prefix>() != nullptr ||
        inquiry.model.find<Padding>() != nullptr) {
        return;
    }
    const std::optional<Values> data = rows.arrays ? rows.arrays->data : std::nullopt;
    for (const Stray& stray : straysOf(rows)) {
        const std::uint32_t bin = inquiry.model.land(stray.row, rows.extent);
        if (bin == nowhere || !inquiry.isWrong(bin)) {
            continue;
        }
        if (data && data->count > rows.count) {
            const Values surplus = data->slice(rows.count, data->count - rows.count);
            inquiry.offer(
                longData(inquiry, stray, bin, data->count, numbersOf<double>(surplus), Confidence::Exact));
            continue;
        }
        const bool padded = offerPaddedTail(inquiry, stray, bin);
        // Without a `data` array, its length is inferred from the surplus. Any surplus gives some length, so
        // that is proof only if it equals the number of bins.
        const double extra = inquiry.excess(bin);
        if (!data && !rows.arePoints() && extra >= 1 && extra < exactIntegerLimit &&
            extra == std::trunc(extra)) {
            const std::uint64_t length = rows.count + static_cast<std::uint64_t>(extra);
            if (const bool known = length == rows.extent.bins(); known || !padded) {
                inquiry.offer(longData(inquiry, stray, bin, length, {extra},
                                       known ? Confidence::Exact : Confidence::Likely));
            }
        }
    }
}

} // namespace segscope::diagnosis
