#include "app/ui/menus.h"

#include "app/run/scenario.h"
#include "app/ui/file_commands.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/result_view.h"
#include "app/ui/widget_theme.h"
#include "app/ui/workspace.h"

#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>
#include <QStatusBar>
#include <QTreeWidget>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

QAction* addToggle(QMenu& menu, const QString& text, const QKeySequence& key, bool on,
                   const std::function<void(bool)>& use) {
    QAction* action = menu.addAction(text, key);
    action->setCheckable(true);
    action->setChecked(on);
    QObject::connect(action, &QAction::toggled, action, use);
    return action;
}

void addFileMenu(QMainWindow& window, FileCommands& files, Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("&File"));
    actions.open = menu->addAction(tr("&Open…"), QKeySequence::Open, &files, &FileCommands::askToOpen);
    actions.open->setIconText(tr("Open…"));
    actions.open->setToolTip(tr("Points, or a saved run. You can also drop a file on the window."));
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    QObject::connect(recent, &QMenu::aboutToShow, &files, [recent, &files] {
        recent->clear();
        for (const QString& name : FileCommands::recent()) {
            recent->addAction(QString(name).replace(u'&', u"&&"_s), &files,
                              [&files, name] { files.open(name.toStdString()); });
        }
        if (recent->isEmpty()) {
            recent->addAction(tr("None yet"))->setEnabled(false);
        }
    });
    menu->addAction(tr("Open an array of &ids…"), &files, &FileCommands::askForIds);
    menu->addAction(tr("Open a s&hader…"), Qt::CTRL | Qt::Key_K, &files, &FileCommands::askForShader);
    menu->addAction(tr("&Audit an output…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, &files,
                    &FileCommands::askToAudit);
    menu->addSeparator();
    menu->addAction(tr("&Save the run…"), QKeySequence::Save, &files, &FileCommands::saveRun);
    actions.exportResult =
        menu->addAction(tr("&Export…"), Qt::CTRL | Qt::Key_E, &files, &FileCommands::exportResult);
    actions.exportResult->setIconText(tr("Export…"));
    actions.exportResult->setToolTip(tr("A figure as PNG, SVG or PDF, or the bins as .npz, .npy or CSV"));
    actions.exportRows = menu->addAction(tr("Export the &lost rows…"), Qt::CTRL | Qt::Key_L, &files,
                                         &FileCommands::exportWrongedRows);
    actions.exportSkipped = menu->addAction(tr("Export the s&kipped rows…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                                            &files, &FileCommands::exportSkippedRows);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);

    QMenu* edit = window.menuBar()->addMenu(tr("&Edit"));
    edit->addAction(tr("&Copy the picture"), QKeySequence::Copy, &files, &FileCommands::copyPicture);
    edit->addAction(tr("Copy as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, &files,
                    &FileCommands::copyCommand);
    edit->addAction(tr("Copy as Mark&down"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, &files,
                    &FileCommands::copyBugReport);
}

void addViewMenu(QMainWindow& window, Workspace& workspace, Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("&View"));
    ResultView* view = &workspace.view();
    HeatmapView* heatmaps = &view->heatmaps();
    for (int i = 0; i < static_cast<int>(Panes::Plots); ++i) {
        menu->addAction(tr(panesNames[static_cast<std::size_t>(i)].title), Qt::Key_0 + i, &workspace,
                        [&workspace, i] { workspace.showPanes(static_cast<Panes>(i)); });
    }
    actions.flip = addToggle(*menu, tr("F&lip the sides, while held"), Qt::Key_X, false,
                             [heatmaps](bool on) { heatmaps->setFlipped(on); });
    actions.flip->setAutoRepeat(false);
    menu->addSeparator();
    menu->addAction(tr("Zoom &in"), heatmaps, [heatmaps] { heatmaps->zoom(2); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), Qt::Key_Minus, heatmaps, [heatmaps] { heatmaps->zoom(0.5); });
    menu->addAction(tr("&Fit"), Qt::Key_F, &workspace, &Workspace::fit);
    menu->addAction(tr("&Reset the view"), Qt::Key_R, &workspace, &Workspace::reset);
    actions.rebin = addToggle(*menu, tr("Re-&bin on zoom"), Qt::Key_B, true,
                              [&workspace](bool on) { workspace.setRebinning(on); });
    actions.rebin->setToolTip(tr("Bin the visible range afresh, so that detail keeps appearing"));
    menu->addSeparator();
    menu->addAction(tr("&Pin the middle bin, or unpin"), Qt::Key_P, heatmaps, [heatmaps] {
        heatmaps->setFocus();
        if (heatmaps->figure()) {
            heatmaps->pin(heatmaps->pinned() ? std::nullopt
                                             : std::optional(centreOf(heatmaps->plot(0).range)));
        }
    });
    const auto step = [&window, view](int by) {
        view->heatmaps().setFocus();
        if (!view->stepWorst(by)) {
            window.statusBar()->showMessage(tr("No bin differs"), 3000);
        }
    };
    menu->addAction(tr("Next &worst bin"), Qt::Key_W, view, [step] { step(1); });
    menu->addAction(tr("Pre&vious worst bin"), Qt::SHIFT | Qt::Key_W, view, [step] { step(-1); });
    menu->addSeparator();
    for (int tab = 0; const QString& name : {tr("Ledger"), tr("Plots"), tr("Pinned bin"), tr("Lost rows")}) {
        menu->addAction(name, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tab), view,
                        [view, tab] { view->showDetails(tab); });
        ++tab;
    }
    addToggle(*menu, tr("&Controls"), Qt::Key_F9, true,
              [&workspace](bool on) { workspace.controls().setVisible(on); });
    actions.dark = addToggle(*menu, tr("&Dark theme"), Qt::CTRL | Qt::Key_D, isDark(window), setDarkPalette);
}

void addRunMenu(QMainWindow& window, Workspace& workspace, FileCommands& files, Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("R&un"));
    menu->addAction(tr("&Gaussian samples"), QKeySequence::New, &workspace,
                    [&workspace] { workspace.document().open(Request{}); });
    QMenu* faults = menu->addMenu(tr("&Show a fault"));
    for (const Scenario& scenario : scenarios()) {
        faults->addAction(QString::fromUtf8(scenario.name) + u": "_s + QString::fromUtf8(scenario.summary),
                          &workspace,
                          [&workspace, &scenario] { workspace.document().open(scenario.request()); });
    }
    actions.scenarios = faults->menuAction();
    actions.scenarios->setToolTip(tr("Real mistakes of GPU kernels, each on an input that shows it"));
    menu->addSeparator();
    menu->addAction(tr("&Reload, and run again"), Qt::Key_F5, &workspace, &Workspace::run);
    actions.cancel = menu->addAction(tr("&Cancel"), QKeySequence::Cancel, &workspace, [&workspace, &files] {
        if (!files.cancel()) {
            workspace.cancel();
        }
    });
}

/// Lists the shortcuts of every action in the window's menus.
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
    auto* gestures = new QLabel(tr("On a heatmap: drag to pan, scroll to zoom, Shift-drag to zoom to a box, "
                                   "and click to pin a bin. The arrow keys "
                                   "move the pin, or pan where there is none or Shift is held. Click a "
                                   "pane's heading to fill the window with it."));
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

} // namespace

Actions addMenus(QMainWindow& window, Workspace& workspace, FileCommands& files) {
    Actions actions;
    addFileMenu(window, files, actions);
    addViewMenu(window, workspace, actions);
    addRunMenu(window, workspace, files, actions);
    window.menuBar()
        ->addMenu(tr("&Help"))
        ->addAction(tr("&Keyboard and mouse"), Qt::Key_F1, &window, [&window] { showShortcuts(window); });
    return actions;
}

} // namespace segscope
