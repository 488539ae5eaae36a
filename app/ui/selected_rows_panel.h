#pragma once

#include "app/run/selection.h"
#include "app/ui/rows_panel.h"

namespace segscope {

/// Lists the selected rows, or all that were binned, with all their columns. A click on a heading sorts by
/// it. It reads the file only while it is seen.
class SelectedRowsPanel final : public RowsPanel {
public:
    SelectedRowsPanel();

    void setRows(std::shared_ptr<const RunResult> result, const std::optional<Selection>& selection);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void list();

    std::shared_ptr<const RunResult> result_;
    std::optional<Selection> selection_;
    std::optional<io::RecordOrder> order_;
    bool listed_ = false;
};

} // namespace segscope
