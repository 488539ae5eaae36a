#pragma once

#include "app/figure/figure.h"
#include "app/figure/plot.h"

namespace segscope {

enum class Arrangement : std::uint8_t {
    Row,   ///< one of several side by side, with its colour bar below
    Lone,  ///< one large plot with marginals, and a colour bar beside it
    Paper, ///< likewise, with neither heading nor marginals
};

/// What the panes of one row share as they are painted.
struct Scene {
    PaneAxes axes;
    Range window;
    const Theme& theme;
    Arrangement arrangement = Arrangement::Row;
    Lettering lettering{};
    std::array<Label, 2> titles{};  ///< of the axes
    Label colourTitle{};            ///< in place of the pane's own
    std::optional<double> ratio{};  ///< of the plot's height to its width
    bool fills = false;             ///< with no ratio, the plot takes all the room, whatever its shape
    double pixelsPerUnit = 1;       ///< of the heatmap itself
    std::span<const Pane> totals{}; ///< a pane that is shown alone has the headings of all these
    const std::array<std::vector<double>, 2>* marginals = nullptr;
    std::optional<Selection> selection{};
    const SelectedBins* selected = nullptr;
    std::optional<QPointF> crosshair{};
    std::optional<Range> outline{}; ///< the pinned bin, or the box to zoom to
};

/// The figure must outlive the scene.
[[nodiscard]] Scene sceneOf(const Figure& figure, const View& view, const Theme& theme);

/// Where the parts of a pane go.
struct PaneLayout {
    Plot plot;
    QRect frame; ///< a little larger than the plot, so that no data touches it
    std::vector<Tick> below;
    std::vector<Tick> beside;
    bool slanted = false;             ///< the labels below
    int labelsHeight = 0;             ///< of those
    std::array<QRect, 2> marginals{}; ///< along x, and along y; empty where there is none
    QRect bar{};
    std::vector<Tick> barMarks{};
};

/// Pane `index` of `count`, side by side.
[[nodiscard]] QRect paneArea(const QRect& row, std::size_t index, std::size_t count);
[[nodiscard]] PaneLayout layoutOf(const QRect& area, const Pane& pane, const Scene& scene);

/// Of the title and the total above a pane.
[[nodiscard]] int headingHeight(const Scene& scene);

} // namespace segscope
