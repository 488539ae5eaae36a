#pragma once

#include "app/figure/scene.h"

#include <QImage>

namespace segscope {

/// A figure that stands alone, in a file or on the clipboard. Its figure and its view must outlive it.
class Sheet {
public:
    virtual ~Sheet() = default;

    /// In the painter's units.
    [[nodiscard]] virtual QSize size() const = 0;
    [[nodiscard]] virtual int unitsPerInch() const = 0;
    /// The size of its image.
    [[nodiscard]] virtual QSize pixels() const = 0;
    /// `pixelsPerUnit` is the heatmaps' resolution.
    virtual void paint(QPainter& painter, double pixelsPerUnit) const = 0;

    /// Of its own size, or of another with the same shape.
    [[nodiscard]] QImage image(const std::optional<QSize>& otherSize = {}) const;
};

/// In the view's style. Throws InputError where the figure lacks the view's pane, or does not fit its size.
[[nodiscard]] std::unique_ptr<Sheet> sheetOf(const Figure& figure, const View& view);

/// A sheet's image, or the bare pane if the view asks for that.
[[nodiscard]] QImage imageOf(const Figure& figure, const View& view);

} // namespace segscope
