#include "app/ui/main_window.h"

#include "app/output/rows_csv.h"
#include "app/run/wording.h"
#include "app/ui/controls.h"
#include "app/ui/file_commands.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/result_view.h"
#include "app/ui/run_status.h"
#include "app/ui/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QLayout>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

std::vector<std::filesystem::path> filesIn(const QDropEvent& event) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return paths;
}

/// Null unless the widget is one that is typed in.
QLineEdit* lineOf(QObject* widget) {
    const auto* list = qobject_cast<QComboBox*>(widget);
    return list != nullptr ? list->lineEdit() : qobject_cast<QLineEdit*>(widget);
}

} // namespace

MainWindow::MainWindow(const Run& run, const std::optional<std::filesystem::path>& opened)
    : document_(new Document),
      workspace_(new Workspace(*document_)),
      files_(new FileCommands(*workspace_)),
      actions_(addMenus(*this, *workspace_, *files_)),
      status_(new RunStatus(actions_.cancel)) {
    files_->setParent(workspace_);
    document_->setParent(workspace_);
    setCentralWidget(workspace_);
    setStatusBar(status_);
    setWindowTitle(u"segscope"_s);
    setWindowIcon(QIcon(u":/segscope.svg"_s));
    setAcceptDrops(true);
    addToolBars();
    restoreLayout(run.view.shade);

    using Task = RunStatus::Task;
    connect(workspace_, &Workspace::progressed, this,
            [this](const QString& stage, int done) { status_->setProgress(Task::Run, stage, done); });
    connect(workspace_, &Workspace::settled, this, &MainWindow::settle);
    connect(files_, &FileCommands::progressed, this,
            [this](const QString& stage, int done) { status_->setProgress(Task::Write, stage, done); });
    connect(files_, &FileCommands::settled, this, [this] { status_->setIdle(Task::Write); });
    connect(files_, &FileCommands::told, this,
            [this](const QString& news) { status_->showMessage(news, 6000); });
    for (QWidget* field : findChildren<QWidget*>()) {
        if (lineOf(field) != nullptr) {
            field->installEventFilter(this);
        }
    }
    settle();
    document_->open(run);
    workspace_->view().heatmaps().setFocus();
    if (opened && *opened != "-") {
        FileCommands::remember(*opened);
    }
}

void MainWindow::addToolBars() {
    QToolBar* bar = addToolBar(tr("Actions"));
    bar->setMovable(false);
    for (QAction* action : {actions_.open, actions_.scenarios, actions_.exportResult}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::NoFocus); // each is in a menu too

        bar->addWidget(button);
        button->setAutoRaise(false); // with no icon, a flat button looks like a label
    }
    bar->setContentsMargins(10, 2, 10, 2);
    bar->layout()->setSpacing(6);
    QToolBar* viewBar = makeViewBar(*document_);
    addToolBar(viewBar);
    viewBar->addSeparator();
    auto* rebin = new QCheckBox(actions_.rebin->text().remove(u'&'));
    rebin->setToolTip(actions_.rebin->toolTip());
    rebin->setChecked(true);
    connect(rebin, &QCheckBox::toggled, actions_.rebin, &QAction::setChecked);
    connect(actions_.rebin, &QAction::toggled, rebin, &QCheckBox::setChecked);
    viewBar->addWidget(rebin);
    setContextMenuPolicy(Qt::NoContextMenu);
}

void MainWindow::restoreLayout(Shade wanted) {
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        // With room for the frame.
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(16, 48)));
    }
    workspace_->view().restore(settings);
    actions_.rebin->setChecked(settings.value("rebin", true).toBool());
    // Until the user chooses, the theme is the desktop's.
    actions_.dark->setChecked(wanted == Shade::Dark ||
                              settings.value("dark", actions_.dark->isChecked()).toBool());
    connect(actions_.dark, &QAction::triggered, this, [](bool dark) { QSettings().setValue("dark", dark); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("rebin", actions_.rebin->isChecked());
    workspace_->view().save(settings);
    QMainWindow::closeEvent(event);
}

void MainWindow::settle() {
    const std::shared_ptr<const RunResult>& result = workspace_->view().result();
    status_->setIdle(RunStatus::Task::Run);
    actions_.exportResult->setEnabled(result != nullptr);
    actions_.exportRows->setEnabled(result && whyNoWrongedRows(result->worst()).empty());
    actions_.exportSkipped->setEnabled(result && result->file);
    actions_.exportBinned->setEnabled(result && result->file);
    if (result) {
        status_->setDevice(result->device ? tr("GPU: %1").arg(QString::fromStdString(result->device->label()))
                                          : tr("No GPU in use"));
        const std::string name = nameOfFiles(*result);
        setWindowTitle(QString::fromStdString((name.empty() ? "" : name + " – ") + headline(*result)) +
                       u" – segscope"_s);
    }
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    // A field keeps Ctrl+Z for itself only while it has typing to undo.
    const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    const bool travels = key != nullptr && key->modifiers().testFlag(Qt::ControlModifier) &&
                         (key->key() == Qt::Key_Z || key->key() == Qt::Key_Y);
    return travels && !lineOf(watched)->isModified();
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    HeatmapView& heatmaps = workspace_->view().heatmaps();
    if (event->key() != Qt::Key_Escape) {
        QMainWindow::keyPressEvent(event);
    } else if (heatmaps.hasFocus()) {
        workspace_->select(std::nullopt);
    } else {
        // What was typed and not entered is dropped.
        if (QLineEdit* line = lineOf(focusWidget())) {
            line->setModified(false);
        }
        heatmaps.setFocus(Qt::ShortcutFocusReason);
        Q_EMIT document_->changed();
    }
}

void MainWindow::keyReleaseEvent(QKeyEvent* event) {
    if (!event->isAutoRepeat() && actions_.flip->shortcut()[0].key() == event->key()) {
        actions_.flip->setChecked(false);
    }
    QMainWindow::keyReleaseEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!filesIn(*event).empty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    files_->openAll(filesIn(*event));
    event->acceptProposedAction();
}

} // namespace segscope
