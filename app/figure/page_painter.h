#pragma once

#include "app/figure/sheet.h"

namespace segscope {

/// A report: the verdict, the panes, and what was binned on what.
class Page final : public Sheet {
public:
    /// Throws InputError where the view's size leaves no room.
    Page(const Figure& figure, const View& view);

    [[nodiscard]] QSize size() const override { return size_; }
    [[nodiscard]] int unitsPerInch() const override { return 96; }
    [[nodiscard]] QSize pixels() const override;
    void paint(QPainter& painter, double pixelsPerUnit) const override;

    /// Of its image.
    [[nodiscard]] double pixelsPerUnit() const { return pixelsPerUnit_; }
    [[nodiscard]] const Theme& theme() const { return theme_; }
    [[nodiscard]] Plot plot(std::size_t pane) const;

private:
    struct Paragraph {
        QString text;
        QFont font;
        QColor colour;
        QRect box{};
    };

    void addHeader();
    [[nodiscard]] Scene scene(double pixelsPerUnit) const;

    const Figure& figure_;
    const View& view_;
    Theme theme_;
    std::span<const Pane> panes_;
    std::vector<Paragraph> header_;
    double pixelsPerUnit_ = 2;
    QSize size_;
    QRect body_;
};

} // namespace segscope
