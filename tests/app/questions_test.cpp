#include "app/ui/workspace.h"
#include "tests/support/checks.h"
#include "tests/support/window.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenuBar>
#include <QSlider>
#include <QTableWidget>

using namespace segscope;

/// Asking, selecting, comparing and undoing in the window.
class QuestionsTest : public QObject, test::WindowDriver {
    Q_OBJECT

    /// One row for each x and y from 0 to 9, with v = 10x + y.
    void openLattice() {
        std::string rows = "id,x,y,v,side\n";
        for (int i = 0; i < 100; ++i) {
            rows += std::format("{},{},{},{},{}\n", 1000 + i, i / 10, i % 10, i, i < 30 ? "left" : "right");
        }
        open({.source = GeneratedSpec{.gaussian = {}, .samples = 10}, .engines = Engines::Cpu});
        settle();
        drop(scratch->write("lattice.csv", rows));
        AWAIT_TEXT("Verdict", "lattice.csv\nNot compared: only the CPU ran. 100 of 100 rows binned");
        settle();
    }
    [[nodiscard]] Shape bins() const { return heatmaps()->figure().value_or(Figure{}).grid().shape; }
    [[nodiscard]] QLineEdit* column(const QString& name) const { return find<QComboBox>(name)->lineEdit(); }

private Q_SLOTS:
    void init() { start(); }
    void cleanup() { window.reset(); }

    void aFileGetsOneLargePlotWithBothTotals() {
        open({.source = GeneratedSpec{.gaussian = {}, .samples = 10}});
        drop(scratch->write("map.csv",
                            "zip_code,latitude,longitude\n501,40.8,-73.1\n544,41.5,-70.25\n601,42,-72\n"));
        AWAIT_TEXT("Verdict", "map.csv\nCPU and GPU agree");
        settle();
        QCOMPARE(text("Heatmaps"), "CPU: 3 binned\nGPU (software driver): 3 binned");
        VERIFY_CONTAINS(command(), "--x longitude --y latitude");
        VERIFY_CONTAINS(command(), "--aspect geo");
        const QRect box = heatmaps()->plot(0).box;
        QCOMPARE_GT(box.width() * box.height(), window->width() * window->height() / 4);

        type(find("Bins along x"), "1");
        type(find("Bins along y"), "1");
        QTest::keyClick(find<QComboBox>("Kernel"), Qt::Key_O);
        AWAIT_TEXT("Heatmaps", "Difference: 2 dropped");
    }

    void completesNamesAndPointsAtAnError() {
        openLattice();
        QCOMPARE(bins(), Shape(10, 10));
        auto* filter = find<QLineEdit>("Filter");
        filter->setFocus();
        QTest::keyClicks(filter, "x < 5 and si");
        QTRY_VERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
        QTest::keyClicks(filter, " == 'right'\r");
        QCOMPARE(filter->text(), "x < 5 and side == 'right'");
        AWAIT_TEXT("Verdict", "20 of 100 rows binned; 80 filtered out");

        type(filter, "x < 5 and wide > 1");
        AWAIT_TEXT("Error", "▶wide > 1”: there is no column 'wide'");
        QCOMPARE(filter->selectedText(), "wide");
        type(filter, "x > 50");
        AWAIT_TEXT("Verdict", " 0 of 100 rows binned");
        QCOMPARE(text("Error"), "");
        const auto* headline = find("Verdict")->findChild<QLabel*>();
        QCOMPARE(headline->palette().color(headline->foregroundRole()), Theme::light().caution);
    }

    void aBoxIsCountedListedSortedCopiedAndKept() {
        openLattice();
        QTest::mousePress(heatmaps(), Qt::LeftButton, Qt::ControlModifier, at(1.6, 2.6));
        QTest::mouseMove(heatmaps(), at(4.4, 4.4));
        QCOMPARE(text("Selection"), "6 rows selected (6.0%)");
        QTest::mouseRelease(heatmaps(), Qt::LeftButton, Qt::ControlModifier, at(4.4, 4.4));

        auto* rows = find<QTableWidget>("Selected rows");
        QTRY_COMPARE(rows->rowCount(), 6);
        const QPoint heading(rows->columnViewportPosition(3) + 9, 5);
        QTest::mouseClick(rows->horizontalHeader()->viewport(), Qt::LeftButton, {}, heading);
        QTRY_VERIFY(rows->rowCount() == 6);
        QTest::mouseClick(rows->horizontalHeader()->viewport(), Qt::LeftButton, {}, heading);
        QTRY_VERIFY(rows->rowCount() == 6 && rows->item(0, 3)->text() == "44");
        rows->setFocus();
        rows->selectRow(1);
        QTest::keySequence(rows, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "id\tx\ty\tv\tside\n1043\t4\t3\t43\tright");

        answer({"rows"});
        click("Export rows…");
        QTRY_VERIFY(scratch->read("rows.csv").ends_with("1043,4,3,43,right\n1044,4,4,44,right\n"));
        press(Qt::Key_K);
        AWAIT_TEXT("Verdict", "6 of 100 rows binned");
        QCOMPARE(text("Filter"), "2 <= x < 5 and 3 <= y < 5");
    }

    void aLassoAndItsFilterHaveTheSameRowsOnAnyAxes() {
        openLattice();
        type(column("x column"), "side");
        type(column("y column"), "v + 1");
        QTest::keyClick(find<QComboBox>("Kind of y axis"), Qt::Key_L);
        QTest::keyClick(find<QComboBox>("Kind of y axis"), Qt::Key_Down);
        settle();
        press(Qt::Key_L);
        QTest::mousePress(heatmaps(), Qt::LeftButton, {}, at(-0.3, 4.5));
        for (const QPoint corner : {at(0.5, 4.5), at(0.5, 40.5), at(1.3, 40.5), at(1.3, 50.5), at(0.3, 50.5),
                                    at(0.3, 9.5), at(-0.3, 9.5)}) {
            QTest::mouseMove(heatmaps(), corner);
        }
        QTest::mouseRelease(heatmaps(), Qt::LeftButton, {}, at(-0.3, 9.5));
        QTRY_COMPARE(text("Selection"),
                     "15 rows selected (15.0%)"); // 5 to 9 on the left, and 41 to 50 on the right
        press(Qt::Key_K);
        AWAIT_TEXT("Verdict", "15 of 100 rows binned");
    }

    void aKeptBoxHoldsForTheSecondDataSetToo() {
        openLattice();
        type(find<QLineEdit>("Filter"), "x in [0, 1, 9]");
        type(find<QLineEdit>("Filter of the second data set"), "x >= 0");
        AWAIT_TEXT("Heatmaps", "100 binned");
        settle();
        QTest::mousePress(heatmaps(), Qt::LeftButton, Qt::ControlModifier, at(-0.3, -0.3));
        QTest::mouseMove(heatmaps(), at(4.4, 9.3));
        QTest::mouseRelease(heatmaps(), Qt::LeftButton, Qt::ControlModifier, at(4.4, 9.3));
        press(Qt::Key_K);
        QTRY_COMPARE(text("Filter of the second data set"), "x >= 0 and x < 5");
    }

    void aFilterForgetsPositionsAmongCategories() {
        openLattice();
        type(column("x column"), "side");
        settle();
        Document& document = window->findChild<Workspace*>()->document();
        document.edit(Document::Scope::Request, [](Run& run) {
            std::get<AxesSpec>(run.request.grid).range = {Interval{.lo = 1, .hi = 1}, std::nullopt};
        });
        AWAIT_TEXT("Verdict", "70 of 100 rows binned");
        type(find<QLineEdit>("Filter"), "x > 4");
        AWAIT_TEXT("Verdict", "50 of 100 rows binned");
    }

    void anUndoToAFileThatHasGoneKeepsItsPlace() {
        openLattice();
        drop(scratch->write("other.csv", "a,b\n1,2\n3,4\n"));
        AWAIT_TEXT("Verdict", "2 of 2 rows binned");
        settle();
        std::filesystem::remove(scratch->path("lattice.csv"));
        Document& document = window->findChild<Workspace*>()->document();
        document.undo();
        AWAIT_TEXT("Error", "The result below is from the last run");
        document.redo();
        QTRY_COMPARE(text("Error"), "");
        VERIFY_CONTAINS(command(), "other.csv");
    }

    void aMarginalIsBrushed() {
        openLattice();
        const int height = heatmaps()->paneLayout(0).marginals[0].center().y();
        drag({at(6.6, 0).x(), height}, {at(8.4, 0).x(), height});
        QCOMPARE(text("Selection"), "20 rows selected (20.0%)");
        press(Qt::Key_Escape);
        QCOMPARE(text("Selection"), "");
    }

    void everyChangeIsUndoneAndRedone() {
        openLattice();
        QStringList states{command()};
        for (const std::function<void()>& change : std::initializer_list<std::function<void()>>{
                 [&] { type(find("Filter"), "v > 3"); }, [&] { drag(at(2, 2), at(5, 6), Qt::ShiftModifier); },
                 [&] { drag(at(3, 3), at(4, 5), Qt::ControlModifier); }, [&] { press(Qt::Key_T); },
                 [&] { QTest::keyClick(find<QComboBox>("Colour map"), Qt::Key_End); },
                 [&] { type(column("x column"), "v"); }, [&] { press(Qt::CTRL | Qt::Key_N); }}) {
            change();
            settle();
            QVERIFY2(!states.contains(command()), qPrintable(command()));
            states.append(command());
        }
        const auto travel = [&](QKeyCombination key) {
            find("Bins along x")->setFocus(); // a field does not keep the key for itself
            QTest::keyClick(find("Bins along x"), key.key(), key.keyboardModifiers());
            settle();
            return command();
        };
        for (qsizetype i = states.size() - 2; i >= 0; --i) {
            QCOMPARE(travel(Qt::CTRL | Qt::Key_Z), states[i]);
        }
        for (const QString& state : states.mid(1)) {
            QCOMPARE(travel(Qt::CTRL | Qt::Key_Y), state);
        }
    }

    void twoFiltersAreComparedInTheirOwnWords() {
        openLattice();
        type(find("Filter"), "side == 'left'");
        click("Compare");
        type(find("Filter of the second data set"), "side == 'right'");
        AWAIT_TEXT("Verdict", "has 40 more rows than");
        QCOMPARE(text("Heatmaps"), "First: side == 'left': 30 binned\nSecond: side == 'right': 70 "
                                   "binned\nSecond against first: 40 133.3% more rows");
        QTest::keyClick(find<QComboBox>("Kind of difference"), Qt::Key_End);
        const auto shareAt = [&](std::size_t bin) {
            return heatmaps()->figure().value_or(Figure{}).panes[2].bitmap->grid().values[bin];
        };
        QTRY_COMPARE(shareAt(0), -100.0 / 30);
        QCOMPARE(shareAt(99), 100.0 / 70);
    }

    void theColumnsArePreviewed() {
        openLattice();
        press(Qt::CTRL | Qt::Key_6);
        const auto* table = find<QTableWidget>("Columns of the file");
        QTRY_COMPARE(table->rowCount(), 5);
        QCOMPARE(table->item(3, 2)->text() + ' ' + table->item(3, 4)->text(), "integer 0 to 99");
    }

    void aWrongFileAndANewColumnLeaveNothingStale() {
        openLattice();
        type(find("Highest x"), "4");
        type(find("Highest y"), "4");
        AWAIT_TEXT("Verdict", "25 of 100 rows");
        const QString before = command();
        drop(scratch->write("wrong.csv", "\x89PNG\r\n"));
        AWAIT_TEXT("Error", "It was not opened");
        QCOMPARE(column("x column")->text() + text("Highest x") + command(), "x4" + before);

        type(column("x column"), "v");
        AWAIT_TEXT("Verdict", "50 of 100 rows");
        QCOMPARE(text("Error"), "");
    }

    void aRunThatIsSavedWhileZoomedKeepsItsWholeRange() {
        openLattice();
        type(find("Highest x"), "7");
        settle();
        drag(at(1.6, 1.6), at(4.4, 4.4), Qt::ShiftModifier);
        AWAIT_TEXT("Verdict", "9 of 100 rows");
        answer({"zoomed"});
        press(Qt::CTRL | Qt::Key_S);
        QTRY_VERIFY(scratch->names().contains("zoomed.segscope"));
        press(Qt::CTRL | Qt::Key_N);
        AWAIT_TEXT("Verdict", "1,000,000");
        drop(scratch->path("zoomed.segscope"));
        AWAIT_TEXT("Verdict", "9 of 100 rows");
        press(Qt::Key_F);
        AWAIT_TEXT("Verdict", "80 of 100 rows");
    }

    void theRangeHoldsStillWhileASliderIsDragged() {
        open({.source = GeneratedSpec{.gaussian = {}, .samples = 1000}, .engines = Engines::Cpu});
        settle();
        auto* slider = find<QSlider>("Mean of x, as a slider");
        QTest::mousePress(slider, Qt::LeftButton, {}, slider->rect().center());
        QTest::mouseMove(slider, {slider->width(), slider->height() / 2});
        settle();
        QCOMPARE(text("Mean of x") + ' ' + text("Highest x"), "5 4");
        QTest::mouseRelease(slider, Qt::LeftButton);
        QTRY_COMPARE(text("Highest x"), "9");
    }

    void theExportDialogPreviewsAndRemembersAPaper() {
        openLattice();
        QString complaint;
        QSizeF previewed;
        answer({"figure.png"}, [&] {
            QTest::keyClick(find<QComboBox>("Style"), Qt::Key_End);
            QTest::keyClicks(find<QLineEdit>("Size"), "2x");
            complaint = text("Preview");
            QTest::keyClicks(find<QLineEdit>("Size"), "3in");
            previewed = find<QLabel>("Preview")->pixmap().deviceIndependentSize();
            QTest::keyClicks(find<QLineEdit>("x label"), "M_G");
        });
        click("Export…");
        QTRY_COMPARE(QImage(scratch->folder() + "/figure.png").size(), QSize(600, 900));
        QVERIFY2(complaint.startsWith("Size: '2x'") &&
                     qRound(previewed.height() / previewed.width() * 10) == 15,
                 qPrintable(complaint));
        VERIFY_CONTAINS(command(), "--x-label M_G --style paper --size 2x3in");

        press(Qt::CTRL | Qt::Key_N);
        AWAIT_TEXT("Verdict", "1,000,000");
        answer({"next.png"});
        click("Export…");
        QTRY_COMPARE(QImage(scratch->folder() + "/next.png").size(), QSize(600, 900));
    }

    void theKeyboardReachesThePlot() {
        openLattice();
        auto* filter = find<QLineEdit>("Filter");
        filter->setFocus();
        QTest::keyClicks(filter, "1 <");
        QTest::keyClick(filter, Qt::Key_Escape);
        QVERIFY(heatmaps()->hasFocus() && filter->text().isEmpty());
        QCOMPARE(heatmaps()->grab().toImage().pixelColor(50, 1), heatmaps()->palette().highlight().color());
        QTest::keyClick(heatmaps(), Qt::Key_Tab);
        QVERIFY(find("x column")->hasFocus());
    }

    void noKeyIsTakenTwice() {
        const auto checkUnique = [](const QStringList& texts) {
            QSet<QKeySequence> taken{};
            for (const QString& each : texts) {
                const QKeySequence key = QKeySequence::mnemonic(each);
                QVERIFY2(key.isEmpty() || !taken.contains(key), qPrintable(each));
                taken.insert(key);
            }
        };
        const auto checkWindow = [&] {
            QStringList texts;
            for (const QAction* menu : window->menuBar()->actions()) {
                texts.append(menu->text());
                QStringList entries;
                std::ranges::transform(menu->menu()->actions(), std::back_inserter(entries), &QAction::text);
                checkUnique(entries);
            }
            for (const QWidget* widget : window->findChildren<QWidget*>()) {
                texts.append(widget->isVisible() && !widget->inherits("QLineEdit")
                                 ? widget->property("text").toString()
                                 : "");
            }
            checkUnique(texts);
        };
        openLattice();
        click("Reading the file");
        checkWindow();
        press(Qt::CTRL | Qt::Key_N);
        checkWindow();
    }
};

QTEST_MAIN(QuestionsTest)
#include "questions_test.moc"
