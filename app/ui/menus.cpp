#include "app/ui/menus.h"

#include "app/run/scenario.h"
#include "app/ui/controls.h"
#include "app/ui/fault_gallery.h"
#include "app/ui/file_commands.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/help_dialogs.h"
#include "app/ui/result_view.h"
#include "app/ui/selection_bar.h"
#include "app/ui/widget_theme.h"
#include "app/ui/workspace.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QStatusBar>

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
    QMenu* samples = menu->addMenu(tr("Open an exa&mple"));
    for (const Example& example : examples()) {
        samples->addAction(QString::fromUtf8(example.summary), &files,
                           [&files, &example] { files.openExample(example); });
    }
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
    actions.exportBinned =
        menu->addAction(tr("Export the selected or binned ro&ws…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, &files,
                        &FileCommands::exportRows);
    actions.exportBinned->setIconText(tr("Export rows…"));
    actions.exportRows = menu->addAction(tr("Export the &lost rows…"), Qt::CTRL | Qt::Key_L, &files,
                                         &FileCommands::exportWrongedRows);
    actions.exportSkipped = menu->addAction(tr("Export the s&kipped rows…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                                            &files, &FileCommands::exportSkippedRows);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
}

void addEditMenu(QMainWindow& window, Workspace& workspace, FileCommands& files, const Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("&Edit"));
    Document* document = &workspace.document();
    ResultView& view = workspace.view();
    QAction* undo = menu->addAction(tr("&Undo"), QKeySequence::Undo, document, &Document::undo);
    QAction* redo = menu->addAction(tr("&Redo"), document, &Document::redo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addSeparator();
    menu->addAction(tr("&Copy"), QKeySequence::Copy, &files, &FileCommands::copy);
    QAction* picture = menu->addAction(tr("Copy the p&icture"), &files, &FileCommands::copyPicture);
    QAction* command = menu->addAction(tr("Copy as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, &files,
                                       &FileCommands::copyCommand);
    menu->addAction(tr("Copy as Mark&down"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, &files,
                    &FileCommands::copyBugReport);
    menu->addSeparator();

    auto* tools = new QActionGroup(menu);
    for (const auto& [tool, text, name, key] :
         {std::tuple{Tool::Pan, tr("Drag to &pan"), tr("Pan"), Qt::Key_H},
          {Tool::Box, tr("Drag to select a &box"), tr("Box"), Qt::Key_S},
          {Tool::Lasso, tr("Drag a &lasso"), tr("Lasso"), Qt::Key_L}}) {
        QAction* action =
            tools->addAction(addToggle(*menu, text, key, tool == Tool::Pan, [&view, tool](bool on) {
                if (on) {
                    view.heatmaps().setTool(tool);
                }
            }));
        action->setIconText(name);
        action->setToolTip(tr("%1 (%2)").arg(QString(text).remove(u'&'), action->shortcut().toString()));
        view.addTool(action);
    }
    QAction* keep =
        menu->addAction(tr("&Keep only the selected rows"), Qt::Key_K, &workspace, &Workspace::keepSelected);
    keep->setIconText(tr("Keep only these"));
    QAction* clear = menu->addAction(tr("Cl&ear the selection"), &workspace,
                                     [&workspace] { workspace.select(std::nullopt); });
    clear->setIconText(tr("Clear"));
    for (QAction* action : {keep, actions.exportBinned, clear}) {
        view.selectionBar().offer(action);
    }
    menu->addSeparator();
    QAction* swap = menu->addAction(tr("&Swap x and y"), Qt::Key_T, document, [document] {
        document->edit(Document::Scope::Request, [document](Run& run) { swapAxes(run, document->facts()); });
    });
    QObject::connect(document, &Document::changed, menu, [=] {
        undo->setEnabled(document->canUndo());
        redo->setEnabled(document->canRedo());
        clear->setEnabled(document->view().selection.has_value());
        keep->setEnabled(clear->isEnabled() && document->source<FileSpec>() != nullptr);
        swap->setEnabled(document->source<FileSpec>() != nullptr);
    });

    const auto separator = [menu] {
        auto* action = new QAction(menu);
        action->setSeparator(true);
        return action;
    };
    view.heatmaps().setContextMenuPolicy(Qt::ActionsContextMenu);
    view.heatmaps().addActions(QList{undo, redo, separator()} + tools->actions() +
                               QList{keep, actions.exportBinned, clear, separator(), picture, command,
                                     actions.exportResult, separator(), swap});
}

void addViewMenu(QMainWindow& window, Workspace& workspace, Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("&View"));
    ResultView* view = &workspace.view();
    HeatmapView* heatmaps = &view->heatmaps();
    for (int i = 0; i < static_cast<int>(Panes::Plots); ++i) {
        menu->addAction(tr(panesNames[static_cast<std::size_t>(i)].title), Qt::Key_0 + i, &workspace,
                        [&workspace, i] { workspace.showPanes(static_cast<Panes>(i)); });
    }
    menu->addAction(tr("&Automatic panes"), Qt::Key_A, &workspace,
                    [&workspace] { workspace.showPanes(Panes::Auto); });
    actions.flip = addToggle(*menu, tr("F&lip the sides, while held"), Qt::Key_X, false,
                             [heatmaps](bool on) { heatmaps->setFlipped(on); });
    actions.flip->setAutoRepeat(false);
    menu->addSeparator();
    menu->addAction(tr("Zoom &in"), heatmaps, [heatmaps] { heatmaps->zoom(2); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    menu->addAction(tr("Zoom &out"), Qt::Key_Minus, heatmaps, [heatmaps] { heatmaps->zoom(0.5); });
    heatmaps->addAction(menu->addAction(tr("&Fit"), Qt::Key_F, &workspace, &Workspace::fit));
    heatmaps->addAction(menu->addAction(tr("Reset the &view"), Qt::Key_R, &workspace, &Workspace::reset));
    actions.rebin = addToggle(*menu, tr("Re-&bin on zoom"), Qt::Key_B, true,
                              [&workspace](bool on) { workspace.setRebinning(on); });
    actions.rebin->setToolTip(tr("Bin the visible range afresh, so that detail keeps appearing"));
    menu->addSeparator();
    menu->addAction(tr("&Pin the middle bin, or unpin"), Qt::Key_P, heatmaps, [heatmaps] {
        heatmaps->setFocus();
        if (heatmaps->figure()) {
            heatmaps->pin(heatmaps->pinned() ? std::nullopt
                                             : std::optional(heatmaps->plot(0).toPoint(
                                                   QRectF(heatmaps->plot(0).box).center())));
        }
    });
    const auto step = [&window, view](int by) {
        view->heatmaps().setFocus();
        if (!view->stepWorst(by)) {
            window.statusBar()->showMessage(tr("No bin differs"), 3000);
        }
    };
    menu->addAction(tr("Next &worst bin"), Qt::Key_W, view, [step] { step(1); });
    menu->addAction(tr("P&revious worst bin"), Qt::SHIFT | Qt::Key_W, view, [step] { step(-1); });
    menu->addSeparator();
    for (int tab = 0; const QString& name : {tr("Ledger"), tr("Plots"), tr("Pinned bin"), tr("Lost rows"),
                                             tr("Rows"), tr("Columns")}) {
        menu->addAction(name, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tab), view,
                        [view, tab] { view->showDetails(tab); });
        ++tab;
    }
    menu->addAction(tr("&Go to the plot"), Qt::Key_F6, heatmaps,
                    [heatmaps] { heatmaps->setFocus(Qt::ShortcutFocusReason); });
    addToggle(*menu, tr("&Controls"), Qt::Key_F9, true,
              [&workspace](bool on) { workspace.controls().setVisible(on); });
    actions.dark = addToggle(*menu, tr("&Dark theme"), Qt::CTRL | Qt::Key_D, isDark(window), setDarkPalette);
}

void addRunMenu(QMainWindow& window, Workspace& workspace, FileCommands& files, Actions& actions) {
    QMenu* menu = window.menuBar()->addMenu(tr("R&un"));
    menu->addAction(tr("&Gaussian samples"), QKeySequence::New, &workspace,
                    [&workspace] { workspace.document().open(Request{}); });
    actions.scenarios =
        menu->addAction(tr("&Show a fault…"), Qt::CTRL | Qt::Key_G, &workspace, [&window, &workspace] {
            auto* gallery = window.findChild<FaultGallery*>();
            if (gallery == nullptr) {
                gallery = new FaultGallery(&window);
                QObject::connect(gallery, &FaultGallery::chosen, &workspace,
                                 [&workspace](const Scenario& scenario) {
                                     workspace.document().open(scenario.request());
                                 });
            }
            gallery->showOn(workspace.document().request().device);
        });
    actions.scenarios->setIconText(tr("Show a fault…"));
    actions.scenarios->setToolTip(tr("Real mistakes of GPU kernels, each on an input that shows it"));
    menu->addSeparator();
    menu->addAction(tr("&Reload, and run again"), Qt::Key_F5, &workspace, &Workspace::run);
    actions.cancel = menu->addAction(tr("&Cancel"), QKeySequence::Cancel, &workspace, [&workspace, &files] {
        if (!files.cancel()) {
            workspace.cancel();
        }
    });
}

} // namespace

Actions addMenus(QMainWindow& window, Workspace& workspace, FileCommands& files) {
    Actions actions;
    addFileMenu(window, files, actions);
    addEditMenu(window, workspace, files, actions);
    addViewMenu(window, workspace, actions);
    addRunMenu(window, workspace, files, actions);
    QMenu* help = window.menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Keyboard and mouse"), Qt::Key_F1, &window, [&window] { showShortcuts(window); });
    help->addAction(tr("&About segscope"), &window, [&window] { showAbout(window); });
    return actions;
}

} // namespace segscope
