#pragma once

#include "app/run/inspection.h"
#include "app/ui/background_jobs.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace segscope {

/// A table of input rows, which are found off the UI thread, beside a heading.
class RowsPanel : public QWidget {
public:
    static constexpr std::size_t mostRows = 500;

    /// The names are for screen readers.
    RowsPanel(const QString& headingName, const QString& tableName);

protected:
    [[nodiscard]] QTableWidget& table() const { return *table_; }
    /// For a table that has many columns, and whose heading is short.
    void scrollSideways();

    /// Empties the table, and then fills it from `find` if there is one.
    void present(const QString& heading, std::function<RowTable(const Progress&)> find = {});

private:
    void fill(const RowTable& rows);

    QLabel* heading_;
    QTableWidget* table_;
    BackgroundJobs jobs_;
};

} // namespace segscope
