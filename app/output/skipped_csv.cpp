#include "app/output/output_file.h"
#include "app/output/rows_csv.h"
#include "core/cpu/blocks.h"
#include "core/io/query/record_writers.h"
#include "core/io/time.h"

#include <cmath>
#include <format>

namespace segscope {
namespace {

/// Nothing for a row that is in a bin.
std::string_view reasonFor(const diagnosis::Row& row, Shape extent) {
    if (row.binIn(extent) != diagnosis::nowhere) {
        return {};
    }
    if (row.skipped || !std::isfinite(row.x) || !std::isfinite(row.y)) {
        return "not_finite";
    }
    if (row.ix < 0 || std::cmp_greater_equal(row.ix, extent.nx())) {
        return row.ix < 0 ? "below_x" : "above_x";
    }
    return row.iy < 0 ? "below_y" : "above_y";
}

/// Merges the rows that the engines skipped with those that could not be read, in the order of the files.
class SkippedWriter {
public:
    SkippedWriter(const RunResult& result, const io::PointFile& layout, const Binning& binning,
                  OutputFile& out)
        : layout_(layout),
          out_(out),
          log_(layout.log.bytes),
          next_(io::takeEntry(log_)),
          rows_(diagnosis::pointRows(layout.points, binning)) {
        for (const io::ArrayName& name : std::get<FileSpec>(result.request.source).names()) {
            files_.push_back(io::csvText(name.text()));
        }
    }

    void write(const Progress& progress) {
        out_.append("file,line,row,reason,x,y,weight,text\n");
        cpu::Block<diagnosis::Row> block;
        forEachChunk(rows_.count, block.size(), layout_.releasing(progress),
                     [&](std::size_t first, std::size_t count) {
                         rows_.read(first, std::span(block).first(count));
                         for (const diagnosis::Row& row : std::span(block).first(count)) {
                             passFiltered();
                             catchUp(position_);
                             if (const std::string_view reason = reasonFor(row, rows_.extent);
                                 !reason.empty()) {
                                 addRow(reason, &row);
                             }
                             ++position_;
                         }
                     });
        passFiltered();
        catchUp(position_);
    }

private:
    void passFiltered() {
        for (; position_ < layout_.rows && !layout_.kept.has(position_); ++position_) {
            catchUp(position_);
            addRow("filtered", nullptr);
        }
    }

    /// Takes in what the log says of the lines before a readable row.
    void catchUp(std::uint64_t position) {
        for (; next_ && next_->remark.row <= position; next_ = io::takeEntry(log_)) {
            const io::Remark& remark = next_->remark;
            if (remark.flaw) {
                out_.append(std::format("{},{},{},{},,,,{}\n", files_[next_->file], remark.line,
                                        remark.row - firstRow_ + unreadable_++,
                                        remark.flaw == io::Flaw::BadCell ? "bad_cell" : "bad_row",
                                        io::csvText(remark.text)));
                continue;
            }
            if (remark.line == 0) {
                firstRow_ = remark.row;
                unreadable_ = 0;
            }
            anchor_ = *next_;
        }
    }

    /// A row that was filtered out has no point.
    void addRow(std::string_view reason, const diagnosis::Row* row) {
        const auto cell = [&](std::size_t role, double diagnosis::Row::* member) {
            const std::optional<io::Quantity>& quantity = layout_.quantities[role];
            if (!quantity || row == nullptr) {
                return std::string();
            }
            const double value = row->*member;
            if (quantity->categories) {
                return std::isnan(value)
                           ? ""
                           : io::csvText(quantity->categories->at(static_cast<std::size_t>(value)));
            }
            return quantity->isTime() ? formatTime(value) : std::format("{}", value);
        };
        const io::Remark& known = anchor_.remark;
        out_.append(std::format("{},{},{},{},{},{},{},\n", files_[anchor_.file],
                                known.line == 0 ? "" : std::to_string(known.line + position_ - known.row),
                                position_ - firstRow_ + unreadable_, reason, cell(0, &diagnosis::Row::x),
                                cell(1, &diagnosis::Row::y), cell(io::weightColumn, &diagnosis::Row::value)));
    }

    const io::PointFile& layout_;
    OutputFile& out_;
    std::string_view log_;
    std::optional<io::LogEntry> next_;
    diagnosis::Rows rows_;
    std::vector<std::string> files_;
    io::LogEntry anchor_;
    std::uint64_t position_ = 0; ///< among the rows that could be read

    std::uint64_t firstRow_ = 0;   ///< of the current file
    std::uint64_t unreadable_ = 0; ///< in it so far
};

} // namespace

void writeSkippedRows(const RunResult& result, const std::filesystem::path& path, const Progress& progress) {
    if (!result.file || !result.binning) {
        throw InputError("only a file of points has skipped rows to write");
    }
    result.checkUnchanged();
    OutputFile file(path, result.request.files());
    SkippedWriter(result, *result.file, *result.binning, file).write(progress);
    result.checkUnchanged();
    file.commit();
}

} // namespace segscope
