#include "core/io/query/frame.h"

#include "core/io/csv_number.h"
#include "core/support/text.h"

#include <format>

namespace segscope::io {
namespace {

/// Gathers the columns of one table after another.
class FrameCollector final : public TableSink {
public:
    FrameCollector(FileLayout layout, const Needs& needs, ElementType type, std::size_t budget, bool strict,
                   const FrameStream& stream)
        : layout_(std::move(layout)),
          needs_(needs),
          type_(type),
          strict_(strict),
          stream_(stream),
          share_(budget / (needs.numbers.size() + needs.texts.size())) {
        std::generate_n(std::back_inserter(numbers_), needs.numbers.size(), [&] { return Spool(share_); });
        std::generate_n(std::back_inserter(texts_), needs.texts.size(),
                        [&] { return TextColumnBuilder(share_); });
    }

    void read(Table& table, const Progress& progress) {
        Needs own = needs_;
        for (std::vector<std::size_t>* positions : {&own.numbers, &own.texts}) {
            for (std::size_t& position : *positions) {
                position = file_ == 0 ? position : sameColumn(table.columns(), layout_.columns, position);
            }
        }
        appendEntry(log_, {.file = file_, .remark = {.row = rows_}});
        start_ = {.rows = rows_, .logBytes = log_.size(), .unreadable = layout_.unreadable};
        std::ranges::for_each(texts_, &TextColumnBuilder::remember);
        ofText_ = table.markOfText().has_value();

        const TextSummary text =
            table.read({.numbers = own.numbers, .type = type_, .cells = own.texts}, *this, progress);
        layout_.text.totalsLine = std::max(layout_.text.totalsLine, text.totalsLine);
        layout_.marks.push_back(text.mark);
        for (const Remark& warning :
             layout_.warnings.empty() ? table.warnings() : std::span<const Remark>()) {
            layout_.warnings.push_back({.file = file_, .remark = warning});
        }
        layout_.text.titleLines += text.titleLines;
        layout_.text.blankRows += text.blankRows;
        layout_.text.commentLines += text.commentLines;
        // If every row is bad, the file's layout was misread.
        if (rows_ == start_.rows && !firstFlaw_.empty()) {
            throw InputError(firstFlaw_ + "; no row can be read");
        }
        firstFlaw_.clear();
        ++file_;
    }

    void append(const Batch& batch) override {
        if (stream_.rows != 0 && rows_ - streamed_ >= stream_.rows && batch.rows != 0) {
            stream_.take(takeColumns({.columns = layout_.columns}));
            std::ranges::for_each(numbers_, [](Spool& column) { column.truncate(0); });
            streamed_ = rows_;
        }
        for (std::size_t i = 0; i < numbers_.size(); ++i) {
            numbers_[i].append(std::span(batch.numbers[i].data, batch.rows * formatOf(type_).bytes()));
        }
        for (std::size_t i = 0; i < texts_.size(); ++i) {
            texts_[i].append(batch.cells[i], ofText_);
        }
        rows_ += batch.rows;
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
        if (streamed_ != 0 && streamed_ >= start_.rows) {
            throw FrameStream::Misread();
        }
        rows_ = start_.rows;
        for (Spool& column : numbers_) {
            column.truncate((rows_ - streamed_) * formatOf(type_).bytes());
        }
        std::ranges::for_each(texts_, &TextColumnBuilder::rewind);
        log_.truncate(start_.logBytes);
        layout_.unreadable = start_.unreadable;
        firstFlaw_.clear();
    }

    [[nodiscard]] Frame finish() && {
        layout_.log = std::move(log_).finish();
        return takeColumns(std::move(layout_));
    }

private:
    /// The rows since the last batch. Their numbers stay in the spools, whose memory may serve the next.
    [[nodiscard]] Frame takeColumns(FileLayout layout) {
        Frame frame{std::move(layout), rows_ - streamed_};
        for (std::size_t i = 0; i < numbers_.size(); ++i) {
            frame.numbers.emplace(needs_.numbers[i],
                                  packedArray(numbers_[i].contents(), numberTypeOf(type_), {frame.rows}));
        }
        for (std::size_t i = 0; i < texts_.size(); ++i) {
            frame.texts.emplace(needs_.texts[i],
                                std::exchange(texts_[i], TextColumnBuilder(share_)).finish());
        }
        return frame;
    }

    /// What there was before the current table.
    struct Start {
        std::uint64_t rows = 0;
        std::size_t logBytes = 0;
        std::array<Unreadable, flawCount> unreadable{};
    };

    FileLayout layout_;
    const Needs& needs_;
    ElementType type_;
    bool strict_;
    const FrameStream& stream_;
    std::size_t share_; ///< of the budget, for each column
    std::vector<Spool> numbers_;
    std::vector<TextColumnBuilder> texts_;
    std::uint64_t rows_ = 0;
    std::uint64_t streamed_ = 0;
    Spool log_{std::size_t{8} << 20U};
    std::size_t file_ = 0;
    bool ofText_ = false;
    Start start_;
    std::string firstFlaw_;
};

/// Float32 where that holds every column that is needed.
ElementType typeForNumbers(const FileLayout& layout) {
    const bool narrow = std::ranges::all_of(layout.checked, [&](std::size_t position) {
        return layout.columns[position].type <= ElementType::Float32;
    });
    return narrow ? ElementType::Float32 : ElementType::Float64;
}

/// Nothing unless the engines can read every column where it lies in the file.
std::optional<Frame> frameInPlace(Table& table, const FileLayout& layout, const Progress& progress) {
    const ElementType type = typeForNumbers(layout);
    const std::vector<StoredArray> vectors = table.inPlace(layout.checked, progress);
    const auto fits = [&](const StoredArray& vector) {
        return vector.type.is(type) && vector.strides[0] % formatOf(type).bytes() == 0;
    };
    if (vectors.empty() || !std::ranges::all_of(vectors, fits)) {
        return std::nullopt;
    }
    Frame frame{layout, vectors[0].shape[0]};
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        frame.numbers.emplace(layout.checked[i], vectors[i]);
    }
    return frame;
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

/// For one of several files.
Progress shareOf(const Progress& whole, std::size_t file, std::size_t files) {
    return [=](std::uint64_t done, std::uint64_t total) {
        constexpr std::uint64_t steps = 1000;
        const double share = static_cast<double>(std::min(done, total)) /
                             static_cast<double>(std::max<std::uint64_t>(total, 1));
        whole(file * steps + static_cast<std::uint64_t>(share * steps), files * steps);
    };
}

} // namespace

void Needs::add(const Needs& more) {
    for (const auto list : {&Needs::numbers, &Needs::texts}) {
        std::ranges::copy_if(more.*list, std::back_inserter(this->*list), [&](std::size_t position) {
            return std::ranges::count(this->*list, position) == 0;
        });
    }
}

Values Frame::values(std::size_t position) const {
    const StoredArray& vector = numbers.at(position);
    const ElementType type = vector.type.holder();
    return {.data = reinterpret_cast<const std::byte*>(vector.file.bytes.data()),
            .count = vector.shape[0],
            .type = type,
            .stride = static_cast<std::ptrdiff_t>(vector.strides[0] / formatOf(type).bytes())};
}

std::vector<MappedFile> Frame::storageOf(const Needs& needs) const {
    std::vector<MappedFile> storage;
    std::ranges::transform(needs.numbers, std::back_inserter(storage),
                           [this](std::size_t position) { return numbers.at(position).file; });
    for (const std::size_t position : needs.texts) {
        storage.insert(storage.end(), {texts.at(position).codes, texts.at(position).words});
    }
    return storage;
}

std::shared_ptr<Table> Origin::open(std::size_t file, const Progress& progress) {
    try {
        return openTable(
            files[file],
            {.file = opener.open(files[file].path, progress), .options = options, .progress = progress});
    } catch (const InputError& error) {
        throw InputError(files[file].label() + ": " + error.what());
    }
}

void Origin::forEachTable(const Progress& progress,
                          const std::function<void(std::size_t, Table&, const Progress&)>& use,
                          std::shared_ptr<Table> first) {
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Progress part = shareOf(progress, i, files.size());
        const std::shared_ptr<Table> table = first ? std::exchange(first, nullptr) : open(i, part);
        try {
            use(i, *table, part);
        } catch (const InputError& error) {
            throw errorInTable(files[i], *table, error);
        }
    }
}

InputError errorInTable(const ArrayName& file, const Table& table, const InputError& error) {
    std::string message = file.label() + ": " + error.what();
    for (const Remark& warning : table.warnings()) {
        message += ". Its " + warning.message();
    }
    return InputError(message);
}

std::size_t sameColumn(std::span<const ColumnInfo> later, std::span<const ColumnInfo> first,
                       std::size_t position) {
    const ColumnInfo& wanted = first[position];
    if (wanted.name.empty() && later.size() != first.size()) {
        throw InputError(std::format("it has {}, and the first file has {}", counted(later.size(), "column"),
                                     first.size()));
    }
    const std::size_t found = findColumn(later, choiceFor(first, position));
    if (!wanted.name.empty() && !sameName(later[found].name, wanted.name)) {
        throw InputError(std::format("there is no column {}. {}", inQuotes(wanted.name), inventory(later)));
    }
    if (later[found].kind == (wanted.kind == ColumnKind::Time ? ColumnKind::Numeric : ColumnKind::Time) &&
        wanted.kind != ColumnKind::Empty) {
        throw InputError(columnInWords(later, found) + " has times in one file and plain numbers in another");
    }
    return found;
}

Frame readFrame(Origin& origin, const std::shared_ptr<Table>& first, const Needs& needs, std::size_t budget,
                const Progress& progress, const FrameStream& stream) {
    const FileLayout layout{.columns = {first->columns().begin(), first->columns().end()},
                            .checked = needs.numbers};
    const bool alone = origin.files.size() == 1;
    // A later file may need a wider type than the first.
    FrameCollector collector(layout, needs, alone ? typeForNumbers(layout) : ElementType::Float64, budget,
                             origin.options.strict, stream);
    std::optional<Frame> inPlace;
    origin.forEachTable(
        progress,
        [&](std::size_t /*file*/, Table& table, const Progress& part) {
            inPlace = alone && needs.texts.empty() ? frameInPlace(table, layout, part) : std::nullopt;
            if (!inPlace) {
                collector.read(table, part);
            }
        },
        first);
    Frame frame = inPlace ? std::move(*inPlace) : std::move(collector).finish();
    checkOneMark(frame.marks, origin.files);
    return frame;
}

} // namespace segscope::io
