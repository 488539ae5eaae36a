#include "app/figure/figure.h"

#include "app/figure/panes.h"
#include "app/run/versus.h"
#include "app/run/wording.h"

#include <QRegularExpression>

#include <cmath>
#include <format>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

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
    const Pane* chosen = isLone(choice) ? &panes.front() : pane(choice);
    return chosen != nullptr ? std::span(chosen, 1) : std::span<const Pane>(panes);
}

Figure figureOf(const RunResult& whole, const Colouring& colouring) {
    const auto words = &QString::fromStdString;
    // Engines that differ on either of two data sets matter more than how those do.
    const RunResult& result = whole.worst();
    const bool compares = whole.versus && result.verdict() != Verdict::Mismatch;
    const Ledger& ledger = result.primary().answer.ledger;
    const auto labels = axisLabels(result);
    Figure figure{.verdict = ledger.unaccounted() != 0 ? Verdict::Mismatch : result.verdict(),
                  .headline = words(headline(whole)),
                  .evidence = words(evidence(whole)),
                  .causes = words(listCauses(result.diagnosis)),
                  .diagnosis =
                      words(explain(result.diagnosis)).replace(QRegularExpression(u"`(\\w+)`"_s), u"‘\\1’"_s),
                  .footnotes = {words(describeSource(whole))},
                  .axes = {.x = words(labels[0]),
                           .y = words(labels[1]),
                           .rulers = {rulerOf(result, 0), rulerOf(result, 1)}},
                  .panes = compares ? panesOfSets(result, colouring) : panesOfEngines(result, colouring),
                  .binnedNothing = ledger.binned == 0 && !compares && !result.isOperator(),
                  .compares = compares};
    if (whole.versus) {
        figure.footnotes.append(words(describeSource(*whole.versus)));
        const auto [first, second] = namesOfSets(whole);
        figure.contrast = words(std::format("‘{}’ against ‘{}’", second, first));
        figure.verdict = compares ? Verdict::Unchecked : figure.verdict;
    } else if (result.file && figure.verdict != Verdict::Mismatch && !result.foreign) {
        figure.name = words(nameOfFiles(result));
        figure.marginals = marginalsOf(result.primary().answer, result.shape(), /*sums=*/false);
    }
    // An operator's evidence has its dropped rows already, and its result has no grid to describe or to add
    // up along.
    if (!result.isOperator()) {
        for (const std::string& sentence : whole.remarks) {
            figure.evidence += u' ' + words(sentence);
        }
        figure.footnotes.append(
            words(describeGrid(result) +
                  (colouring.minCount > 1
                       ? std::format("; bins with fewer than {} rows are not drawn", colouring.minCount)
                       : "")));
        figure.charts = chartsOf(result, figure.grid());
    }
    if (result.observed) {
        figure.footnotes.append(words(describeSubject(result)));
    }
    if (result.axes().size() == 1) {
        standAsBars(figure);
    }
    return figure;
}

} // namespace segscope
