#include "app/figure/panes.h"

#include "app/run/versus.h"
#include "app/run/wording.h"
#include "core/scatter/operation.h"
#include "core/support/text.h"

#include <cmath>
#include <format>
#include <numeric>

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
    const std::vector<Axis> axes = result.axes();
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

std::shared_ptr<const ValueGrid> gridOf(const RunResult& result, const Answer& answer,
                                        const Colouring& colouring) {
    const Values& exact = answer.shown().values;
    const std::span<const std::int64_t> counts = answer.rowCounts();
    // What stands in for an operator's empty minimum or maximum is no data, and would flatten the scale. Its
    // empty sum is a 0 like any other.
    const std::uint64_t filler = ops::emptySegment(answer.reduce, exact.type);
    const bool hasFiller = !result.isOperator() || filler != 0;
    const Answer& right = result.primary().answer;
    const bool hasInitial = result.arrays() != nullptr && result.arrays()->initial;
    const auto least = static_cast<std::int64_t>(std::max<std::uint64_t>(colouring.minCount, 1));
    std::vector<double> values = numbersOf<double>(exact);
    for (std::size_t id = 0; id < values.size(); ++id) {
        // An audited output's empty bins are those that are rightly so.
        const bool empty = result.foreign && counts.empty()
                               ? right.rowCounts()[id] == 0 && right.shown().values[id] == exact[id]
                               : hasFiller && exact[id] == filler;
        if (!hasInitial && (counts.empty() ? empty : counts[id] < least)) {
            values[id] = ValueGrid::empty;
        } else if (std::isnan(values[id])) {
            values[id] = ValueGrid::nan;
        }
    }
    ValueGrid grid{.shape = result.shape(),
                   .range = rangeOf(result),
                   .values = std::move(values),
                   .counts = answer.reduce == Reduce::Mean || answer.reduce == Reduce::Std ? answer.counts
                                                                                           : std::nullopt};
    for (std::size_t i = 0; const Axis& axis : result.axes()) {
        if (axis.uniform() == nullptr) {
            grid.uneven[i].emplace(axis);
        }
        ++i;
    }
    return std::make_shared<const ValueGrid>(std::move(grid));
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

/// In percentage points: the second's share of its total in each bin, less the first's.
std::vector<double> sharesOf(const Answer& first, const Answer& second) {
    const auto amountsOf = [](const Answer& answer) {
        const bool sums = answer.reduce == Reduce::Sum || !answer.counts;
        std::vector<double> amounts =
            numbersOf<double>(sums ? answer.shown().values : answer.counts.value_or(Array{}).values);
        const double total = std::reduce(amounts.begin(), amounts.end());
        std::ranges::transform(amounts, amounts.begin(),
                               [&](double amount) { return total == 0 ? 0 : 100 * amount / total; });
        return amounts;
    };
    std::vector<double> shares = amountsOf(first);
    std::ranges::transform(shares, amountsOf(second), shares.begin(),
                           [](double a, double b) { return a == 0 && b == 0 ? ValueGrid::empty : b - a; });
    return shares;
}

/// For the values of a difference pane, which lie as those of `like` do.
std::shared_ptr<const Bitmap> differenceBitmap(const ValueGrid& like, std::vector<double> values,
                                               const Colouring& colouring, Pooling pooling) {
    const auto grid =
        std::make_shared<const ValueGrid>(like.shape, like.range, std::move(values), like.uneven);
    if (colouring.difference == DifferenceKind::Mask) {
        return std::make_shared<const Bitmap>(grid, std::nullopt);
    }
    const Kind kind = colouring.difference == DifferenceKind::Ratio ? Kind::Ratios : Kind::Signed;
    return std::make_shared<const Bitmap>(
        grid, ColourScale(kind, std::array{grid.get()}, {.scale = colouring.scale}), pooling);
}

/// The highest of several means is no mean, and the farthest from 0 of several sums would turn noise into a
/// pattern.
Pooling poolingFor(const Answer& answer, const ColourScale& scale) {
    if (answer.reduce == Reduce::Min) {
        return Pooling::Lowest;
    }
    return answer.reduce == Reduce::Mean || answer.reduce == Reduce::Std || scale.diverges()
               ? Pooling::Mean
               : Pooling::Remarkable;
}

/// On one scale: with most samples gone, a blob looks the same on a scale of its own.
void colourAlike(std::span<Pane> panes, std::span<const std::shared_ptr<const ValueGrid>> grids,
                 const Answer& answer, const Colouring& colouring) {
    std::vector<const ValueGrid*> all(grids.size());
    std::ranges::transform(grids, all.begin(), [](const auto& grid) { return grid.get(); });
    const ColourScale shared(kindFor(answer), all, colouring);
    std::vector<double> levels;
    if (const std::optional<Contours>& contours = colouring.contours) {
        levels = contours->index() == 0 ? shared.levels(std::get<std::size_t>(*contours))
                                        : std::get<std::vector<double>>(*contours);
    }
    for (std::size_t i = 0; i < grids.size(); ++i) {
        panes[i].bitmap = std::make_shared<const Bitmap>(grids[i], shared, poolingFor(answer, shared));
        const bool hidden = colouring.minCount > 1 && answer.ledger.binned != 0;
        panes[i].notice = hidden ? u"No bin has %1 rows"_s.arg(colouring.minCount) : u"Every bin is empty"_s;
        panes[i].notice = panes[i].bitmap->filled() == 0 ? panes[i].notice : QString();
        panes[i].contours = levels.empty() ? std::vector<Contour>()
                                           : contoursOf(*grids[i], levels, answer.reduce <= Reduce::Sum);
    }
}

/// `reference` is the grid of the result's reference.
std::shared_ptr<const Bitmap> differenceOf(const RunResult& result, const Answer& observed,
                                           const ValueGrid& reference, const Difference& difference,
                                           const Colouring& colouring) {
    const DifferenceKind kind = colouring.difference;
    if (kind == DifferenceKind::Share) {
        return differenceBitmap(reference, sharesOf(result.primary().answer, observed), colouring,
                                Pooling::Remarkable);
    }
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
    return differenceBitmap(reference, std::move(values), colouring, Pooling::Remarkable);
}

Pane differencePane(const RunResult& result, const Answer& observed, const ValueGrid& reference,
                    const Difference& difference, const Colouring& colouring) {
    const QString observedName = QString::fromUtf8(result.nameOf(Role::Observed));
    const std::int64_t due = result.rowLedger(result.primary()).binned;
    const std::int64_t lost =
        observed.binnedIsKnown ? due - observed.ledger.binned / result.valuesPerRow() : 0;
    const std::array labels{observedName + u" − CPU"_s, observedName + u" ÷ CPU"_s, u"bins that differ"_s,
                            u"% of each total, "_s + observedName + u" − CPU"_s};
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

/// Of one bin. Where rows add up, an empty bin is a 0; a mean has nothing to be compared with.
double contrastAt(double first, double second, bool adds, DifferenceKind kind) {
    if (adds && !(ValueGrid::isEmpty(first) && ValueGrid::isEmpty(second))) {
        first = ValueGrid::isEmpty(first) ? 0 : first;
        second = ValueGrid::isEmpty(second) ? 0 : second;
    }
    const double contrast = kind == DifferenceKind::Ratio ? second / first : second - first;
    return std::isnan(contrast) || (kind == DifferenceKind::Mask && contrast == 0) ? ValueGrid::empty
                                                                                   : contrast;
}

Pane contrastPane(const RunResult& result, const ValueGrid& first, const ValueGrid& second,
                  const Colouring& colouring) {
    const Answer& one = result.primary().answer;
    const Answer& other = result.versus->primary().answer;
    const DifferenceKind kind = colouring.difference;
    const bool adds = one.reduce <= Reduce::Sum;
    std::vector<double> values =
        kind == DifferenceKind::Share ? sharesOf(one, other) : std::vector<double>(first.values.size());
    for (std::size_t id = 0; id < values.size(); ++id) {
        if (std::cmp_less(std::max(one.rowCounts()[id], other.rowCounts()[id]), colouring.minCount)) {
            values[id] = ValueGrid::empty;
        } else if (kind != DifferenceKind::Share) {
            // A count that is hidden for being small is still no 0.
            values[id] =
                adds ? contrastAt(one.rowCounts()[id] == 0 ? ValueGrid::empty
                                                           : one.shown().values.exactAt(id).rounded,
                                  other.rowCounts()[id] == 0 ? ValueGrid::empty
                                                             : other.shown().values.exactAt(id).rounded,
                                  adds, kind)
                     : contrastAt(first.values[id], second.values[id], adds, kind);
        }
    }
    const std::int64_t rows = other.ledger.binned - one.ledger.binned;
    const QString quantity = text(describeQuantity(result));
    const std::array labels{
        quantity + u", second − first"_s, quantity + u", second ÷ first"_s, u"bins that differ"_s,
        (one.reduce == Reduce::Sum ? u"% of sum"_s : u"% of rows"_s) + u", second − first"_s};
    return {.kind = Panes::Difference,
            .title = u"Second against first"_s,
            .number = text(grouped(std::abs(rows))),
            .caption = rows == 0 ? u"more rows"_s : text(describeChange(result)) + u" rows"_s,
            .notice = u"No bin to show"_s,
            .bitmap = differenceBitmap(first, std::move(values), colouring, Pooling::Mean),
            .scaleLabel = labels[static_cast<std::size_t>(kind)]};
}

} // namespace

std::vector<Pane> panesOfEngines(const RunResult& result, const Colouring& colouring) {
    std::vector<Pane> panes;
    std::vector<std::shared_ptr<const ValueGrid>> grids;

    const bool onlySums = result.observed && !result.observed->answer.binnedIsKnown;
    const QString rowsCaption =
        result.isOperator() ? u"rows used"_s
                            : QString::fromUtf8(result.ledgerUnit() == "value" ? "values binned" : "binned");
    result.forEachSide([&](Role role, const Side& side) {
        const Answer& answer = side.answer;
        grids.push_back(gridOf(result, answer, colouring));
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
    colourAlike(panes, grids, result.primary().answer, colouring);
    if (result.observed && result.difference) {
        panes.push_back(
            differencePane(result, result.observed->answer, *grids.front(), *result.difference, colouring));
    }
    return panes;
}

std::vector<Pane> panesOfSets(const RunResult& result, const Colouring& colouring) {
    std::vector<Pane> panes;
    std::vector<std::shared_ptr<const ValueGrid>> grids;
    for (std::size_t i = 0; const std::string& name : namesOfSets(result)) {
        const RunResult& set = i == 0 ? result : *result.versus;
        const bool checked = set.reference && set.observed;
        grids.push_back(gridOf(result, set.primary().answer, colouring));
        panes.push_back(
            {.kind = i == 0 ? Panes::Cpu : Panes::Gpu,
             .title = (i == 0 ? u"First: "_s : u"Second: "_s) + text(name),
             .number = text(grouped(set.primary().answer.ledger.binned)),
             .caption = checked ? u"binned; GPU "_s + text(grouped(set.observed->answer.ledger.binned))
                                : u"binned"_s,
             .scaleLabel = text(describeQuantity(result))});
        ++i;
    }
    colourAlike(panes, grids, result.primary().answer, colouring);
    panes.push_back(contrastPane(result, *grids[0], *grids[1], colouring));
    return panes;
}

} // namespace segscope
