// Reads text tables in blocks: one thread cuts them, all threads parse them, and one delivers them in order.
#include "core/io/array_table.h"
#include "core/io/arrow_support.h"
#include "core/io/csv_block.h"
#include "core/io/csv_number.h"
#include "core/io/csv_row.h"
#include "core/io/input.h"

#include <arrow/csv/chunker.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <format>

namespace segscope::io {
namespace {

/// Cuts a table's rows into blocks that fit a core's cache.
class BlockCutter {
public:
    BlockCutter(const MappedFile& file, const CsvDialect& dialect)
        : stream_(file), spaced_(dialect.syntax.separator == ' ') {
        arrow::csv::ParseOptions options = dialect.syntax.parseOptions();
        options.newlines_in_values = true;
        chunker_ = arrow::csv::MakeChunker(options);
        stream_.read(rest_, dialect.dataOffset);
        rest_.clear();
    }

    [[nodiscard]] bool ended() const { return ended_; }
    void report(const Progress& progress) const { stream_.report(progress); }

    /// An unterminated row is returned last, for the reader to refuse.
    [[nodiscard]] std::string next() {
        constexpr std::size_t blockBytes = std::size_t{1} << 17U;
        std::string text = std::exchange(rest_, {});
        while (text.size() <= maxCsvRowBytes && stream_.read(text, blockBytes)) {
            if (const std::size_t whole = wholeRowsIn(text); whole != 0) {
                rest_ = text.substr(whole);
                text.resize(whole);
                return text;
            }
        }
        ended_ = true;
        return text.empty() || text.size() > maxCsvRowBytes ? text : text + '\n';
    }

private:
    /// The bytes of whole rows. A carriage return at the very end may be half of a CRLF.
    [[nodiscard]] std::size_t wholeRowsIn(std::string_view text) const {
        text.remove_suffix(text.ends_with('\r') ? 1 : 0);
        if (spaced_ || text.find('"') == std::string_view::npos) {
            return text.find_last_of("\r\n") + 1;
        }
        std::shared_ptr<arrow::Buffer> whole;
        std::shared_ptr<arrow::Buffer> partial;
        orRefuse(chunker_->Process(std::make_shared<arrow::Buffer>(text), &whole, &partial));
        return static_cast<std::size_t>(whole->size());
    }

    ByteStream stream_;
    bool spaced_;
    std::unique_ptr<arrow::Chunker> chunker_;
    std::string rest_;
    bool ended_ = false;
};

/// One reading of a table, with one decimal mark.
class TextReading {
public:
    TextReading(const CsvJob& job, TableSink& sink)
        : job_(job), sink_(sink), watching_(job.watchMark), line_(job.dialect.dataLine) {}

    /// Returns nothing if a cell proves that the other decimal mark is the right one.
    [[nodiscard]] std::optional<TextSummary> run(const MappedFile& file, const Progress& progress) && {
        BlockCutter cutter(file, job_.dialect);
        while (!cutter.ended() && !stopped_) {
            cutter.report(progress);
            runRound(cutter);
        }
        for (const std::exception_ptr& error : {takeError_, cutError_}) {
            if (error) {
                std::rethrow_exception(error);
            }
        }
        if (overruled_) {
            return std::nullopt;
        }
        summary_.mark = markUsed();
        summary_.titleLines = job_.dialect.titleLines;
        return summary_;
    }

private:
    /// Throws if the chosen columns leave the decimal mark ambiguous.
    [[nodiscard]] std::optional<MarkUsed> markUsed() const {
        if (!watching_) {
            return job_.markIsGuessed ? std::optional(MarkUsed{.mark = job_.mark}) : std::nullopt;
        }
        if (doubt_) {
            throw InputError(std::format("{}; {}", doubt_->message(), askForMark));
        }
        if (const DecimalMark other = otherThan(job_.mark); assumption_ && job_.dialect.markShown == other) {
            throw InputError(std::format("{}, and another column has the decimal mark '{}'; {}",
                                         assumption_->message(), static_cast<char>(other), askForMark));
        }
        return assumption_ ? std::optional(MarkUsed{.mark = job_.mark, .assumed = assumption_})
                           : std::nullopt;
    }

    /// TBB leaks the blocks in flight when a stage throws, so the error is held until the round ends.
    bool attempt(std::exception_ptr& error, const auto& step) {
        try {
            step();
        } catch (const InputError&) {
            error = std::current_exception();
            stopped_ = true;
        }
        return !error;
    }

    /// Work goes in rounds so that progress can be reported between them, on the caller's thread.
    void runRound(BlockCutter& cutter) {
        const auto threads = static_cast<std::size_t>(std::min(tbb::this_task_arena::max_concurrency(), 32));
        std::size_t left = std::max<std::size_t>(64, 16 * threads);
        const auto cut = [&](tbb::flow_control& flow) {
            std::string text;
            if (left-- == 0 || cutter.ended() || stopped_ ||
                !attempt(cutError_, [&] { text = cutter.next(); })) {
                flow.stop();
            }
            return text;
        };
        const auto read = [&](const std::string& text) {
            CsvJob job = job_;
            job.watchMark = watching_;
            return readBlock(text, job);
        };
        const auto hand = [&](CsvBlock block) {
            if (!takeError_ && !overruled_) {
                attempt(takeError_, [&] { take(std::move(block)); });
            }
        };
        tbb::parallel_pipeline(2 * threads,
                               tbb::make_filter<void, std::string>(tbb::filter_mode::serial_in_order, cut) &
                                   tbb::make_filter<std::string, CsvBlock>(tbb::filter_mode::parallel, read) &
                                   tbb::make_filter<CsvBlock, void>(tbb::filter_mode::serial_in_order, hand));
    }

    [[nodiscard]] Remark placed(Remark remark) const {
        remark.row += rows_;
        remark.line += line_;
        return remark;
    }

    void take(CsvBlock block) {
        if (watching_ && block.provenMark) {
            overruled_ = block.provenMark != job_.mark;
            watching_ = false;
        }
        if (overruled_) {
            stopped_ = true;
            return;
        }
        if (block.doubt && !doubt_) {
            doubt_ = placed(*block.doubt);
        }
        if (block.assumption && !assumption_) {
            assumption_ = placed(*block.assumption);
        }
        sink_.remark(placed({}));
        for (Remark& remark : block.remarks) {
            sink_.remark(placed(std::move(remark)));
        }
        if (block.fatal) {
            throw InputError(placed(*block.fatal).message());
        }
        std::vector<Values> columns(block.columns.size());
        std::ranges::transform(block.columns, columns.begin(), [](const std::vector<double>& column) {
            return Values{.data = std::as_bytes(std::span(column)).data(), .count = column.size()};
        });
        sink_.append({.rows = block.rows, .numbers = columns, .cells = block.cells});
        if (block.rows != 0) {
            summary_.totalsLine = block.endsWithTotals ? line_ + *block.endsWithTotals : 0;
        }
        rows_ += block.rows;
        line_ += block.lines;
        summary_.blankRows += block.summary.blankRows;
        summary_.commentLines += block.summary.commentLines;
        summary_.whole = summary_.whole && block.summary.whole;
    }

    CsvJob job_;
    TableSink& sink_;
    std::atomic<bool> watching_;
    std::atomic<bool> stopped_ = false;
    bool overruled_ = false;
    std::exception_ptr cutError_;
    std::exception_ptr takeError_;
    std::uint64_t rows_ = 0;
    std::uint64_t line_;
    std::optional<Remark> doubt_;
    std::optional<Remark> assumption_;
    TextSummary summary_{.whole = job_.watchWhole};
};

class TextTable final : public Table {
public:
    explicit TextTable(const Opening& opening)
        : file_(opening.file),
          mark_(opening.options.decimalMark),
          watchQuotes_(!opening.options.quotes),
          forArray_(opening.purpose != Purpose::Points),
          dialect_(detectDialect(headOf(file_, maxCsvHeadBytes), opening.options, opening.purpose)) {}

    [[nodiscard]] std::span<const ColumnInfo> columns() const override { return dialect_.columns; }

    [[nodiscard]] std::span<const Remark> warnings() const override { return dialect_.warnings; }

    [[nodiscard]] std::optional<DecimalMark> markOfText() const override {
        return mark_.value_or(dialect_.markShown.value_or(customaryMark()));
    }
    [[nodiscard]] bool fewRows() const { return dialect_.fewRows; }

    /// The separator's customary mark is tried first. The first cell that only one mark can read decides, and
    /// may come anywhere.
    TextSummary read(const Wanted& wanted, TableSink& sink, const Progress& progress) override {
        CsvJob job{.dialect = dialect_,
                   .wanted = wanted,
                   .mark = mark_.value_or(customaryMark()),
                   .markIsGuessed = !mark_,
                   .watchMark = !mark_,
                   .watchQuotes = watchQuotes_,
                   .watchWhole = forArray_};
        for (;; job.mark = otherThan(job.mark), job.watchMark = false) {
            if (const std::optional<TextSummary> summary = TextReading(job, sink).run(file_, progress)) {
                return *summary;
            }
            sink.restart();
        }
    }

private:
    [[nodiscard]] DecimalMark customaryMark() const {
        return dialect_.syntax.separator == ';' ? DecimalMark::Comma : DecimalMark::Point;
    }

    MappedFile file_;
    std::optional<DecimalMark> mark_;
    bool watchQuotes_;
    bool forArray_;
    CsvDialect dialect_;
};

} // namespace

std::unique_ptr<Table> openText(const Opening& opening) {
    auto table = std::make_unique<TextTable>(opening);
    const bool allNumbers = std::ranges::all_of(table->columns(), &ColumnInfo::isAxis);
    if (opening.purpose == Purpose::Points && table->fewRows() && table->columns().size() > usualColumns &&
        allNumbers) {
        return tableOf(table->array(std::nullopt, opening.progress), opening);
    }
    return table;
}

} // namespace segscope::io
