#include "core/io/arrow_support.h"
#include "core/io/arrow_table.h"
#include "core/io/input.h"

#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>

namespace segscope::io {
namespace {

class ParquetTable final : public ArrowTable {
public:
    explicit ParquetTable(MappedFile file) : file_(std::move(file)) {
        parquet::ReaderProperties pages;
        pages.set_page_checksum_verification(true);
        parquet::ArrowReaderProperties batches;
        batches.set_use_threads(true);
        batches.set_pre_buffer(false);
        batches.set_batch_size(1 << 18);

        parquet::arrow::FileReaderBuilder builder;
        orRefuse(builder.Open(readerOf(file_), pages));
        reader_ = orRefuse(builder.properties(batches)->Build());
        std::shared_ptr<arrow::Schema> schema;
        orRefuse(reader_->GetSchema(&schema));
        setSchema(schema);
    }

private:
    void forEachBatch(const std::vector<int>& fields, const Progress& progress,
                      const BatchUse& use) override {
        std::vector<int> leaves(fields.size());
        std::ranges::transform(fields, leaves.begin(), [&](int field) {
            return reader_->manifest().schema_fields[static_cast<std::size_t>(field)].column_index;
        });
        const auto promised = static_cast<std::uint64_t>(reader_->parquet_reader()->metadata()->num_rows());
        std::uint64_t done = 0;
        try {
            for (int group = 0; group < reader_->num_row_groups(); ++group) {
                const auto batches = orRefuse(reader_->GetRecordBatchReader({group}, leaves));
                while (const auto batch = orRefuse(batches->Next())) {
                    use(*batch);
                    file_.release();
                    progress(done += static_cast<std::uint64_t>(batch->num_rows()), promised);
                }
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

std::unique_ptr<Table> openParquet(const Opening& opening) {
    return std::make_unique<ParquetTable>(unpacked(opening.file, opening.progress));
}

} // namespace segscope::io
