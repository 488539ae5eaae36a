#pragma once

#include <QStatusBar>

#include <set>

class QLabel;
class QProgressBar;
class QToolButton;

namespace segscope {

/// The device's name, and while a run lasts, its progress and a way to stop it.
class RunStatus final : public QStatusBar {
public:
    /// The action is enabled only during a run.
    explicit RunStatus(QAction* cancel);

    void setDevice(const QString& text);
    enum class Task : std::uint8_t { Run, Write };

    void setProgress(Task task, const QString& stage, int permille);
    void setIdle(Task task);

private:
    void setBusy(bool busy);

    std::set<Task> busy_;
    QLabel* device_;
    QLabel* stage_;
    QProgressBar* progress_;
    QToolButton* cancel_;
};

} // namespace segscope
