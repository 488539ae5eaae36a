#pragma once

#include "app/options/flags.h"
#include "app/ui/computation.h"
#include "app/ui/document.h"
#include "app/ui/shader_watcher.h"

#include <QWidget>

namespace segscope {

class ResultView;

/// The controls beside the result. It runs the document whenever that changes, and shows what comes of it.
class Workspace final : public QWidget {
    Q_OBJECT

public:
    explicit Workspace(Document& document);

    [[nodiscard]] Document& document() const { return document_; }

    [[nodiscard]] ResultView& view() const { return *view_; }
    [[nodiscard]] QWidget& controls() const { return *controls_; }

    void run();
    void cancel();
    void refuse(const QString& message);

    /// Shows the error of the last run if that failed, and no other.
    void showStandingError();

    /// Whether the visible range is binned afresh after a pan or a zoom.
    void setRebinning(bool rebinning);
    void fit();
    /// Fits, and puts the panes, the colours and the pin back.
    void reset();
    void showPanes(Panes panes);

    /// Narrows the filter to the selected rows.
    void keepSelected();
    void select(const std::optional<Selection>& selection);

    /// How the result on screen is drawn.
    [[nodiscard]] View currentView() const;

Q_SIGNALS:
    void progressed(const QString& stage, int permille);
    /// A run has ended, well or badly.
    void settled();

private:
    void present(const DrawnResult& drawn);
    void applyView();
    void followViewport();
    void followHold();

    Document& document_;
    QWidget* controls_;
    ResultView* view_;
    bool awaitsFirstPicture_ = false; ///< so the heatmaps are still those of the run before
    std::string coordinates_;
    bool rebinning_ = true;
    bool mayAbandon_ = true; ///< a file that fails as it is opened
    QString failure_;
    AxisRanges heldRange_; ///< of generated samples, whose own would follow a slider and hide what it does
    bool usedHeldRange_ = false;
    BackgroundJobs filtering_;

    ShaderWatcher watcher_;
    Computation computation_;
};

} // namespace segscope
