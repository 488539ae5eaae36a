#pragma once

#include "app/figure/scene.h"
#include "app/ui/drag.h"

#include <QWidget>

namespace segscope {

/// What a plain drag does.
enum class Tool : std::uint8_t { Pan, Box, Lasso };

/// A figure's panes side by side, with one viewport, crosshair, pinned bin and selection among them.
class HeatmapView final : public QWidget {
    Q_OBJECT

public:
    HeatmapView();

    void setFigure(std::optional<Figure> figure);
    [[nodiscard]] const std::optional<Figure>& figure() const { return figure_; }

    /// The panes, and how their axes lie. The viewport and the selection are set apart.
    void setView(const View& view);
    [[nodiscard]] bool showsOnePlot() const { return figure_ && figure_->isLone(view_.panes); }
    /// Exchanges the CPU's pane and the GPU's.
    void setFlipped(bool flipped);
    void setTool(Tool tool) { tool_ = tool; }
    void setSelection(const std::optional<Selection>& selection, std::optional<SelectedBins> selected);

    /// With none, the viewport is the whole grid. This does not signal.
    void setViewport(const std::optional<Range>& viewport);
    [[nodiscard]] const std::optional<Range>& viewport() const { return view_.window; }
    /// About the pinned bin, or else the middle.
    void zoom(double factor);

    /// Pins the bin at a point, and brings it into view.
    void pin(const std::optional<QPointF>& point);
    [[nodiscard]] std::optional<std::size_t> pinned() const { return binAt(pin_); }
    /// The bin under the pointer, or else the pinned one.
    [[nodiscard]] std::optional<std::size_t> pointed() const { return hover_ ? binAt(hover_) : pinned(); }

    /// Where the shown pane `index` has its parts. There must be a figure.
    [[nodiscard]] PaneLayout paneLayout(std::size_t index) const;
    [[nodiscard]] Plot plot(std::size_t index) const { return paneLayout(index).plot; }

Q_SIGNALS:
    /// The user has panned or zoomed.
    void moved();
    /// A drag has begun, or has ended.
    void held(bool held);
    /// The user is drawing a selection, or has just finished. A click beside one draws none.
    void brushed(const std::optional<segscope::Selection>& selection, bool finished);
    void pointedChanged();
    void pinChanged();
    /// A heading was clicked.
    void chosen(segscope::Panes pane);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    [[nodiscard]] std::vector<const Pane*> shown() const;
    [[nodiscard]] QRect areaOf(std::size_t index) const;
    [[nodiscard]] Scene scene(const Theme& theme) const;
    [[nodiscard]] std::optional<Plot> plotAt(QPointF pixel) const;
    /// The drag that a press here would start.
    [[nodiscard]] std::optional<Drag> dragFrom(QPointF pixel, Qt::KeyboardModifiers keys) const;
    [[nodiscard]] std::optional<std::size_t> binAt(const std::optional<QPointF>& point) const;
    /// Unless it is too narrow or too wide for float64.
    void moveTo(const Range& viewport);
    void zoomAbout(const Plot& plot, QPointF pixel, double factor);
    void describe();

    std::optional<Figure> figure_;
    View view_;
    std::optional<SelectedBins> selected_;
    Tool tool_ = Tool::Pan;
    bool flipped_ = false;
    bool ringed_ = false; ///< the keyboard brought the focus here
    std::optional<QPointF> hover_;
    std::optional<QPointF> pin_;
    std::optional<Drag> drag_;
};

} // namespace segscope
