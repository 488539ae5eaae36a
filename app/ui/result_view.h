#pragma once

#include "app/ui/runner.h"

#include <QWidget>

namespace segscope {

class Banner;
class HeatmapView;
class LedgerTable;

/// The verdict, the heatmaps and the ledgers. An error appears above them, and leaves them be.
class ResultView final : public QWidget {
public:
    ResultView();

    void setOutcome(const std::shared_ptr<const Outcome>& outcome);
    void setError(const QString& message, const QString& consequence);

private:
    Banner* error_;
    Banner* verdict_;
    Banner* diagnosis_;
    HeatmapView* heatmaps_;
    LedgerTable* ledger_;
};

} // namespace segscope
