#pragma once

#include <QStatusBar>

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
    void setProgress(const QString& stage, int permille);
    void setIdle();

private:
    void setBusy(bool busy);

    QLabel* device_;
    QLabel* stage_;
    QProgressBar* progress_;
    QToolButton* cancel_;
};

} // namespace segscope
