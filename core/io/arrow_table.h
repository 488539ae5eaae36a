#pragma once

#include "core/io/table.h"

#include <arrow/type_fwd.h>

namespace segscope::io {

/// A table that Arrow reads in batches: Parquet or Arrow IPC.
class ArrowTable : public Table {
public:
    [[nodiscard]] std::span<const ColumnInfo> columns() const final { return columns_; }
    TextSummary read(std::span<const std::size_t> positions, ElementType type, TableSink& sink,
                     const Progress& progress) final;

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
