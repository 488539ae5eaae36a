#include "core/io/array_table.h"

#include "core/io/arrow_support.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <format>
#include <map>

namespace segscope::io {
namespace {

Cells cellsOfVector(const StoredArray& vector, const ColumnInfo& column, std::size_t first,
                    std::size_t count) {
    const auto as = [&]<class Number>(std::vector<Number> numbers) {
        numbers.resize(count);
        convertNumbers(vector.type, vector.file.bytes.data() + first * vector.strides[0],
                       static_cast<std::int64_t>(vector.strides[0]), count, elementTypeOf<Number>(),
                       reinterpret_cast<std::byte*>(numbers.data()));
        return numbers;
    };
    const auto holding = [&](const std::shared_ptr<arrow::DataType>& type, auto numbers) {
        return arrow::MakeArray(
            arrow::ArrayData::Make(type, static_cast<std::int64_t>(count),
                                   {nullptr, arrow::Buffer::FromVector(std::move(numbers))}));
    };
    if (column.kind == ColumnKind::Time) {
        return timeCells(as(std::vector<double>()));
    }
    if (column.content == Content::Truths) {
        const std::vector<double> numbers = as(std::vector<double>());
        arrow::BooleanBuilder truths;
        std::ranges::for_each(numbers, [&](double number) {
            orRefuse(std::isnan(number) ? truths.AppendNull() : truths.Append(number != 0));
        });
        return orRefuse(truths.Finish());
    }
    if (!formatOf(vector.type.holder()).isFloat() || vector.whole) {
        return holding(vector.type.kind == NumberType::Kind::Unsigned ? arrow::uint64() : arrow::int64(),
                       as(std::vector<std::int64_t>()));
    }
    return vector.type.holder() == ElementType::Float64 ? holding(arrow::float64(), as(std::vector<double>()))
                                                        : holding(arrow::float32(), as(std::vector<float>()));
}

class ArrayTable final : public Table {
public:
    /// `whole` is the one array that the columns are parts of, if there is one.
    ArrayTable(std::vector<NamedArray> arrays, std::optional<StoredArray> whole)
        : arrays_(std::move(arrays)), whole_(std::move(whole)) {
        std::ranges::transform(arrays_, std::back_inserter(columns_), &NamedArray::column);
    }

    [[nodiscard]] std::span<const ColumnInfo> columns() const override { return columns_; }

    [[nodiscard]] std::vector<StoredArray> inPlace(std::span<const std::size_t> positions,
                                                   const Progress& progress) override {
        std::vector<StoredArray> vectors;
        for (const std::size_t position : positions) {
            vectors.push_back(vectorAt(position, progress));
            checkLength(positions[0], vectors.front().shape[0], position, vectors.back().shape[0]);
        }
        return vectors;
    }

    [[nodiscard]] bool liesBeside(std::size_t position, std::size_t other) override {
        try {
            return lengthOf(position, ignoreProgress) == lengthOf(other, ignoreProgress);
        } catch (const InputError&) {
            return false;
        }
    }

    TextSummary read(const Wanted& wanted, TableSink& sink, const Progress& progress) override {
        constexpr std::size_t chunkRows = std::size_t{1} << 19U;
        const std::vector<StoredArray> vectors = inPlace(wanted.numbers, progress);
        const std::size_t leader = vectors.empty() ? wanted.cells[0] : wanted.numbers[0];
        const std::uint64_t rows = lengthOf(leader, progress);
        for (const std::size_t position : wanted.cells) {
            checkLength(leader, rows, position, lengthOf(position, progress));
        }
        const std::size_t pitch = std::min(chunkRows, rows) * formatOf(wanted.type).bytes();
        std::vector<std::byte> converted(vectors.size() * pitch);
        std::vector<Values> numbers(vectors.size());
        std::vector<Cells> cells(wanted.cells.size());
        forEachChunk(
            rows, cells.empty() ? chunkRows : chunkRows / 32, progress,
            [&](std::size_t first, std::size_t count) {
                for (std::size_t i = 0; i < vectors.size(); ++i) {
                    const StoredArray& vector = vectors[i];
                    convertNumbers(vector.type, &vector.file.bytes[first * vector.strides[0]],
                                   static_cast<std::int64_t>(vector.strides[0]), count, wanted.type,
                                   &converted[i * pitch]);
                    numbers[i] = {.data = &converted[i * pitch], .count = count, .type = wanted.type};
                }
                std::ranges::transform(wanted.cells, cells.begin(), [&](std::size_t position) {
                    return arrays_[position].openTexts
                               ? textCells(
                                     count,
                                     [&](std::size_t row) { return texts_.at(position).at(first + row); })
                               : cellsOfVector(opened_.at(position), columns_[position], first, count);
                });
                sink.append({.rows = count, .numbers = numbers, .cells = cells});
                for (const StoredArray& vector : vectors) {
                    vector.file.release();
                }
            });
        return {};
    }

    [[nodiscard]] StoredArray array(const std::optional<std::string>& key,
                                    const Progress& progress) override {
        if (!key && whole_) {
            return *whole_;
        }
        if (!key && arrays_.size() != 1) {
            throw InputError("name an array, as in FILE:key. " + inventory(columns_));
        }
        return arrays_[key ? findColumn(columns_, *key) : 0].open(progress);
    }

private:
    const StoredArray& vectorAt(std::size_t position, const Progress& progress) {
        if (!opened_.contains(position)) {
            try {
                opened_.emplace(position, arrays_[position].open(progress).flattened());
            } catch (const InputError& error) {
                throw InputError(std::format("{}: {}", inQuotes(columns_[position].name), error.what()));
            }
        }
        return opened_.at(position);
    }

    /// It opens the column's cells.
    std::uint64_t lengthOf(std::size_t position, const Progress& progress) {
        if (!arrays_[position].openTexts) {
            return vectorAt(position, progress).shape[0];
        }
        if (!texts_.contains(position)) {
            texts_.emplace(position, arrays_[position].openTexts(progress));
        }
        return texts_.at(position).count;
    }

    void checkLength(std::size_t first, std::uint64_t firstLength, std::size_t other,
                     std::uint64_t length) const {
        if (length != firstLength) {
            throw InputError(
                std::format("{} has {}, and {} has {}; choose arrays of one length with " PARAMETER(
                                "x") ", " PARAMETER("y") " and " PARAMETER("weight"),
                            inQuotes(columns_[first].name), counted(firstLength, "value"),
                            inQuotes(columns_[other].name), grouped(length)));
        }
    }

    std::vector<NamedArray> arrays_;
    std::optional<StoredArray> whole_;
    std::vector<ColumnInfo> columns_;
    std::map<std::size_t, StoredArray> opened_;
    std::map<std::size_t, StoredTexts> texts_;
};

/// Whether each row of a matrix is one coordinate (x, y and perhaps more). Columns that the user chose by
/// position can show that each row is a point instead.
bool liesInRows(const Dimensions& shape, const ColumnChoice& choice) {
    bool byPosition = false;
    for (const std::optional<std::string>& wanted : choice) {
        if (const auto position = parseWhole<std::uint64_t>(wanted.value_or(""))) {
            byPosition = true;
            if (*position >= shape[0]) {
                return false;
            }
        }
    }
    if (shape[0] == 0 || shape[1] > maxColumns) {
        return shape[0] != 0 && shape[0] <= usualColumns;
    }
    return (shape[0] <= fewRows && shape[1] > usualColumns) || (shape[0] == 2 && shape[1] > 2 && !byPosition);
}

} // namespace

ColumnInfo columnFor(std::string name, const NumberType& type, std::size_t rank) {
    const std::array byRank{ColumnKind::Other,
                            type.kind == NumberType::Kind::Time ? ColumnKind::Time : ColumnKind::Numeric,
                            ColumnKind::Mixed};
    return {.name = std::move(name),
            .kind = byRank[std::min<std::size_t>(rank, 2)],
            .type = type.holder(),
            .content = type.kind == NumberType::Kind::Bool ? Content::Truths : Content::Numbers};
}

std::unique_ptr<Table> tableOf(std::vector<NamedArray> arrays) {
    return std::make_unique<ArrayTable>(std::move(arrays), std::nullopt);
}

std::unique_ptr<Table> tableOf(const StoredArray& array, const Opening& opening, bool rowsArePoints) {
    const Dimensions& shape = array.shape;
    if (array.type.complex && opening.purpose == Purpose::Points) {
        throw InputError(std::format("it is {}, and points must be real", array.type.name()));
    }
    std::vector<NamedArray> columns;
    const bool inRows = shape.size() == 2 && !rowsArePoints && opening.purpose == Purpose::Points &&
                        liesInRows(shape, opening.options.columns);
    if (shape.size() == 1) {
        columns.push_back({.column = columnFor("", array.type, 1),
                           .open = [array](const Progress& /*progress*/) { return array; }});
    } else if (shape.size() == 2 && (inRows || shape[1] <= maxColumns)) {
        const std::size_t axis = inRows ? 0 : 1;
        const auto shared = std::make_shared<const StoredArray>(array);
        for (std::uint64_t i = 0; i < shape[axis]; ++i) {
            columns.push_back(
                {.column = columnFor(inRows ? std::format("row {}", i) : "", array.type, 1),
                 .open = [shared, axis, i](const Progress& /*progress*/) { return shared->slice(axis, i); }});
        }
    } else if (opening.purpose == Purpose::Points) {
        throw InputError(std::format("its shape is {}, and points are N × k or 2 × N, with up to {} columns",
                                     formatShape(shape), grouped(maxColumns)));
    }
    return std::make_unique<ArrayTable>(std::move(columns), array);
}

} // namespace segscope::io
