#pragma once

#include "core/io/read_options.h"
#include "core/io/stored_array.h"
#include "core/support/progress.h"

namespace arrow {
class Array;
} // namespace arrow

namespace segscope::io {

/// Why a row of text cannot be read.
enum class Flaw : std::uint8_t { BadCell, BadRow };
inline constexpr std::size_t flawCount = 2;

/// A text reader's note about a line: either the line has a flaw, or the rows resume there, one on each line.
struct Remark {
    std::uint64_t row = 0;  ///< the readable rows that come before it
    std::uint64_t line = 0; ///< from 1
    std::optional<Flaw> flaw{};
    std::string cause{}; ///< worded to follow "line N"
    std::string text{};

    [[nodiscard]] std::string message() const { return "line " + std::to_string(line) + cause; }
};

/// A part of a column as its file has it, in whatever type. The cells of a text file are all text.
using Cells = std::shared_ptr<arrow::Array>;

/// What to read of a table.
struct Wanted {
    /// A row of text in which one of these columns has no number is left out.
    std::span<const std::size_t> numbers;
    ElementType type = ElementType::Float64; ///< of those: float64, or a type that holds them all
    std::span<const std::size_t> cells{};
};

/// Some rows of the wanted columns.
struct Batch {
    std::size_t rows = 0;
    std::span<const Values> numbers; ///< they have no gaps, and a missing value is NaN
    std::span<const Cells> cells{};
};

/// Takes the rows of one table, in order.
class TableSink {
public:
    virtual ~TableSink() = default;

    virtual void append(const Batch& batch) = 0;
    virtual void remark(const Remark& remark) = 0;
    /// Forgets the table so far.
    virtual void restart() = 0;
};

/// The decimal mark that a table was read with, where the user gave none and it made a difference.
struct MarkUsed {
    DecimalMark mark;
    /// An ambiguous cell such as "1.234", if no cell proved the mark and the separator's usual one was used.
    std::optional<Remark> assumed{};
};

/// What a reading of text has seen besides rows.
struct TextSummary {
    std::size_t titleLines = 0;   ///< above the table
    std::size_t blankRows = 0;    ///< of nothing but separators
    std::size_t commentLines = 0; ///< within the table
    std::uint64_t totalsLine = 0; ///< of a last row that is labelled as a total
    bool whole = false;           ///< every number was written as an integer
    std::optional<MarkUsed> mark{};
};

/// An open file of any format. Its methods throw InputError, and leave the file's name to the caller.
class Table {
public:
    virtual ~Table() = default;

    [[nodiscard]] virtual std::span<const ColumnInfo> columns() const = 0;

    /// Assumptions that the reader made, and the user should check.
    [[nodiscard]] virtual std::span<const Remark> warnings() const { return {}; }

    virtual TextSummary read(const Wanted& wanted, TableSink& sink, const Progress& progress) = 0;

    /// The decimal mark that the first rows suggest, if this is a text file, whose cells have no types.
    [[nodiscard]] virtual std::optional<DecimalMark> markOfText() const { return std::nullopt; }
    /// Whether a column has a cell for each row of another. In a file of separate arrays, it may not.
    [[nodiscard]] virtual bool liesBeside(std::size_t /*position*/, std::size_t /*other*/) { return true; }

    /// The chosen columns as vectors of equal length, if they need no decoding; otherwise empty.
    [[nodiscard]] virtual std::vector<StoredArray> inPlace(std::span<const std::size_t> /*positions*/,
                                                           const Progress& /*progress*/) {
        return {};
    }

    /// The column or array named `key`, or with no key the whole file as one array.
    [[nodiscard]] virtual StoredArray array(const std::optional<std::string>& key, const Progress& progress);
};

/// What a format's reader is given. The contents may still be gzip or zstd.
struct Opening {
    MappedFile file;
    const ReadOptions& options;
    const Progress& progress;
    Purpose purpose = Purpose::Points;
    std::optional<std::string> part{}; ///< which table of a FITS file
};

[[nodiscard]] std::unique_ptr<Table> openText(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openParquet(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openArrowIpc(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openFits(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openNpy(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openNpz(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openSafetensors(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openJson(const Opening& opening);
[[nodiscard]] std::unique_ptr<Table> openJsonLines(const Opening& opening);

/// These recognise a format by a file's first bytes.
[[nodiscard]] bool isParquet(std::string_view head);
[[nodiscard]] bool isArrowIpc(std::string_view head);
[[nodiscard]] bool isFits(std::string_view head);
[[nodiscard]] bool isNpy(std::string_view head);
[[nodiscard]] bool isNpz(std::string_view head);
[[nodiscard]] bool isSafetensors(std::string_view head);

} // namespace segscope::io
