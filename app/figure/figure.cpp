#include "app/figure/figure.h"

#include "app/analysis/wording.h"
#include "core/text.h"

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

/// More cells than a pane has pixels, and few enough to repaint quickly.
constexpr QSize rasterLimit(1024, 1024);

std::array<PaneAxis, 2> axesOf(const Result& result) {
    const Shape shape = shapeOf(result.binning);
    Range range{.x = {.lo = 0, .hi = static_cast<double>(shape.nx())},
                .y = {.lo = 0, .hi = static_cast<double>(shape.ny())}};
    if (const auto* plane = std::get_if<PlaneBinning>(&result.binning)) {
        range = {.x = plane->x.interval(), .y = plane->y.interval()};
    }
    const auto labels = axisLabels(result);
    return {PaneAxis{.interval = range.x, .label = QString::fromStdString(labels[0])},
            PaneAxis{.interval = range.y, .label = QString::fromStdString(labels[1])}};
}

void addSides(Figure& figure, const Result& result, const std::array<PaneAxis, 2>& axes) {
    const auto rasterOf = [](const std::optional<Side>& side) {
        return side ? shrink(side->histogram.grid, rasterLimit) : Raster{};
    };
    const Raster reference = rasterOf(result.reference);
    const Raster observed = rasterOf(result.observed);
    // With most samples gone a blob looks the same on a scale of its own.
    const ColourScale shared(ColourScale::Kind::Counts, std::array{&reference, &observed});

    const auto add = [&](const QString& title, const std::optional<Side>& side, const Raster& raster) {
        if (side) {
            const std::int64_t total = side->histogram.ledger.binned;
            figure.panes.push_back({.title = title,
                                    .number = QString::fromStdString(grouped(total)),
                                    .caption = u"binned"_s,
                                    .notice = total == 0 ? u"Every bin is empty"_s : QString(),
                                    .raster = raster,
                                    .scale = shared,
                                    .scaleLabel = u"rows per bin"_s,
                                    .x = axes[0],
                                    .y = axes[1]});
        }
    };
    add(u"CPU"_s, result.reference, reference);
    add(result.device && result.device->software() ? u"GPU (software driver)"_s : u"GPU"_s, result.observed,
        observed);
}

Pane differencePane(const Result& result, const Side& reference, const Side& observed,
                    const std::array<PaneAxis, 2>& axes) {
    const Raster raster = shrinkDifference(reference.histogram.grid, observed.histogram.grid, rasterLimit);
    const ColourScale scale(ColourScale::Kind::Signed, std::array{&raster});
    const std::int64_t lost = result.difference.value_or(Difference{}).dropped();
    const QString part = QString::fromStdString(share(std::abs(lost), reference.histogram.ledger.binned));
    return {.title = u"Difference"_s,
            .number = QString::fromStdString(grouped(std::abs(lost))),
            .caption =
                lost == 0 ? u"dropped"_s : u"%1 (%2)"_s.arg(lost > 0 ? u"dropped"_s : u"invented"_s, part),
            .tone = result.verdict(),
            .notice = raster.extreme == 0 ? u"No bin differs"_s : QString(),
            .raster = raster,
            .scale = scale,
            .scaleLabel = u"GPU − CPU"_s,
            .x = axes[0],
            .y = axes[1]};
}

} // namespace

Figure figureOf(const Result& result) {
    const bool lostRows = result.primary().histogram.ledger.unaccounted() != 0;
    Figure figure{.verdict = lostRows ? Verdict::Mismatch : result.verdict(),
                  .headline = QString::fromStdString(headline(result)),
                  .evidence = QString::fromStdString(evidence(result)),
                  .footnotes = {QString::fromStdString(describeSource(result)),
                                QString::fromStdString(describeGrid(result.binning))},
                  .panes = {}};
    if (result.device) {
        figure.footnotes.append(QString::fromStdString(describeGpu(result)));
    }
    const auto axes = axesOf(result);
    addSides(figure, result, axes);
    if (result.reference && result.observed) {
        figure.panes.push_back(differencePane(result, *result.reference, *result.observed, axes));
    }
    return figure;
}

} // namespace segscope
