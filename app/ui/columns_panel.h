#pragma once

#include "app/ui/rows_panel.h"

namespace segscope {

/// A preview of the file: each column's type, range, missing values and first cells. It reads the file once
/// it is seen.
class ColumnsPanel final : public RowsPanel {
    Q_OBJECT

public:
    ColumnsPanel();

    void setResult(const RunResult& result);

Q_SIGNALS:
    /// From the context menu, or by a double click for x.
    void chosen(std::size_t role, const QString& column);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void list();
    void choose(std::size_t role);

    std::optional<io::Origin> origin_;
    std::vector<io::ColumnInfo> columns_;
    std::vector<std::optional<io::MarkUsed>> marks_;
    std::vector<std::filesystem::file_time_type> stamps_;
    bool listed_ = false;
};

} // namespace segscope
