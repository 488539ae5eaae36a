#include "app/run/scenario.h"
#include "app/ui/workspace.h"
#include "tests/support/window.h"

#include <QComboBox>
#include <QTableWidget>

using namespace segscope;

/// Panning, zooming, pinning and colours.
class ExplorerTest : public QObject, test::WindowDriver {
    Q_OBJECT

    /// 4 × 4 bins of side 1, of which the GPU keeps one row each: [0, 0] has 1 row, [2, 1] has 2, and [3, 3]
    /// has 3.
    void openSmall() {
        const auto path =
            scratch->write("points.csv", "x,y\n0.1,0.1\n2.2,1.2\n3.1,3.1\n2.7,1.7\n3.2,3.2\n3.9,3.9\n");
        open({.source = FileSpec{.path = path, .options = {}},
              .grid = planeSpec({4, 4}, Range{.x = {.lo = 0, .hi = 4}, .y = {.lo = 0, .hi = 4}}),
              .subject = &gpu::findKernel("overwrite")});
        settle();
    }

    [[nodiscard]] QColor colourAt(double x, double y, std::size_t pane = 0) const {
        return heatmaps()->grab().toImage().pixelColor(at(x, y, pane));
    }
    [[nodiscard]] Range binned() const { return heatmaps()->figure().value_or(Figure{}).grid().range; }

    [[nodiscard]] QString viewport(std::size_t pane = 0) const {
        const Range range = heatmaps()->plot(pane).range;
        return QString::asprintf("%.1f %.1f %.1f %.1f", range.x.lo + 1e-3, range.x.hi, range.y.lo + 1e-3,
                                 range.y.hi);
    }

private Q_SLOTS:
    void init() { start(); }
    void cleanup() { window.reset(); }

    void pansAndZoomsEveryPaneTogether() {
        openSmall();
        press(Qt::Key_B);
        drag(at(1, 1, 1), at(2, 3, 1));
        QCOMPARE(viewport(2), "-1.0 3.0 -2.0 2.0");
        press(Qt::Key_F);
        QTest::wheelEvent(window->windowHandle(), heatmaps()->mapTo(window.get(), at(3, 1)), {0, 360});
        QCOMPARE(viewport(1), "1.5 3.5 0.5 2.5");
        drag(at(2, 2), at(3, 1.5), Qt::ShiftModifier);
        QCOMPARE(viewport(), "2.0 3.0 1.5 2.0");
        press(Qt::Key_F);
        press(Qt::Key_Right);
        QCOMPARE(viewport(), "0.5 4.5 0.0 4.0");
        QVERIFY(!busy());
        QCOMPARE(binned().x.hi, 4);
        VERIFY_CONTAINS(command(), "--range 0,4,0,4 --kernel overwrite --view 0.5,4.5,0,4");
    }

    void zoomingRebinsAndKeepsTheOldPictureMeanwhile() {
        openSmall();
        drag(at(2, 1), at(3, 2), Qt::ShiftModifier);
        QVERIFY(busy());
        QCOMPARE(binned().x.hi, 4);
        QCOMPARE_NE(colourAt(2.9, 1.1), Theme::light().empty);
        settle();
        QCOMPARE_LT(std::abs(binned().x.hi - 3), 0.02);
        QCOMPARE(colourAt(2.9, 1.1), Theme::light().empty);
        VERIFY_CONTAINS(text("Verdict"), "agree in every bin\n2 of 6 rows");
        press(Qt::Key_F);
        AWAIT_TEXT("Verdict", "dropped 3 of 6");
    }

    void anotherColumnEndsTheZoom() {
        const auto path = scratch->write("points.csv", "a,b,c\n0,0,100\n1,1,200\n");
        open({.source = FileSpec{.path = path, .options = {}}, .engines = Engines::Cpu});
        settle();
        press(Qt::Key_Plus);
        AWAIT_TEXT("Verdict", "0 of 2 rows");
        QTest::keyClick(find<QComboBox>("y column"), Qt::Key_Down);
        AWAIT_TEXT("Verdict", "2 of 2 rows");
        QCOMPARE(binned().y.hi, 200.5); // whole numbers get whole bins

        scratch->write("points.csv", "a,b,c\n");
        press(Qt::Key_P);
        AWAIT_TEXT("Pinned bin", "changed on disk");
    }

    void theCpuPaneDoesNotWaitForTheGpu() {
        open({.source = GeneratedSpec{.gaussian = {}, .samples = 1000}});
        settle();
        // News arrives in order, so this sees the window as the GPU starts, however fast that is.
        QString meanwhile;
        auto* workspace = window->findChild<Workspace*>();
        connect(workspace, &Workspace::progressed, workspace, [&](const QString& stage) {
            if (stage == u"Binning on the GPU") {
                meanwhile = text("Heatmaps");
                QTest::keyClick(heatmaps(), Qt::Key_Escape);
            }
        });
        type(find("Samples"), "2000");
        AWAIT_TEXT("Error", "cancelled");
        VERIFY_CONTAINS(meanwhile, "CPU: 2,000");
        QVERIFY2(meanwhile.contains(u": 1,000 binned"), qUtf8Printable(meanwhile));
        VERIFY_CONTAINS(text("Heatmaps"), "CPU: 1,000");
    }

    void aFileThatIsCutShortIsAnError() {
        const auto path =
            scratch->write("points.npy", test::npyOf("<f8", "(3000, 2)", std::vector(6000, 0.5)));
        open({.source = FileSpec{.path = path, .options = {}}, .engines = Engines::Cpu});
        AWAIT_TEXT("Verdict", "3,000 of 3,000");
        // With its old time, so that only the mapping can tell.
        const auto written = std::filesystem::last_write_time(path);
        std::filesystem::resize_file(path, 4096);
        std::filesystem::last_write_time(path, written);
        press(Qt::Key_P);
        AWAIT_TEXT("Pinned bin", "changed on disk");
        press(Qt::Key_F5);
        AWAIT_TEXT("Error", "points.npy: the file is cut short");
        scratch->write("points.npy", test::npyOf("<f8", "(3, 2)", std::vector(6, 0.5)));
        press(Qt::Key_F5);
        AWAIT_TEXT("Verdict", "3 of 3");
    }

    void hoverReadsABinAndAClickListsItsRows() {
        openSmall();
        QTest::mouseMove(heatmaps(), at(2.5, 1.5, 2));
        QTRY_COMPARE(text("Readout"),
                     "Bin [2, 1]    x in [2, 3)    y in [1, 2)    CPU 2    GPU 1    difference -1");
        QTest::mouseClick(heatmaps(), Qt::LeftButton, {}, at(2.5, 1.5));
        const auto* rows = find<QTableWidget>("Rows in the bin");
        QTRY_COMPARE(rows->rowCount(), 2);
        QVERIFY(rows->isVisible());
        QCOMPARE(rows->item(1, 0)->text() + ' ' + rows->item(1, 1)->text(), "3 2.7");

        press(Qt::Key_Up);
        VERIFY_CONTAINS(text("Readout"), "Bin [2, 2]");
        press(Qt::Key_W);
        VERIFY_CONTAINS(text("Readout"), "Bin [3, 3]    x in [3, 4]");
        QTRY_COMPARE(rows->rowCount(), 3);
        press(Qt::Key_W);
        VERIFY_CONTAINS(text("Readout"), "Bin [2, 1]");
        press(Qt::SHIFT | Qt::Key_W);
        VERIFY_CONTAINS(text("Readout"), "Bin [3, 3]");
    }

    void onePaneFillsTheWindowAndFlips() {
        openSmall();
        const int narrow = heatmaps()->plot(0).box.width();
        press(Qt::Key_1);
        QCOMPARE(text("Heatmaps"), "CPU: 6 binned");
        QCOMPARE_GT(heatmaps()->plot(0).box.width(), 2 * narrow);
        QTest::keyPress(heatmaps(), Qt::Key_X);
        VERIFY_CONTAINS(text("Heatmaps"), ": 3 binned");
        QTest::keyRelease(heatmaps(), Qt::Key_X);
        QCOMPARE(text("Heatmaps"), "CPU: 6 binned");
        QTest::mouseClick(heatmaps(), Qt::LeftButton, {}, heatmaps()->plot(0).box.topLeft() - QPoint(0, 20));
        QCOMPARE(text("Heatmaps").count(u'\n'), 2);
    }

    void colourOptionsChangeThePicture() {
        openSmall();
        QTRY_COMPARE(colourAt(3.1, 3.1), QColor(0xfde725));
        QTest::keyClick(find<QComboBox>("Colour map"), Qt::Key_Down);
        QTest::keyClick(find<QComboBox>("Colour map"), Qt::Key_Down);
        QTRY_COMPARE(colourAt(3.1, 3.1), QColor(0xfcfdbf));
        type(find("Colour limits"), "3, 9");
        QTRY_COMPARE(colourAt(3.1, 3.1), QColor(0x000004));
        type(find("Colour limits"), "9, 3");
        VERIFY_CONTAINS(text("Error"), "the lower first");

        QTRY_COMPARE(colourAt(0.1, 0.1, 2), Theme::light().empty);
        QTest::keyClick(find<QComboBox>("Kind of difference"), Qt::Key_Down);
        QTRY_VERIFY(colourAt(0.1, 0.1, 2) != Theme::light().empty);
        QTest::keyClick(find<QComboBox>("Kind of difference"), Qt::Key_Down);
        QTRY_COMPARE(colourAt(3.1, 3.1, 2), Theme::light().bad);
        press(Qt::Key_R);
        QTRY_COMPARE(colourAt(3.1, 3.1), QColor(0xfde725));
    }

    void plotsShowWhichRowsSurvived() {
        open(findScenario("dropped-tail").request());
        settle();
        press(Qt::CTRL | Qt::Key_2);
        VERIFY_CONTAINS(text("Plots"), "Rows along x: CPU GPU");
        VERIFY_CONTAINS(text("Plots"), "along the input: kept lost");
    }

    void copiesThePicture() {
        openSmall();
        press(Qt::CTRL | Qt::Key_C);
        const int three = QApplication::clipboard()->image().width();
        press(Qt::Key_3);
        press(Qt::CTRL | Qt::Key_C);
        QCOMPARE_GT(QApplication::clipboard()->image().width(), 0);
        QCOMPARE_LT(QApplication::clipboard()->image().width(), three);
    }
};

QTEST_MAIN(ExplorerTest)
#include "explorer_test.moc"
