#pragma once

#include "core/io/table.h"

#include <arrow/type_fwd.h>

namespace segscope::io {

/// As float64, with NaN for a null and seconds for a time. Nothing unless they are numbers, times or truths.
[[nodiscard]] std::optional<std::vector<double>> numbersInCells(const Cells& cells);

/// A table that comes in Arrow's batches: Parquet, Arrow IPC or FITS.
class ArrowTable : public Table {
public:
    [[nodiscard]] std::span<const ColumnInfo> columns() const final { return columns_; }
    TextSummary read(const Wanted& wanted, TableSink& sink, const Progress& progress) final;

protected:
    using BatchUse = std::function<void(const arrow::RecordBatch&)>;

    void setSchema(const std::shared_ptr<arrow::Schema>& schema);

private:
    /// Each batch has only `fields`, which must be in increasing order.
    virtual void forEachBatch(const std::vector<int>& fields, const Progress& progress,
                              const BatchUse& use) = 0;

    std::shared_ptr<arrow::Schema> schema_;
    std::vector<ColumnInfo> columns_;
};

} // namespace segscope::io
