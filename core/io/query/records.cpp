#include "core/io/query/records.h"

#include "core/io/arrow_support.h"
#include "core/io/arrow_table.h"
#include "core/io/csv_number.h"
#include "core/io/query/functions.h"

#include <arrow/array/util.h>
#include <arrow/compute/api.h>
#include <cmath>
#include <format>

namespace segscope::io {
namespace {

/// Ends a reading early. It is an InputError so that the readers unwind as they do for a bad file.
struct Enough : InputError {
    Enough() : InputError("enough") {}
};

/// Says which of some consecutive rows to keep, or gives null for all.
using RowMask = std::function<Cells(std::uint64_t first, std::size_t count)>;

class RecordReader final : public TableSink {
public:
    RecordReader(std::span<const std::size_t> checked, std::span<const std::optional<MarkUsed>> marks,
                 RowMask mask, const RecordUse& use)
        : checked_(checked), marks_(marks), mask_(std::move(mask)), use_(use) {}

    void run(Origin origin, const Progress& progress) {
        useArrowCompute();
        try {
            origin.forEachTable(progress, std::bind_front(&RecordReader::read, this));
        } catch (const InputError&) {
            origin.opener.opened.checkUnchanged();
            if (!satisfied_) {
                throw;
            }
        }
        origin.opener.opened.checkUnchanged();
        if (rows_ == 0) {
            use_({.columns = first_,
                  .positions = positions_,
                  .cells = std::vector<Cells>(positions_.size(), std::make_shared<arrow::NullArray>(0)),
                  .mark = {}});
        }
    }

    void append(const Batch& batch) override {
        const std::uint64_t first = std::exchange(seen_, seen_ + batch.rows);
        if (seen_ <= rows_) {
            return;
        }
        // After a restart, the rows that were passed on come again.
        const std::uint64_t skip = std::max(rows_, first) - first;
        const Cells mask = mask_(first + skip, batch.rows - skip);
        rows_ = seen_;
        Records records{.columns = first_,
                        .positions = positions_,
                        .cells = {},
                        .mark = mark_,
                        .rows = static_cast<std::int64_t>(batch.rows - skip)};
        records.rows = mask ? static_cast<const arrow::BooleanArray&>(*mask).true_count() : records.rows;
        for (auto cells = batch.cells.begin(); const bool present : present_) {
            const Cells own = present ? (*cells++)->Slice(static_cast<std::int64_t>(skip)) : nullptr;
            if (own) {
                records.cells.push_back(mask ? compute("array_filter", {own, mask}).make_array() : own);
            } else {
                records.cells.push_back(std::make_shared<arrow::NullArray>(records.rows));
            }
        }
        if (!use_(records)) {
            satisfied_ = true;
            throw Enough();
        }
    }
    void remark(const Remark& /*remark*/) override {}
    void restart() override { seen_ = start_; }

private:
    void read(std::size_t file, Table& table, const Progress& progress) {
        const std::span<const ColumnInfo> columns = table.columns();
        if (file == 0) {
            first_.assign(columns.begin(), columns.end());
            const auto axis = static_cast<std::size_t>(std::ranges::find_if(columns, &ColumnInfo::isAxis) -
                                                       columns.begin());
            const std::size_t leader =
                checked_.empty() ? axis % std::max<std::size_t>(columns.size(), 1) : checked_[0];
            std::ranges::copy_if(std::views::iota(std::size_t{0}, columns.size()),
                                 std::back_inserter(positions_),
                                 [&](std::size_t position) { return table.liesBeside(position, leader); });
        }
        const auto own = [&](std::size_t position) {
            return file == 0 ? position : sameColumn(columns, first_, position);
        };
        std::vector<std::size_t> numbers(checked_.size());
        std::ranges::transform(checked_, numbers.begin(), own);
        std::vector<std::size_t> cells;
        present_.clear();
        for (const std::size_t position : positions_) {
            present_.push_back(file == 0 || namesColumn(columns, choiceFor(first_, position)));
            if (present_.back()) {
                cells.push_back(own(position));
            }
        }
        if (cells.empty()) {
            throw InputError("it has no column that can be read");
        }
        const std::optional<MarkUsed> used = file < marks_.size() ? marks_[file] : std::nullopt;
        mark_ = used && table.markOfText() ? used->mark : table.markOfText();
        start_ = seen_;
        // Only in a text file do the numbers decide which rows are read.
        table.read({.numbers = mark_ ? numbers : std::span<const std::size_t>(), .cells = cells}, *this,
                   progress);
    }

    std::span<const std::size_t> checked_;
    std::span<const std::optional<MarkUsed>> marks_;
    RowMask mask_;
    const RecordUse& use_;
    std::vector<ColumnInfo> first_;
    std::vector<std::size_t> positions_;
    std::vector<bool> present_; ///< in the current file
    std::optional<DecimalMark> mark_;
    std::uint64_t start_ = 0; ///< of the current file
    std::uint64_t seen_ = 0;
    std::uint64_t rows_ = 0; ///< that were passed on
    bool satisfied_ = false;
};

CellText textOfTextCell(std::string_view cell, const ColumnInfo& column, DecimalMark mark) {
    const std::optional<double> value =
        column.content == Content::Text ? std::nullopt : parseCellOf(column, cell, mark);
    if (!value || std::isnan(*value)) {
        return {.text = std::string(cell)};
    }
    // Digits are kept as they were written, where any program reads them.
    const bool plain = column.kind == ColumnKind::Time || column.content == Content::Truths ||
                       parseWhole<double>(trimmed(cell)) == value;
    return {.text = plain ? std::string(trimmed(cell)) : std::format("{}", *value), .number = true};
}

/// Without the zeros that end a fraction of a second.
std::string shortenedTime(std::string time, bool zoned) {
    if (time.find('.') != std::string::npos) {
        time.erase(time.find_last_not_of('0') + 1);
        time.resize(time.size() - (time.ends_with('.') ? 1 : 0));
    }
    return zoned ? time + 'Z' : time;
}

/// What a row is sorted by.
struct SortKey {
    bool missing = false;
    double number = 0;
    std::string text{};
};

/// The first rows in some order, among all that it is shown.
class Leaders {
public:
    Leaders(std::optional<RecordOrder> order, std::size_t most) : order_(order), most_(most) {}

    void add(const Records& records) {
        // Only the rows that may make the list are turned into text.
        std::vector<SortKey> keys = keysOf(records);
        std::vector<std::int64_t> hopeful;
        for (std::int64_t row = 0; row < records.rows; ++row) {
            if (!bar_ || comesBefore(keys[static_cast<std::size_t>(row)], *bar_)) {
                hopeful.push_back(row);
            }
        }
        const std::size_t start = rows_.size();
        for (const std::int64_t row : hopeful) {
            rows_.emplace_back(std::move(keys[static_cast<std::size_t>(row)]), std::vector<CellText>());
        }
        const arrow::Int64Array taken(std::ssize(hopeful), arrow::Buffer::Wrap(hopeful));
        for (std::size_t i = 0; i < records.cells.size() && !hopeful.empty(); ++i) {
            const Cells cells = compute("array_take", {records.cells[i], taken}).make_array();
            for (std::size_t row = start;
                 CellText& text : textsOf(cells, records.columns[records.positions[i]], records.mark)) {
                rows_[row++].second.push_back(std::move(text));
            }
        }
        if (rows_.size() >= 2 * most_) {
            trim();
            bar_ = rows_.back().first;
        }
    }

    [[nodiscard]] bool wantsMore() const { return order_ || rows_.size() < most_; }

    [[nodiscard]] std::vector<std::vector<CellText>> finish() && {
        trim();
        std::vector<std::vector<CellText>> lines;
        std::ranges::transform(rows_, std::back_inserter(lines),
                               [](Row& row) { return std::move(row.second); });
        return lines;
    }

private:
    using Row = std::pair<SortKey, std::vector<CellText>>;

    [[nodiscard]] std::vector<SortKey> keysOf(const Records& records) const {
        std::vector<SortKey> keys(static_cast<std::size_t>(records.rows));
        if (!order_ || order_->column >= records.cells.size()) {
            return keys;
        }
        const ColumnInfo& column = records.columns[records.positions[order_->column]];
        const Cells& cells = records.cells[order_->column];
        if (column.content == Content::Text || column.kind == ColumnKind::Mixed) {
            std::ranges::transform(textsOf(cells, column, records.mark), keys.begin(),
                                   [](const CellText& cell) {
                                       return SortKey{.missing = cell.text.empty(), .text = cell.text};
                                   });
        } else {
            std::ranges::transform(numbersOf(cells, column, records.mark), keys.begin(), [](double number) {
                return SortKey{.missing = std::isnan(number), .number = std::isnan(number) ? 0 : number};
            });
        }
        return keys;
    }

    [[nodiscard]] bool comesBefore(const SortKey& a, const SortKey& b) const {
        if (a.missing != b.missing) {
            return b.missing;
        }
        return order_ && order_->descending ? std::tie(b.number, b.text) < std::tie(a.number, a.text)
                                            : std::tie(a.number, a.text) < std::tie(b.number, b.text);
    }

    void trim() {
        std::ranges::stable_sort(
            rows_, [this](const Row& a, const Row& b) { return comesBefore(a.first, b.first); });
        rows_.resize(std::min(rows_.size(), most_));
    }

    std::optional<RecordOrder> order_;
    std::size_t most_;
    std::vector<Row> rows_;
    std::optional<SortKey> bar_; ///< what a row must beat
};

} // namespace

void forEachRecord(const PointFile& file, const PointPicker& picker, const Progress& progress,
                   const RecordUse& use) {
    std::uint64_t point = 0;
    const auto mask = [&](std::uint64_t first, std::size_t count) {
        if (first + count > file.rows) {
            throw InputError("it has changed since it was binned; run again first");
        }
        std::vector<std::uint8_t> flags(count);
        std::ranges::transform(std::views::iota(first, first + count), flags.begin(),
                               [&](std::uint64_t row) { return file.kept.has(row); });
        std::vector<std::uint8_t> picked(static_cast<std::size_t>(std::ranges::count(flags, 1)));
        picker(std::exchange(point, point + picked.size()), picked);
        for (auto next = picked.begin(); std::uint8_t& flag : flags) {
            flag = flag != 0 ? *next++ : flag;
        }
        arrow::BooleanBuilder truths;
        orRefuse(truths.AppendValues(flags.data(), std::ssize(flags)));
        return orRefuse(truths.Finish());
    };
    // With the mark that was found, the reader leaves out the same rows as before from the first line on.
    Origin origin = file.origin;
    if (const std::optional<MarkUsed> used = file.marks.size() == 1 ? file.marks[0] : std::nullopt) {
        origin.options.decimalMark = used->mark;
    }
    RecordReader(file.checked, file.marks, mask, use).run(std::move(origin), file.releasing(progress));
}

void forEachRecord(Origin origin, std::span<const std::optional<MarkUsed>> marks, const Progress& progress,
                   const RecordUse& use) {
    RecordReader(
        {}, marks, [](std::uint64_t /*first*/, std::size_t /*count*/) { return nullptr; }, use)
        .run(std::move(origin), progress);
}

std::vector<CellText> textsOf(const Cells& cells, const ColumnInfo& column, std::optional<DecimalMark> mark) {
    const arrow::Type::type id = cells->type_id();
    const bool isText = arrow::is_base_binary_like(id);
    // Arrow would look a zone up in a database that the machine may lack. Its times are in UTC already.
    const auto* stamp = dynamic_cast<const arrow::TimestampType*>(cells->type().get());
    const Cells plain = stamp != nullptr ? orRefuse(cells->View(arrow::timestamp(stamp->unit()))) : cells;
    const auto cast = arrow::compute::Cast(*plain, isText ? arrow::large_binary() : arrow::large_utf8());

    std::vector<CellText> texts(static_cast<std::size_t>(cells->length()));
    for (std::int64_t row = 0; row < cells->length() && id != arrow::Type::NA; ++row) {
        CellText& cell = texts[static_cast<std::size_t>(row)];
        if (cells->IsNull(row)) {
            continue;
        }
        cell = {.text = asUtf8(cast.ok() ? static_cast<const arrow::LargeBinaryArray&>(**cast).GetString(row)
                                         : orRefuse(cells->GetScalar(row))->ToString()),
                .number = arrow::is_primitive(id) || arrow::is_decimal(id)};
        if (mark) {
            cell = textOfTextCell(cell.text, column, *mark);
        } else if (stamp != nullptr) {
            cell.text = shortenedTime(cell.text, !stamp->timezone().empty());
        }
    }
    return texts;
}

std::vector<double> numbersOf(const Cells& cells, const ColumnInfo& column, std::optional<DecimalMark> mark) {
    if (std::optional<std::vector<double>> numbers = numbersInCells(cells)) {
        return std::move(*numbers);
    }
    std::vector numbers(static_cast<std::size_t>(cells->length()), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t row = 0; cells->type_id() == arrow::Type::STRING && row < numbers.size(); ++row) {
        const std::string_view cell =
            static_cast<const arrow::StringArray&>(*cells).GetView(static_cast<std::int64_t>(row));
        numbers[row] = parseCellOf(column, cell, mark.value_or(DecimalMark::Point)).value_or(numbers[row]);
    }
    return numbers;
}

RecordListing listRecords(const PointFile& file, const PointPicker& picker, std::optional<RecordOrder> order,
                          std::size_t most, const Progress& progress) {
    RecordListing listing;
    Leaders leaders(order, most);
    forEachRecord(file, picker, progress, [&](const Records& records) {
        for (std::size_t i = listing.headings.size(); i < records.positions.size(); ++i) {
            listing.headings.push_back(columnLabel(file.columns, records.positions[i]));
        }
        leaders.add(records);
        return leaders.wantsMore();
    });
    listing.lines = std::move(leaders).finish();
    return listing;
}

} // namespace segscope::io
