#include "tests/support/window.h"

#include "gpu/user/shader_process.h"

#include <QComboBox>
#include <QSlider>
#include <QTabWidget>
#include <QTableWidget>
#include <QToolButton>
#include <QTreeWidget>

using namespace segscope;

/// The controls, files and runs.
class WindowTest : public QObject, test::WindowDriver {
    Q_OBJECT

    [[nodiscard]] QImage image(const QString& name) const { return QImage(scratch->folder() + '/' + name); }

    static Request few() { return {.source = GeneratedSpec{.gaussian = {}, .samples = 2000}}; }

private Q_SLOTS:
    void init() { start(); }
    void cleanup() { window.reset(); }

    void aScenarioShowsItsLossAndItsCause() {
        open(few());
        AWAIT_TEXT("Verdict", "agree in every bin");
        VERIFY_CONTAINS(text("Device"), "Vulkan");

        click("Show a fault…");
        auto* card = find<QToolButton>("short-data");
        const QImage blank = card->icon().pixmap(40).toImage();
        QTRY_VERIFY(card->icon().pixmap(40).toImage() != blank);
        click("short-data");
        AWAIT_TEXT("Verdict", "dropped 934,464 of 1,000,000 contributions (93.4%)");
        VERIFY_CONTAINS(text("Diagnosis"), "short-data (exact)\nOnly the first 65,536 of 1,000,000 ids");
        VERIFY_CONTAINS(text("Heatmaps"), "CPU: 1,000,000 binned");
        VERIFY_CONTAINS(text("Heatmaps"), ": 65,536 binned");
        VERIFY_CONTAINS(text("Ledger bars"), "93.4% lost");
        QCOMPARE(find<QTableWidget>("Ledger")->item(1, 13)->text(), "934,464");
        QCOMPARE_LE(window->minimumSizeHint().height(), 720);
        QCOMPARE_LE(window->minimumSizeHint().width(), 1280);

        answer({"rows.csv"});
        press(Qt::CTRL | Qt::Key_L);
        settle();
        QVERIFY(scratch->read("rows.csv")
                    .starts_with("row,fate,id,value,reference_bin,observed_bin\n65536,lost,"));

        QTest::keyClick(find<QComboBox>("Kernel"), Qt::Key_Up);
        AWAIT_TEXT("Verdict", "agree in every bin\n1,000,000 of 1,000,000");
        QCOMPARE(text("Diagnosis"), "");
    }

    void editsRunAgainOnEitherBackend() {
        open({});
        QTest::keyClick(find<QComboBox>("Backend"), Qt::Key_O);
        type(find("Samples"), "2e3");
        type(find("Mean of x"), "100");
        AWAIT_TEXT("Verdict", "of 2,000 rows");
        QTRY_COMPARE(find<QLineEdit>("Lowest x")->text(), "96");
        settle();
        VERIFY_CONTAINS(text("Device"), "OpenGL");

        type(find("Highest x"), "96.001");
        AWAIT_TEXT("Verdict", "Nothing was binned on either side\n0 of 2,000 rows binned; 2,000 outside");
    }

    void aSliderUpdatesThePictureWhileItIsHeld() {
        open({.engines = Engines::Cpu});
        settle();
        auto* slider = find<QSlider>("Samples, as a slider");
        const QPoint handle(slider->width() * 2 / 3 - 2, slider->height() / 2);
        QTest::mousePress(slider, Qt::LeftButton, {}, handle);
        QTest::mouseMove(slider, {0, handle.y()});
        AWAIT_TEXT("Heatmaps", "CPU: 100 binned");
        QVERIFY(slider->isSliderDown());
        QTest::mouseRelease(slider, Qt::LeftButton);
    }

    void buildsAMixture() {
        open(few());
        QTest::keyClick(find<QComboBox>("Component of the mixture"), Qt::Key_Down);
        type(find("Weight of the component"), "3");
        settle();
        VERIFY_CONTAINS(command(), "--component '0,0,1,1,0,1;3,2,1,1,0,3'");
        QTest::keyClick(find<QComboBox>("Component of the mixture"), Qt::Key_End);
        settle();
        VERIFY_CONTAINS(command(), "--mean 0,0 --sigma 1,1");
    }

    void aBadValueLeavesTheLastResult() {
        open(few());
        AWAIT_TEXT("Verdict", "agree");
        type(find("Sigma of y"), "0");
        AWAIT_TEXT("Error", "Sigma of y must be finite and above 0");
        VERIFY_CONTAINS(text("Verdict"), "agree");
        type(find("Sigma of y"), "<i>wide");
        AWAIT_TEXT("Error", "Sigma of y: '<i>wide' is not a number");
        type(find("Sigma of y"), "2");
        QTRY_COMPARE(text("Error"), "");
    }

    void opensAFileAndExportsIt() {
        open(few());
        scratch->write("points.csv", "a,b,c\n1,2,NA\n3,4,5\n6,7,8\n");
        answer({"points.csv"});
        click("Open…");
        AWAIT_TEXT("Verdict", "3 of 3 rows");
        QCOMPARE(find<QComboBox>("y column")->currentText(), "b");
        QTest::keyClick(find<QComboBox>("y column"), Qt::Key_Down);
        AWAIT_TEXT("Verdict", "2 of 3 rows binned; 1 missing");
        settle();

        answer({"figure"}, [this] {
            QTest::keyClicks(find<QLineEdit>("Title"), "Mine");
            QTest::keyClicks(find<QLineEdit>("Size"), "900x700");
        });
        click("Export…");
        settle();
        VERIFY_CONTAINS(image("figure.png").text("Description"), "points.csv, 3 rows, x = a, y = c");
        QCOMPARE(image("figure.png").text("Title"), "Mine");
        QCOMPARE(image("figure.png").size(), QSize(900, 700));
    }

    void opensSeveralFilesAndExportsWhatItSkipped() {
        open(few());
        drop(scratch->write("a.csv", "t,v\n2024-03-05,1\n2024-03-06,oops\n"),
             scratch->write("b.csv", "v;t\n2,5;2024-03-09\n"));
        AWAIT_TEXT("Verdict", "2 of 3 rows binned; 1 with a bad cell. Skipped a.csv line 3");
        settle();
        QCOMPARE(text("Highest x"), "2024-03-10"); // each day has a whole bin
        answer({"skipped.csv"});
        choose("Export the skipped rows");
        QTRY_VERIFY(scratch->read("skipped.csv").ends_with(",3,1,bad_cell,,,,\"2024-03-06,oops\"\n"));

        click("Reading the file");
        QTest::mouseClick(find("Stop at a bad row"), Qt::LeftButton, {}, {8, 8});
        AWAIT_TEXT("Error", "a.csv: line 3");
        type(find<QComboBox>("y column")->lineEdit(), "none");
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
        QVERIFY(heatmaps()->figure().value_or(Figure{}).axes.heights.has_value());
    }

    void anErrorNamesTheControlAndNoFlag() {
        open(few());
        settle();
        drop(scratch->write("a.csv", "v\n1,5\n2,25\n3,5\n"));
        AWAIT_TEXT("Error", "say which with ‘Separator: comma’ or ‘Decimal: comma’");
        QTest::mouseClick(find("Open its controls anyway"), Qt::LeftButton);
        QTRY_VERIFY(find("Decimal mark")->isVisible());
        QTest::keyClick(find<QComboBox>("Decimal mark"), Qt::Key_End);
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
        settle();
        VERIFY_CONTAINS(command(), "--decimal comma");
    }

    void aRangeOfXAloneInventsNoneForY() {
        open({.source = FileSpec{.path = scratch->write("a.csv", "a,b\n1,50\n2,60\n3,70\n"),
                                 .options = {.columns = {"a", "none"}}}});
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
        settle();
        type(find("Lowest x"), "2");
        AWAIT_TEXT("Verdict", "2 of 3 rows binned");
        settle();
        VERIFY_CONTAINS(command() + ' ', "--range 2,3 ");
        type(find<QComboBox>("y column")->lineEdit(), "b");
        AWAIT_TEXT("Lowest y", "50");
    }

    void exportsAPartAndOpensIt() {
        open(few());
        settle();
        answer({"mine.segpart"});
        click("Export…");
        QTRY_VERIFY(scratch->names().contains("mine.segpart"));
        drop(scratch->path("mine.segpart"), scratch->write("copy.segpart", scratch->read("mine.segpart")));
        AWAIT_TEXT("Verdict", "Merged 2 parts exactly");
        VERIFY_CONTAINS(text("Verdict"), "of 4,000 rows");
        AWAIT_TEXT("Parts", "mine.segpart and 1 more");
        press(Qt::Key_P);
        AWAIT_TEXT("Pinned bin", "Merged ");
    }

    void asksForTheTypeOfBareNumbers() {
        open(few());
        settle();
        drop(scratch->write("dump.bin", std::string_view("\1\2\3\4\5\6", 6)));
        AWAIT_TEXT("Error", "FILE:float32");
        QTest::mouseClick(find("Open its controls anyway"), Qt::LeftButton);
        type(find("An array's key, a FITS table, or the type of bare numbers"), "uint8x2");
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
    }

    void weighsADroppedFileAndReloadsIt() {
        open(few());
        drop(scratch->write("points.csv", "a,b,c\n1,2,1e300\n1,2,1.5\n1,2,-1e300\n"));
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
        QVERIFY(!find("Reduction")->isEnabled());
        type(find<QComboBox>("Weight column")->lineEdit(), "c");
        AWAIT_TEXT("Verdict", "agree in every bin. 3 of 3 rows binned, weighing 1.5.");
        QCOMPARE(find<QTableWidget>("Ledger")->item(3, 1)->text(), "1.5");

        QTest::keyClick(find<QComboBox>("Reduction"), Qt::Key_Down);
        settle();
        VERIFY_CONTAINS(command(), "--weight c --reduce mean");
        scratch->write("points.csv", "a,b,c\n1,2,7\n");
        press(Qt::Key_F5);
        AWAIT_TEXT("Verdict", "1 of 1 row binned, weighing 7.");
    }

    void savesARunAndOpensItFromTheRecentFiles() {
        open(few(), {.colouring = {.colours = Colours::Magma}});
        settle();
        press(Qt::Key_2);
        press(Qt::Key_Plus);
        settle();
        const QString saved = command();
        VERIFY_CONTAINS(saved, "--zoom=-2,2,-2,2 --kernel exact --pane gpu --colour-map magma");
        answer({"mine"});
        press(Qt::CTRL | Qt::Key_S);
        QTRY_VERIFY(scratch->names().contains("mine.segscope"));
        settle();

        press(Qt::CTRL | Qt::Key_N);
        press(Qt::Key_R);
        AWAIT_TEXT("Verdict", "of 1,000,000 rows");
        choose(scratch->folder() + "/mine.segscope");
        AWAIT_TEXT("Verdict", "of 2,000 rows");
        QCOMPARE(command(), saved);

        drop(scratch->write("bad.segscope", "{\n\"segscope\": 1,,"));
        AWAIT_TEXT("Error", "bad.segscope: line 2: it is not JSON");
    }

    void showsIdsAndAuditsAnOutput() {
        open(few());
        settle();
        scratch->write("ids.npy", test::npyOf<int>("<i4", "(6,)", {0, 5, 5, 1, -1, 2}));
        scratch->write("out.npy", test::npyOf<float>("<f4", "(6,)", {1, 1, 1, 0, 0, 3}));
        answer({"ids.npy"});
        choose("Open an array of ids");
        AWAIT_TEXT("Verdict", "agree in every bin\n5 of 6 rows binned; 1 with a bad id");
        type(find("Number of segments"), "3");
        AWAIT_TEXT("Verdict", "3 of 6 rows binned");
        type(find("Number of segments"), "6");
        type(find("Rows of the picture"), "2");
        type(find("Columns of the picture"), "3");
        QTRY_COMPARE(heatmaps()->figure().value_or(Figure{}).grid().shape, Shape(2, 3));
        settle();

        answer({"out.npy"});
        choose("Audit an output");
        AWAIT_TEXT("Diagnosis", "negative-wrap (exact)");
        VERIFY_CONTAINS(text("Heatmaps"), "Observed: 6 binned");
    }

    void listsLostRowsAndCopiesABugReport() {
        std::string ids = "[0";
        std::string data = "[[0.5, 0]";
        std::array<std::array<double, 2>, 5> sums{{{0.5, 0}}};
        for (std::size_t row = 1; row < 96; ++row) {
            const std::array values{std::sin(row), std::cos(row)};
            ids += std::format(", {}", row % 5);
            data += std::format(", [{}, {}]", values[0], values[1]);
            for (std::size_t column = 0; column < 2 && row % 32 != 31; ++column) {
                sums[row % 5][column] += values[column];
            }
        }
        const auto nameOf = [&](std::string_view file, const std::string& text) {
            return io::ArrayName(scratch->write(file, text + ']').string());
        };
        open({.source = ArraysSpec{.ids = nameOf("ids.json", ids), .data = nameOf("data.json", data)},
              .subject = nameOf("out.json", '[' + listed(sums, [](const auto& sum) {
                                                return std::format("[{}, {}]", sum[0], sum[1]);
                                            }))});
        AWAIT_TEXT("Verdict", "dropped 3 of 96 rows");
        QCOMPARE(heatmaps()->figure().value_or(Figure{}).axes.y, "feature");
        press(Qt::CTRL | Qt::Key_2);
        VERIFY_CONTAINS(text("Plots"), "by row mod 32: kept lost");
        press(Qt::CTRL | Qt::Key_4);
        const auto* table = find<QTableWidget>("Rows that went wrong");
        QTRY_COMPARE(table->rowCount(), 3);
        QCOMPARE(table->item(1, 0)->text() + ' ' + table->item(1, 1)->text(), "63 lost");
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_M);
        QTRY_VERIFY(
            QApplication::clipboard()->text().contains("Thread 31 of every group of 32 adds nothing"));
    }

    void savingAShaderRunsItAgain() {
        const auto save = [&](const char* add) {
            return scratch->write("my.comp", QString::fromStdString(gpu::kernelTemplate())
                                                 .replace("atomicAdd(bins[id], values[row]);", add)
                                                 .toStdString());
        };
        open({.source = GeneratedSpec{.gaussian = {}, .samples = 200'000},
              .subject = gpu::UserKernel{.path = save("bins[id] = 1;"), .timeLimit = 1}});
        AWAIT_TEXT("Diagnosis", "overwrite (exact)");
        save("oops;");
        AWAIT_TEXT("Error", "'oops' : undeclared identifier");
        save("while (atomicAdd(bins[0], 2) != 1) {}");
        AWAIT_TEXT("Verdict", "your shader failed");
        save("atomicAdd(bins[id], 1);");
        AWAIT_TEXT("Verdict", "agree in every bin");
    }

    void aLongRunFillsInAndYields() {
        open({.source = GeneratedSpec{.gaussian = {}, .samples = maxSamples}});
        AWAIT_TEXT("Heatmaps", "binned");
        const QString early = text("Heatmaps");
        QTRY_VERIFY_WITH_TIMEOUT(text("Heatmaps") != early, 60'000);
        QCOMPARE(text("Stage"), "Binning on the CPU");
        click("Cancel");
        VERIFY_CONTAINS(text("Error"), "cancelled");
        QVERIFY(!busy());

        press(Qt::Key_F5);
        type(find("Samples"), "7");
        AWAIT_TEXT("Verdict", "of 7 rows");
        type(find("Samples"), "1e12"); // and the window closes in mid-run
    }

    void theLastOfManyRapidChangesWins() {
        open(few());
        for (int i = 1; i <= 40; ++i) {
            type(find("Samples"), QString::number(i * 1001));
            type(find("Bins along x"), QString::number(i * 7));
            press(std::array{Qt::Key_W, Qt::Key_P, Qt::Key_3, Qt::Key_Plus, Qt::Key_0,
                             Qt::Key_F}[static_cast<std::size_t>(i % 6)]);
            QTest::keyClick(find<QComboBox>("Colour scale"), i % 8 < 4 ? Qt::Key_Down : Qt::Key_Up);
            QTest::qWait(i % 4 * 9);
        }
        settle();
        VERIFY_CONTAINS(text("Verdict"), "of 40,040 rows");
        QCOMPARE(heatmaps()->figure().value_or(Figure{}).grid().shape, Shape(280, 256));
    }

    void withNoGpuTheCpuSideStillWorks() {
        open({.device = {.backend = gpu::findBackend("metal"), .index = {}}});
        AWAIT_TEXT("Verdict", "no usable GPU\nMetal: not available on Linux. Choose");
        QCOMPARE(text("Heatmaps").count(u'\n'), 0);
        VERIFY_CONTAINS(text("Heatmaps"), "CPU: 999,");
    }

    void remembersItsLayoutAndTheme() {
        open(few());
        press(Qt::CTRL | Qt::Key_D);
        press(Qt::CTRL | Qt::Key_2);
        window->close();
        setDarkPalette(false);
        open(few());
        settle();
        QCOMPARE(find<QTabWidget>("Details")->currentIndex(), 1);
        QCOMPARE(
            heatmaps()->parentWidget()->parentWidget()->parentWidget()->grab().toImage().pixelColor(2, 2),
            Theme::dark().background);
    }

    void namesEveryControlAndListsTheKeys() {
        open(few());
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            const bool control = widget->inherits("QComboBox") || widget->inherits("QSlider") ||
                                 (widget->inherits("QLineEdit") && !widget->parent()->inherits("QComboBox"));
            QVERIFY2(!control || (!widget->accessibleName().isEmpty() && !widget->toolTip().isEmpty()),
                     widget->metaObject()->className());
        }
        press(Qt::Key_F1);
        QCOMPARE(find<QTreeWidget>("Shortcuts")->findItems("Next worst bin", Qt::MatchExactly).at(0)->text(1),
                 "W");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
