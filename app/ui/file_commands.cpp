#include "app/ui/file_commands.h"

#include "app/figure/sheet.h"
#include "app/options/run_file.h"
#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "app/run/bug_report.h"
#include "app/run/merge.h"
#include "app/ui/file_dialogs.h"
#include "app/ui/result_view.h"
#include "app/ui/table_text.h"
#include "app/ui/workspace.h"
#include "core/support/text.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QLabel>
#include <QSettings>
#include <QStandardPaths>
#include <QTableWidget>

#include <utility>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;
namespace fs = std::filesystem;

} // namespace

FileCommands::FileCommands(Workspace& workspace) : workspace_(workspace) {
    connect(&copying_, &BackgroundJobs::failed, this, &FileCommands::told);
    connect(&jobs_, &BackgroundJobs::progressed, this, &FileCommands::progressed);
    connect(&jobs_, &BackgroundJobs::failed, this, [this](const QString& message) {
        writing_ = false;
        workspace_.view().setError(message, {});
        Q_EMIT settled();
    });
}

QString FileCommands::stem() const {
    const std::vector<fs::path> files = workspace_.document().request().files();
    return files.empty() ? u"heatmap"_s
                         : QString::fromStdString(files.front().stem().string()) + u"-heatmap"_s;
}

void FileCommands::open(const fs::path& path) {
    try {
        if (isRunFile(path)) {
            workspace_.document().open(runFrom(readRunFile(path)));
        } else if (isAnyOf(path.extension().string(), {".comp", ".glsl", ".spv"})) {
            Request request = workspace_.document().request();
            request.engines = Engines::Both;
            request.subject = gpu::UserKernel{.path = path};
            workspace_.document().open(request);
        } else {
            workspace_.document().open(runFrom(withFiles({}, {&path, 1})).request);
        }
        remember(path);
    } catch (const InputError& error) {
        workspace_.view().setError(QString::fromUtf8(error.what()), {});
    }
}

void FileCommands::openAll(std::span<const fs::path> paths) {
    if (paths.size() == 1) {
        open(paths.front());
    } else if (!paths.empty()) {
        workspace_.document().open(Request{
            .source = isPartFile(paths.front()) ? SourceSpec(PartsSpec{{paths.begin(), paths.end()}})
                                                : FileSpec{.path = paths.front(),
                                                           .options = {},
                                                           .more = {paths.begin() + 1, paths.end()}}});
    }
}

void FileCommands::openExample(const Example& example) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation));
    std::ignore = folder.mkpath(u"."_s); // if that fails, the writer says why
    write(
        folder.filesystemPath() / (std::string(example.name) + ".csv"),
        [&example](const fs::path& path, const Progress& progress) {
            OutputFile file(path, {});
            example.write(std::bind_front(&OutputFile::append, &file), progress);
            file.commit();
        },
        /*thenOpen=*/true);
}

void FileCommands::askToOpen() {
    openAll(askForInputs(&workspace_));
}

void FileCommands::askForShader() {
    if (const auto path = segscope::askForShader(&workspace_)) {
        open(*path);
    }
}

void FileCommands::askForIds() {
    if (const auto path = askForArray(&workspace_, tr("Open an array of ids"))) {
        workspace_.document().open(Request{.source = ArraysSpec{.ids = io::ArrayName(path->string())}});
    }
}

void FileCommands::askToAudit() {
    const auto observed = askForArray(&workspace_, tr("Open the output to audit"));
    if (!observed) {
        return;
    }
    // Against the file on screen, if there is one.
    Request request = workspace_.document().request();
    if (!std::holds_alternative<FileSpec>(request.source) &&
        !std::holds_alternative<ArraysSpec>(request.source)) {
        const auto ids = askForArray(&workspace_, tr("Open the ids that it was made from"));
        if (!ids) {
            return;
        }
        request = {.source = ArraysSpec{.ids = io::ArrayName(ids->string())}};
    }
    request.engines = Engines::Both;
    request.subject = io::ArrayName(observed->string());
    std::get<AxesSpec>(request.grid).bins.clear();
    workspace_.document().open(request);
}

void FileCommands::write(const std::optional<fs::path>& path,
                         std::function<void(const fs::path&, const Progress&)> writer, bool thenOpen) {
    if (!path) {
        return;
    }
    if (writing_) {
        workspace_.view().setError(tr("Another file is still being written; wait for it, or cancel it"), {});
        return;
    }
    writing_ = true;
    workspace_.showStandingError();
    Q_EMIT progressed(tr("Writing"), 0);
    jobs_.start(
        [this, thenOpen, to = *path, writer = std::move(writer)](const BackgroundJobs::Context& context) {
            writer(to, during(context.progress, "Writing"));
            context.tell([this, to, thenOpen] {
                writing_ = false;
                if (isRunFile(to)) {
                    remember(to);
                }
                Q_EMIT settled();
                Q_EMIT told(tr("Wrote %1").arg(QString::fromStdString(to.string())));
                if (thenOpen) {
                    open(to);
                }
            });
        });
}

bool FileCommands::cancel() {
    jobs_.cancel();
    const bool wasWriting = std::exchange(writing_, false);
    if (wasWriting) {
        Q_EMIT settled();
        Q_EMIT told(tr("The export was cancelled"));
    }
    return wasWriting;
}

// Each of these takes the result that is on screen now, and not one that lands while its dialog is open.

void FileCommands::saveRun() {
    if (const std::shared_ptr<const RunResult> result = workspace_.view().result()) {
        const auto writer = [result, view = workspace_.currentView()](const fs::path& path,
                                                                      const Progress& progress) {
            writeOutput(*result, view, path, progress);
        };
        write(askToSave(&workspace_, tr("Save the run"), stem() + u".segscope"_s), writer);
    }
}

void FileCommands::exportResult() {
    const std::shared_ptr<const RunResult> result = workspace_.view().result();
    View view = workspace_.currentView();
    // A copy, since another result may land while the dialog is open.
    const auto path =
        result ? askToExport(&workspace_, stem(), Figure(workspace_.view().figure()), view) : std::nullopt;
    if (!path) {
        return;
    }
    workspace_.document().edit(Document::Scope::View, [&](Run& run) { keepFigureOptions(view, run.view); });
    write(path, [result, view](const fs::path& to, const Progress& progress) {
        writeOutput(*result, view, to, progress);
    });
}

void FileCommands::exportRows() {
    if (const std::shared_ptr<const RunResult> result = workspace_.view().result(); result && result->file) {
        const std::optional<Selection> selection = workspace_.document().view().selection;
        write(askToSave(&workspace_,
                        selection ? tr("Export the selected rows") : tr("Export the binned rows"),
                        u"rows.csv"_s, {tr("CSV (*.csv)"), tr("Parquet (*.parquet)")}),
              [result, selection](const fs::path& path, const Progress& progress) {
                  writeBinnedRows(*result, selection, path, progress);
              });
    }
}

void FileCommands::exportWrongedRows() {
    if (const std::shared_ptr<const RunResult> result = workspace_.view().result();
        result && whyNoWrongedRows(result->worst()).empty()) {
        write(askToSave(&workspace_, tr("Export the lost rows"), u"lost-rows.csv"_s),
              [result](const fs::path& path, const Progress& progress) {
                  writeWrongedRows(result->worst(), path, progress);
              });
    }
}

void FileCommands::exportSkippedRows() {
    if (const std::shared_ptr<const RunResult> result = workspace_.view().result()) {
        write(askToSave(&workspace_, tr("Export the skipped rows"), u"skipped-rows.csv"_s),
              [result](const fs::path& path, const Progress& progress) {
                  writeSkippedRows(*result, path, progress);
              });
    }
}

void FileCommands::copy() {
    QWidget* focus = QApplication::focusWidget();
    if (const auto* table = qobject_cast<QTableWidget*>(focus)) {
        QGuiApplication::clipboard()->setText(selectedText(*table));
        Q_EMIT told(tr("Copied the cells"));
    } else if (const auto* label = qobject_cast<QLabel*>(focus);
               label != nullptr && label->hasSelectedText()) {
        QGuiApplication::clipboard()->setText(label->selectedText());
    } else {
        copyPicture();
    }
}

void FileCommands::copyPicture() {
    if (workspace_.view().result()) {
        // As the window shows it, and not as it was last exported.
        View view = workspace_.currentView();
        view.style = Style::Report;
        view.size.reset();
        view.printSize.reset();
        view.dpi.reset();
        view.bare = false;
        const Figure& figure = workspace_.view().figure();
        view.panes =
            view.panes == Panes::Auto || figure.pane(view.panes) != nullptr ? view.panes : Panes::All;
        QGuiApplication::clipboard()->setImage(imageOf(figure, view));
        workspace_.showStandingError();
        Q_EMIT told(tr("Copied the picture"));
    }
}

void FileCommands::copyCommand() {
    if (const auto& result = workspace_.view().result()) {
        const QString command =
            QString::fromStdString(commandOf({.request = result->request, .view = workspace_.currentView()}));
        QGuiApplication::clipboard()->setText(command);
        Q_EMIT told(tr("Copied:  %1").arg(command));
    }
}

void FileCommands::copyBugReport() {
    if (const auto& result = workspace_.view().result()) {
        // Finding the first lost rows may take a reading of the whole input.
        copying_.start([this, result,
                        command = commandOf({.request = result->request, .view = workspace_.currentView()})](
                           const BackgroundJobs::Context& context) {
            context.tell([this, text = bugReportOf(*result, command, during(context.progress, "Searching"))] {
                QGuiApplication::clipboard()->setText(QString::fromStdString(text));
                Q_EMIT told(tr("Copied a bug report"));
            });
        });
    }
}

void FileCommands::remember(const fs::path& path) {
    const QString name = QString::fromStdString(fs::absolute(path).lexically_normal().string());
    QStringList names = recent();
    names.removeAll(name);
    names.prepend(name);
    QSettings().setValue("recent", names.mid(0, 9));
}

QStringList FileCommands::recent() {
    return QSettings().value("recent").toStringList();
}

} // namespace segscope
