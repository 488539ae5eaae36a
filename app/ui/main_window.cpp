#include "app/ui/main_window.h"

#include "app/analysis/scenario.h"
#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "app/ui/control_panel.h"
#include "app/ui/file_dialogs.h"
#include "app/ui/result_view.h"
#include "app/ui/run_status.h"
#include "core/error.h"

#include <QHBoxLayout>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

/// Messages are worded to follow "segscope: ". One that starts with a file's name keeps its spelling.
QString asSentence(QString message) {
    if (!message.isEmpty() && !message.section(u": "_s, 0, 0).contains(u'/') &&
        !message.section(u' ', 0, 0).contains(u'.')) {
        message[0] = message[0].toUpper();
    }
    return message;
}

} // namespace

MainWindow::MainWindow(const Request& request)
    : cancel_(new QAction(tr("&Cancel"), this)),
      controls_(new ControlPanel),
      view_(new ResultView),
      status_(new RunStatus(cancel_)) {
    auto* centre = new QWidget;
    auto* layout = new QHBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(controls_);
    layout->addWidget(view_, 1);
    setCentralWidget(centre);
    setStatusBar(status_);
    setWindowTitle(u"segscope"_s);
    setWindowIcon(QIcon(u":/segscope.svg"_s));
    resize(1360, 760);
    setMinimumHeight(640);
    addActions();

    connect(controls_, &ControlPanel::changed, this, &MainWindow::run);
    connect(&runner_, &Runner::progressed, status_, &RunStatus::setProgress);
    connect(&runner_, &Runner::finished, this, &MainWindow::present);
    connect(&runner_, &Runner::failed, this, &MainWindow::refuse);
    connect(&watcher_, &ShaderWatcher::saved, this, &MainWindow::run);
    begin(request);
}

void MainWindow::addActions() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    QAction* open = file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::open);
    open->setIconText(tr("Open a file…"));
    file->addAction(tr("&Audit an output…"), this, &MainWindow::audit);
    file->addAction(tr("Open a s&hader…"), this, &MainWindow::openShader);
    file->addSeparator();
    export_ = file->addAction(tr("&Export…"), QKeySequence::Save, this, &MainWindow::exportResult);
    export_->setIconText(tr("Export…"));
    export_->setToolTip(tr("Save the figure as PNG, or the grid as .npy"));
    export_->setEnabled(false);
    exportRows_ = file->addAction(tr("Export the &lost rows…"), this, &MainWindow::exportWrongedRows);
    exportRows_->setEnabled(false);
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* runs = menuBar()->addMenu(tr("R&un"));
    QAction* gaussian = runs->addAction(tr("&Gaussian samples"), QKeySequence::New, this,
                                        [this] { begin(controls_->withCurrentDevice({})); });
    gaussian->setToolTip(tr("Start again with a million samples and the exact kernel"));
    const Scenario& original = findScenario("short-data");
    QAction* failure = runs->addAction(tr("Show the original &failure"), this, [this, &original] {
        begin(controls_->withCurrentDevice(original.request()));
    });
    failure->setToolTip(QString::fromUtf8(original.summary));
    QMenu* faults = runs->addMenu(tr("&Scenarios"));
    for (const Scenario& scenario : scenarios()) {
        faults->addAction(QString::fromUtf8(scenario.name) + u'\t' + QString::fromUtf8(scenario.summary),
                          this,
                          [this, &scenario] { begin(controls_->withCurrentDevice(scenario.request())); });
    }
    runs->addSeparator();
    runs->addAction(tr("Run &again"), Qt::Key_F5, this, &MainWindow::run);
    runs->addAction(cancel_);
    cancel_->setShortcut(QKeySequence::Cancel);
    connect(cancel_, &QAction::triggered, this, &MainWindow::cancel);

    QToolBar* bar = addToolBar(tr("Actions"));
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    for (QAction* action : {open, gaussian, failure, export_}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        bar->addWidget(button);
        button->setAutoRaise(false); // with no icon, a flat button looks like a label
    }
    bar->setContentsMargins(10, 4, 10, 4);
    bar->layout()->setSpacing(6);
}

void MainWindow::begin(const Request& request) {
    controls_->load(request);
    run();
}

void MainWindow::run() {
    try {
        const Request request = controls_->request();
        watcher_.watch(request);
        runner_.start(request);
        status_->setProgress(tr("Starting"), 0);
    } catch (const InputError& error) {
        runner_.cancel();
        refuse(QString::fromUtf8(error.what()));
    }
}

void MainWindow::cancel() {
    runner_.cancel();
    refuse(tr("The run was cancelled; F5 starts it again"));
}

void MainWindow::present(const std::shared_ptr<const Outcome>& outcome) {
    outcome_ = outcome;
    const Result& result = outcome->result;
    view_->setOutcome(outcome);
    controls_->learn(result);
    status_->setIdle();
    status_->setDevice(result.device ? tr("GPU: %1").arg(QString::fromStdString(result.device->label()))
                                     : tr("No GPU in use"));
    export_->setEnabled(true);
    exportRows_->setEnabled(whyNoWrongedRows(result).empty());
    if (result.device && !result.device->passedOver.empty()) {
        view_->setError(tr("A software driver is in use, since the hardware failed"),
                        QString::fromStdString(result.device->passedOver));
    }
    setWindowTitle(outcome->figure.headline + u" – segscope"_s);
}

void MainWindow::refuse(const QString& message) {
    status_->setIdle();
    view_->setError(asSentence(message),
                    outcome_ ? tr("The result below is from the last run that finished.") : QString());
}

void MainWindow::open() {
    if (const auto path = askForInput(this)) {
        begin(controls_->withCurrentDevice({.source = FileSpec{.path = *path, .options = {}}}));
    }
}

void MainWindow::audit() {
    const auto observed = askForArray(this, tr("Open the output to audit"));
    if (!observed) {
        return;
    }
    // Against the points on screen, if they are a file's, and otherwise against ids.
    Request request = outcome_ ? outcome_->result.request : Request{};
    if (!std::holds_alternative<FileSpec>(request.source)) {
        const auto ids = askForArray(this, tr("Open the ids that it was made from"));
        if (!ids) {
            return;
        }
        request = {.source = IdsSpec{.ids = io::ArrayName(ids->string())}};
    }
    request.engines = Engines::Both;
    request.subject = io::ArrayName(observed->string());
    std::get<PlaneSpec>(request.grid).asObserved = true;
    begin(request);
}

void MainWindow::openShader() {
    if (const auto path = askForShader(this)) {
        Request request = outcome_ ? outcome_->result.request : Request{};
        request.engines = Engines::Both;
        request.subject = gpu::UserKernel{.path = *path};
        begin(request);
    }
}

void MainWindow::exportWrongedRows() {
    const std::shared_ptr<const Outcome> outcome = outcome_;
    try {
        if (const auto path = askToSave(this, tr("Export the lost rows"), u"lost-rows.csv"_s)) {
            writeWrongedRows(outcome->result, *path);
        }
    } catch (const InputError& error) {
        view_->setError(QString::fromUtf8(error.what()), {});
    }
}

void MainWindow::exportResult() {
    // The result on screen now, and not one that lands while the dialog is open.
    const std::shared_ptr<const Outcome> outcome = outcome_;
    const auto* file = std::get_if<FileSpec>(&outcome->result.request.source);
    const auto path = askForOutput(this, file != nullptr ? file->path.stem() += "-heatmap" : "heatmap");
    if (!path) {
        return;
    }
    try {
        writeOutput(exportableOf(outcome->result), *path);
        status_->showMessage(tr("Wrote %1").arg(QString::fromStdString(path->string())), 5000);
    } catch (const InputError& error) {
        view_->setError(QString::fromUtf8(error.what()), {});
    }
}

} // namespace segscope
