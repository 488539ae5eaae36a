#include "core/io/query/record_writers.h"

#include "core/io/arrow_support.h"
#include "core/io/query/functions.h"
#include "core/io/query/profile.h"

#include <arrow/compute/api.h>
#include <arrow/record_batch.h>
#include <cmath>
#include <format>
#include <parquet/arrow/writer.h>

namespace segscope::io {
namespace {

class SinkStream final : public arrow::io::OutputStream {
public:
    explicit SinkStream(const ByteSink& sink) : sink_(sink) {}

    arrow::Status Write(const void* data, std::int64_t size) override {
        if (!closed_) {
            sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
        }
        written_ += size;
        return arrow::Status::OK();
    }
    using arrow::io::OutputStream::Write;
    [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return written_; }
    arrow::Status Close() override {
        closed_ = true;
        return arrow::Status::OK();
    }
    [[nodiscard]] bool closed() const override { return closed_; }

private:
    const ByteSink& sink_;
    std::int64_t written_ = 0;
    bool closed_ = false;
};

/// For a column of a text file.
std::shared_ptr<arrow::DataType> arrowTypeFor(const ColumnProfile& profile) {
    if (profile.unreadable != 0 || !profile.exact) {
        return arrow::utf8();
    }
    switch (profile.type) {
    case ColumnType::Integer:
        return arrow::int64();
    case ColumnType::Empty:
    case ColumnType::Number:
        return arrow::float64();
    case ColumnType::Time:
        return arrow::timestamp(arrow::TimeUnit::MICRO);
    case ColumnType::Truth:
        return arrow::boolean();
    default:
        return arrow::utf8();
    }
}

Cells typedCells(const Records& records, std::size_t index, const std::shared_ptr<arrow::DataType>& type) {
    const Cells& cells = records.cells[index];
    const ColumnInfo& column = records.columns[records.positions[index]];
    if (!records.mark || cells->type_id() != arrow::Type::STRING || arrow::is_base_binary_like(type->id())) {
        const auto cast = arrow::compute::Cast(*cells, type);
        return cast.ok() ? *cast
                         : throw InputError(std::format("column {} does not fit the first file's type, {}",
                                                        inQuotes(column.name), type->ToString()));
    }
    const std::vector<double> numbers = numbersOf(cells, column, records.mark);
    if (type->id() == arrow::Type::TIMESTAMP) {
        return orRefuse(arrow::compute::Cast(*timeCells(numbers), type));
    }
    arrow::DoubleBuilder reals;
    arrow::Int64Builder integers;
    for (std::int64_t row = 0; const double number : numbers) {
        const std::string_view text = trimmed(static_cast<const arrow::StringArray&>(*cells).GetView(row++));
        if (type->id() != arrow::Type::INT64) {
            orRefuse(std::isnan(number) ? reals.AppendNull() : reals.Append(number));
        } else if (const auto whole = parseWhole<std::int64_t>(text.substr(text.starts_with('+') ? 1 : 0));
                   whole || std::isnan(number)) {
            orRefuse(whole ? integers.Append(*whole)
                           : integers.AppendNull()); // from its digits, which float64 may not hold
        } else {
            throw InputError(std::format("column {}: {} does not fit the first file's type, int64",
                                         inQuotes(column.name), inQuotes(text)));
        }
    }
    return type->id() == arrow::Type::INT64 ? orRefuse(integers.Finish())
                                            : orRefuse(arrow::compute::Cast(*orRefuse(reals.Finish()), type));
}

/// The types of the first file, or for a text file those that all the picked rows fit.
std::shared_ptr<arrow::Schema> schemaFor(const PointFile& file, const PointPicker& picker,
                                         const Progress& progress) {
    TableProfile profile;
    arrow::FieldVector fields;
    bool ofText = false;
    forEachRecord(file, picker, progress, [&](const Records& records) {
        ofText = ofText || records.mark;
        for (std::size_t i = fields.size(); i < records.cells.size(); ++i) {
            fields.push_back(
                arrow::field(columnLabel(records.columns, records.positions[i]), records.cells[i]->type()));
        }
        if (ofText) {
            profile.add(records);
        }
        return ofText;
    });
    for (std::size_t i = 0; i < profile.columns.size(); ++i) {
        fields[i] = fields[i]->WithType(arrowTypeFor(profile.columns[i]));
    }
    return arrow::schema(fields);
}

} // namespace

std::string csvText(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

void writeRecordsAsCsv(const PointFile& file, const PointPicker& picker, const ByteSink& sink,
                       const Progress& progress) {
    const auto spelled = [](const CellText& cell) {
        const bool plain = cell.text.find_first_of("\",;\r\n\t") == std::string::npos &&
                           (cell.number || cell.text.find_first_of("=+-@# ") != 0);
        return plain ? cell.text : csvText(cell.text);
    };
    bool headed = false;
    forEachRecord(file, picker, progress, [&](const Records& records) {
        std::vector<std::vector<CellText>> columns;
        std::string text;
        for (std::size_t i = 0; i < records.cells.size(); ++i) {
            columns.push_back(textsOf(records.cells[i], records.columns[records.positions[i]], records.mark));
            text += headed ? ""
                           : spelled({.text = columnLabel(records.columns, records.positions[i])}) +
                                 (i + 1 < records.cells.size() ? ',' : '\n');
        }
        headed = true;
        for (std::size_t row = 0; std::cmp_less(row, records.rows); ++row) {
            for (const std::vector<CellText>& column : columns) {
                text.append(spelled(column[row])) += &column == &columns.back() ? '\n' : ',';
            }
        }
        sink(text);
        return true;
    });
}

void writeRecordsAsParquet(const PointFile& file, const PointPicker& picker, const ByteSink& sink,
                           const Progress& progress) {
    const std::shared_ptr<arrow::Schema> schema = schemaFor(file, picker, progress);
    const auto writer = orRefuse(parquet::arrow::FileWriter::Open(
        *schema, arrow::default_memory_pool(), std::make_shared<SinkStream>(sink),
        parquet::WriterProperties::Builder()
            .compression(parquet::Compression::SNAPPY)
            ->max_row_group_length(1 << 18)
            ->build(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    forEachRecord(file, picker, progress, [&](const Records& records) {
        arrow::ArrayVector columns;
        for (const auto& field : schema->fields()) {
            columns.push_back(typedCells(records, columns.size(), field->type()));
        }
        orRefuse(writer->WriteRecordBatch(*arrow::RecordBatch::Make(schema, records.rows, columns)));
        return true;
    });
    orRefuse(writer->Close());
}

} // namespace segscope::io
