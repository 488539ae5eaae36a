#include "app/figure/scene.h"

#include "core/io/query/query.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

std::optional<double> ratioOf(Aspect aspect, const Range& window, const std::array<Ruler, 2>& rulers) {
    if (aspect == Aspect::Auto) {
        return std::nullopt;
    }
    const auto lengthOf = [](Interval side, const Ruler& ruler) {
        return ruler.marks == Marks::Logarithms ? std::log10(side.hi / side.lo) : side.hi - side.lo;
    };
    // A degree of longitude is shorter than one of latitude, by the cosine of that.
    const double latitude = std::clamp(std::midpoint(window.y.lo, window.y.hi), -85.0, 85.0);
    const double shrinking = aspect == Aspect::Geo ? std::cos(latitude * std::numbers::pi / 180) : 1;
    return std::clamp(lengthOf(window.y, rulers[1]) / lengthOf(window.x, rulers[0]) / shrinking, 0.01, 100.0);
}

std::vector<Tick> withMinorTicks(std::vector<Tick> ticks, Interval side, const Ruler& ruler,
                                 bool everywhere) {
    std::vector<double> values;
    if (ruler.marks == Marks::Logarithms) {
        values = minorLogTicksFor(side);
    } else if (everywhere && ruler.marks == Marks::Numbers && ticks.size() > 1) {
        const double step = ticks[1].value - ticks[0].value;
        const int parts = QString::number(step, 'e', 0).startsWith(u'2') ? 4 : 5;
        for (int i = -parts; i < parts * std::ssize(ticks); ++i) {
            values.push_back(ticks[0].value + i * step / parts);
        }
    }
    for (const double value : values) {
        if (value >= side.lo && value <= side.hi) {
            ticks.push_back({.value = value, .position = ruler.fractionOf(value, side), .label = {}});
        }
    }
    return ticks;
}

std::vector<Tick> marksOfBar(const Pane& pane, const Scene& scene) {
    const std::optional<ColourScale>& scale =
        pane.bitmap ? pane.bitmap->scale() : std::optional<ColourScale>();
    if (!scale) {
        return {};
    }
    if (scene.arrangement != Arrangement::Paper) {
        return scale->marks(pane.bitmap->extent());
    }
    std::vector<Tick> marks = scale->roundMarks();
    for (const double value : scale->minorMarks()) {
        marks.push_back({.value = value, .position = scale->position(value), .label = {}});
    }
    return marks;
}

/// The largest that the scene allows, in the middle of the room.
QRect boxIn(const QRect& room, const Scene& scene) {
    QSize size = room.size().expandedTo({1, 1});
    if (scene.ratio) {
        size = QSizeF(1, *scene.ratio).scaled(size, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
    } else if (!scene.fills) { // square where it can be, and never far from it
        size.setWidth(std::max(std::min(size.width(), size.height() * 3 / 2), 1));
        size.setHeight(std::min(size.height(), size.width()));
    }
    return {room.topLeft() + QPoint(room.width() - size.width(), room.height() - size.height()) / 2, size};
}

/// Whole cells that fill the frame are no data to be kept clear of it.
bool isTable(const Scene& scene) {
    return std::ranges::all_of(scene.axes.rulers,
                               [](const Ruler& ruler) { return ruler.marks == Marks::WholeNumbers; });
}

class PaneLayouter {
public:
    PaneLayouter(const QRect& area, const Pane& pane, const Scene& scene)
        : area_(area),
          pane_(pane),
          scene_(scene),
          type_(scene.lettering),
          paper_(scene.arrangement == Arrangement::Paper),
          barred_(!scene.axes.heights),
          gap_(paper_ && isTable(scene) ? 0 : type_.tick),
          marginal_(scene.marginals != nullptr && barred_ ? std::clamp(area.height() / 11, 30, 70) : 0),
          layout_{.plot = {.box = area, .range = scene.window, .rulers = scene.axes.rulers},
                  .frame = {},
                  .below = {},
                  .beside = {},
                  .barMarks = marksOfBar(pane, scene)} {}

    /// The ticks depend on the plot's size, and that on their labels, so it takes a second try.
    PaneLayout run() && {
        for (int attempt = 0; attempt < 2; ++attempt) {
            chooseTicks();
            layout_.plot.box = boxIn(area_.marginsRemoved(margins()), scene_);
        }
        chooseTicks();
        layout_.below = withMinorTicks(layout_.below, scene_.window.x, scene_.axes.rulers[0], paper_);
        layout_.beside = barred_
                             ? withMinorTicks(layout_.beside, scene_.window.y, scene_.axes.rulers[1], paper_)
                             : layout_.beside;
        const QRect box = layout_.plot.box;
        const QRect frame = layout_.frame = box.adjusted(-gap_, -gap_, gap_, barred_ ? gap_ : 0);
        if (marginal_ != 0) {
            layout_.marginals = {
                QRect(box.left(), frame.top() - marginal_, box.width(), marginal_ - type_.tick),
                QRect(frame.right() + 1 + type_.tick, box.top(), marginal_ - type_.tick, box.height())};
        }
        if (scene_.arrangement == Arrangement::Row) {
            layout_.bar = {box.left(), frame.bottom() + heightBelow(), box.width(), barThickness()};
        } else {
            layout_.bar = {frame.right() + 1 + marginal_ + barGap(), frame.top(), barThickness(),
                           frame.height()};
        }
        return std::move(layout_);
    }

private:
    [[nodiscard]] int barThickness() const { return scene_.arrangement == Arrangement::Row ? 9 : type_.size; }
    [[nodiscard]] int barGap() const { return paper_ ? type_.size * 2 / 3 : type_.size; }
    [[nodiscard]] int heightBelow() const {
        return type_.rule + type_.tick + layout_.labelsHeight + type_.line + type_.tick / 2;
    }

    void chooseTicks() {
        const QRect& box = layout_.plot.box;
        const Ruler& across = scene_.axes.rulers[0];
        layout_.below = type_.ticksAcross(scene_.window.x, box.width(), across);
        layout_.beside = barred_ ? type_.ticksUp(scene_.window.y, box.height(), scene_.axes.rulers[1])
                                 : type_.ticksUp(pane_.heights, box.height());
        layout_.slanted = across.names && type_.crowd(layout_.below, box.width());
        layout_.labelsHeight =
            layout_.slanted ? type_.widestOf(layout_.below) * 71 / 100 + type_.size : type_.line;
    }

    [[nodiscard]] QMargins margins() const {
        const int reach = type_.rule + type_.tick * 7 / 4;
        // On screen there is room for most labels, so that the plot holds still while it is panned or
        // re-binned.
        const int widest = type_.widestOf(scene_.axes.heights && !paper_
                                              ? type_.ticksUp(*scene_.axes.heights, area_.height())
                                              : layout_.beside);
        const int labels = std::max(widest, paper_ ? 0 : type_.widthOf(u"−0.00"_s));
        QMargins margins(type_.line + type_.tick + labels + reach + gap_,
                         headingHeight(scene_) + marginal_ + gap_ + (paper_ ? type_.size / 3 : 0),
                         gap_ + type_.size, (barred_ ? gap_ : 0) + heightBelow());
        if (barred_ && scene_.arrangement == Arrangement::Row) {
            margins.setBottom(margins.bottom() + barThickness() + type_.tick + 2 * type_.line);
        } else if (barred_) {
            const int marks =
                std::max(type_.widestOf(layout_.barMarks), paper_ ? 0 : type_.widthOf(u"≥10,000"_s));
            margins.setRight(gap_ + marginal_ + barGap() + barThickness() + reach + marks + type_.tick +
                             type_.line);
        }
        return margins;
    }

    QRect area_;
    const Pane& pane_;
    const Scene& scene_;
    Lettering type_;
    bool paper_;
    bool barred_; ///< it has colours, and so a colour bar
    int gap_;
    int marginal_;
    PaneLayout layout_;
};

/// Sets its ruler, its side of the window and its title.
void dressAxis(Scene& scene, std::size_t axis, const Figure& figure, const View& view) {
    Ruler& ruler = scene.axes.rulers[axis];
    Interval& side = axis == 0 ? scene.window.x : scene.window.y;
    ruler.flipped = view.flip == Flip::Both || view.flip == (axis == 0 ? Flip::X : Flip::Y);
    if ((ruler.marks == Marks::Logarithms && side.lo <= 0) || (axis == 1 && figure.axes.heights)) {
        side = axis == 0 ? figure.grid().range.x : figure.grid().range.y;
    }
    if (view.aspect == Aspect::Geo && ruler.marks == Marks::Numbers &&
        io::isLongitudeAndLatitude(figure.axes.x.toStdString(), figure.axes.y.toStdString())) {
        ruler.hemispheres = axis == 0 ? u"WE"_s : u"SN"_s;
    }
    const QString& name = axis == 0 ? figure.axes.x : figure.axes.y;
    const QString& given = axis == 0 ? view.xLabel : view.yLabel;
    const QString own = ruler.marks == Marks::Times ? timeAxisTitle(name, side) : name;
    scene.titles[axis] = given.isEmpty() ? own : Label::typeset(given);
}

} // namespace

Scene sceneOf(const Figure& figure, const View& view, const Theme& theme) {
    Scene scene{.axes = figure.axes,
                .window = view.window.value_or(figure.grid().range),
                .theme = theme,
                .selection = view.selection};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        dressAxis(scene, axis, figure, view);
    }
    scene.colourTitle =
        Label::typeset(figure.axes.heights && !view.yLabel.isEmpty() ? view.yLabel : view.colourLabel);
    scene.ratio = figure.axes.heights ? std::nullopt : ratioOf(view.aspect, scene.window, scene.axes.rulers);
    if (figure.isLone(view.panes)) {
        scene.arrangement = Arrangement::Lone;
        scene.fills = true;
        scene.marginals = &figure.marginals;
        scene.totals = std::span(figure.panes).first(std::min<std::size_t>(figure.panes.size(), 2));
    } else if (figure.pane(view.panes) != nullptr) {
        scene.totals = figure.panes;
    }
    return scene;
}

QRect paneArea(const QRect& row, std::size_t index, std::size_t count) {
    const int width = row.width() / static_cast<int>(count);
    return {row.left() + static_cast<int>(index) * width, row.top(), width, row.height()};
}

PaneLayout layoutOf(const QRect& area, const Pane& pane, const Scene& scene) {
    return PaneLayouter(area, pane, scene).run();
}

int headingHeight(const Scene& scene) {
    return std::array{48, 30, 0}[static_cast<std::size_t>(scene.arrangement)];
}

} // namespace segscope
