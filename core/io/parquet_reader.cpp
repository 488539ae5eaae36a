#include "core/io/arrow_support.h"
#include "core/io/arrow_table.h"
#include "core/io/input.h"
#include "core/io/time.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>

#include <future>

namespace segscope::io {
namespace {

/// The file must outlive the reader.
std::unique_ptr<parquet::arrow::FileReader> parquetReaderOf(const MappedFile& file,
                                                            arrow::TimeUnit::type int96Unit) {
    parquet::ReaderProperties pages;
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches;
    batches.set_use_threads(true);
    batches.set_pre_buffer(false);
    // Not a power of two: Arrow rounds its buffers up to one, and copies a full buffer when it reads ahead.
    batches.set_batch_size(3 << 16);
    batches.set_coerce_int96_timestamp_unit(int96Unit);

    parquet::arrow::FileReaderBuilder builder;
    orRefuse(builder.Open(readerOf(file), pages));
    return orRefuse(builder.properties(batches)->Build());
}

/// No int64 holds an INT96 timestamp: nanoseconds wrap outside the years 1678 to 2262, and any other unit
/// drops digits. So the time is rebuilt from the whole seconds and the wrapped nanoseconds.
std::shared_ptr<arrow::Array> int96Seconds(const arrow::Array& whole, const arrow::Array& wrapped) {
    const auto* seconds = whole.data()->GetValues<std::int64_t>(1);
    const auto* nanoseconds = wrapped.data()->GetValues<std::uint64_t>(1);
    std::vector<double> times(static_cast<std::size_t>(whole.length()));
    for (std::size_t row = 0; row < times.size(); ++row) {
        const std::uint64_t fraction =
            nanoseconds[row] - static_cast<std::uint64_t>(seconds[row]) * 1'000'000'000U;
        times[row] = whole.IsNull(static_cast<std::int64_t>(row))
                         ? std::numeric_limits<double>::quiet_NaN()
                         : secondsAt(seconds[row], static_cast<std::int64_t>(fraction));
    }
    return std::make_shared<arrow::DoubleArray>(whole.length(), arrow::Buffer::FromVector(std::move(times)));
}

class ParquetTable final : public ArrowTable {
public:
    explicit ParquetTable(MappedFile file)
        : file_(std::move(file)), reader_(parquetReaderOf(file_, arrow::TimeUnit::SECOND)) {
        std::shared_ptr<arrow::Schema> schema;
        orRefuse(reader_->GetSchema(&schema));
        setSchema(schema);
    }

private:
    [[nodiscard]] const parquet::arrow::SchemaField& fieldAt(int position) const {
        return reader_->manifest().schema_fields[static_cast<std::size_t>(position)];
    }

    [[nodiscard]] bool isInt96(int position) const {
        return fieldAt(position).is_leaf() &&
               reader_->manifest().descr->Column(fieldAt(position).column_index)->physical_type() ==
                   parquet::Type::INT96;
    }

    /// Parquet stores a nested field as several columns.
    [[nodiscard]] std::vector<int> leavesOf(std::span<const int> positions) const {
        std::vector<const parquet::arrow::SchemaField*> open;
        std::ranges::transform(positions, std::back_inserter(open),
                               [this](int position) { return &fieldAt(position); });
        std::vector<int> leaves;
        while (!open.empty()) {
            const parquet::arrow::SchemaField& field = *open.back();
            open.pop_back();
            if (field.is_leaf()) {
                leaves.push_back(field.column_index);
            }
            std::ranges::transform(field.children, std::back_inserter(open),
                                   [](const auto& child) { return &child; });
        }
        std::ranges::sort(leaves);
        return leaves;
    }

    /// `fine` has the same rows and columns, with INT96 timestamps in nanoseconds.
    [[nodiscard]] std::shared_ptr<arrow::RecordBatch>
    withExactTimes(std::shared_ptr<arrow::RecordBatch> batch, const std::shared_ptr<arrow::RecordBatch>& fine,
                   std::span<const int> fields) const {
        if (!fine || fine->num_rows() != batch->num_rows()) {
            throw std::logic_error("two readings of a Parquet file are out of step");
        }
        for (int column = 0; const int position : fields) {
            if (isInt96(position)) {
                batch =
                    orRefuse(batch->SetColumn(column, arrow::field("", arrow::float64()),
                                              int96Seconds(*batch->column(column), *fine->column(column))));
            }
            ++column;
        }
        return batch;
    }

    void forEachBatch(const std::vector<int>& fields, const Progress& progress,
                      const BatchUse& use) override {
        const std::vector<int> leaves = leavesOf(fields);
        const auto promised = static_cast<std::uint64_t>(reader_->parquet_reader()->metadata()->num_rows());
        std::uint64_t done = 0;
        const auto fineReader = std::ranges::any_of(fields, std::bind_front(&ParquetTable::isInt96, this))
                                    ? parquetReaderOf(file_, arrow::TimeUnit::NANO)
                                    : nullptr;
        std::unique_ptr<arrow::RecordBatchReader> batches;
        std::unique_ptr<arrow::RecordBatchReader> fine;
        int group = 0;
        const auto decode = [&]() -> std::shared_ptr<arrow::RecordBatch> {
            while (true) {
                if (auto batch = batches ? orRefuse(batches->Next()) : nullptr) {
                    return fine ? withExactTimes(batch, orRefuse(fine->Next()), fields) : batch;
                }
                if (group == reader_->num_row_groups()) {
                    return nullptr;
                }
                batches = orRefuse(reader_->GetRecordBatchReader({group}, leaves));
                fine = fineReader ? orRefuse(fineReader->GetRecordBatchReader({group}, leaves)) : nullptr;
                ++group;
            }
        };
        try {
            // Each batch is decoded while the one before is used.
            for (auto next = std::async(std::launch::async, decode); const auto batch = next.get();) {
                next = std::async(std::launch::async, decode);
                use(*batch);
                file_.release();
                progress(done += static_cast<std::uint64_t>(batch->num_rows()), promised);
            }
        } catch (const parquet::ParquetException& error) {
            orRefuse(arrow::Status::Invalid(error.what()));
        }
        if (done != promised) {
            orRefuse(arrow::Status::Invalid("it promises ", counted(promised, "row"), ", and has ",
                                            grouped(done)));
        }
    }

    MappedFile file_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
};

} // namespace

bool isParquet(std::string_view head) {
    return head.starts_with("PAR1");
}

std::unique_ptr<Table> openParquet(const Opening& opening) {
    return std::make_unique<ParquetTable>(unpacked(opening.file, opening.progress));
}

} // namespace segscope::io
