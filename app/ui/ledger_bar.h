#pragma once

#include "app/run/result.h"

#include <QWidget>

namespace segscope {

/// Each side's ledger as one bar, divided by where the rows went.
class LedgerBar final : public QWidget {
public:
    LedgerBar();

    void setResult(const RunResult& result);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<std::pair<QString, Ledger>> sides_;
};

} // namespace segscope
