#include "app/figure/pane_painter.h"

#include "app/figure/data_painter.h"

#include <QPainter>
#include <cmath>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

class PanePainter : PlotPainter {
public:
    PanePainter(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene)
        : PlotPainter(painter, area, scene.theme, scene.lettering),
          painter_(painter),
          area_(area),
          layout_(layoutOf(area, pane, scene)),
          box_(layout_.plot.box),
          frame_(layout_.frame),
          pane_(pane),
          scene_(scene),
          theme_(scene.theme),
          type_(scene.lettering) {}

    void paint() {
        if (scene_.arrangement != Arrangement::Paper) {
            headings();
        }
        painter_.setFont(type_.font());
        painter_.setOpacity(pane_.stale ? 0.55 : 1);
        if (pane_.bitmap) {
            paintBins(painter_, pane_, layout_.plot, scene_);
            paintMarginals(painter_, pane_.bitmap->grid(), layout_, scene_);
        }
        if (!pane_.bitmap || pane_.bitmap->filled() == 0) {
            write(box_, Qt::AlignCenter, pane_.notice, theme_.faint);
        } else if (!scene_.axes.heights) {
            key(*pane_.bitmap);
        }
        painter_.setOpacity(1);
        axes();
        paintMarks(painter_, layout_.plot, scene_);
    }

private:
    void headings() {
        const int top = frame_.top() - layout_.marginals[0].height() -
                        (layout_.marginals[0].isEmpty() ? 0 : type_.tick) - headingHeight(scene_);
        if (scene_.totals.empty()) {
            heading(pane_, {frame_.left(), top, area_.right() - frame_.left(), 0});
            return;
        }
        // A narrow plot must not squeeze them.
        const int left = std::max(
            std::min(frame_.left(), area_.right() - 250 * static_cast<int>(scene_.totals.size()) - 100),
            area_.left());
        const int share = (area_.right() - left) / static_cast<int>(scene_.totals.size());
        for (int x = left; const Pane& each : scene_.totals) {
            if (scene_.arrangement == Arrangement::Lone) {
                x = headingInLine(each, {x, top + 20}) + 28;
                continue;
            }
            heading(each, {x, top, std::min(share, 300), 0});
            if (&each == &pane_) {
                painter_.fillRect(x - 8, top + 3, 3, 39, theme_.accent);
            }
            x += std::min(share, 300);
        }
    }

    /// Gives where it ends.
    int headingInLine(const Pane& pane, QPoint baseline) {
        painter_.setOpacity(pane.stale ? 0.55 : 1);
        for (const auto& [text, font, colour] :
             {std::tuple{pane.title, figureFont(13, QFont::DemiBold), theme_.faint},
              {pane.stale ? u"…"_s : pane.number, figureFont(18, QFont::Bold), theme_.of(pane.tone)},
              {pane.caption, figureFont(13), theme_.faint}}) {
            painter_.setFont(font);
            painter_.setPen(colour);
            painter_.drawText(baseline, text);
            baseline.rx() += QFontMetrics(font).horizontalAdvance(text) + 7;
        }
        return baseline.x();
    }

    void heading(const Pane& pane, const QRect& room) {
        painter_.setOpacity(pane.stale ? 0.55 : 1);
        painter_.setFont(figureFont(13, QFont::DemiBold));
        write({room.left(), room.top(), room.width() - 12, 18}, Qt::AlignLeft, pane.title, theme_.faint);

        const QFont captionFont = figureFont(13);
        QFont large = figureFont(24, QFont::Bold);
        while (large.pixelSize() > 13 &&
               QFontMetrics(large).horizontalAdvance(pane.number) >
                   room.width() - QFontMetrics(captionFont).horizontalAdvance(pane.caption) - 8) {
            large.setPixelSize(large.pixelSize() - 1);
        }
        const QPoint baseline(room.left(), room.top() + 41);
        painter_.setFont(large);
        painter_.setPen(theme_.of(pane.tone));
        painter_.drawText(baseline, pane.number);
        painter_.setFont(captionFont);
        painter_.setPen(pane.tone == Verdict::Unchecked ? theme_.faint : theme_.of(pane.tone));
        painter_.drawText(baseline + QPoint(QFontMetrics(large).horizontalAdvance(pane.number) + 8, 0),
                          pane.caption);
    }

    [[nodiscard]] Label quantity() const {
        const bool ofDifference = pane_.kind == Panes::Difference && scene_.totals.empty() &&
                                  scene_.arrangement == Arrangement::Row;
        return scene_.colourTitle.isEmpty() || ofDifference ? pane_.scaleLabel : scene_.colourTitle;
    }

    /// A title may be longer than its axis, as far as the area allows on both sides.
    [[nodiscard]] QRect acrossAt(int top) const {
        const int half = std::min(box_.center().x() - area_.left(), area_.right() - box_.center().x());
        return {box_.center().x() - half, top, 2 * half, type_.line};
    }
    [[nodiscard]] QRect upAt(int left) const {
        const int half = std::min(box_.center().y() - area_.top(), area_.bottom() - box_.center().y());
        return {left, box_.center().y() - half, type_.line, 2 * half};
    }
    /// From a frame to the far side of these labels beside it, and a gap.
    [[nodiscard]] int reachOf(const std::vector<Tick>& ticks) const {
        return type_.rule + type_.tick * 11 / 4 + type_.widestOf(ticks);
    }

    void axes() {
        drawFrame(frame_);
        if (layout_.slanted) {
            markBelowSlanted(box_, frame_, layout_.below);
        } else {
            markBelow(box_, frame_, layout_.below);
        }
        write(acrossAt(frame_.bottom() + 1 + type_.rule + type_.tick + layout_.labelsHeight), Qt::AlignCenter,
              scene_.titles[0], theme_.text);
        markBeside(box_, frame_, layout_.beside);
        writeUp(upAt(frame_.left() - reachOf(layout_.beside) - type_.line),
                scene_.axes.heights ? quantity() : scene_.titles[1], theme_.text);
    }

    /// What the colours mean.
    void key(const Bitmap& bitmap) {
        const QRect& bar = layout_.bar;
        const bool across = scene_.arrangement == Arrangement::Row;
        const std::optional<ColourScale>& scale = bitmap.scale();
        if (scale) {
            colourBar(*scale, bitmap.extent(), across);
        } else if (across) {
            painter_.fillRect(QRect(bar.topLeft(), QSize(2 * bar.height(), bar.height())), theme_.bad);
            write(bar.adjusted(2 * bar.height() + 6, -4, 0, 4), Qt::AlignLeft, pane_.scaleLabel, theme_.text);
            return;
        }
        Label label = quantity();
        const Interval extent = bitmap.extent();
        if (const double far = -extent.lo > extent.hi ? extent.lo : extent.hi;
            scale && scene_.arrangement != Arrangement::Paper && scene_.colourTitle.isEmpty() &&
            std::isfinite(far) && !scale->covers(far)) {
            label = label.plainText() + u", reaching "_s + scale->label(far);
        }
        label = bitmap.hasNan() ? label.plainText() + u"; NaN is magenta"_s : label;
        if (across) {
            write({area_.left(), bar.bottom() + 1 + type_.tick + type_.line,
                   2 * (bar.center().x() - area_.left()), type_.line},
                  Qt::AlignCenter, label, theme_.text);
        } else {
            writeUp(upAt(bar.right() + 1 + reachOf(layout_.barMarks)), label, theme_.text);
        }
    }

    void colourBar(const ColourScale& scale, Interval extent, bool across) {
        QImage colours(across ? QSize(256, 1) : QSize(1, 256), QImage::Format_RGB32);
        for (int i = 0; i < 256; ++i) {
            colours.setPixel(across ? QPoint(i, 0) : QPoint(0, 255 - i), scale.colourAt(i / 255.0, theme_));
        }
        // In print, a pointed end says that some bins lie beyond it.
        const auto point = [&](double value) {
            return scene_.arrangement == Arrangement::Paper && !scale.covers(value) ? type_.size : 0;
        };
        const int above = scale.position(extent.hi) == 1 ? point(extent.hi) : 0;
        const int below = scale.position(extent.lo) == 0 ? point(extent.lo) : 0;
        const QRect bar = layout_.bar.adjusted(0, above, 0, -below);
        const QRectF body(bar);
        const QPointF tip(body.center().x(), body.top() - above);
        const QPointF foot(body.center().x(), body.bottom() + below);
        painter_.save();
        painter_.setRenderHint(QPainter::Antialiasing, above + below != 0);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(QColor(scale.colourAt(1, theme_)));
        painter_.drawPolygon(QPolygonF{body.topLeft(), tip, body.topRight(), body.center()});
        painter_.setBrush(QColor(scale.colourAt(0, theme_)));
        painter_.drawPolygon(QPolygonF{body.bottomLeft(), foot, body.bottomRight(), body.center()});
        painter_.drawImage(bar, colours);
        if (scene_.arrangement == Arrangement::Paper) {
            painter_.setPen(QPen(theme_.rule, type_.rule, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter_.setBrush(Qt::NoBrush);
            painter_.drawPolygon(
                QPolygonF{body.topLeft(), tip, body.topRight(), body.bottomRight(), foot, body.bottomLeft()});
        }
        painter_.restore();
        for (const Contour& contour : pane_.contours) {
            const double position = scale.position(contour.level);
            painter_.fillRect(
                across
                    ? QRect(bar.left() + qRound(position * (bar.width() - 1)), bar.top(), type_.rule,
                            bar.height())
                    : QRect(bar.left(), bar.bottom() - qRound(position * (bar.height() - 1)) - type_.rule / 2,
                            bar.width(), type_.rule),
                inkOn(scale.colourAt(position, theme_)));
        }
        if (across) {
            markBelow(bar, bar.adjusted(0, 0, 0, -1), layout_.barMarks);
        } else {
            markBeside(bar, bar, layout_.barMarks, Qt::RightEdge);
        }
    }

    QPainter& painter_;
    QRect area_;
    PaneLayout layout_;
    QRect box_;
    QRect frame_;
    const Pane& pane_;
    const Scene& scene_;
    const Theme& theme_;
    Lettering type_;
};

} // namespace

void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene) {
    PanePainter(painter, area, pane, scene).paint();
}

} // namespace segscope
