#include "app/analysis/analyzer.h"
#include "app/analysis/scenario.h"
#include "app/figure/page_painter.h"
#include "app/figure/pane_painter.h"
#include "app/figure/ticks.h"
#include "gpu/drivers/search_paths.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"

#include <QPainter>

using namespace segscope;

namespace {

QImage painted(const Figure& figure) {
    QImage image(pageSize(figure), QImage::Format_RGB32);
    QPainter painter(&image);
    paintPage(painter, figure, Theme::light());
    return image;
}

QImage plotOf(const Figure& figure, std::size_t pane) {
    return painted(figure).copy(plotArea(figure.panes[pane], paneArea(figure, pane)));
}

/// The share of the plot whose colour passes the test.
double shareOf(const QImage& plot, const auto& test) {
    int count = 0;
    for (int y = 0; y < plot.height(); ++y) {
        for (int x = 0; x < plot.width(); ++x) {
            count += test(plot.pixelColor(x, y)) ? 1 : 0;
        }
    }
    return static_cast<double>(count) / (plot.width() * plot.height());
}

bool isBright(const QColor& colour) {
    return colour != Theme::light().empty && colour.green() > 140;
}

QString labelsOf(double lo, double hi) {
    QStringList labels;
    for (const Tick& tick : ticksFor({.lo = lo, .hi = hi}, 4)) {
        labels.append(tick.label);
    }
    return labels.join(u' ');
}

} // namespace

class FigureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { gpu::addSoftwareDrivers(); }

    void xRunsRightAndYUp() {
        const Source points(std::vector{0.9, 0.9, 0.9, 0.1}, std::vector{0.1, 0.1, 0.1, 0.1});
        const Result result = Analyzer().run({.source = points,
                                              .grid = PlaneSpec{.shape = {2, 2}, .range = Range{}},
                                              .engines = Engines::Cpu});
        const QImage plot = plotOf(figureOf(result), 0);
        QCOMPARE(plot.pixelColor(plot.rect().bottomRight()), QColor(0xfde725));
        QCOMPARE(plot.pixelColor(plot.rect().bottomLeft()), QColor(0x440154));
        QCOMPARE(plot.pixelColor(plot.rect().topRight()), Theme::light().empty);
    }

    /// Two bins hold a third of the samples, and must not leave the rest dark; and the loss must show.
    void theOriginalFailureIsVisible() {
        const Figure figure = figureOf(Analyzer().run(findScenario("short-data").request()));
        QCOMPARE(figure.panes.size(), 3U);
        QCOMPARE_GT(shareOf(plotOf(figure, 0), isBright), 0.6);
        QCOMPARE_LT(shareOf(plotOf(figure, 1), isBright), 0.01);
        QCOMPARE_GT(shareOf(plotOf(figure, 2),
                            [](const QColor& colour) { return colour.red() > colour.blue() + 60; }),
                    0.95);
        QCOMPARE(figure.panes[2].number + u' ' + figure.panes[2].caption, "934,464 dropped (93.4%)");
    }

    void oneDifferingBinSurvivesShrinking() {
        for (const auto& [x, y] : {std::pair{0U, 0U}, {1023U, 1501U}, {2046U, 3000U}}) {
            const auto valueOf = [lone = x * 3001 + y](std::size_t id) {
                return id == lone ? -1 : Raster::empty;
            };
            const Raster raster = shrink(shrink({2047, 3001}, valueOf, {1024, 1024}), {3, 3});
            QCOMPARE(raster.filled, 1U);
            QCOMPARE(raster.at(static_cast<int>(x / 1023), static_cast<int>(y / 1500)), -1);
        }
    }

    void aSumOfZeroIsNotAnEmptyBin() {
        const Source points(std::vector{0.1, 0.1, 0.9, 0.9}, std::vector{0.1, 0.1, 0.1, 0.9},
                            std::vector{5.0, -5.0, 2.0, -2.0});
        const Result result = Analyzer().run({.source = points,
                                              .grid = PlaneSpec{.shape = {2, 2}, .range = Range{}},
                                              .engines = Engines::Cpu});
        const QImage plot = plotOf(figureOf(result), 0);
        QCOMPARE(plot.pixelColor(plot.rect().topLeft()), Theme::light().empty);
        QCOMPARE_NE(plot.pixelColor(plot.rect().bottomLeft()), Theme::light().empty);
        QCOMPARE(plot.pixelColor(plot.rect().bottomRight()), QColor(0x0b3470));
        QCOMPARE(plot.pixelColor(plot.rect().topRight()), QColor(0x7a0c1c));
    }

    void anOperatorsNanIsNotAnEmptySegment() {
        const ops::Operator& op = ops::findOperator("unsorted-segment-min");
        const ops::Arguments arguments{
            .data = arrayOf<double>({qQNaN(), 10, 12}), .ids = arrayOf(std::vector{0, 1, 2}), .segments = 4};
        const OpResult result =
            Analyzer().run(OpRequest{.op = &op, .operation = op.plan(arguments), .engines = Engines::Cpu});
        const QImage plot = plotOf(figureOf(result, {2, 2}), 0);
        QCOMPARE(plot.pixelColor(plot.rect().bottomLeft()), QColor(Qt::magenta));
        QCOMPARE(plot.pixelColor(plot.rect().topLeft()), QColor(0x440154));
        QCOMPARE(plot.pixelColor(plot.rect().bottomRight()), QColor(0xfde725));
        QCOMPARE(plot.pixelColor(plot.rect().topRight()), Theme::light().empty);
    }

    void ticksAreRoundAndDistinct() {
        QCOMPARE(labelsOf(-4, 4), "−4 −2 0 2 4");
        QCOMPARE(labelsOf(0, 0.7), "0.0 0.2 0.4 0.6");
        QCOMPARE(labelsOf(1e9, 1e9 + 1), "1000000000.0 1000000000.5 1000000001.0");
        QCOMPARE(labelsOf(-1e300, 1e300), "−1e+300 −5e+299 0 5e+299 1e+300");
        QCOMPARE(labelsOf(0, 3e-9), "0 1e−09 2e−09 3e−09");
        QCOMPARE_LE(ticksFor({.lo = 1, .hi = 1 + 0x1p-52}, 7).size(), 2U);
    }
};

QTEST_MAIN(FigureTest)
#include "figure_test.moc"
