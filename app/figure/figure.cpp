#include "app/figure/figure.h"

#include "app/run/wording.h"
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

/// Segments and elements lie at their indices.
Range rangeOf(const RunResult& result) {
    const Shape shape = result.shape();
    const std::vector<UniformAxis> axes = result.axes();
    return {.x = axes.empty() ? Interval{.lo = 0, .hi = static_cast<double>(shape.nx())} : axes[0].interval(),
            .y = axes.size() < 2 ? Interval{.lo = 0, .hi = static_cast<double>(shape.ny())}
                                 : axes[1].interval()};
}

Kind kindFor(const Answer& answer) {
    if (!answer.values) {
        return Kind::Counts;
    }
    return answer.reduce == Reduce::Sum ? Kind::Sums : Kind::Levels;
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
    const ExactValue right = reference.values.exactAt(id);
    const ExactValue found = observed.values.exactAt(id);
    if (gapBetween(right, found) == 0) {
        return ValueGrid::empty;
    }
    return std::isnan(found - right)
               ? std::copysign(gapBetween(right, found), std::isnan(found.rounded) ? -1.0 : 1.0)
               : found - right;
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

Pane differencePane(const Setting& setting, std::span<const PaneValues> numbers, const RunResult& result,
                    const Difference& difference) {
    const QString observedName = QString::fromUtf8(result.nameOf(Role::Observed));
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
    // For an operator, "dropped" is already the word for bad ids.
    if (result.isOperator() || (lost == 0 && difference.bins != 0)) {
        pane.number = text(grouped(difference.bins));
        pane.caption = (result.isOperator() ? u"element"_s : u"bin"_s) +
                       (difference.bins == 1 ? u" differs"_s : u"s differ"_s);
    }
    return pane;
}

PaneValues valuesOf(const RunResult& result, const Answer& answer) {
    const bool onlySums = result.observed && !result.observed->answer.binnedIsKnown;
    const Values& values = answer.shown().values;
    // What stands in for an operator's empty minimum or maximum is no data, and would flatten the scale. Its
    // empty sum is a 0 like any other.
    const std::uint64_t filler = ops::emptySegment(answer.reduce, values.type);
    return {.rows = onlySums ? std::nullopt : std::optional(answer.ledger.binned),
            .total = answer.weights.value_or(WeightLedger{}).binned,
            .values = values,
            .counts = answer.rowCounts(),
            .filler = filler,
            .hasFiller = !result.isOperator() || filler != 0};
}

std::vector<Pane> panesOf(const RunResult& result, const Setting& setting) {
    std::vector<Pane> panes;
    std::vector<PaneValues> numbers;
    std::vector<std::shared_ptr<const ValueGrid>> grids;
    std::vector<const ValueGrid*> sides;
    result.forEachSide([&](Role role, const Side& side) {
        const PaneValues& own = numbers.emplace_back(valuesOf(result, side.answer));
        sides.push_back(grids.emplace_back(gridOf(setting, own)).get());
        const bool software = role == Role::Observed && result.device && result.device->software();
        panes.push_back({.kind = role == Role::Reference ? Panes::Cpu : Panes::Gpu,
                         .title = QString::fromUtf8(result.nameOf(role)) +
                                  (software ? u" (software driver)"_s : QString()),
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
        panes.push_back(differencePane(setting, numbers, result, *result.difference));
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
    const std::array heights{heightsOf(false), heightsOf(true)};
    for (Pane& pane : figure.panes) {
        pane.heights = heights[pane.kind == Panes::Difference ? 1 : 0];
    }
    figure.axes.heights = figure.panes.front().heights;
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

Figure figureOf(const RunResult& result, const Colouring& colouring) {
    const Answer& primary = result.primary().answer;
    const Setting setting{.shape = result.shape(),
                          .range = rangeOf(result),
                          .kind = kindFor(primary),
                          .quantity = text(describeQuantity(result)),
                          .rowsCaption = result.isOperator() ? u"rows used"_s : u"binned"_s,
                          .colouring = colouring};
    const auto labels = axisLabels(result);
    Figure figure{.verdict = primary.ledger.unaccounted() != 0 ? Verdict::Mismatch : result.verdict(),
                  .headline = text(headline(result)),
                  .evidence = text(evidence(result)),
                  .causes = text(listCauses(result.diagnosis)),
                  .diagnosis =
                      text(explain(result.diagnosis)).replace(QRegularExpression(u"`(\\w+)`"_s), u"‘\\1’"_s),
                  .footnotes = {text(describeSource(result))},
                  .axes = {.x = text(labels[0]),
                           .y = text(labels[1]),
                           .marks = {marksOf(result, 0), marksOf(result, 1)}},
                  .panes = panesOf(result, setting)};
    // An operator's evidence has its dropped rows already, and its result has no grid to describe or to add
    // up along.
    if (!result.isOperator()) {
        for (const std::string& sentence : result.remarks) {
            figure.evidence += u' ' + text(sentence);
        }
        figure.footnotes.append(text(describeGrid(result)));
        figure.charts = chartsOf(result, setting.range);
    }
    if (result.observed) {
        figure.footnotes.append(text(describeSubject(result)));
    }
    if (result.axes().size() == 1) {
        standAsBars(figure);
    }
    return figure;
}

} // namespace segscope
