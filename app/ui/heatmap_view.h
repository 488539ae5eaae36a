#pragma once

#include "app/figure/pane_painter.h"

#include <QWidget>

namespace segscope {

/// A figure's panes side by side, with one viewport, crosshair and pinned bin among them.
class HeatmapView final : public QWidget {
    Q_OBJECT

public:
    HeatmapView();

    void setFigure(std::optional<Figure> figure);
    [[nodiscard]] const std::optional<Figure>& figure() const { return figure_; }
    void setPanes(Panes panes);
    /// Exchanges the CPU's pane and the GPU's.
    void setFlipped(bool flipped);

    /// With none, the viewport is the whole grid. This does not signal.
    void setViewport(const std::optional<Range>& viewport);
    [[nodiscard]] const std::optional<Range>& viewport() const { return viewport_; }
    /// About the pinned bin, or else the middle.
    void zoom(double factor);

    /// Pins the bin at a point, and brings it into view.
    void pin(const std::optional<QPointF>& point);
    [[nodiscard]] std::optional<std::size_t> pinned() const { return binAt(pin_); }
    /// The bin under the pointer, or else the pinned one.
    [[nodiscard]] std::optional<std::size_t> pointed() const { return hover_ ? binAt(hover_) : pinned(); }

    /// Where the shown pane `index` has its heatmap. There must be a figure.
    [[nodiscard]] Plot plot(std::size_t index) const;

Q_SIGNALS:
    /// The user has panned or zoomed.
    void moved();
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

private:
    struct Drag {
        Plot plot; ///< as it was at the press
        QPointF start;
        bool box = false;
        bool far = false; ///< it is no longer a click
        Range covered{};
    };

    [[nodiscard]] std::vector<const Pane*> shown() const;
    [[nodiscard]] Range window() const;
    [[nodiscard]] Scene scene(const Theme& theme) const;
    [[nodiscard]] std::optional<Plot> plotAt(QPointF pixel) const;
    [[nodiscard]] std::optional<std::size_t> binAt(const std::optional<QPointF>& point) const;
    /// Unless it is too narrow or too wide for float64.
    void moveTo(const Range& viewport);
    void describe();

    std::optional<Figure> figure_;
    Panes panes_ = Panes::All;
    bool flipped_ = false;
    std::optional<Range> viewport_;
    std::optional<QPointF> hover_;
    std::optional<QPointF> pin_;
    std::optional<Drag> drag_;
};

} // namespace segscope
