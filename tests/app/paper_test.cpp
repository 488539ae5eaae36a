#include "app/figure/paper_painter.h"
#include "app/run/analyzer.h"
#include "tests/support/checks.h"

#include <cmath>
#include <random>

using namespace segscope;

/// Axes, labels, contours and the pooling of bins.
class PaperTest : public QObject {
    Q_OBJECT

    static Figure figureFor(const Source& points, const GridSpec& grid, Reduce reduce = Reduce::Count,
                            const Colouring& colouring = {}) {
        return figureOf(
            Analyzer().run({.source = points, .grid = grid, .reduce = reduce, .engines = Engines::Cpu}),
            colouring);
    }

    /// With brackets round what is raised, and braces round what is lowered.
    static QString typeset(const QString& source) {
        QString text;
        const Label label = Label::typeset(source);
        for (const Label::Run& run : label.runs()) {
            text += std::array{QString("{%1}"), QString("%1"), QString("[%1]")}
                        .at(static_cast<std::size_t>(run.level) + 1)
                        .arg(run.text);
        }
        return text;
    }

private Q_SLOTS:
    void typesetsScriptsAndLeavesOtherTextAlone() {
        QCOMPARE(typeset("M_G in cm^{-3} or m^2"), "M{G} in cm[−3] or m[2]");
        QCOMPARE(typeset(R"($T_\mathrm{eff} - \alpha^2$ M_{\odot})"), "T{eff} − α[2] M{⊙}");
        for (const QString plain : {"fare_amount", "bill_length_mm", "$5 to $10", "Fare ($) by tip ($)",
                                    "<b>x</b> {a} ^ _", R"(C:\dir)"}) {
            QCOMPARE(typeset(plain), plain);
        }
    }

    void marksALogarithmicAxisInPowersOfTen() {
        const auto labels = [](Interval range) {
            QStringList all;
            for (const Tick& tick : Lettering().ticksAcross(range, 600, {.marks = Marks::Logarithms})) {
                all.append(QString("%1%2@%3")
                               .arg(tick.label, tick.exponent.isEmpty() ? "" : '^' + tick.exponent)
                               .arg(tick.position, 0, 'f', 2));
            }
            return all.join(' ');
        };
        QCOMPARE(labels({.lo = 0.1, .hi = 1000}), "0.1@0.00 1@0.25 10@0.50 100@0.75 1000@1.00");
        QCOMPARE(labels({.lo = 1e-6, .hi = 1e-2}), "10^−6@0.00 10^−5@0.25 10^−4@0.50 10^−3@0.75 10^−2@1.00");
        QCOMPARE(labels({.lo = 1, .hi = 10}), "1@0.00 2@0.30 5@0.70 10@1.00");
    }

    void aBinIsDrawnWhereItsValuesLieOnAnyAxis() {
        const Binning binning({EdgesAxis::geometric({.lo = 1, .hi = 1000}, 3), EdgesAxis({0, 1, 10})});
        const Figure figure = figureFor(Source(std::vector{20.0}, std::vector{0.5}), binning);
        const View view{.flip = Flip::Y, .style = Style::Paper};
        const Paper paper(figure, view);
        const QImage image = paper.image(paper.size());
        const QRect box = paper.plot().box;
        const auto filled = [&](double across, double down) {
            return image.pixelColor(box.topLeft() + QPoint(qRound(across * box.width()),
                                                           qRound(down * box.height()))) != Qt::white;
        };
        // The middle third across, and the top tenth.
        QVERIFY(filled(0.35, 0.01) && filled(0.65, 0.09));
        QVERIFY(!filled(0.31, 0.05) && !filled(0.69, 0.05) && !filled(0.5, 0.11));
    }

    void aMapKeepsItsShape() {
        const Figure figure = figureFor(Source(std::vector{0.0, 4.0}, std::vector{59.0, 61.0}), AxesSpec{});
        for (const auto& [aspect, ratio] : {std::pair{Aspect::Equal, 0.5}, {Aspect::Geo, 1.0}}) {
            const View view{.aspect = aspect, .style = Style::Paper};
            const QRect box = Paper(figure, view).plot().box;
            QCOMPARE_LT(std::abs(box.height() - ratio * box.width()), 2);
        }
    }

    void meansThatShareAPixelArePooledAsMeans() {
        constexpr std::size_t side = 200;
        std::mt19937 random(3);
        std::array<std::vector<double>, 3> columns;
        for (std::size_t i = 0; i < side * side; ++i) {
            columns[0].push_back(static_cast<double>(i % side));
            columns[1].push_back(std::floor(static_cast<double>(i) / side));
            columns[2].push_back(static_cast<double>(random() % 2001) / 1000 - 1);
        }
        const Source noise(columns[0], columns[1], columns[2]);
        const auto shade = [&](Reduce reduce) {
            const Figure figure = figureFor(noise, planeSpec({side, side}), reduce,
                                            {.colours = Colours::Grey, .scale = Scale::Linear});
            const Bitmap& bitmap = *figure.panes[0].bitmap;
            const int grey =
                qGray(bitmap.render({.window = figure.grid().range}, {2, 2}, Theme::light()).pixel(0, 0));
            const auto greyAt = [&](double position) { return qGray(ColourMap("grey").at(position)); };
            return qRound(10.0 * (grey - greyAt(0)) / (greyAt(1) - greyAt(0)));
        };
        QCOMPARE(shade(Reduce::Mean), 5);
        QCOMPARE(shade(Reduce::Sum), 5);
        QCOMPARE(shade(Reduce::Min), 0);
        QCOMPARE(shade(Reduce::Max), 10);
    }

    void aMinimumCountHidesBins() {
        const Source points(std::vector{0.0, 0.0, 1.0}, std::vector{0.0, 0.0, 1.0});
        QCOMPARE(figureFor(points, AxesSpec{}).panes[0].bitmap->filled(), 2U);
        QCOMPARE(figureFor(points, AxesSpec{}, Reduce::Count, {.minCount = 2}).panes[0].bitmap->filled(), 1U);
    }

    void theContourOfAConeIsACircle() {
        ValueGrid cone{
            .shape = {100, 100}, .range = {.x = {.lo = -1, .hi = 1}, .y = {.lo = -1, .hi = 1}}, .values = {}};
        for (std::size_t id = 0; id < cone.shape.bins(); ++id) {
            const QPointF middle = centreOf(cone.boxOf(id));
            cone.values.push_back(1 - std::hypot(middle.x(), middle.y()));
        }
        const std::vector<Contour> contours = contoursOf(cone, std::array{0.4}, /*adds=*/true);
        QCOMPARE(contours.at(0).lines.size(), 1U);
        QVERIFY(contours[0].lines[0].isClosed());
        for (const QPointF& point : contours[0].lines[0]) {
            QCOMPARE_LT(std::abs(std::hypot(point.x(), point.y()) - 0.6), 0.002);
        }
    }

    void aSingleRowShowsInTheDarkTheme() {
        const Figure figure =
            figureFor(Source(std::vector{0.0, 0.0, 1.0}, std::vector{0.0, 0.0, 1.0}), planeSpec({2, 2}));
        QCOMPARE_GT(qGray(figure.panes[0].bitmap->colourOf(3, Theme::dark())),
                    qGray(Theme::dark().empty.rgb()) + 35);
    }
};

QTEST_MAIN(PaperTest)
#include "paper_test.moc"
