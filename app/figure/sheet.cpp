#include "app/figure/sheet.h"

#include "app/figure/page_painter.h"
#include "app/figure/paper_painter.h"

#include <QPainter>
#include <format>

namespace segscope {
namespace {

void checkHasPane(const Figure& figure, Panes panes) {
    const bool lacking = panes == Panes::Plots
                             ? figure.charts.empty()
                             : panes != Panes::All && panes != Panes::Auto && figure.pane(panes) == nullptr;
    if (lacking) {
        throw InputError(
            std::format("this result has no pane '{}'", panesNames[static_cast<std::size_t>(panes)].name));
    }
}

} // namespace

QImage Sheet::image(const std::optional<QSize>& otherSize) const {
    constexpr int mostPixels = 16'384;
    const QSize target = otherSize.value_or(pixels());
    if (std::max(target.width(), target.height()) > mostPixels) {
        throw InputError(std::format(
            "an image of {} × {} pixels is past the limit of 16,384 on a side; lower " PARAMETER("dpi"),
            target.width(), target.height()));
    }
    QImage image(target, QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const double across = static_cast<double>(target.width()) / size().width();
    const double scale =
        std::abs(across - std::round(across)) < 0.01 && across > 0.5 ? std::round(across) : across;
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint(painter, scale);
    return image;
}

std::unique_ptr<Sheet> sheetOf(const Figure& figure, const View& view) {
    checkHasPane(figure, view.panes);
    if (view.style == Style::Paper) {
        return std::make_unique<Paper>(figure, view);
    }
    return std::make_unique<Page>(figure, view);
}

QImage imageOf(const Figure& figure, const View& view) {
    if (view.bare) {
        checkHasPane(figure, view.panes);
        const Theme theme = view.shade == Shade::Dark ? Theme::dark() : Theme::light();
        const Scene scene = sceneOf(figure, view, theme);
        const Qt::Orientations none;
        return figure.panesFor(view.panes)
            .front()
            .bitmap->render(theme)
            .flipped((scene.axes.rulers[0].flipped ? Qt::Horizontal : none) |
                     (scene.axes.rulers[1].flipped ? Qt::Vertical : none));
    }
    const std::unique_ptr<Sheet> sheet = sheetOf(figure, view);
    QImage image = sheet->image();
    if (view.style == Style::Paper || view.printSize || view.dpi) {
        const double dpi = view.dpi.value_or(static_cast<double>(image.width()) * sheet->unitsPerInch() /
                                             sheet->size().width());
        image.setDotsPerMeterX(qRound((view.dpi ? dpi : std::round(dpi)) / 0.0254));
        image.setDotsPerMeterY(image.dotsPerMeterX());
    }
    return image;
}

} // namespace segscope
