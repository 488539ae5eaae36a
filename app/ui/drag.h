#pragma once

#include "app/figure/plot.h"
#include "app/run/selection.h"

#include <QPolygonF>

namespace segscope {

/// A drag of the pointer over a plot, or over one of its marginals.
class Drag {
public:
    enum class Kind : std::uint8_t { Pan, Zoom, Box, Lasso, BrushX, BrushY };

    /// `plot` is as it was at the press.
    Drag(Kind kind, Plot plot, QPointF start)
        : kind_(kind), plot_(std::move(plot)), path_{start}, end_(start) {}

    void moveTo(QPointF pixel);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool selects() const { return kind_ >= Kind::Box; }
    [[nodiscard]] bool isClick() const { return !far_; }
    [[nodiscard]] QPointF point() const { return plot_.toPoint(end_); }

    /// The viewport that keeps the first point under the pointer.
    [[nodiscard]] Range panned() const;
    /// From the first point to the last.
    [[nodiscard]] Range covered() const { return plot_.toRange({path_.front(), end_}); }
    /// Nothing for a lasso that encloses nothing yet.
    [[nodiscard]] std::optional<Selection> selection() const;

private:
    Kind kind_;
    Plot plot_;
    QPolygonF path_;   ///< in pixels, with only the corners that matter
    QPolygonF passed_; ///< since the last of those
    QPointF end_;
    bool far_ = false;
};

/// Without the digits that are far below `precision`, which would only clutter the fields and the command.
[[nodiscard]] double tidied(double value, double precision);

} // namespace segscope
