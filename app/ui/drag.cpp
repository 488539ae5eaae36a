#include "app/ui/drag.h"

#include <QLineF>
#include <cmath>

namespace segscope {

void Drag::moveTo(QPointF pixel) {
    far_ = far_ || (pixel - path_.front()).manhattanLength() > 3;
    // The last place becomes a corner once a straight line to the new one would stray from the way taken.
    const QLineF line(path_.back(), pixel);
    const auto strays = [&](QPointF point) {
        const QPointF offset = point - line.p1();
        const double along = std::clamp(QPointF::dotProduct(offset, line.p2() - line.p1()) /
                                            std::max(line.length() * line.length(), 1e-9),
                                        0.0, 1.0);
        return QLineF(point, line.pointAt(along)).length() > 1.5;
    };
    if (kind_ == Kind::Lasso && std::ranges::any_of(passed_, strays)) {
        path_.append(end_);
        passed_.clear();
    }
    passed_.append(end_ = pixel);
}

Range Drag::panned() const {
    return plot_.toRange(QRectF(plot_.box).translated(path_.front() - end_));
}

std::optional<Selection> Drag::selection() const {
    if (kind_ != Kind::Lasso) {
        constexpr Interval all{.lo = -std::numeric_limits<double>::infinity(),
                               .hi = std::numeric_limits<double>::infinity()};
        return Range{.x = kind_ == Kind::BrushY ? all : covered().x,
                     .y = kind_ == Kind::BrushX ? all : covered().y};
    }
    Polygon polygon;
    for (const QPointF& pixel : path_ + QPolygonF{end_}) {
        const QPointF point = plot_.toPoint(pixel);
        const QPointF step = plot_.toPoint(pixel + QPointF(0.5, 0.5)) - point;
        polygon.corners.push_back(
            {tidied(point.x(), std::abs(step.x())), tidied(point.y(), std::abs(step.y()))});
    }
    return polygon.corners.size() < 3 ? std::nullopt : std::optional<Selection>(polygon);
}

double tidied(double value, double precision) {
    const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(precision)) + 1;
    return std::isfinite(digits)
               ? QString::number(value, 'g', static_cast<int>(std::clamp(digits, 1.0, 17.0))).toDouble()
               : value;
}

} // namespace segscope
