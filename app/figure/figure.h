#pragma once

#include "app/figure/bitmap.h"
#include "app/figure/charts.h"
#include "app/figure/contours.h"
#include "app/run/result.h"

#include <QStringList>

namespace segscope {

/// One heatmap with its heading, ready to paint at any size.
struct Pane {
    Panes kind = Panes::Cpu;
    QString title;
    QString number{};                  ///< shown large
    QString caption{};                 ///< beside the number
    Verdict tone = Verdict::Unchecked; ///< colours the number
    QString notice{};                  ///< written across the plot
    std::shared_ptr<const Bitmap> bitmap{};
    QString scaleLabel{};
    std::vector<Contour> contours{};
    Interval heights{}; ///< of its bars
    bool stale = false; ///< it is of an earlier run
};

/// How the axes of every pane are labelled.
struct PaneAxes {
    QString x;
    QString y;
    std::array<Ruler, 2> rulers{};
    std::optional<Interval> heights{}; ///< with x alone, bins are bars, and this is what the tallest need
};

/// What is drawn of a result. Making one reads every bin; painting it does not.
struct Figure {
    Verdict verdict = Verdict::Unchecked; ///< colours the headline
    QString headline;
    QString evidence;
    QString causes;    ///< their names; empty where there is no mismatch
    QString diagnosis; ///< their evidence, and the fixes
    QStringList footnotes;
    PaneAxes axes{};
    std::vector<Pane> panes{}; ///< CPU, GPU and difference, less those that did not run
    std::vector<Chart> charts{};

    bool binnedNothing = false;
    bool compares = false; ///< two data sets, and not two engines
    /// Of a file that has one plot to show, since its engines do not differ; otherwise empty.
    QString name{};
    QString contrast{};                             ///< names two data sets, the second first
    std::array<std::vector<double>, 2> marginals{}; ///< the rows in each bin along x, and along y

    /// Whether that choice gives one large plot, with marginals.
    [[nodiscard]] bool isLone(Panes choice) const { return choice == Panes::Auto && !name.isEmpty(); }
    /// Of the headline. That two engines agree on nothing is no good news.
    [[nodiscard]] QColor colourOfVerdict(const Theme& theme) const {
        return binnedNothing && verdict != Verdict::Mismatch ? theme.caution : theme.of(verdict);
    }

    /// Null where there is none.
    [[nodiscard]] const Pane* pane(Panes kind) const;
    /// That one, or all where there is no such.
    [[nodiscard]] std::span<const Pane> panesFor(Panes choice) const;
    [[nodiscard]] const ValueGrid& grid() const { return panes.front().bitmap->grid(); }
};

/// Throws InputError where the result has no picture.
[[nodiscard]] Figure figureOf(const RunResult& whole, const Colouring& colouring = {});

} // namespace segscope
