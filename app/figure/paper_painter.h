#pragma once

#include "app/figure/sheet.h"

namespace segscope {

/// For print: one pane, its axes and its colour bar, at a true size. It has no verdict, and names no device.
class Paper final : public Sheet {
public:
    static constexpr double usualDpi = 300;
    static constexpr double usualPoints = 8;

    /// Throws InputError where the text leaves no room for the plot.
    Paper(const Figure& figure, const View& view);

    [[nodiscard]] QSize size() const override { return size_; }
    /// A unit is a tenth of a point.
    [[nodiscard]] int unitsPerInch() const override { return 720; }
    [[nodiscard]] QSize pixels() const override;
    void paint(QPainter& painter, double pixelsPerUnit) const override;

    [[nodiscard]] Plot plot() const;

private:
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] Label title() const;
    [[nodiscard]] QRect body() const;

    const Figure& figure_;
    const View& view_;
    const Pane& pane_;
    Theme theme_;
    Lettering lettering_;
    QSize size_;
};

} // namespace segscope
