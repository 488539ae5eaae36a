#include "app/output/output_file.h"
#include "app/output/rows_csv.h"
#include "core/cpu/blocks.h"
#include "core/io/time.h"

#include <cmath>
#include <format>

namespace segscope {
namespace {

/// In quotes, and after an apostrophe where a spreadsheet would take it for a formula.
std::string textCell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char c : text) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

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
            files_.push_back(textCell(name.text()));
        }
    }

    void write(const Progress& progress) {
        out_.append("file,line,row,reason,x,y,weight,text\n");
        cpu::Block<diagnosis::Row> block;
        forEachChunk(rows_.count, block.size(), layout_.releasing(progress),
                     [&](std::size_t first, std::size_t count) {
                         rows_.read(first, std::span(block).first(count));
                         for (std::size_t i = 0; i < count; ++i) {
                             catchUp(first + i);
                             if (const std::string_view reason = reasonFor(block[i], rows_.extent);
                                 !reason.empty()) {
                                 addRow(first + i, block[i], reason);
                             }
                         }
                     });
        catchUp(rows_.count);
    }

private:
    /// Takes in what the log says of the lines before a readable row.
    void catchUp(std::uint64_t position) {
        for (; next_ && next_->remark.row <= position; next_ = io::takeEntry(log_)) {
            const io::Remark& remark = next_->remark;
            if (remark.flaw) {
                out_.append(std::format("{},{},{},{},,,,{}\n", files_[next_->file], remark.line,
                                        remark.row - firstRow_ + unreadable_++,
                                        remark.flaw == io::Flaw::BadCell ? "bad_cell" : "bad_row",
                                        textCell(remark.text)));
                continue;
            }
            if (remark.line == 0) {
                firstRow_ = remark.row;
                unreadable_ = 0;
            }
            anchor_ = *next_;
        }
    }

    void addRow(std::uint64_t position, const diagnosis::Row& row, std::string_view reason) {
        const auto cell = [&](std::size_t role, double value) {
            if (!layout_.chosen[role]) {
                return std::string();
            }
            return layout_.isTime(role) ? formatTime(value) : std::format("{}", value);
        };
        const io::Remark& known = anchor_.remark;
        out_.append(std::format("{},{},{},{},{},{},{},\n", files_[anchor_.file],
                                known.line == 0 ? "" : std::to_string(known.line + position - known.row),
                                position - firstRow_ + unreadable_, reason, cell(0, row.x), cell(1, row.y),
                                cell(io::weightColumn, row.value)));
    }

    const io::PointFile& layout_;
    OutputFile& out_;
    std::string_view log_;
    std::optional<io::LogEntry> next_;
    diagnosis::Rows rows_;
    std::vector<std::string> files_;
    io::LogEntry anchor_;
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
