#include "core/io/query/point_file.h"

#include "core/cpu/blocks.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <atomic>
#include <cmath>
#include <format>

namespace segscope::io {
namespace {

/// Pages are let go of only where they were too many for memory.
Progress releasingSpilt(std::vector<MappedFile> storage, Progress progress) {
    std::erase_if(storage, [](const MappedFile& column) {
        return column.backing != MappedFile::Backing::TemporaryFile;
    });
    return releasing(std::move(storage), std::move(progress));
}

Categories namesOf(std::span<const Category> categories, ValueKind kind) {
    std::vector<std::string> names;
    for (const auto& [number, text] : categories) {
        if (kind == ValueKind::Truth) {
            names.emplace_back(number != 0 ? "True" : "False");
        } else if (kind == ValueKind::Number) {
            const bool whole = number == std::trunc(number) && std::abs(number) < 1e16;
            names.push_back(whole
                                ? std::format("{:.0f}", number)
                                : formatElement(std::bit_cast<std::uint64_t>(number), ElementType::Float64));
        } else {
            names.push_back(kind == ValueKind::Time ? formatTime(number) : text);
        }
    }
    names.resize(std::max<std::size_t>(names.size(), 1)); // an axis needs a bin, though no row is left
    return std::make_shared<const std::vector<std::string>>(std::move(names));
}

/// A day or 1 where every finite value is a multiple of it, and otherwise 0.
double grainOf(const Quantity& quantity, const Progress& progress) {
    const double grain = quantity.kind == ValueKind::Time ? 86'400 : 1;
    std::atomic<bool> all = true;
    cpu::forEachBlock(quantity.column.values.count, 0, {}, progress,
                      [&](std::size_t first, std::size_t rows) {
                          // Adding this to a number below 2^51 rounds it to a whole one.
                          constexpr double rounder = 0x1.8p52;
                          const auto fits = [grain](double value) {
                              return !(std::abs((value / grain + rounder - rounder) * grain - value) > 0);
                          };
                          if (all && !allOf(quantity.column.values.slice(first, rows), fits)) {
                              all = false;
                          }
                      });
    return all ? grain : 0;
}

/// It takes the columns from `found`.
std::array<std::optional<Quantity>, 3> quantitiesOf(const Query& query, Evaluation& found, const Frame& frame,
                                                    const ReadOptions& options, const Progress& progress) {
    std::array<std::optional<Quantity>, 3> quantities;
    for (std::size_t i = 0; i < quantities.size(); ++i) {
        const std::optional<Query::Role>& role = query.roles[i];
        if (std::optional<PointColumn>& column = found.columns[i]; role && column) {
            const std::optional<std::size_t> position = role->formula.column;
            Quantity& quantity = quantities[i].emplace(
                position ? columnLabel(frame.columns, *position) : std::string(trimmed(role->choice)),
                role->choice, position, role->formula.kind, std::move(*column));
            quantity.categories =
                role->categorical ? namesOf(quantity.column.categories, quantity.kind) : nullptr;
            if (i != weightColumn && options.axes[i] == AxisKind::Auto && !role->categorical) {
                quantity.grain = grainOf(quantity, releasingSpilt({quantity.column.storage}, progress));
            }
        }
    }
    return quantities;
}

/// The rows of the frame that are not among its points.
Ledger leftOutOf(const Frame& frame, const std::array<std::optional<Quantity>, 3>& quantities) {
    const std::optional<Quantity>& x = quantities[0];
    return {.badCell = frame[Flaw::BadCell].rows,
            .badRow = frame[Flaw::BadRow].rows,
            .filtered = static_cast<std::int64_t>(frame.rows - (x ? x->column.values.count : 0))};
}

/// Sets the points and their storage from the quantities.
Source sourceOf(const std::array<std::optional<Quantity>, 3>& quantities, const Ledger& leftOut,
                std::vector<MappedFile>& storage) {
    std::vector<Values> coordinates;
    std::optional<Values> weights;
    storage.clear();
    for (std::size_t role = 0; role < quantities.size(); ++role) {
        if (const std::optional<Quantity>& quantity = quantities[role]) {
            (role == weightColumn ? weights.emplace() : coordinates.emplace_back()) = quantity->column.values;
            storage.push_back(quantity->column.storage);
        }
    }
    return Source(coordinates, weights, std::make_shared<const std::vector<MappedFile>>(storage))
        .withLeftOut(leftOut);
}

/// The rows that the stream leaves. Nothing where it can take none.
std::optional<Frame> readStreaming(const Query& query, Origin& origin, std::shared_ptr<Table>& first,
                                   std::size_t budget, const Progress& progress, PointStream& stream) {
    const auto isCategorical = [](const std::optional<Query::Role>& role) {
        return role && role->categorical;
    };
    // Categories are numbered only once all are known.
    const std::size_t batchRows =
        std::ranges::any_of(query.roles, isCategorical)
            ? 0
            : stream.begin(query.roles[1] ? 2 : 1, query.roles[weightColumn].has_value());
    if (batchRows == 0) {
        return std::nullopt;
    }
    const auto take = [&](const Frame& frame) {
        // With just enough room, the allocator gives the same pages to each batch.
        const std::size_t room = (query.roles[weightColumn] ? 3 : 2) * frame.rows * sizeof(double);
        Evaluation found = evaluate(query, frame, room, ignoreProgress);
        const std::array quantities = quantitiesOf(query, found, frame, origin.options, ignoreProgress);
        std::vector<MappedFile> storage;
        stream.take(sourceOf(quantities, leftOutOf(frame, quantities), storage));
    };
    try {
        return readFrame(origin, first, query.needs(), budget, progress, {.rows = batchRows, .take = take});
    } catch (const FrameStream::Misread&) {
        stream.forget();
        first = origin.open(0, progress);
        return std::nullopt;
    }
}

/// What decides how a file is split into cells, and how those are read.
ReadOptions dialectOf(ReadOptions options) {
    options.columns = {};
    options.where.reset();
    options.axes = {};
    options.suggests = false;
    return options;
}

std::vector<std::size_t> lacking(std::vector<std::size_t> positions, const auto& held) {
    std::erase_if(positions, [&](std::size_t position) { return held.contains(position); });
    return positions;
}

} // namespace

ColumnChoice PointFile::choices() const {
    ColumnChoice choice{std::nullopt, std::string(noColumn)};
    for (std::size_t role = 0; role < quantities.size(); ++role) {
        if (const std::optional<Quantity>& quantity = quantities[role]) {
            choice[role] = quantity->choice;
        }
    }
    return choice;
}

Progress PointFile::releasing(Progress progress) const {
    return releasingSpilt(storage, std::move(progress));
}

const Frame& DataSet::frameWith(const Needs& needs, Origin& origin, std::shared_ptr<Table> first,
                                const Progress& progress) {
    const auto read = [&](const Needs& columns) {
        first = first ? first : origin.open(0, progress);
        return readFrame(origin, first, columns, budget_, progress);
    };
    if (!frame_) {
        return frame_.emplace(read(needs));
    }
    Frame& held = *frame_;
    const Needs more{.numbers = lacking(needs.numbers, held.numbers),
                     .texts = lacking(needs.texts, held.texts)};
    // A bad cell leaves its whole row out, so columns that were read apart line up only where none has any.
    const bool sound = held[Flaw::BadCell].rows == 0;
    if (more.empty() && (sound || std::ranges::is_permutation(held.checked, needs.numbers))) {
        return held;
    }
    if (sound) {
        Frame added = read(more);
        if (added[Flaw::BadCell].rows == 0 && added.rows == held.rows) {
            if ((held.numbers.size() + held.texts.size()) * held.rows * sizeof(double) > budget_) {
                std::erase_if(held.numbers, [&](const auto& column) {
                    return std::ranges::count(needs.numbers, column.first) == 0;
                });
                std::erase_if(held.texts, [&](const auto& column) {
                    return std::ranges::count(needs.texts, column.first) == 0;
                });
            }
            held.numbers.merge(added.numbers);
            held.texts.merge(added.texts);
            for (std::size_t file = 0; file < std::min(held.marks.size(), added.marks.size()); ++file) {
                held.marks[file] = held.marks[file] ? held.marks[file] : added.marks[file];
            }
            return held;
        }
    }
    frame_.reset();
    return frame_.emplace(read(needs));
}

PointFile DataSet::points(FileOpener& opener, const ReadOptions& options, const StageProgress& progress,
                          PointStream* stream) {
    const Progress reading = during(progress, "Reading");
    Origin origin{.opener = opener, .files = files_, .options = options};
    // The caller's opener must keep what came through a pipe, and watch what was opened, whatever happens.
    const auto handBack = [&](Origin* used) { opener = used->opener; };
    const std::unique_ptr<Origin, decltype(handBack)> handingBack(&origin, handBack);

    // The names that are asked for may decide which line is the header.
    std::shared_ptr<Table> first;
    if (!frame_ || options.columns != readWith_.columns || dialectOf(options) != dialectOf(readWith_)) {
        first = origin.open(0, reading);
        if (frame_ && (dialectOf(options) != dialectOf(readWith_) ||
                       !std::ranges::equal(first->columns(), frame_->columns))) {
            frame_.reset();
        }
        readWith_ = options;
    }
    const auto namingFile = [&](const auto& work) {
        try {
            return work();
        } catch (const InputError& error) {
            throw first ? errorInTable(files_[0], *first, error) : errorIn(files_[0].label(), error);
        }
    };
    const Query query =
        namingFile([&] { return Query(frame_ ? frame_->columns : first->columns(), options); });
    const Needs needs = query.needs();
    const std::optional<Frame> rest = stream != nullptr && first
                                          ? readStreaming(query, origin, first, budget_, reading, *stream)
                                          : std::nullopt;
    const Frame& frame = rest ? *rest : frameWith(needs, origin, first, reading);
    const Progress evaluating = during(progress, "Evaluating");
    Evaluation found = namingFile(
        [&] { return evaluate(query, frame, budget_, releasingSpilt(frame.storageOf(needs), evaluating)); });

    std::array quantities = quantitiesOf(query, found, frame, options, evaluating);
    FileLayout layout = static_cast<const FileLayout&>(frame);
    layout.checked = needs.numbers;
    std::vector<MappedFile> storage;
    Source points = sourceOf(quantities, leftOutOf(frame, quantities), storage);
    return {std::move(layout),
            origin,
            std::move(quantities),
            std::move(found.kept),
            frame.rows,
            std::move(points),
            std::move(storage),
            query.needs(/*ofPlainColumns=*/false).numbers};
}

PointFile readPoints(FileOpener& opener, std::span<const ArrayName> files, const ReadOptions& options,
                     std::size_t budget, const Progress& progress) {
    return DataSet({files.begin(), files.end()}, budget)
        .points(opener, options, [&](std::string_view /*stage*/, std::uint64_t done, std::uint64_t total) {
            progress(done, total);
        });
}

void shareCategories(PointFile& a, PointFile& b, std::size_t budget) {
    for (std::size_t axis = 0; axis < maxAxes; ++axis) {
        std::optional<Quantity>& one = a.quantities[axis];
        std::optional<Quantity>& other = b.quantities[axis];
        if (!one || !other) {
            continue;
        }
        if (one->kind != other->kind &&
            (one->categories || other->categories || one->isTime() || other->isTime())) {
            throw InputError(std::format("{}: {} does not hold the same kind of values as in {}",
                                         b.origin.files[0].label(), inQuotes(other->label),
                                         a.origin.files[0].label()));
        }
        one->grain = other->grain = std::min(one->grain, other->grain);
        if (one->column.categories == other->column.categories) {
            continue;
        }
        std::vector<Category> all;
        std::ranges::set_union(one->column.categories, other->column.categories, std::back_inserter(all),
                               std::less());
        for (auto [file, quantity] : {std::pair{&a, &*one}, {&b, &*other}}) {
            quantity->column = amongCategories(quantity->column, all, budget / 4);
            quantity->categories = namesOf(all, quantity->kind);
            file->points = sourceOf(file->quantities, file->points.ledger(), file->storage);
        }
    }
}

} // namespace segscope::io
