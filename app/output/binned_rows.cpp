#include "app/output/output_file.h"
#include "app/output/rows_csv.h"
#include "core/io/query/record_writers.h"
#include "core/support/text.h"

namespace segscope {

void checkRowsName(const std::filesystem::path& path) {
    if (!isAnyOf(path.extension().string(), {".csv", ".parquet"})) {
        refuseOutput(path, "rows are written to a file whose name ends in .csv or .parquet");
    }
}

void writeBinnedRows(const RunResult& result, const std::optional<Selection>& selection,
                     const std::filesystem::path& path, const Progress& progress) {
    if (!result.file) {
        throw InputError("only a file of points has rows to write");
    }
    checkRowsName(path);
    result.checkUnchanged();
    OutputFile file(path, result.request.files());
    const auto write = equalIgnoringCase(path.extension().string(), ".csv") ? io::writeRecordsAsCsv
                                                                            : io::writeRecordsAsParquet;
    write(
        *result.file, pickerFor(result, selection),
        [&](std::string_view bytes) {
            file.write(QByteArray::fromRawData(bytes.begin(), std::ssize(bytes)));
        },
        progress);
    result.checkUnchanged();
    file.commit();
}

} // namespace segscope
