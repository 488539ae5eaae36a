#include "app/figure/page_painter.h"
#include "app/output/output.h"

#include <QImage>
#include <QPainter>

namespace segscope {

bool writePng(const Exportable& result, QIODevice& file) {
    constexpr int pixelsPerUnit = 2;
    const Figure figure = result.figure();
    QImage image(pageSize(figure) * pixelsPerUnit, QImage::Format_RGB32);
    {
        QPainter painter(&image);
        painter.scale(pixelsPerUnit, pixelsPerUnit);
        paintPage(painter, figure, Theme::light());
    }
    image.setText(QStringLiteral("Title"), figure.headline);
    image.setText(QStringLiteral("Description"), figure.footnotes.join(u'\n'));
    return image.save(&file, "PNG");
}

} // namespace segscope
