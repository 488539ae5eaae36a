#include "app/ui/main_window.h"
#include "gpu/drivers/search_paths.h"
#include "tests/support/checks.h"
#include "tests/support/scratch.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QTableWidget>
#include <QTimer>
#include <QToolButton>

using namespace segscope;

#define AWAIT_TEXT(name, part)                                                                               \
    QTRY_VERIFY2_WITH_TIMEOUT(text(name).contains(part), qUtf8Printable(text(name)), 60'000)

/// Drives the window by mouse and keyboard, and finds its parts as a screen reader would.
class WindowTest : public QObject {
    Q_OBJECT

    void open(const Request& request) {
        window_ = std::make_unique<MainWindow>(request);
        window_->show();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
    }

    template <class Widget = QWidget>
    [[nodiscard]] Widget* find(const QString& name) const {
        for (Widget* widget : window_->findChildren<Widget*>()) {
            if (widget->accessibleName() == name || widget->property("text") == name) {
                return widget;
            }
        }
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    [[nodiscard]] QString text(const QString& name) const {
        return find(name)->isVisible() ? find(name)->accessibleDescription() : QString();
    }

    static void type(QWidget* field, const QString& value) {
        field->setFocus();
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClicks(field, value);
        QTest::keyClick(field, Qt::Key_Return);
    }

    void click(const QString& label) const { QTest::mouseClick(find<QToolButton>(label), Qt::LeftButton); }

    void answerDialog(const QString& button, const std::filesystem::path& path) const {
        QTimer::singleShot(0, [&] {
            // Pasted, since typing would open the completer over the dialog.
            auto* name = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
            name->setText(QString::fromStdString(path.string()));
            QTest::keyClick(name, Qt::Key_Return);
        });
        click(button);
    }

    std::unique_ptr<MainWindow> window_;

private Q_SLOTS:
    void initTestCase() { gpu::addSoftwareDrivers(); }
    void cleanup() { window_.reset(); }

    void theOriginalFailureIsOneClickAway() {
        open({});
        AWAIT_TEXT("Verdict", "agree in every bin");
        VERIFY_CONTAINS(find<QLabel>("Device")->text(), "Vulkan");

        click("Show the original failure");
        AWAIT_TEXT("Verdict", "dropped 934,464 of 1,000,000 contributions (93.4%)");
        VERIFY_CONTAINS(text("Heatmaps"), "CPU: 1,000,000 binned");
        VERIFY_CONTAINS(text("Heatmaps"), ": 65,536 binned");
        QCOMPARE(find<QTableWidget>("Ledger")->item(1, 9)->text(), "934,464");

        VERIFY_CONTAINS(text("Diagnosis"), "short-data (exact)\nOnly the first 65,536 of 1,000,000 ids");

        QTest::keyClick(find<QComboBox>("Kernel"), Qt::Key_Up);
        AWAIT_TEXT("Verdict", "agree in every bin\n1,000,000 of 1,000,000");
    }

    void editsRunAgainOnEitherBackend() {
        open({});
        QTest::keyClick(find<QComboBox>("Backend"), Qt::Key_O);
        type(find("Samples"), "2e3");
        type(find("Mean of x"), "100");
        AWAIT_TEXT("Verdict", "of 2,000 rows");
        QTRY_COMPARE(find<QLineEdit>("Lowest x")->text(), "96");
        VERIFY_CONTAINS(find<QLabel>("Device")->text(), "OpenGL");

        type(find("Highest x"), "96.001");
        AWAIT_TEXT("Verdict", "agree in every bin\n0 of 2,000 rows binned; 2,000 outside");
    }

    void aBadValueLeavesTheLastResult() {
        open({});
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
        test::Scratch scratch;
        open({});
        answerDialog("Open a file…", scratch.write("points.csv", "a,b,c\n1,2,NA\n3,4,5\n6,7,8\n"));
        AWAIT_TEXT("Verdict", "3 of 3 rows");
        QCOMPARE(find<QComboBox>("y column")->currentText(), "b");
        QTest::keyClick(find<QComboBox>("y column"), Qt::Key_Down);
        AWAIT_TEXT("Verdict", "2 of 3 rows binned; 1 missing");

        answerDialog("Export…", scratch.path("figure"));
        VERIFY_CONTAINS(QImage(scratch.folder() + "/figure.png").text("Description"),
                        "points.csv, 3 rows, x = a, y = c");
    }

    void weighsAFile() {
        test::Scratch scratch;
        open({.source =
                  FileSpec{.path = scratch.write("points.csv", "a,b,c\n1,2,1e300\n1,2,1.5\n1,2,-1e300\n"),
                           .options = {}}});
        AWAIT_TEXT("Verdict", "3 of 3 rows binned.");
        QVERIFY(!find("Reduction")->isEnabled());
        type(find<QComboBox>("Weight column")->lineEdit(), "c");
        AWAIT_TEXT("Verdict", "agree in every bin\n3 of 3 rows binned, weighing 1.5.");
        QCOMPARE(find<QTableWidget>("Ledger")->item(3, 1)->text(), "1.5");

        QTest::keyClick(find<QComboBox>("Reduction"), Qt::Key_Down);
        QTRY_VERIFY(!window_->findChild<QProgressBar*>()->isVisible());
        answerDialog("Export…", scratch.path("figure"));
        VERIFY_CONTAINS(QImage(scratch.folder() + "/figure.png").text("Description"), "mean of c");
    }

    void aLongRunShowsProgressAndYields() {
        open({.source = GeneratedSpec{.gaussian = {}, .samples = maxSamples}});
        QTRY_COMPARE_WITH_TIMEOUT(find<QLabel>("Stage")->text(), "Binning on the CPU", 60'000);
        QVERIFY(window_->findChild<QProgressBar*>()->isVisible());
        click("Cancel");
        VERIFY_CONTAINS(text("Error"), "cancelled");
        QVERIFY(!window_->findChild<QProgressBar*>()->isVisible());

        QTest::keyClick(window_.get(), Qt::Key_F5);
        type(find("Samples"), "7");
        AWAIT_TEXT("Verdict", "of 7 rows");
        type(find("Samples"), "1e12"); // and the window closes in mid-run
    }

    void withNoGpuTheCpuSideStillWorks() {
        open({.device = {.backend = gpu::findBackend("metal"), .index = {}}});
        AWAIT_TEXT("Verdict", "no usable GPU\nMetal: not available on Linux. Choose");
        QCOMPARE(text("Heatmaps").count(u'\n'), 0);
        VERIFY_CONTAINS(text("Heatmaps"), "CPU: 999,");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
