#pragma once

#include "app/ui/runner.h"
#include "app/ui/shader_watcher.h"

#include <QMainWindow>

namespace segscope {

class ControlPanel;
class ResultView;
class RunStatus;

class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Starts on the request at once.
    explicit MainWindow(const Request& request);

private:
    void addActions();
    void begin(const Request& request);
    void run();
    void cancel();
    void present(const std::shared_ptr<const Outcome>& outcome);
    void refuse(const QString& message);
    void open();
    void audit();
    void openShader();
    void exportResult();
    void exportWrongedRows();

    QAction* cancel_;
    QAction* export_ = nullptr;
    QAction* exportRows_ = nullptr;
    ControlPanel* controls_;
    ResultView* view_;
    RunStatus* status_;
    std::shared_ptr<const Outcome> outcome_;
    ShaderWatcher watcher_;
    Runner runner_;
};

} // namespace segscope
