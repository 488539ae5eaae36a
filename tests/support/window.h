#pragma once

#include "app/ui/heatmap_view.h"
#include "app/ui/main_window.h"
#include "app/ui/widget_theme.h"
#include "tests/support/checks.h"
#include "tests/support/drivers.h"
#include "tests/support/scratch.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QSettings>
#include <QTimer>
#include <QToolButton>
#include <QWindow>

#define AWAIT_TEXT(name, part)                                                                               \
    QTRY_VERIFY2_WITH_TIMEOUT(text(name).contains(part), qUtf8Printable(text(name)), 60'000)

namespace segscope::test {

/// Drives the window by mouse and keyboard, and finds its parts as a screen reader would.
class WindowDriver {
public:
    /// With settings of its own, as on a first launch.
    void start() {
        useValidatedDrivers();
        QTest::defaultTryTimeout = std::chrono::seconds(60); // the sanitizers are slow
        scratch = std::make_unique<Scratch>();
        QApplication::setOrganizationName("segscope");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch->folder() + "/settings");
        setDarkPalette(false);
    }

    void open(const Request& request, const View& view = {}) {
        window = std::make_unique<MainWindow>(Run{.request = request, .view = view});
        window->resize(1280, 720);
        window->show();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
    }

    template <class Widget = QWidget>
    [[nodiscard]] Widget* find(const QString& name) const {
        // A control comes before the label that has its name.
        for (const char* property : {"accessibleName", "text"}) {
            for (Widget* widget : window->findChildren<Widget*>()) {
                if (widget->property(property) == name) {
                    return widget;
                }
            }
        }
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    [[nodiscard]] HeatmapView* heatmaps() const { return window->findChild<HeatmapView*>(); }
    [[nodiscard]] bool busy() const { return window->findChild<QProgressBar*>()->isVisible(); }
    void settle() const { QTRY_VERIFY_WITH_TIMEOUT(!busy(), 60'000); }

    [[nodiscard]] QString text(const QString& name) const {
        const QWidget* widget = find(name);
        return widget->isVisible() ? widget->accessibleDescription() + widget->property("text").toString()
                                   : QString();
    }

    static void type(QWidget* field, const QString& value) {
        field->setFocus();
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClicks(field, value);
        QTest::keyClick(field, Qt::Key_Return);
    }

    void press(QKeyCombination key) const {
        window->windowHandle()->requestActivate();
        QVERIFY(QTest::qWaitForWindowFocused(window->windowHandle()));
        heatmaps()->setFocus();
        QTest::keyClick(heatmaps(), key.key(), key.keyboardModifiers());
    }

    void click(const QString& label) const { QTest::mouseClick(find<QToolButton>(label), Qt::LeftButton); }

    void drop(const auto&... paths) const {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QString::fromStdString(paths.string()))...});
        QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(window.get(), &enter);
        QVERIFY(enter.isAccepted());
        QApplication::sendEvent(window.get(), &release);
    }

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) const {
        QTest::mousePress(heatmaps(), Qt::LeftButton, keys, from);
        QTest::mouseMove(heatmaps(), to);
        QTest::mouseRelease(heatmaps(), Qt::LeftButton, keys, to);
    }

    [[nodiscard]] QPoint at(double x, double y, std::size_t pane = 0) const {
        return heatmaps()->plot(pane).toPixel({x, y}).toPoint();
    }

    /// Clicks the entry of a menu whose text starts so.
    void choose(const QString& entry) const {
        for (QMenu* menu : window->findChildren<QMenu*>()) {
            menu->popup({});
            for (QAction* action : menu->actions()) {
                if (action->text().remove('&').startsWith(entry)) {
                    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
                    return;
                }
            }
            menu->hide();
        }
        QFAIL(qUtf8Printable("no menu has " + entry));
    }

    /// Has the next file dialogs that open take these names, after `prepare`.
    void answer(const QStringList& names, const std::function<void()>& prepare = {}) const {
        QTimer::singleShot(20, window.get(), [=, this] {
            const QWidget* dialog = QApplication::activeModalWidget();
            if (dialog == nullptr) {
                answer(names, prepare);
                return;
            }
            if (prepare) {
                prepare();
            }
            if (names.size() > 1) {
                answer(names.mid(1));
            }
            // Pasted, since typing would open the completer over the dialog.
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(scratch->folder() + '/' + names.front());
            QTest::keyClick(name, Qt::Key_Return);
        });
    }

    [[nodiscard]] QString command() const {
        QApplication::clipboard()->clear();
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        return QApplication::clipboard()->text();
    }

    std::unique_ptr<Scratch> scratch;
    std::unique_ptr<MainWindow> window;
};

} // namespace segscope::test
