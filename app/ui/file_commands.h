#pragma once

#include "app/options/flags.h"
#include "app/run/examples.h"
#include "app/ui/background_jobs.h"

#include <QStringList>

namespace segscope {

class Workspace;

/// Opening, saving, exporting and copying. Those that need a result do nothing without one.
class FileCommands final : public QObject {
    Q_OBJECT

public:
    explicit FileCommands(Workspace& workspace);

    /// Points, a saved run or a shader, by its extension.
    void open(const std::filesystem::path& path);
    /// Several are one data set.
    void openAll(std::span<const std::filesystem::path> paths);
    /// It is written to the user's cache folder first.
    void openExample(const Example& example);
    void askToOpen();
    void askForIds();
    void askToAudit();
    void askForShader();

    void saveRun();
    void exportResult();
    void exportWrongedRows();
    void exportSkippedRows();
    /// The selected rows, or with no selection all that were binned.
    void exportRows();
    /// The selected cells or text that have the focus, and otherwise the picture.
    void copy();
    void copyPicture();
    void copyCommand();
    void copyBugReport();
    /// Stops a write, and tells whether there was one.
    bool cancel();

    static void remember(const std::filesystem::path& path);
    [[nodiscard]] static QStringList recent();

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    /// A write has ended, well or badly.
    void settled();
    void told(const QString& news);

private:
    [[nodiscard]] QString stem() const;
    /// Off the UI thread.
    void write(const std::optional<std::filesystem::path>& path,
               std::function<void(const std::filesystem::path&, const Progress&)> writer,
               bool thenOpen = false);

    Workspace& workspace_;
    bool writing_ = false;
    BackgroundJobs jobs_;
    BackgroundJobs copying_; ///< apart, so that it never cancels a write
};

} // namespace segscope
