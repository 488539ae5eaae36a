#include "app/figure/page_painter.h"
#include "app/run/analyzer.h"
#include "app/run/scenario.h"

#include "app/figure/ticks.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/drivers.h"

#include <QPainter>

using namespace segscope;

namespace {

QImage plotOf(const Figure& figure, std::size_t pane) {
    const View view;
    const Page page(figure, view);
    QImage image(page.size(), QImage::Format_RGB32);
    QPainter painter(&image);
    page.paint(painter, 1);
    // Less the frame.
    return image.copy(page.plot(pane).box.adjusted(1, 1, -1, -1));
}

ValueGrid rowOf(std::vector<double> values) {
    const Shape shape(values.size(), 1);
    return {.shape = shape, .range = {}, .values = std::move(values)};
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
    void timesAreMarkedAtWholeUnits() {
        const auto labels = [](double lo, double length) {
            QStringList texts;
            for (const Tick& tick : timeTicksFor({.lo = lo, .hi = lo + length}, 4)) {
                texts.append(tick.label);
            }
            return texts.join(u' ');
        };
        constexpr double tuesday = 1'709'596'800; // 2024-03-05
        constexpr double day = 86'400;
        QCOMPARE(labels(tuesday, 3000 * day), "2025 2030");
        QCOMPARE(labels(tuesday, 300 * day), "2024-04 2024-07 2024-10");
        QCOMPARE(labels(tuesday, 20 * day), "2024-03-11 2024-03-18 2024-03-25");
        QCOMPARE(labels(tuesday - 7200, 14'400), "22:00 23:00 2024-03-05 01:00 02:00");
        QCOMPARE(labels(tuesday + 61, 0.5), "00:01:01 00:01:01.2 00:01:01.4");
        QCOMPARE(labels(-400 * day, 800 * day), "1969 1970 1971");
    }

    void initTestCase() { test::useValidatedDrivers(); }

    void xRunsRightAndYUp() {
        const Source points(std::vector{0.9, 0.9, 0.9, 0.1}, std::vector{0.1, 0.1, 0.1, 0.1});
        const RunResult result =
            Analyzer().run({.source = points, .grid = planeSpec({2, 2}, Range{}), .engines = Engines::Cpu});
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
        for (const auto& [x, y] : {std::pair{0U, 0U}, {1023U, 1501U}, {2047U, 2047U}}) {
            ValueGrid grid{.shape = {2048, 2048},
                           .range = {},
                           .values = std::vector(std::size_t{2048} * 2048, ValueGrid::empty)};
            grid.values[x * 2048 + y] = -1;
            const ColourScale scale(ColourScale::Kind::Signed, std::array<const ValueGrid*, 1>{&grid}, {});
            const QImage image =
                Bitmap(std::make_shared<const ValueGrid>(grid), scale).render({}, {211, 190}, Theme::light());
            QCOMPARE(
                image.pixelColor(static_cast<int>(x * 211 / 2048), 189 - static_cast<int>(y * 190 / 2048)),
                QColor(0x7a0c1c));
            QCOMPARE_LT(shareOf(image, [](const QColor& colour) { return colour != Theme::light().empty; }),
                        0.001);
        }
    }

    void scalesPlaceValuesAsTheirNamesSay() {
        const ValueGrid grid = rowOf({1, 2, 10, 99, 100});
        const auto position = [&](Scale scale, double value, std::optional<Interval> limits = {}) {
            return ColourScale(ColourScale::Kind::Counts, std::array{&grid},
                               {.scale = scale, .limits = limits})
                .position(value);
        };
        QCOMPARE(position(Scale::Linear, 50.5), 0.5);
        QCOMPARE(position(Scale::Sqrt, 30.25), 0.5);
        QCOMPARE(position(Scale::Log, 10), 0.5);
        QCOMPARE(position(Scale::Equalised, 99), 0.75);
        QCOMPARE(position(Scale::Linear, 99, Interval{.lo = 0, .hi = 396}), 0.25);

        const ValueGrid mixed = rowOf({-100, -1, 0, 1, 10});
        for (const Scale scale : {Scale::Linear, Scale::Sqrt, Scale::Log, Scale::Equalised}) {
            const ColourScale colours(ColourScale::Kind::Sums, std::array{&mixed}, {.scale = scale});
            QCOMPARE(colours.position(0), 0.5);
            QCOMPARE(colours.position(-10) + colours.position(10), 1);
            QCOMPARE(ColourScale(ColourScale::Kind::Sums, std::array{&mixed},
                                 {.scale = scale, .limits = Interval{.lo = -1, .hi = 9}})
                         .position(0),
                     0.5);
        }
    }

    void chartsAddUpAndShowThePlateau() {
        const Figure figure = figureOf(Analyzer().run(findScenario("saturation").request()));
        const QPolygonF& marginal = figure.charts[0].series[0].points;
        double rows = 0;
        for (const QPointF& corner : marginal) {
            rows += corner.y() / 2;
        }
        QCOMPARE(QLocale(QLocale::English).toString(qRound(rows)), figure.panes[0].number);
        const QRectF differing = figure.charts[2].series[2].points.boundingRect();
        QCOMPARE(differing.top(), 2048);
        QCOMPARE(differing.height(), 0);
        // The plateau is reached only after two fifths of the input.
        const QPolygonF& lost = figure.charts[3].series.back().points;
        QCOMPARE(lost[lost.size() / 4].y(), 0);
        QCOMPARE_GT(lost.back().y(), 30);
    }

    void aSumOfZeroIsNotAnEmptyBin() {
        const Source points(std::vector{0.1, 0.1, 0.9, 0.9}, std::vector{0.1, 0.1, 0.1, 0.9},
                            std::vector{5.0, -5.0, 2.0, -2.0});
        const RunResult result =
            Analyzer().run({.source = points, .grid = planeSpec({2, 2}, Range{}), .engines = Engines::Cpu});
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
        RunResult result = Analyzer().run({.source = op.plan(arguments), .engines = Engines::Cpu});
        result.picture = Shape(2, 2);
        const QImage plot = plotOf(figureOf(result), 0);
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
