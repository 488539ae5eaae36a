#include "app/figure/figure.h"

#include "app/analysis/op_wording.h"
#include "app/analysis/wording.h"
#include "core/ops/outcome.h"
#include "core/text.h"

#include <cmath>
#include <utility>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;
using Kind = ColourScale::Kind;

/// More cells than a pane has pixels, and few enough to repaint quickly.
constexpr QSize rasterLimit(1024, 1024);

/// One engine's numbers.
struct Sheet {
    std::optional<std::int64_t> rows; ///< none where only the sums are known
    Values values;
    std::span<const std::int64_t> counts{}; ///< for a heatmap
    std::function<bool(std::size_t id)> isEmpty;

    [[nodiscard]] double drawn(std::size_t id) const {
        if (isEmpty(id)) {
            return Raster::empty;
        }
        return formatOf(values.type).isNan(values[id])
                   ? Raster::nan
                   : static_cast<double>(numberOf(values[id], values.type));
    }
};

/// What the panes of a figure have in common.
struct Setting {
    QSize size;
    Kind kind = Kind::Counts;
    QString quantity;
    QString rowsCaption;
    PaneAxis x;
    PaneAxis y;
};

/// Nothing where the sheets agree. A gap that cannot be subtracted is drawn as the largest.
double gapAt(const Sheet& reference, const Sheet& observed, std::size_t id) {
    if (reference.values[id] == observed.values[id]) {
        // A bin that lost rows may yet have kept its value.
        return observed.counts.empty() || reference.counts[id] == observed.counts[id] ? Raster::empty : 0;
    }
    const auto gap = static_cast<double>(numberOf(observed.values[id], observed.values.type) -
                                         numberOf(reference.values[id], reference.values.type));
    return std::isnan(gap) ? (observed.isEmpty(id) ? -1 : 1) * std::numeric_limits<double>::infinity() : gap;
}

Pane differencePane(const Setting& setting, const Sheet& reference, const Sheet& observed,
                    const Difference& difference, const QString& observedName) {
    const Raster raster = shrink(
        setting.size,
        [&](std::size_t id) {
            return !difference.excused.empty() && difference.excused[id] ? Raster::empty
                                                                         : gapAt(reference, observed, id);
        },
        rasterLimit);
    const std::int64_t lost = observed.rows ? reference.rows.value_or(0) - *observed.rows : 0;
    const QString part = QString::fromStdString(share(std::abs(lost), reference.rows.value_or(0)));
    const bool byBins = lost == 0 && difference.bins != 0;
    QString caption =
        lost == 0 ? u"dropped"_s : u"%1 (%2)"_s.arg(lost > 0 ? u"dropped"_s : u"invented"_s, part);
    if (byBins) {
        caption = difference.bins == 1 ? u"bin differs"_s : u"bins differ"_s;
    }
    return {.title = u"Difference"_s,
            .number = QString::fromStdString(grouped(byBins ? difference.bins : std::abs(lost))),
            .caption = caption,
            .tone = difference.any() ? Verdict::Mismatch : Verdict::Match,
            .notice = raster.filled == 0 ? u"No bin differs"_s : QString(),
            .raster = raster,
            .scale = ColourScale(Kind::Signed, std::array{&raster}),
            .scaleLabel = observedName + u" − CPU"_s,
            .x = setting.x,
            .y = setting.y};
}

template <class SideType>
std::vector<Pane> panesOf(const Compared<SideType>& result, const Setting& setting, const auto& sheetOf) {
    std::vector<QString> titles;
    std::vector<Sheet> sheets;
    std::array<Raster, 2> rasters;
    result.forEachSide([&](std::string_view engine, const SideType& side) {
        const bool software = engine == "GPU" && result.device && result.device->software();
        titles.push_back(QString::fromUtf8(engine) + (software ? u" (software driver)"_s : QString()));
        const Sheet& sheet = sheets.emplace_back(sheetOf(side));
        rasters[sheets.size() - 1] =
            shrink(setting.size, [&](std::size_t id) { return sheet.drawn(id); }, rasterLimit);
    });
    // With most samples gone a blob looks the same on a scale of its own.
    const ColourScale shared(setting.kind, std::array<const Raster*, 2>{&rasters.front(), &rasters.back()});

    std::vector<Pane> panes;
    panes.reserve(3);
    for (std::size_t i = 0; i < sheets.size(); ++i) {
        panes.push_back({.title = titles[i],
                         .number = QString::fromStdString(sheets[i].rows ? grouped(*sheets[i].rows) : "?"),
                         .caption = setting.rowsCaption,
                         .notice = rasters[i].filled == 0 ? u"Every bin is empty"_s : QString(),
                         .raster = rasters[i],
                         .scale = shared,
                         .scaleLabel = setting.quantity,
                         .x = setting.x,
                         .y = setting.y});
    }
    if (result.difference) {
        panes.push_back(differencePane(setting, sheets.front(), sheets.back(), *result.difference,
                                       QString::fromUtf8(result.observedName())));
    }
    return panes;
}

Kind kindFor(Reduce reduce) {
    if (reduce == Reduce::Count) {
        return Kind::Counts;
    }
    return reduce == Reduce::Sum ? Kind::Sums : Kind::Levels;
}

PaneAxis indexAxis(int length, const std::string& label) {
    return {.interval = {.lo = 0, .hi = static_cast<double>(length)},
            .label = QString::fromStdString(label),
            .gaps = std::min(length, PaneAxis{}.gaps)};
}

} // namespace

Figure figureOf(const Result& result) {
    const Histogram& primary = result.primary().histogram;
    const QSize size(static_cast<int>(primary.grid.shape().nx()),
                     static_cast<int>(primary.grid.shape().ny()));
    const auto labels = axisLabels(result);
    Setting setting{.size = size,
                    .kind = kindFor(primary.reduce),
                    .quantity = QString::fromStdString(describeQuantity(result)),
                    .rowsCaption = u"binned"_s,
                    .x = indexAxis(size.width(), labels[0]),
                    .y = indexAxis(size.height(), labels[1])};
    if (const PlaneBinning* plane = result.plane()) {
        setting.x = {.interval = plane->x.interval(), .label = setting.x.label};
        setting.y = {.interval = plane->y.interval(), .label = setting.y.label};
    }
    const auto sheetOf = [](const Side& side) {
        return Sheet{.rows = side.histogram.known == Known::Values
                                 ? std::nullopt
                                 : std::optional(side.histogram.ledger.binned),
                     .values = side.histogram.shown().values,
                     .counts = side.histogram.known == Known::Rows ? side.histogram.grid.counts()
                                                                   : std::span<const std::int64_t>(),
                     .isEmpty = [&side](std::size_t id) { return side.histogram.isEmpty(id); }};
    };
    Figure figure{.verdict = primary.ledger.unaccounted() != 0 ? Verdict::Mismatch : result.verdict(),
                  .headline = QString::fromStdString(headline(result)),
                  .evidence = QString::fromStdString(evidence(result)),
                  .causes = QString::fromStdString(listCauses(result.diagnosis)),
                  .diagnosis = QString::fromStdString(explain(result.diagnosis)),
                  .footnotes = {QString::fromStdString(describeSource(result)),
                                QString::fromStdString(describeGrid(result))},
                  .panes = panesOf(result, setting, sheetOf)};
    if (result.observed) {
        figure.footnotes.append(QString::fromStdString(describeSubject(result)));
    }
    return figure;
}

Figure figureOf(const OpResult& result, QSize size) {
    const ops::Operation& operation = result.request.operation;
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    const bool folded =
        operation.resultShape.size() != 2 || std::cmp_not_equal(operation.resultShape[0], size.width());
    const std::string height = std::to_string(size.height());
    const Setting setting{.size = size,
                          .kind = scatter != nullptr ? kindFor(scatter->reduce) : Kind::Levels,
                          .quantity =
                              QString::fromUtf8(scatter != nullptr ? nameOf(scatter->reduce) : "value"),
                          .rowsCaption = u"rows used"_s,
                          .x = indexAxis(size.width(), folded ? "index div " + height : "axis 0"),
                          .y = indexAxis(size.height(), folded ? "index mod " + height : "axis 1")};
    // What stands in for an empty segment is no data, and would flatten the scale.
    const std::uint64_t filler =
        scatter != nullptr ? ops::emptySegment(scatter->reduce, operation.resultType()) : 0;
    const auto sheetOf = [&](const OpSide& side) {
        const Values& values = side.outcome.result.values;
        return Sheet{.rows = side.outcome.ledger.binned, .values = values, .isEmpty = [=](std::size_t id) {
                         return scatter != nullptr && values[id] == filler;
                     }};
    };
    Figure figure{.verdict = result.verdict(),
                  .headline = QString::fromStdString(headline(result)),
                  .evidence = QString::fromStdString(evidence(result)),
                  .causes = QString::fromStdString(listCauses(result.diagnosis)),
                  .diagnosis = QString::fromStdString(explain(result.diagnosis)),
                  .footnotes = {QString::fromStdString(std::string(result.request.op->name) + " of " +
                                                       describeArray(operation.data))},
                  .panes = panesOf(result, setting, sheetOf)};
    if (result.difference) {
        // Here "dropped" is already the word for bad ids.
        figure.panes.back().number = QString::fromStdString(grouped(result.difference->bins));
        figure.panes.back().caption =
            result.difference->bins == 1 ? u"element differs"_s : u"elements differ"_s;
    }
    if (result.device) {
        figure.footnotes.append(QString::fromStdString(result.device->label()));
    }
    return figure;
}

} // namespace segscope
