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

std::shared_ptr<const ValueGrid> gridOf(const RunResult& result, const Answer& answer) {
    const Values& exact = answer.shown().values;
    const std::span<const std::int64_t> counts = answer.rowCounts();
    // What stands in for an operator's empty minimum or maximum is no data, and would flatten the scale. Its
    // empty sum is a 0 like any other.
    const std::uint64_t filler = ops::emptySegment(answer.reduce, exact.type);
    const bool hasFiller = !result.isOperator() || filler != 0;
    const Answer& right = result.primary().answer;
    const bool hasInitial = result.arrays() != nullptr && result.arrays()->initial;
    std::vector<double> values = numbersOf<double>(exact);
    for (std::size_t id = 0; id < values.size(); ++id) {
        // An audited output's empty bins are those that are rightly so.
        const bool empty = result.foreign && counts.empty()
                               ? right.rowCounts()[id] == 0 && right.shown().values[id] == exact[id]
                               : hasFiller && exact[id] == filler;
        if (!hasInitial && (counts.empty() ? empty : counts[id] == 0)) {
            values[id] = ValueGrid::empty;
        } else if (std::isnan(values[id])) {
            values[id] = ValueGrid::nan;
        }
    }
    return std::make_shared<const ValueGrid>(result.shape(), rangeOf(result), std::move(values));
}

/// Nothing where the sides agree. A gap that cannot be subtracted is drawn as the largest.
double gapAt(const Answer& reference, const Answer& observed, std::size_t id) {
    if (reference.shown().values[id] == observed.shown().values[id]) {
        // A bin that lost rows may yet have kept its value.
        return observed.rowCounts().empty() || reference.rowCounts()[id] == observed.rowCounts()[id]
                   ? ValueGrid::empty
                   : 0;
    }
    const ExactValue right = reference.shown().values.exactAt(id);
    const ExactValue found = observed.shown().values.exactAt(id);
    if (gapBetween(right, found) == 0) {
        return ValueGrid::empty;
    }
    return std::isnan(found - right)
               ? std::copysign(gapBetween(right, found), std::isnan(found.rounded) ? -1.0 : 1.0)
               : found - right;
}

/// `reference` is the grid of the result's reference.
std::shared_ptr<const Bitmap> differenceOf(const RunResult& result, const Answer& observed,
                                           const ValueGrid& reference, const Difference& difference,
                                           const Colouring& colouring) {
    const DifferenceKind kind = colouring.difference;
    std::vector<double> values(reference.values.size(), ValueGrid::empty);
    for (std::size_t id = 0; id < values.size() && (difference.bins != 0 || kind == DifferenceKind::Ratio);
         ++id) {
        const double gap = !difference.excused.empty() && difference.excused[id]
                               ? ValueGrid::empty
                               : gapAt(result.primary().answer, observed, id);
        const double right = reference.values[id];
        if (kind != DifferenceKind::Ratio) {
            values[id] = gap;
        } else if (ValueGrid::isEmpty(gap) || gap == 0) {
            values[id] = ValueGrid::isEmpty(right) ? ValueGrid::empty : 1;
        } else {
            values[id] = std::isfinite(right) && right != 0 ? 1 + gap / right
                                                            : std::numeric_limits<double>::infinity();
        }
    }
    const auto grid = std::make_shared<const ValueGrid>(reference.shape, reference.range, std::move(values));
    if (kind == DifferenceKind::Mask) {
        return std::make_shared<const Bitmap>(grid, std::nullopt);
    }
    return std::make_shared<const Bitmap>(
        grid, ColourScale(kind == DifferenceKind::Ratio ? Kind::Ratios : Kind::Signed, std::array{grid.get()},
                          {.scale = colouring.scale}));
}

Pane differencePane(const RunResult& result, const Answer& observed, const ValueGrid& reference,
                    const Difference& difference, const Colouring& colouring) {
    const QString observedName = QString::fromUtf8(result.nameOf(Role::Observed));
    const std::int64_t due = result.rowLedger(result.primary()).binned;
    const std::int64_t lost =
        observed.binnedIsKnown ? due - observed.ledger.binned / result.valuesPerRow() : 0;
    const std::array labels{observedName + u" − CPU"_s, observedName + u" ÷ CPU"_s, u"bins that differ"_s};
    Pane pane{.kind = Panes::Difference,
              .title = u"Difference"_s,
              .number = text(grouped(std::abs(lost))),
              .caption = lost == 0 ? u"dropped"_s
                                   : u"%1 (%2)"_s.arg(lost > 0 ? u"dropped"_s : u"invented"_s,
                                                      text(share(std::abs(lost), due))),
              .tone = difference.any() ? Verdict::Mismatch : Verdict::Match,
              .notice = difference.bins == 0 ? u"No bin differs"_s : QString(),
              .bitmap = differenceOf(result, observed, reference, difference, colouring),
              .scaleLabel = labels[static_cast<std::size_t>(colouring.difference)]};
    // For an operator, "dropped" is already the word for bad ids.
    if (result.isOperator() || (lost == 0 && difference.bins != 0)) {
        pane.number = text(grouped(difference.bins));
        pane.caption = (result.isOperator() ? u"element"_s : u"bin"_s) +
                       (difference.bins == 1 ? u" differs"_s : u"s differ"_s);
    }
    return pane;
}

std::vector<Pane> panesOf(const RunResult& result, const Colouring& colouring) {
    std::vector<Pane> panes;
    std::vector<std::shared_ptr<const ValueGrid>> grids;
    std::vector<const ValueGrid*> sides;
    const bool onlySums = result.observed && !result.observed->answer.binnedIsKnown;
    const QString rowsCaption =
        result.isOperator() ? u"rows used"_s
                            : QString::fromUtf8(result.ledgerUnit() == "value" ? "values binned" : "binned");
    result.forEachSide([&](Role role, const Side& side) {
        const Answer& answer = side.answer;
        sides.push_back(grids.emplace_back(gridOf(result, answer)).get());
        const bool software = role == Role::Observed && result.device && result.device->software();
        panes.push_back(
            {.kind = role == Role::Reference ? Panes::Cpu : Panes::Gpu,
             .title =
                 QString::fromUtf8(result.nameOf(role)) + (software ? u" (software driver)"_s : QString()),
             .number = text(onlySums ? formatAmount(answer.weights.value_or(WeightLedger{}).binned)
                                     : grouped(result.rowLedger(side).binned)),
             .caption = onlySums ? u"in all"_s : rowsCaption,
             .scaleLabel = text(describeQuantity(result))});
        if (onlySums && !answer.weights) {
            panes.back().number = text(grouped(answer.shown().values.count));
            panes.back().caption = u"bins"_s;
        }
    });
    // With most samples gone a blob looks the same on a scale of its own.
    const ColourScale shared(kindFor(result.primary().answer), sides, colouring);
    for (std::size_t i = 0; i < grids.size(); ++i) {
        panes[i].bitmap = std::make_shared<const Bitmap>(grids[i], shared);
        panes[i].notice = panes[i].bitmap->filled() == 0 ? u"Every bin is empty"_s : QString();
    }
    if (result.observed && result.difference) {
        panes.push_back(
            differencePane(result, result.observed->answer, *sides.front(), *result.difference, colouring));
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
                  .panes = panesOf(result, colouring)};
    // An operator's evidence has its dropped rows already, and its result has no grid to describe or to add
    // up along.
    if (!result.isOperator()) {
        for (const std::string& sentence : result.remarks) {
            figure.evidence += u' ' + text(sentence);
        }
        figure.footnotes.append(text(describeGrid(result)));
        figure.charts = chartsOf(result, rangeOf(result));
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
