#include "app/figure/pane_painter.h"

#include "app/figure/ticks.h"

#include <QPainter>

#include <cmath>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

constexpr int smallText = 12;
constexpr int line = 17;
constexpr int tick = 4;
constexpr int headingHeight = 68;
constexpr int axisHeight = tick + 2 * line + 10;
constexpr int barThickness = 10;
constexpr int barHeight = barThickness + tick + 2 * line;
constexpr int rightMargin = 16;
constexpr int labelGap = 10;

int widthOf(const QString& label) {
    return QFontMetrics(figureFont(smallText)).horizontalAdvance(label);
}

int widestOf(const std::vector<Tick>& ticks) {
    int widest = 0;
    for (const Tick& each : ticks) {
        widest = std::max(widest, widthOf(each.label));
    }
    return widest;
}

std::vector<Tick> verticalTicks(const Pane& pane) {
    return ticksFor(pane.y.interval, pane.y.gaps);
}

/// As many as fit side by side.
std::vector<Tick> horizontalTicks(const Pane& pane, int width) {
    std::vector<Tick> ticks;
    for (int gaps = pane.x.gaps; gaps > 0; --gaps) {
        ticks = ticksFor(pane.x.interval, gaps);
        if (ticks.size() < 2 ||
            (ticks[1].position - ticks[0].position) * width > widestOf(ticks) + labelGap) {
            break;
        }
    }
    return ticks;
}

class PanePainter {
public:
    PanePainter(QPainter& painter, const QRect& area, const Pane& pane, const Theme& theme)
        : painter_(painter), area_(area), plot_(plotArea(pane, area)), pane_(pane), theme_(theme) {}

    void paint() {
        heading();
        heatmap();
        painter_.setFont(figureFont(smallText));
        horizontalAxis();
        verticalAxis();
        if (pane_.raster.filled != 0) {
            colourBar();
        }
    }

private:
    void write(const QRect& box, Qt::Alignment alignment, const QString& text, const QColor& colour) {
        painter_.setPen(colour);
        painter_.drawText(box, static_cast<int>(alignment) | Qt::TextSingleLine,
                          painter_.fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
    }

    /// A label centred below `x`, but kept within the pane.
    [[nodiscard]] QRect labelBox(int x, int top, const QString& label) const {
        const int width = widthOf(label) + 2;
        return {std::max(std::min(x - width / 2, area_.right() + 1 - width), area_.left()), top + tick, width,
                line};
    }

    void markBelow(int x, int top, const QString& label) {
        painter_.fillRect(x, top, 1, tick, theme_.faint);
        write(labelBox(x, top, label), Qt::AlignCenter, label, theme_.faint);
    }

    [[nodiscard]] int across(double position) const {
        return plot_.left() + qRound(position * (plot_.width() - 1));
    }

    void heading() {
        const int top = plot_.top() - headingHeight;
        const int width = area_.right() - plot_.left();
        painter_.setFont(figureFont(14, QFont::DemiBold));
        write({plot_.left(), top, width, 20}, Qt::AlignLeft | Qt::AlignVCenter, pane_.title, theme_.faint);

        const QFont captionFont = figureFont(13);
        const QString caption = u' ' + pane_.caption;
        const int room = width - QFontMetrics(captionFont).horizontalAdvance(caption) - tick;
        QFont large = figureFont(30, QFont::Bold);
        while (large.pixelSize() > 13 && QFontMetrics(large).horizontalAdvance(pane_.number) > room) {
            large.setPixelSize(large.pixelSize() - 1);
        }
        const QPoint baseline(plot_.left(), top + 52);
        painter_.setFont(large);
        painter_.setPen(theme_.of(pane_.tone));
        painter_.drawText(baseline, pane_.number);
        painter_.setFont(captionFont);
        painter_.setPen(pane_.tone == Verdict::Unchecked ? theme_.faint : theme_.of(pane_.tone));
        painter_.drawText(baseline + QPoint(QFontMetrics(large).horizontalAdvance(pane_.number) + tick, 0),
                          caption);
    }

    [[nodiscard]] QRgb colourOf(double value) const {
        if (std::isnan(value)) {
            return Raster::isEmpty(value) ? theme_.empty.rgb() : QColor(Qt::magenta).rgb();
        }
        return pane_.scale.map().at(pane_.scale.position(value));
    }

    void heatmap() {
        // A few lone bins are drawn larger than a pixel, or they would not be seen.
        const bool sparse = pane_.raster.filled * 1000 < pane_.raster.values.size();
        const QSize room = sparse ? plot_.size() / 4 : painter_.deviceTransform().mapRect(plot_).size();
        const Raster cells = shrink(pane_.raster, room.expandedTo({1, 1}));
        QImage image(cells.size, QImage::Format_RGB32);
        for (int row = 0; row < image.height(); ++row) {
            auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(row));
            for (int x = 0; x < image.width(); ++x) {
                const double value = cells.at(x, image.height() - 1 - row);
                pixels[x] = colourOf(value);
            }
        }
        painter_.fillRect(plot_.adjusted(-1, -1, 1, 1), theme_.rule);
        painter_.drawImage(plot_, image);
        painter_.setFont(figureFont(14));
        write(plot_, Qt::AlignCenter, pane_.notice, theme_.faint);
    }

    void horizontalAxis() {
        const int top = plot_.bottom() + 2;
        for (const Tick& each : horizontalTicks(pane_, plot_.width())) {
            markBelow(across(each.position), top, each.label);
        }
        write({plot_.left(), top + tick + line, plot_.width(), line}, Qt::AlignCenter, pane_.x.label,
              theme_.text);
    }

    void verticalAxis() {
        const int right = plot_.left() - 1 - tick;
        for (const Tick& each : verticalTicks(pane_)) {
            const int y = plot_.bottom() - qRound(each.position * (plot_.height() - 1));
            painter_.fillRect(right, y, tick, 1, theme_.faint);
            write({area_.left(), y - line / 2, right - 3 - area_.left(), line},
                  Qt::AlignRight | Qt::AlignVCenter, each.label, theme_.faint);
        }
        painter_.save();
        painter_.translate(right - tick - widestOf(verticalTicks(pane_)) - line, plot_.bottom());
        painter_.rotate(-90);
        write({0, 0, plot_.height(), line}, Qt::AlignCenter, pane_.y.label, theme_.text);
        painter_.restore();
    }

    void colourBar() {
        const ColourScale& scale = pane_.scale;
        const QRect bar(plot_.left(), plot_.bottom() + axisHeight, plot_.width(), barThickness);
        QImage colours(256, 1, QImage::Format_RGB32);
        for (int i = 0; i < colours.width(); ++i) {
            colours.setPixel(i, 0, scale.map().at(i / 255.0));
        }
        painter_.drawImage(bar, colours);

        const double extreme = pane_.raster.extreme;
        QRegion taken;
        for (const Tick& mark : scale.marks(extreme)) {
            const int x = across(mark.position);
            const QRect box = labelBox(x, bar.bottom() + 1, mark.label);
            if (!taken.intersects(box)) {
                taken += box.adjusted(-labelGap, 0, labelGap, 0);
                markBelow(x, bar.bottom() + 1, mark.label);
            }
        }
        const QString reach = (scale.covers(extreme) ? QString() : u", reaching "_s + scale.label(extreme)) +
                              (pane_.raster.hasNan ? u"; NaN is magenta"_s : QString());
        write({bar.left(), bar.bottom() + 1 + tick + line, bar.width(), line}, Qt::AlignCenter,
              pane_.scaleLabel + reach, theme_.text);
    }

    QPainter& painter_;
    QRect area_;
    QRect plot_;
    const Pane& pane_;
    const Theme& theme_;
};

} // namespace

QRect plotArea(const Pane& pane, const QRect& area) {
    const int leftMargin = line + widestOf(verticalTicks(pane)) + 2 * tick + 2;
    const QRect room = area.adjusted(leftMargin, headingHeight, -rightMargin, -axisHeight - barHeight);
    // Square where it can be, and never far from it.
    const int width = std::max(std::min(room.width(), room.height() * 3 / 2), 1);
    const int height = std::max(std::min(room.height(), width), 1);
    return {room.left() + (room.width() - width) / 2, room.top() + (room.height() - height) / 2, width,
            height};
}

void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Theme& theme) {
    painter.save();
    PanePainter(painter, area, pane, theme).paint();
    painter.restore();
}

} // namespace segscope
