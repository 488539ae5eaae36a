#pragma once

#include "app/figure/pane_painter.h"

namespace segscope {

/// A figure that stands alone: the verdict, the panes, and what was binned on what.
class Page {
public:
    /// Both must outlive the page. Throws InputError where the figure lacks the view's pane.
    Page(const Figure& figure, const View& view);

    /// In the painter's units.
    [[nodiscard]] QSize size() const { return size_; }
    /// The pixels of an image, or the units of a drawing, that each of those takes.
    [[nodiscard]] int pixelsPerUnit() const { return pixelsPerUnit_; }
    [[nodiscard]] const Theme& theme() const { return theme_; }
    [[nodiscard]] Plot plot(std::size_t pane) const;

    /// `pixelsPerUnit` is the heatmaps' resolution.
    void paint(QPainter& painter, double pixelsPerUnit) const;
    /// Or the bare pane, if the view asks for that.
    [[nodiscard]] QImage image() const;

private:
    struct Paragraph {
        QString text;
        QFont font;
        QColor colour;
        QRect box{};
    };

    [[nodiscard]] Scene scene(double pixelsPerUnit) const;

    const Figure& figure_;
    const View& view_;
    Theme theme_;
    std::span<const Pane> panes_;
    std::vector<Paragraph> header_;
    int pixelsPerUnit_ = 2;
    QSize size_;
    QRect body_;
};

} // namespace segscope
