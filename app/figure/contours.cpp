#include "app/figure/contours.h"

#include <Eigen/Core>
#include <map>

namespace segscope {
namespace {

/// A grid with more bins on an axis is pooled to this many.
constexpr Eigen::Index mostNodes = 256;

/// Each row takes the nodes about one node, by a Gaussian of 1/150 of the axis, and of at least 0.8 nodes
/// where they are many.
Eigen::MatrixXd smoothing(Eigen::Index nodes) {
    const double sigma = nodes < 32 ? 0.1 : std::max(static_cast<double>(nodes) / 150, 0.8);
    return Eigen::MatrixXd::NullaryExpr(nodes, nodes, [sigma](Eigen::Index i, Eigen::Index j) {
        const double distance = static_cast<double>(i - j) / sigma;
        return std::abs(distance) > 3 ? 0 : std::exp(-distance * distance / 2);
    });
}

/// NaN where too few bins nearby have a value.
Eigen::MatrixXd fieldOf(const ValueGrid& grid, bool adds) {
    const Eigen::Index nx = grid.shape.nx();
    const Eigen::Index ny = grid.shape.ny();
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(std::min(nx, mostNodes), std::min(ny, mostNodes));
    Eigen::MatrixXd filled = sums;
    Eigen::MatrixXd all = sums;
    for (Eigen::Index id = 0; const double value : grid.values) {
        const Eigen::Index x = id / ny * sums.rows() / nx;
        const Eigen::Index y = id++ % ny * sums.cols() / ny;
        sums(x, y) += std::isfinite(value) ? value : 0;
        filled(x, y) += std::isfinite(value) || adds ? 1 : 0;
        all(x, y) += 1;
    }
    const Eigen::MatrixXd alongX = smoothing(sums.rows());
    const Eigen::MatrixXd alongY = smoothing(sums.cols());
    for (Eigen::MatrixXd* each : {&sums, &filled, &all}) {
        *each = alongX * *each * alongY;
    }
    return (filled.array() > 0.4 * all.array()).select(sums.array() / filled.array(), ValueGrid::empty);
}

/// By marching squares. A line passes from side to side of the squares between the nodes.
class Tracer {
public:
    Tracer(const Eigen::MatrixXd& field, double level) : field_(field), level_(level) {
        for (Eigen::Index x = 0; x + 1 < field.rows(); ++x) {
            for (Eigen::Index y = 0; y + 1 < field.cols(); ++y) {
                if (field.block(x, y, 2, 2).allFinite()) {
                    crossSquare(x, y);
                }
            }
        }
    }

    /// In units of nodes.
    std::vector<QPolygonF> lines() && {
        std::vector<QPolygonF> found;
        while (!next_.empty()) {
            // Back to where it starts, unless it is a loop.
            Side start = next_.begin()->first;
            for (const Side first = start; before_.contains(start) && before_.at(start) != first;) {
                start = before_.at(start);
            }
            QPolygonF& line = found.emplace_back(QPolygonF{crossingOf(start)});
            for (auto link = next_.extract(start); link; link = next_.extract(link.mapped())) {
                line.append(crossingOf(link.mapped()));
            }
        }
        return found;
    }

private:
    /// From a node to its neighbour: x, y, and 1 where that is above it.
    using Side = std::array<Eigen::Index, 3>;

    [[nodiscard]] QPointF crossingOf(const Side& side) const {
        const auto [x, y, up] = side;
        const double part = fractionOf(level_, {.lo = field_(x, y), .hi = field_(x + 1 - up, y + up)});
        return {static_cast<double>(x) + (up != 0 ? 0 : part), static_cast<double>(y) + (up != 0 ? part : 0)};
    }

    /// Going round it, each side on which the field rises through the level is linked to the next on which it
    /// falls.
    void crossSquare(Eigen::Index x, Eigen::Index y) {
        const std::array high{field_(x, y) >= level_, field_(x + 1, y) >= level_,
                              field_(x + 1, y + 1) >= level_, field_(x, y + 1) >= level_};
        const std::array<Side, 4> sides{{{x, y, 0}, {x + 1, y, 1}, {x, y + 1, 0}, {x, y, 1}}};
        for (std::size_t rise = 0; rise < 4; ++rise) {
            if (high[rise] || !high[(rise + 1) % 4]) {
                continue;
            }
            std::size_t fall = (rise + 1) % 4;
            while (high[(fall + 1) % 4]) {
                fall = (fall + 1) % 4;
            }
            next_[sides[rise]] = sides[fall];
            before_[sides[fall]] = sides[rise];
        }
    }

    const Eigen::MatrixXd& field_;
    double level_;
    std::map<Side, Side> next_;
    std::map<Side, Side> before_;
};

} // namespace

std::vector<Contour> contoursOf(const ValueGrid& grid, std::span<const double> levels, bool adds) {
    const Eigen::MatrixXd field = fieldOf(grid, adds);
    const QSizeF binsInNode(grid.shape.nx() / static_cast<double>(field.rows()),
                            grid.shape.ny() / static_cast<double>(field.cols()));
    std::vector<Contour> contours;
    for (const double level : levels) {
        std::vector<QPolygonF> lines = Tracer(field, level).lines();
        // Specks are noise.
        std::erase_if(lines, [&](const QPolygonF& line) {
            return line.size() < std::min(field.rows(), field.cols()) / 16;
        });
        for (QPolygonF& line : lines) {
            for (QPointF& point : line) {
                point = {grid.valueAtPlace(0, (point.x() + 0.5) * binsInNode.width()),
                         grid.valueAtPlace(1, (point.y() + 0.5) * binsInNode.height())};
            }
        }
        if (!lines.empty()) {
            contours.push_back({.level = level, .lines = std::move(lines)});
        }
    }
    return contours;
}

} // namespace segscope
