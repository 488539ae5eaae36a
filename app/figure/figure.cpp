#include "app/figure/figure.h"

#include "app/run/op_wording.h"
#include "app/run/wording.h"
#include "core/scatter/outcome.h"
#include "core/support/text.h"

#include <QRegularExpression>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;
using Kind = ColourScale::Kind;

QString text(const std::string& words) {
    return QString::fromStdString(words);
}

/// One engine's numbers.
struct PaneValues {
    std::optional<std::int64_t> rows; ///< none where only the sums are known
    double total = 0;                 ///< of the sums
    Values values;
    std::span<const std::int64_t> counts{}; ///< where they are known
    std::uint64_t filler = 0;               ///< without counts, what an empty bin holds
    bool hasFiller = true;
};

/// What the panes of a figure have in common.
struct Setting {
    Shape shape;
    Range range;
    Kind kind = Kind::Counts;
    QString quantity;
    QString rowsCaption;
    Colouring colouring;
};

Range indexRange(Shape shape) {
    return {.x = {.lo = 0, .hi = static_cast<double>(shape.nx())},
            .y = {.lo = 0, .hi = static_cast<double>(shape.ny())}};
}

Kind kindFor(Reduce reduce) {
    if (reduce == Reduce::Count) {
        return Kind::Counts;
    }
    return reduce == Reduce::Sum ? Kind::Sums : Kind::Levels;
}

std::shared_ptr<const ValueGrid> gridOf(const Setting& setting, const PaneValues& numbers) {
    std::vector<double> values = numbersOf<double>(numbers.values);
    for (std::size_t id = 0; id < values.size(); ++id) {
        if (numbers.counts.empty() ? numbers.hasFiller && numbers.values[id] == numbers.filler
                                   : numbers.counts[id] == 0) {
            values[id] = ValueGrid::empty;
        } else if (std::isnan(values[id])) {
            values[id] = ValueGrid::nan;
        }
    }
    return std::make_shared<const ValueGrid>(setting.shape, setting.range, std::move(values));
}

/// Nothing where the sides agree. A gap that cannot be subtracted is drawn as the largest.
double gapAt(const PaneValues& reference, const PaneValues& observed, std::size_t id) {
    if (reference.values[id] == observed.values[id]) {
        // A bin that lost rows may yet have kept its value.
        return observed.counts.empty() || reference.counts[id] == observed.counts[id] ? ValueGrid::empty : 0;
    }
    const long double right = numberOf(reference.values[id], reference.values.type);
    const long double found = numberOf(observed.values[id], observed.values.type);
    if (gapBetween(right, found) == 0) {
        return ValueGrid::empty;
    }
    return static_cast<double>(std::isnan(found - right)
                                   ? std::copysign(gapBetween(right, found), std::isnan(found) ? -1.0L : 1.0L)
                                   : found - right);
}

/// `sides` are the grids of `numbers`.
std::shared_ptr<const Bitmap> differenceOf(const Setting& setting, std::span<const PaneValues> numbers,
                                           std::span<const ValueGrid* const> sides,
                                           const Difference& difference) {
    const DifferenceKind kind = setting.colouring.difference;
    std::vector<double> values(setting.shape.bins(), ValueGrid::empty);
    for (std::size_t id = 0; id < values.size() && (difference.bins != 0 || kind == DifferenceKind::Ratio);
         ++id) {
        const double gap = !difference.excused.empty() && difference.excused[id]
                               ? ValueGrid::empty
                               : gapAt(numbers[0], numbers[1], id);
        const double right = sides[0]->values[id];
        if (kind != DifferenceKind::Ratio) {
            values[id] = gap;
        } else if (ValueGrid::isEmpty(gap) || gap == 0) {
            values[id] = ValueGrid::isEmpty(right) ? ValueGrid::empty : 1;
        } else {
            values[id] = std::isfinite(right) && right != 0 ? 1 + gap / right
                                                            : std::numeric_limits<double>::infinity();
        }
    }
    const auto grid = std::make_shared<const ValueGrid>(setting.shape, setting.range, std::move(values));
    if (kind == DifferenceKind::Mask) {
        return std::make_shared<const Bitmap>(grid, std::nullopt);
    }
    return std::make_shared<const Bitmap>(
        grid, ColourScale(kind == DifferenceKind::Ratio ? Kind::Ratios : Kind::Signed, std::array{grid.get()},
                          {.scale = setting.colouring.scale}));
}

Pane differencePane(const Setting& setting, std::span<const PaneValues> numbers, const Difference& difference,
                    const QString& observedName) {
    const std::int64_t due = numbers[0].rows.value_or(0);
    const std::int64_t lost = due - numbers[1].rows.value_or(due);
    const std::array labels{observedName + u" − CPU"_s, observedName + u" ÷ CPU"_s, u"bins that differ"_s};
    Pane pane{.kind = Panes::Difference,
              .title = u"Difference"_s,
              .number = text(grouped(std::abs(lost))),
              .caption = lost == 0 ? u"dropped"_s
                                   : u"%1 (%2)"_s.arg(lost > 0 ? u"dropped"_s : u"invented"_s,
                                                      text(share(std::abs(lost), due))),
              .tone = difference.any() ? Verdict::Mismatch : Verdict::Match,
              .notice = difference.bins == 0 ? u"No bin differs"_s : QString(),
              .scaleLabel = labels[static_cast<std::size_t>(setting.colouring.difference)]};
    if (lost == 0 && difference.bins != 0) {
        pane.number = text(grouped(difference.bins));
        pane.caption = difference.bins == 1 ? u"bin differs"_s : u"bins differ"_s;
    }
    return pane;
}

template <class SideType>
std::vector<Pane> panesOf(const Compared<SideType>& result, const Setting& setting,
                          const auto& numbersOfSide) {
    std::vector<Pane> panes;
    std::vector<PaneValues> numbers;
    std::vector<std::shared_ptr<const ValueGrid>> grids;
    std::vector<const ValueGrid*> sides;
    result.forEachSide([&](std::string_view name, const SideType& side) {
        const PaneValues& own = numbers.emplace_back(numbersOfSide(side));
        sides.push_back(grids.emplace_back(gridOf(setting, own)).get());
        const bool software = name == "GPU" && result.device && result.device->software();
        panes.push_back({.kind = name == "CPU" ? Panes::Cpu : Panes::Gpu,
                         .title = QString::fromUtf8(name) + (software ? u" (software driver)"_s : QString()),
                         .number = text(own.rows ? grouped(*own.rows) : formatAmount(own.total)),
                         .caption = own.rows ? setting.rowsCaption : u"in all"_s,
                         .scaleLabel = setting.quantity});
    });
    // With most samples gone a blob looks the same on a scale of its own.
    const ColourScale shared(setting.kind, sides, setting.colouring);
    for (std::size_t i = 0; i < grids.size(); ++i) {
        panes[i].bitmap = std::make_shared<const Bitmap>(grids[i], shared);
        panes[i].notice = panes[i].bitmap->filled() == 0 ? u"Every bin is empty"_s : QString();
    }
    if (result.difference) {
        panes.push_back(
            differencePane(setting, numbers, *result.difference, QString::fromUtf8(result.observedName())));
        panes.back().bitmap = differenceOf(setting, numbers, sides, *result.difference);
    }
    return panes;
}

/// The two sides share a scale, as their colours do.
void standAsBars(Figure& figure) {
    const auto heightsOf = [&](bool difference) {
        Interval extent{.lo = 0, .hi = 0};
        for (const Pane& pane : figure.panes) {
            for (const double value : pane.bitmap->grid().values) {
                if ((pane.kind == Panes::Difference) == difference && std::isfinite(value)) {
                    widen(extent, value);
                }
            }
        }
        return spanning(extent);
    };
    for (Pane& pane : figure.panes) {
        pane.heights = heightsOf(pane.kind == Panes::Difference);
    }
    figure.axes.heights = figure.panes.front().heights;
}

Figure wordsOf(const auto& result) {
    return {.verdict = result.verdict(),
            .headline = text(headline(result)),
            .evidence = text(evidence(result)),
            .causes = text(listCauses(result.diagnosis)),
            .diagnosis =
                text(explain(result.diagnosis)).replace(QRegularExpression(u"`(\\w+)`"_s), u"‘\\1’"_s),
            .footnotes = {}};
}

} // namespace

const Pane* Figure::pane(Panes kind) const {
    const auto found = std::ranges::find(panes, kind, &Pane::kind);
    return found != panes.end() ? &*found : nullptr;
}

std::span<const Pane> Figure::panesFor(Panes choice) const {
    const Pane* chosen = pane(choice);
    return chosen != nullptr ? std::span(chosen, 1) : std::span<const Pane>(panes);
}

Figure figureOf(const Result& result, const Colouring& colouring) {
    const Histogram& primary = result.primary().histogram;
    const PlaneBinning* plane = result.plane();
    const Setting setting{.shape = result.shape(),
                          .range = plane != nullptr
                                       ? Range{.x = plane->x.interval(), .y = plane->y.interval()}
                                       : indexRange(result.shape()),
                          .kind = kindFor(primary.reduce),
                          .quantity = text(describeQuantity(result)),
                          .rowsCaption = u"binned"_s,
                          .colouring = colouring};
    const bool onlySums = result.observed && result.observed->histogram.known == Known::Values;
    const auto numbersOfSide = [&](const Side& side) {
        const Histogram& histogram = side.histogram;
        return PaneValues{.rows = onlySums ? std::nullopt : std::optional(histogram.ledger.binned),
                          .total = histogram.weights.value_or(WeightLedger{}).binned,
                          .values = histogram.shown().values,
                          .counts = histogram.known == Known::Rows ? histogram.grid.counts()
                                                                   : std::span<const std::int64_t>()};
    };

    Figure figure = wordsOf(result);
    figure.verdict = primary.ledger.unaccounted() != 0 ? Verdict::Mismatch : result.verdict();
    figure.footnotes = {text(describeSource(result)), text(describeGrid(result))};
    for (const std::string& sentence : remarksOnRows(result)) {
        figure.evidence += u' ' + text(sentence);
    }
    if (result.observed) {
        figure.footnotes.append(text(describeSubject(result)));
    }
    const auto labels = axisLabels(result);
    figure.axes = {
        .x = text(labels[0]), .y = text(labels[1]), .marks = {marksOf(result, 0), marksOf(result, 1)}};
    figure.panes = panesOf(result, setting, numbersOfSide);
    if (result.xAlone()) {
        standAsBars(figure);
    }
    figure.charts = chartsOf(result, setting.range);
    return figure;
}

Figure figureOf(const OpResult& result, Shape shape, const Colouring& colouring) {
    const ops::Operation& operation = result.request.operation;
    const auto* scatter = std::get_if<ops::Scatter>(&operation.step);
    const Setting setting{.shape = shape,
                          .range = indexRange(shape),
                          .kind = scatter != nullptr ? kindFor(scatter->reduce) : Kind::Levels,
                          .quantity =
                              QString::fromUtf8(scatter != nullptr ? nameOf(scatter->reduce) : "value"),
                          .rowsCaption = u"rows used"_s,
                          .colouring = colouring};
    // What stands in for an empty minimum or maximum is no data, and would flatten the scale. An empty sum is
    // a 0 like any other.
    const std::uint64_t filler =
        scatter != nullptr ? ops::emptySegment(scatter->reduce, operation.resultType()) : 0;
    const auto numbersOfSide = [&](const OpSide& side) {
        return PaneValues{.rows = side.outcome.ledger.binned,
                          .values = side.outcome.result.values,
                          .filler = filler,
                          .hasFiller = filler != 0};
    };

    Figure figure = wordsOf(result);
    figure.footnotes = {text(std::string(result.request.op->name) + " of " + describeArray(operation.data))};
    if (result.device) {
        figure.footnotes.append(text(result.device->label()));
    }
    const bool folded = operation.resultShape.size() != 2 || operation.resultShape[0] != shape.nx();
    figure.axes = {.x = folded ? u"index div %1"_s.arg(shape.ny()) : u"axis 0"_s,
                   .y = folded ? u"index mod %1"_s.arg(shape.ny()) : u"axis 1"_s,
                   .marks = {Marks::WholeNumbers, Marks::WholeNumbers}};
    figure.panes = panesOf(result, setting, numbersOfSide);
    if (result.difference) {
        // Here "dropped" is already the word for bad ids.
        figure.panes.back().number = text(grouped(result.difference->bins));
        figure.panes.back().caption =
            result.difference->bins == 1 ? u"element differs"_s : u"elements differ"_s;
    }
    return figure;
}

} // namespace segscope
