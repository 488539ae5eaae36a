#pragma once

#include "app/options/flags.h"
#include "app/ui/computation.h"
#include "app/ui/shader_watcher.h"

#include <QWidget>

namespace segscope {

class ControlPanel;
class ResultView;
class ViewBar;

/// The controls beside the result, and what keeps the two in step.
class Workspace final : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(ViewBar& viewBar);

    [[nodiscard]] ResultView& view() const { return *view_; }
    [[nodiscard]] ControlPanel& controls() const { return *controls_; }

    void begin(const Run& run);
    /// On the device that the user has chosen, and with the colours as they are.
    void begin(const Request& request);
    /// What the controls say.
    void run();
    void cancel();
    void refuse(const QString& message);

    /// Whether the visible range is binned afresh after a pan or a zoom.
    void setRebinning(bool rebinning);
    void fit();
    /// Fits, and puts the panes, the colours and the pin back.
    void reset();
    void showPanes(Panes panes);

    /// How the result on screen is drawn.
    [[nodiscard]] View currentView() const;

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    /// A run has ended, well or badly.
    void settled();

private:
    void present(const DrawnResult& drawn);
    void applyView();
    [[nodiscard]] bool rebins(const Request& request) const;

    ViewBar& viewBar_;
    ControlPanel* controls_;
    ResultView* view_;
    View exportOptions_;              ///< those that the window has no control for
    std::optional<View> awaitedView_; ///< for a new source, until its first picture lands
    std::string coordinates_;
    bool rebinning_ = true;
    std::optional<Range> typedRange_;
    ShaderWatcher watcher_;
    Computation computation_;
};

} // namespace segscope
