#pragma once

#include "app/ui/rows_panel.h"

namespace segscope {

/// Lists the rows that were lost, moved, repeated or let in. It looks for them only once it is seen.
class LostRowsPanel final : public RowsPanel {
public:
    LostRowsPanel() : RowsPanel(tr("Lost rows"), tr("Rows that went wrong")) {}

    void setResult(std::shared_ptr<const RunResult> result);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void list();

    std::shared_ptr<const RunResult> result_;
};

} // namespace segscope
