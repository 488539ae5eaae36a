#pragma once

#include "app/ui/background_jobs.h"
#include "app/ui/heatmap_view.h"

class QLabel;

namespace segscope {

/// Counts what is selected on the heatmaps, as it is drawn, and offers what can be done with it.
class SelectionBar final : public QWidget {
    Q_OBJECT

public:
    explicit SelectionBar(HeatmapView& heatmaps);

    void setResult(std::shared_ptr<const RunResult> result);
    void setSelection(const std::optional<Selection>& selection);

    /// A button for each, beside the count.
    void offer(QAction* action);

Q_SIGNALS:
    /// The user has finished drawing one, or has cleared it.
    void selected(const std::optional<segscope::Selection>& selection);

private:
    /// At once from the bins. Once it is `settled`, a selection that cuts through bins is counted from the
    /// points.
    void count(bool settled);
    void say(std::span<const std::int64_t> rows, bool exact);

    HeatmapView& heatmaps_;
    QLabel* count_;
    std::shared_ptr<const RunResult> result_;
    std::optional<Selection> selection_;
    BackgroundJobs jobs_;
};

} // namespace segscope
