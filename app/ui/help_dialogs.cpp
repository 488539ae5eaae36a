#include "app/ui/help_dialogs.h"

#include "app/ui/document.h"

#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace segscope {

void showShortcuts(QMainWindow& window) {
    auto* list = new QTreeWidget;
    list->setAccessibleName(tr("Shortcuts"));
    list->setHeaderLabels({tr("Action"), tr("Key")});
    list->setRootIsDecorated(false);
    list->setAlternatingRowColors(true);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    for (const QAction* menu : window.menuBar()->actions()) {
        for (const QAction* action : menu->menu()->actions()) {
            if (!action->shortcut().isEmpty()) {
                list->addTopLevelItem(new QTreeWidgetItem(
                    {action->text().remove(u'&'), action->shortcut().toString(QKeySequence::NativeText)}));
            }
        }
    }
    auto* gestures = new QLabel(tr(
        "On a heatmap: drag to pan, scroll to zoom, Shift-drag to zoom to a box, and click to pin a bin. "
        "Ctrl-drag selects a box, Ctrl-Shift-drag draws a lasso, and a drag along a marginal selects a band. "
        "The arrow keys move the pin, or pan where there is none or Shift is held. Click a pane's heading to "
        "fill the window with it. Esc leaves a field for the plot, and there clears the selection."));
    gestures->setWordWrap(true);
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Keyboard and mouse"));
    dialog->resize(440, 660);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(gestures);
    layout->addWidget(list);
    dialog->show();
}

void showAbout(QWidget& window) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("About segscope"),
                                QStringLiteral("segscope " SEGSCOPE_VERSION), QMessageBox::Ok, &window);
    box->setInformativeText(tr("Bins points into an exact heatmap on the CPU and on the GPU, accounts for "
                               "every row, and says why the two differ if they do.\n\n"
                               "It is built with Qt %1, Apache Arrow, CFITSIO, Eigen, Highway and oneTBB.")
                                .arg(QString::fromUtf8(qVersion())));
    box->setIconPixmap(window.windowIcon().pixmap(64));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->show();
}

} // namespace segscope
