#pragma once

#include "app/options/flags.h"
#include "app/ui/document.h"
#include "app/ui/menus.h"

#include <QMainWindow>

namespace segscope {

class RunStatus;

class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Starts on the run at once. `opened` is the file that it came from.
    explicit MainWindow(const Run& run, const std::optional<std::filesystem::path>& opened = {});

    bool eventFilter(QObject* watched, QEvent* event) override;

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addToolBars();
    void restoreLayout(Shade wanted);
    void settle();

    Document* document_;
    Workspace* workspace_;
    FileCommands* files_;
    Actions actions_;
    RunStatus* status_;
};

} // namespace segscope
