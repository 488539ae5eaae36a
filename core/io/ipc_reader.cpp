// Arrow IPC, as a file (Feather 2) or as a stream.
#include "core/io/arrow_support.h"
#include "core/io/arrow_table.h"
#include "core/io/input.h"

#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>

namespace segscope::io {
namespace {

constexpr std::string_view ipcFileSignature = "ARROW1";

class IpcTable final : public ArrowTable {
public:
    explicit IpcTable(MappedFile file) : file_(std::move(file)) {
        if (file_.bytes.starts_with("FEA1")) {
            throw InputError("it is Feather version 1; save it again as version 2");
        }
        setSchema(isStream() ? orRefuse(arrow::ipc::RecordBatchStreamReader::Open(readerOf(file_)))->schema()
                             : orRefuse(arrow::ipc::RecordBatchFileReader::Open(readerOf(file_)))->schema());
    }

private:
    [[nodiscard]] bool isStream() const { return !file_.bytes.starts_with(ipcFileSignature); }

    void forEachBatch(const std::vector<int>& fields, const Progress& progress,
                      const BatchUse& use) override {
        arrow::ipc::IpcReadOptions options;
        options.included_fields = fields;
        const auto take = [&](const arrow::RecordBatch& batch, std::int64_t done, std::int64_t total) {
            use(batch);
            file_.release();
            progress(static_cast<std::uint64_t>(done), static_cast<std::uint64_t>(total));
        };
        const auto bytes = readerOf(file_);
        if (!isStream()) {
            const auto reader = orRefuse(arrow::ipc::RecordBatchFileReader::Open(bytes, options));
            for (int i = 0; i < reader->num_record_batches(); ++i) {
                take(*orRefuse(reader->ReadRecordBatch(i)), i + 1, reader->num_record_batches());
            }
            return;
        }
        const auto reader = orRefuse(arrow::ipc::RecordBatchStreamReader::Open(bytes, options));
        while (const auto batch = orRefuse(reader->Next())) {
            take(*batch, orRefuse(bytes->Tell()), std::ssize(file_.bytes));
        }
        if (const std::int64_t end = orRefuse(bytes->Tell()); end != std::ssize(file_.bytes)) {
            throw InputError("byte " + std::to_string(end) +
                             ": more follows the end of the stream; name each stream as a file of its own");
        }
    }

    MappedFile file_;
};

} // namespace

/// Before Arrow 0.15, a stream had no mark at its start, so only reading its schema can tell one.
bool isArrowIpc(std::string_view head) {
    return head.starts_with(ipcFileSignature) || head.starts_with("\xff\xff\xff\xff") ||
           arrow::ipc::RecordBatchStreamReader::Open(readerOf({.bytes = head, .owner = nullptr})).ok();
}

std::unique_ptr<Table> openArrowIpc(const Opening& opening) {
    return std::make_unique<IpcTable>(unpacked(opening.file, opening.progress));
}

} // namespace segscope::io
