#include "core/audit/flow.h"

#include "core/audit/empty_bins.h"
#include "core/diagnosis/replay.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

Dimensions withBorder(Dimensions shape) {
    std::ranges::transform(shape, shape.begin(), [](std::uint64_t length) { return length + 2; });
    return shape;
}

/// What some libraries, such as Boost.Histogram, count as overflow.
struct Overflows {
    bool nan = false;
    bool upperEdge = false;
};

/// Moves an index onto the longer axis, and tells whether it is then in the border.
bool widen(std::int64_t& index, double coordinate, const Axis& axis, Overflows overflows) {
    const std::int64_t bins = axis.bins();
    const bool nan = index == diagnosis::noIndex;
    const bool overflow = nan ? overflows.nan : overflows.upperEdge && coordinate == axis.interval().hi;
    if (overflow || !nan) {
        index = (overflow ? bins : std::clamp<std::int64_t>(index, -1, bins)) + 1;
    }
    return index == 0 || index > bins;
}

/// The rows that lie outside the range, on the larger grid.
diagnosis::Rows borderRows(diagnosis::Rows rows, Shape whole, Overflows overflows) {
    rows.read = [read = rows.read, axes = rows.axes, overflows](std::uint64_t first,
                                                                std::span<diagnosis::Row> block) {
        read(first, block);
        for (diagnosis::Row& row : block) {
            const bool alongX = widen(row.ix, row.x, axes.front(), overflows);
            const bool alongY = axes.size() > 1 && widen(row.iy, row.y, axes.back(), overflows);
            row.skipped = row.skipped || (!alongX && !alongY);
        }
    };
    rows.extent = whole;
    return rows;
}

void addWrongBins(Difference& difference, const diagnosis::Replay& border) {
    difference.bins += std::ssize(border.wrong);
    if (difference.weight) {
        difference.weight = {.missing = difference.weight->missing + border.missing,
                             .surplus = difference.weight->surplus + border.surplus};
    } else {
        difference.missing += std::llround(border.missing);
        difference.surplus += std::llround(border.surplus);
    }
}

} // namespace

Array withoutBorder(const Array& output, const Dimensions& inner) {
    const std::uint64_t pitch = inner.back() + 2;
    const std::uint64_t first = inner.size() == 1 ? 1 : pitch + 1;
    const Array rest{.shape = {},
                     .values = output.values.slice(first, output.values.count - first),
                     .owner = output.owner};
    return restrided(rest, inner, inner.size() == 1 ? Dimensions{1} : Dimensions{pitch, 1});
}

void judgeBorder(Judgement& judgement, diagnosis::Evidence evidence, ObservedArray observed, bool yFirst,
                 const Tolerance& tolerance, const Progress& progress) {
    const diagnosis::Rows rows = evidence.rows;
    const bool planar = rows.axes.size() > 1;
    const Shape whole(rows.extent.nx() + 2, planar ? rows.extent.ny() + 2 : 1);
    const OutputOrder order{
        .shape = withBorder(evidence.order.shape), .outer = yFirst ? whole.ny() : 1, .segments = whole.nx()};
    observed.array = order.toOwn(observed.array);
    const auto inBorder = [&](std::size_t bin) {
        const std::size_t x = bin / whole.ny();
        const std::size_t y = bin % whole.ny();
        return x == 0 || x + 1 == whole.nx() || (planar && (y == 0 || y + 1 == whole.ny()));
    };
    evidence.observed = numbersOf<double>(observed.array.values);
    const diagnosis::RowStatistics statistics(rows, progress);
    const auto replayOf = [&](Overflows overflows) {
        evidence.rows = borderRows(rows, whole, overflows);
        const diagnosis::Replay landed(evidence, statistics, {}, progress);
        const double empty =
            tolerance.empty.value_or(emptyValueOf(observed, rows.reduction.reduce, [&](std::size_t bin) {
                return inBorder(bin) && landed.rowsIn(bin) == 0;
            }));
        evidence.rows.reduction.empty = empty;
        for (std::size_t bin = 0; bin < whole.bins(); ++bin) {
            evidence.observed[bin] = inBorder(bin) ? evidence.observed[bin] : empty;
        }
        diagnosis::Replay replay(evidence, statistics, {}, landed, {});
        if (tolerance.exact || tolerance.isNumeric()) {
            replay.holdTo(evidence, [&](double right) {
                return tolerance.exact ? evidence.precision.halfUlp(right)
                                       : evidence.absolute + evidence.relative * std::abs(right);
            });
        }
        return replay;
    };
    std::vector<Finding>& findings = judgement.diagnosis.findings;
    const bool openEdge = std::ranges::count(findings, Cause::OpenUpperEdge, &Finding::cause) != 0;
    const diagnosis::Replay right = replayOf({});
    if (right.wrong.empty()) {
        return;
    }

    const std::uint32_t bin = right.wrong.front();
    Difference& difference = judgement.difference;
    addWrongBins(difference, right);
    difference.worst = difference.worst.value_or(
        DifferingBin{.place = order.placeOf(bin),
                     .type = ElementType::Float64,
                     .reference = std::bit_cast<std::uint64_t>(right.sums[bin]),
                     .observed = std::bit_cast<std::uint64_t>(evidence.observed[bin])});
    judgement.sensitivity.reset();
    if (openEdge && replayOf({.upperEdge = true}).wrong.empty()) {
        return;
    }
    const std::string example =
        std::format("bin {} holds {} in place of {}", formatPlace(order.placeOf(bin)),
                    formatAmount(evidence.observed[bin]), formatAmount(right.sums[bin]));
    const Relation relation = findings.empty() ? Relation::First : Relation::And;
    if (statistics.nan != 0 && replayOf({.nan = true, .upperEdge = openEdge}).wrong.empty()) {
        findings.push_back({.cause = Cause::NanBinned,
                            .explanation = std::format("A NaN was counted as overflow, so {}.", example),
                            .fix = "Drop the points that have a NaN before they are binned.",
                            .relation = relation});
    } else {
        findings.push_back(
            {.explanation = std::format("The underflow and overflow bins differ in {}; {}.",
                                        counted(right.wrong.size(), "place"), example),
             .fix = "Check that the first bin on each axis is the underflow, and the last the overflow.",
             .confidence = Confidence::Unexplained,
             .relation = relation});
    }
}

} // namespace segscope
