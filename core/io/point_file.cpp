#include "core/io/point_file.h"

#include "core/io/csv_number.h"
#include "core/support/text.h"

#include <format>

namespace segscope::io {
namespace {

/// Gathers the columns of one table after another.
class PointCollector final : public TableSink {
public:
    PointCollector(FileLayout layout, ElementType type, std::size_t budget, bool strict)
        : layout_(std::move(layout)), type_(type), strict_(strict) {
        const std::size_t count = layout_.chosen.all().size();
        std::generate_n(std::back_inserter(columns_), count, [&] { return Spool(budget / count); });
    }

    [[nodiscard]] const FileLayout& layout() const { return layout_; }

    /// For each table so far.
    [[nodiscard]] std::span<const std::optional<MarkUsed>> marks() const { return marks_; }

    void read(Table& table, const ChosenColumns& chosen, const Progress& progress) {
        appendEntry(log_, {.file = file_, .remark = {.row = rows()}});
        start_ = {.rows = rows(), .logBytes = log_.size(), .unreadable = layout_.unreadable};
        const TextSummary text = table.read(chosen.all(), type_, *this, progress);
        layout_.text.totalsLine = std::max(layout_.text.totalsLine, text.totalsLine);
        marks_.push_back(text.mark);
        for (const Remark& warning :
             layout_.warnings.empty() ? table.warnings() : std::span<const Remark>()) {
            layout_.warnings.push_back({.file = file_, .remark = warning});
        }
        layout_.text.titleLines += text.titleLines;
        layout_.text.blankRows += text.blankRows;
        layout_.text.commentLines += text.commentLines;
        // If every row is bad, the file's layout was misread.
        if (rows() == start_.rows && !firstFlaw_.empty()) {
            throw InputError(firstFlaw_ + "; no row can be read");
        }
        firstFlaw_.clear();
        ++file_;
    }

    void append(std::span<const Values> columns) override {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            columns_[i].append(std::span(columns[i].data, columns[i].count * formatOf(type_).bytes()));
        }
    }

    void remark(const Remark& remark) override {
        LogEntry entry{.file = file_, .remark = remark};
        entry.remark.row += start_.rows;
        appendEntry(log_, entry);
        if (!remark.flaw) {
            return;
        }
        if (strict_) {
            throw InputError(remark.message());
        }
        if (firstFlaw_.empty()) {
            firstFlaw_ = remark.message();
        }
        Unreadable& alike = layout_.unreadable[static_cast<std::size_t>(*remark.flaw)];
        ++alike.rows;
        if (alike.first.size() < Unreadable::listed) {
            alike.first.push_back(std::move(entry));
        }
    }

    void restart() override {
        for (Spool& column : columns_) {
            column.truncate(start_.rows * formatOf(type_).bytes());
        }
        log_.truncate(start_.logBytes);
        layout_.unreadable = start_.unreadable;
        firstFlaw_.clear();
    }

    [[nodiscard]] std::pair<FileLayout, std::vector<StoredArray>> finish() && {
        const Dimensions shape{rows()};
        std::vector<StoredArray> vectors;
        vectors.reserve(columns_.size());
        for (Spool& column : columns_) {
            vectors.push_back(packedArray(std::move(column).finish(), numberTypeOf(type_), shape));
        }
        layout_.log = std::move(log_).finish();
        return {std::move(layout_), std::move(vectors)};
    }

private:
    /// What there was before the current table.
    struct Start {
        std::uint64_t rows = 0;
        std::size_t logBytes = 0;
        std::array<Unreadable, flawCount> unreadable{};
    };

    [[nodiscard]] std::uint64_t rows() const { return columns_.front().size() / formatOf(type_).bytes(); }

    FileLayout layout_;
    ElementType type_;
    bool strict_;
    std::vector<Spool> columns_;
    Spool log_{std::size_t{8} << 20U};
    std::size_t file_ = 0;
    Start start_;
    std::string firstFlaw_;
    std::vector<std::optional<MarkUsed>> marks_;
};

/// Float32 where that holds every chosen column.
ElementType pointTypeFor(const FileLayout& layout) {
    const bool narrow = std::ranges::all_of(layout.chosen.all(), [&](std::size_t position) {
        return layout.columns[position].type <= ElementType::Float32;
    });
    return narrow ? ElementType::Float32 : ElementType::Float64;
}

bool enginesCanRead(const StoredArray& vector, ElementType type) {
    const std::size_t bytes = formatOf(type).bytes();
    return vector.type.is(type) && vector.strides[0] % bytes == 0;
}

PointFile pointFileOf(FileLayout layout, const std::vector<StoredArray>& vectors) {
    const ElementType type =
        vectors[0].type.is(ElementType::Float32) ? ElementType::Float32 : ElementType::Float64;
    std::vector<Values> columns;
    std::vector<MappedFile> storage;
    for (const StoredArray& vector : vectors) {
        columns.push_back(
            {.data = reinterpret_cast<const std::byte*>(vector.file.bytes.data()),
             .count = vector.shape[0],
             .type = type,
             .stride = static_cast<std::ptrdiff_t>(vector.strides[0] / formatOf(type).bytes())});
        storage.push_back(vector.file);
    }
    const std::optional<Values> weights = layout.chosen.weight ? std::optional(columns.back()) : std::nullopt;
    columns.resize(layout.chosen.y ? 2 : 1);
    const Source points = Source(columns, weights, std::make_shared<const std::vector<MappedFile>>(storage))
                              .withUnreadable(layout[Flaw::BadCell].rows, layout[Flaw::BadRow].rows);
    return {std::move(layout), points, storage};
}

/// Files may use different decimal marks if each proves its own. A mark that was only assumed is refused if
/// another file uses the other mark.
void checkOneMark(std::span<const std::optional<MarkUsed>> marks, std::span<const ArrayName> files) {
    for (std::size_t file = 0; file < marks.size(); ++file) {
        const std::optional<MarkUsed>& own = marks[file];
        if (!own || !own->assumed) {
            continue;
        }
        const DecimalMark other = otherThan(own->mark);
        const auto found =
            std::ranges::find_if(marks, [&](const auto& used) { return used && used->mark == other; });
        if (found != marks.end()) {
            throw InputError(std::format("{}: {}, and {} reads with the decimal mark '{}'; {}",
                                         files[file].label(), own->assumed->message(),
                                         files[static_cast<std::size_t>(found - marks.begin())].label(),
                                         static_cast<char>(other), askForMark));
        }
    }
}

/// A later file's columns of the same names, in whatever order.
ChosenColumns sameColumns(std::span<const ColumnInfo> columns, const FileLayout& first) {
    const auto find = [&](std::size_t position) {
        const ColumnInfo& wanted = first.columns[position];
        if (wanted.name.empty() && columns.size() != first.columns.size()) {
            throw InputError(std::format("it has {}, and the first file has {}",
                                         counted(columns.size(), "column"), first.columns.size()));
        }
        const std::size_t found = findColumn(columns, choiceFor(first.columns, position));
        if (!wanted.name.empty() && !sameName(columns[found].name, wanted.name)) {
            throw InputError(
                std::format("there is no column {}. {}", inQuotes(wanted.name), inventory(columns)));
        }
        if (columns[found].kind ==
                (wanted.kind == ColumnKind::Time ? ColumnKind::Numeric : ColumnKind::Time) &&
            wanted.kind != ColumnKind::Empty) {
            throw InputError(columnInWords(columns, found) +
                             " has times in one file and plain numbers in another");
        }
        return found;
    };
    const ChosenColumns& chosen = first.chosen;
    return {.x = find(chosen.x),
            .y = chosen.y ? std::optional(find(*chosen.y)) : std::nullopt,
            .weight = chosen.weight ? std::optional(find(*chosen.weight)) : std::nullopt};
}

} // namespace

Progress PointFile::releasing(Progress progress) const {
    std::vector<MappedFile> spilt;
    std::ranges::copy_if(storage, std::back_inserter(spilt), [](const MappedFile& column) {
        return column.backing == MappedFile::Backing::TemporaryFile;
    });
    return segscope::releasing(std::move(spilt), std::move(progress));
}

PointFile readPoints(FileOpener& opener, std::span<const ArrayName> files, const ReadOptions& options,
                     std::size_t budget, const Progress& progress) {
    std::unique_ptr<PointCollector> collector;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Progress part = [&](std::uint64_t done, std::uint64_t total) {
            constexpr std::uint64_t steps = 1000;
            const double share = static_cast<double>(std::min(done, total)) /
                                 static_cast<double>(std::max<std::uint64_t>(total, 1));
            progress(i * steps + static_cast<std::uint64_t>(share * steps), files.size() * steps);
        };
        std::unique_ptr<Table> table;
        try {
            table = openTable(
                files[i], {.file = opener.open(files[i].path, part), .options = options, .progress = part});
            const std::span<const ColumnInfo> columns = table->columns();
            if (collector) {
                collector->read(*table, sameColumns(columns, collector->layout()), part);
                continue;
            }
            FileLayout layout{.columns = {columns.begin(), columns.end()},
                              .chosen = chooseColumns(columns, options.columns)};
            // A later file may need a wider type than the first.
            const ElementType type = files.size() == 1 ? pointTypeFor(layout) : ElementType::Float64;
            const std::vector<StoredArray> vectors = table->inPlace(layout.chosen.all(), part);
            if (files.size() == 1 && !vectors.empty() &&
                std::ranges::all_of(
                    vectors, [&](const StoredArray& vector) { return enginesCanRead(vector, type); })) {
                return pointFileOf(std::move(layout), vectors);
            }
            collector = std::make_unique<PointCollector>(std::move(layout), type, budget, options.strict);
            collector->read(*table, collector->layout().chosen, part);
        } catch (const InputError& error) {
            std::string message = files[i].label() + ": " + error.what();
            for (const Remark& warning : table ? table->warnings() : std::span<const Remark>()) {
                message += ". Its " + warning.message(); // which may be the cause
            }
            throw InputError(message);
        }
    }
    checkOneMark(collector->marks(), files);
    auto [layout, vectors] = std::move(*collector).finish();
    return pointFileOf(std::move(layout), vectors);
}

} // namespace segscope::io
