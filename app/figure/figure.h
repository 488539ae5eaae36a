#pragma once

#include "app/analysis/op_result.h"
#include "app/analysis/result.h"
#include "app/figure/colour_scale.h"

#include <QStringList>

namespace segscope {

struct PaneAxis {
    Interval interval;
    QString label;
    int gaps = 7; ///< between ticks, at most
};

/// One heatmap with its heading, ready to paint at any size.
struct Pane {
    QString title;
    QString number;                    ///< shown large
    QString caption;                   ///< beside the number
    Verdict tone = Verdict::Unchecked; ///< colours the number
    QString notice;                    ///< written across the plot
    Raster raster;
    ColourScale scale;
    QString scaleLabel;
    PaneAxis x;
    PaneAxis y;
};

/// What is drawn of a result. Making one reads every bin; painting it does not.
struct Figure {
    Verdict verdict = Verdict::Unchecked; ///< colours the headline
    QString headline;
    QString evidence;
    QString causes;    ///< their names; empty where there is no mismatch
    QString diagnosis; ///< their evidence, and the fixes
    QStringList footnotes;
    std::vector<Pane> panes; ///< CPU, GPU and difference, less those that did not run
};

[[nodiscard]] Figure figureOf(const Result& result);

/// `size` must hold exactly the result's elements, which are laid out as a grid's.
[[nodiscard]] Figure figureOf(const OpResult& result, QSize size);

} // namespace segscope
