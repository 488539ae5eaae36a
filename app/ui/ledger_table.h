#pragma once

#include "app/run/result.h"

#include <QTableWidget>

namespace segscope {

/// For each side, of each data set.
void forEachLedger(
    const RunResult& result,
    const std::function<void(const QString& name, const RunResult& set, const Side& side)>& use);

/// The ledgers, one above the other. Where the GPU's departs from the CPU's, it is marked.
class LedgerTable final : public QTableWidget {
public:
    LedgerTable();

    void setResult(const RunResult& result);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    enum class Measure : std::uint8_t { Rows, Weight };

    void addSide(const QString& name, const RunResult& result, const Side& side, Measure measure);
};

} // namespace segscope
