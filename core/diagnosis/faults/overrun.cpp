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
    std::optional<std::uint64_t> source{}; ///< the row of data that it reads again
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
                      .description = rows.arePoints() ? "the last point again" : "the last id again",
                      .source = rows.dataRows() - 1});
    if (rows.weighted) {
        strays.push_back({.row = rows.at(0), .description = "the first row again", .source = 0});
    }
    return strays;
}

constexpr auto skipTheAdd = "Skip the add, and not only the load, where the index is n or more.";

/// The values that one idle lane adds: those of a whole row, where its thread takes one.
std::vector<Row> laneOf(const Inquiry& inquiry, const Stray& stray) {
    const Rows& rows = inquiry.rows();
    std::vector lane{stray.row};
    if (rows.arrays && rows.sharesIds() && rows.arrays->order.outer == 1) {
        lane.clear();
        for (std::uint64_t column = 0; column < rows.width(); ++column) {
            lane.push_back(stray.source ? rows.at(*stray.source * rows.width() + column)
                                        : Row{.iy = static_cast<std::int64_t>(column)});
        }
    }
    for (Row& row : lane) {
        row.value = inquiry.statistics.constant() ? inquiry.statistics.leastValue : row.value;
        row.ix = stray.row.ix;
    }
    return lane;
}

bool offerPaddedTail(const Inquiry& inquiry, const Stray& stray) {
    constexpr std::uint64_t minTellingLanes = 8; // fewer would match some number of warps by chance
    const std::vector<Row> lane = laneOf(inquiry, stray);
    const std::uint64_t count = inquiry.rows().count / lane.size();
    const Row& largest =
        *std::ranges::max_element(lane, {}, [](const Row& row) { return std::abs(row.value); });
    const std::uint32_t bin = inquiry.model.land(largest, inquiry.rows().extent);
    for (const std::uint64_t size : groupSizes()) {
        const std::uint64_t lanes = (size - count % size) % size;
        if (bin == nowhere || lanes == 0 ||
            !within(std::abs(largest.value) / 2, largest.value * static_cast<double>(lanes),
                    inquiry.excess(bin))) {
            continue;
        }
        Padding padding;
        for (std::uint64_t i = 0; i < lanes; ++i) {
            padding.rows.insert(padding.rows.end(), lane.begin(), lane.end());
        }
        const bool telling = isUsualGroupSize(size) || (size % warpLanes == 0 && lanes >= minTellingLanes);
        return inquiry.offer(
            {.finding =
                 {.cause = Cause::PaddedTail,
                  .explanation = std::format(
                      "{} leave {} past the end of the last group of {}. Each read {} and added it: {}.",
                      counted(count, lane.size() > 1 ? "row" : inquiry.rows().noun()), counted(lanes, "lane"),
                      grouped(size), stray.description, inquiry.example(bin)),
                  .fix = skipTheAdd,
                  .parameter = {.name = "group_size", .value = static_cast<std::int64_t>(size)},
                  .confidence = telling ? Confidence::Exact : Confidence::Likely},
             .effect = std::move(padding)});
    }
    return false;
}

/// Idle lanes may add a value that is in no row, such as a bias. Then only the place tells: segment 0, and no
/// other.
void offerPaddingOfAnyValue(const Inquiry& inquiry) {
    constexpr std::uint32_t minSegments = 4;
    constexpr double busyOverMean = 8;
    const Rows& rows = inquiry.rows();
    const std::vector<std::uint32_t>& wrong = inquiry.replay.wrong;
    const RowStatistics& values = inquiry.statistics;
    const double most = maxGroupThreads * std::max(values.greatestValue, -values.leastValue);
    // A busy segment 0 is also where any other fault would show first.
    const auto gained = [&](std::uint32_t bin) {
        return std::abs(inquiry.excess(bin)) < most && !inquiry.isEmpty(bin) &&
               (values.leastValue < 0 || inquiry.excess(bin) > 0) &&
               inquiry.replay.rowsIn(bin) <
                   busyOverMean * (1 + static_cast<double>(rows.count) / rows.extent.bins());
    };
    if (!inquiry.statistics.constant() && rows.arrays && rows.extent.nx() >= minSegments &&
        wrong.size() == rows.extent.ny() && wrong.back() < rows.extent.ny() &&
        rows.dataRows() % maxGroupThreads != 0 && std::ranges::all_of(wrong, gained)) {
        inquiry.offer({.finding = {.cause = Cause::PaddedTail,
                                   .explanation = std::format(
                                       "Only segment 0 differs: {}. That is where idle lanes add, if they "
                                       "load the id 0 and a value that is not 0, such as a bias.",
                                       inquiry.example(inquiry.worstBin())),
                                   .fix = skipTheAdd},
                       .effect = Signature{}});
    }
}

Fault longData(const Inquiry& inquiry, const Stray& stray, std::uint32_t bin, std::uint64_t length,
               const std::vector<double>& values, Confidence confidence) {
    const std::uint64_t count = inquiry.rows().count;
    Padding padding;
    for (const double value : values) {
        padding.rows.push_back(
            {.ix = stray.row.ix,
             .iy = static_cast<std::int64_t>(padding.rows.size() % inquiry.rows().extent.ny()),
             .value = value});
    }
    return {.finding = {.cause = Cause::LongData,
                        .explanation = std::format(
                            "`data` {} {} for {}. The reads past the last id gave {}, so {}.",
                            confidence == Confidence::Exact ? "has" : "may have", counted(length, "value"),
                            counted(count, "id"), stray.description, inquiry.example(bin)),
                        .fix = "Make `data` as long as `ids`.",
                        .parameter = {.name = "length", .value = static_cast<std::int64_t>(length)},
                        .confidence = confidence},
            .effect = std::move(padding)};
}

} // namespace

void suspectOverrun(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    if (rows.count == 0 || !inquiry.sumsPlainly() || inquiry.model.find<Prefix>() != nullptr ||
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
        const bool padded = offerPaddedTail(inquiry, stray);
        // Without a `data` array, its length is inferred from the surplus. Any surplus gives some length, so
        // that is proof only if it equals the number of bins.
        const double extra = inquiry.excess(bin);
        if (!data && !rows.arePoints() && rows.width() == 1 && extra >= 1 && extra < exactIntegerLimit &&
            extra == std::trunc(extra)) {
            const std::uint64_t length = rows.count + static_cast<std::uint64_t>(extra);
            if (const bool known = length == rows.extent.bins(); known || !padded) {
                inquiry.offer(longData(inquiry, stray, bin, length, {extra},
                                       known ? Confidence::Exact : Confidence::Likely));
            }
        }
    }
    offerPaddingOfAnyValue(inquiry);
}

} // namespace segscope::diagnosis
