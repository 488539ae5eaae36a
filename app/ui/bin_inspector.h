#pragma once

#include "app/ui/background_jobs.h"

#include <QWidget>

class QLabel;
class QTableWidget;

namespace segscope {

/// Lists the input rows of the pinned bin.
class BinInspector final : public QWidget {
public:
    BinInspector();

    void inspect(const std::shared_ptr<const RunResult>& result, std::optional<std::size_t> bin);

private:
    QLabel* heading_;
    QTableWidget* table_;
    BackgroundJobs jobs_;
};

} // namespace segscope
