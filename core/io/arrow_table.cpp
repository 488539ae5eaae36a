#include "core/io/arrow_table.h"

#include "core/io/arrow_support.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <format>

namespace segscope::io {
namespace {

/// The type without its run-end or dictionary encoding.
std::shared_ptr<arrow::DataType> valueTypeOf(std::shared_ptr<arrow::DataType> type) {
    if (type->id() == arrow::Type::RUN_END_ENCODED) {
        type = static_cast<const arrow::RunEndEncodedType&>(*type).value_type();
    }
    return type->id() == arrow::Type::DICTIONARY
               ? static_cast<const arrow::DictionaryType&>(*type).value_type()
               : type;
}

/// The same values as a dictionary that has one entry for each run.
std::shared_ptr<arrow::Array> runsAsDictionary(const arrow::RunEndEncodedArray& runs) {
    const auto ends = orRefuse(
        arrow::compute::Cast(*orRefuse(runs.LogicalRunEnds(arrow::default_memory_pool())), arrow::int64()));
    std::vector<std::int32_t> indices;
    for (std::int32_t run = 0; run < ends->length(); ++run) {
        indices.resize(static_cast<std::size_t>(static_cast<const arrow::Int64Array&>(*ends).Value(run)),
                       run);
    }
    return orRefuse(arrow::DictionaryArray::FromArrays(
        std::make_shared<arrow::Int32Array>(runs.length(), arrow::Buffer::FromVector(std::move(indices))),
        orRefuse(arrow::compute::Cast(*runs.LogicalValues(), valueTypeOf(runs.type())))));
}

template <class Type>
NumberType ticking(NumberType::Kind kind, const arrow::DataType& type) {
    constexpr std::array perSecond{1.0, 1e3, 1e6, 1e9};
    return {.kind = kind, .ticksPerSecond = perSecond.at(static_cast<const Type&>(type).unit())};
}

/// The type of the decoded values, or nothing if they are not numbers. Decoded times have 64 bits.
std::optional<NumberType> numberTypeIn(const arrow::DataType& type) {
    using Kind = NumberType::Kind;
    const arrow::Type::type id = type.id();
    if (arrow::is_integer(id) || arrow::is_floating(id)) {
        const Kind integer = arrow::is_signed_integer(id) ? Kind::Signed : Kind::Unsigned;
        return NumberType{.kind = arrow::is_floating(id) ? Kind::Float : integer,
                          .bytes = static_cast<std::size_t>(type.byte_width())};
    }
    switch (id) {
    case arrow::Type::BOOL:
        return NumberType{.kind = Kind::Bool, .bytes = 1};
    case arrow::Type::DATE32:
        return NumberType{.kind = Kind::Time, .secondsPerTick = 86'400};
    case arrow::Type::DATE64:
        return NumberType{.kind = Kind::Time, .ticksPerSecond = 1e3};
    case arrow::Type::TIMESTAMP:
        return ticking<arrow::TimestampType>(Kind::Time, type);
    case arrow::Type::DURATION:
        return ticking<arrow::DurationType>(Kind::Duration, type);
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
        return ticking<arrow::TimeType>(Kind::Duration, type);
    default:
        return arrow::is_decimal(id) || id == arrow::Type::NA ? std::optional(NumberType{}) : std::nullopt;
    }
}

ColumnInfo columnOfField(const arrow::Field& field) {
    const arrow::DataType& type = *valueTypeOf(field.type());
    const std::optional<NumberType> number = numberTypeIn(type);
    ColumnInfo column{
        .name = field.name(), .kind = ColumnKind::Other, .type = number.value_or(NumberType{}).holder()};
    // Booleans and pandas' index columns may be chosen, but are never the default.
    if (number && number->kind != NumberType::Kind::Bool && type.id() != arrow::Type::NA &&
        !field.name().starts_with("__index_level_")) {
        column.kind = number->kind == NumberType::Kind::Time ? ColumnKind::Time : ColumnKind::Numeric;
    }
    if (arrow::is_base_binary_like(type.id()) || arrow::is_binary_view_like(type.id())) {
        column.content = Content::Text;
    } else if (type.id() == arrow::Type::BOOL) {
        column.content = Content::Truths;
    } else if (const auto* stamp = dynamic_cast<const arrow::TimestampType*>(&type);
               stamp != nullptr && !isAnyOf(stamp->timezone(), {"UTC", "Etc/UTC", "GMT", "+00:00", "Z"})) {
        column.zone = stamp->timezone();
    }
    return column;
}

/// With no run-end or dictionary encoding.
std::shared_ptr<arrow::Array> decodedValues(std::shared_ptr<arrow::Array> array) {
    if (array->type_id() == arrow::Type::RUN_END_ENCODED) {
        array = runsAsDictionary(static_cast<const arrow::RunEndEncodedArray&>(*array));
    }
    return array->type_id() == arrow::Type::DICTIONARY
               ? orRefuse(arrow::compute::Cast(*array, valueTypeOf(array->type())))
               : array;
}

/// In a type that Arrow's compute functions take. `declared` is the type in the file's schema.
Cells plainCells(const std::shared_ptr<arrow::Array>& column, const arrow::DataType& declared) {
    Cells cells = decodedValues(column);
    if (declared.id() == arrow::Type::TIMESTAMP &&
        cells->type_id() == arrow::Type::DOUBLE) { // Parquet's INT96
        return timeCells({cells->data()->GetValues<double>(1), static_cast<std::size_t>(cells->length())});
    }
    if (arrow::is_binary_view_like(cells->type_id())) {
        return orRefuse(arrow::compute::Cast(
            *cells, cells->type_id() == arrow::Type::STRING_VIEW ? arrow::utf8() : arrow::binary()));
    }
    return cells;
}

/// Decimals are converted through text, since Arrow's own cast may miss the nearest float64 by an ulp.
std::shared_ptr<arrow::Array> unpackedValues(std::shared_ptr<arrow::Array> array, const NumberType& number) {
    const auto cast = [&](const std::shared_ptr<arrow::DataType>& to) {
        array = orRefuse(arrow::compute::Cast(*array, to));
    };
    array = decodedValues(array);
    const arrow::Type::type id = array->type_id();
    if (arrow::is_decimal(id)) {
        cast(arrow::utf8());
    }
    if (arrow::is_decimal(id) || id == arrow::Type::NA) {
        cast(arrow::float64());
    } else if (id == arrow::Type::BOOL) {
        cast(arrow::uint8());
    } else if (std::cmp_less(array->type()->byte_width(), number.bytes)) {
        cast(arrow::int32());
        cast(arrow::int64());
    }
    return array;
}

/// `firstRow` is for messages.
void convertColumn(const std::shared_ptr<arrow::Array>& column, std::uint64_t firstRow, ElementType type,
                   std::vector<std::byte>& out) {
    const NumberType number = numberTypeIn(*valueTypeOf(column->type())).value_or(NumberType{});
    const std::shared_ptr<arrow::Array> array = unpackedValues(column, number);
    const auto rows = static_cast<std::size_t>(array->length());
    const ElementFormat& format = formatOf(type);
    out.resize(rows * format.bytes());
    convertNumbers(
        number, array->data()->GetValues<char>(1, array->offset() * static_cast<std::int64_t>(number.bytes)),
        static_cast<std::int64_t>(number.bytes), rows, type, out.data());

    const bool mayWrap = number.kind == NumberType::Kind::Unsigned && !format.isFloat();
    const Values values{.data = out.data(), .count = rows, .type = type};
    for (std::size_t row = 0; (mayWrap || array->null_count() != 0) && row < rows; ++row) {
        const bool null = array->IsNull(static_cast<std::int64_t>(row));
        if (!format.isFloat() && (null || (mayWrap && values.integerAt(row) < 0))) {
            throw InputError(std::format("row {}: an array of integers cannot hold {}", firstRow + row,
                                         null ? "a null" : "2^63 or more"));
        }
        if (const std::uint64_t nan = format.nan(); null) {
            std::memcpy(&out[row * format.bytes()], &nan, format.bytes());
        }
    }
}

/// The column's own memory where it needs no change, and otherwise `scratch`.
Values valuesOfColumn(const std::shared_ptr<arrow::Array>& column, std::uint64_t firstRow, ElementType type,
                      std::vector<std::byte>& scratch) {
    Values values{.count = static_cast<std::size_t>(column->length()), .type = type};
    const bool same = (type == ElementType::Float64 && column->type_id() == arrow::Type::DOUBLE) ||
                      (type == ElementType::Float32 && column->type_id() == arrow::Type::FLOAT);
    if (same && column->null_count() == 0) {
        values.data =
            column->data()->GetValues<std::byte>(1, column->offset() * column->type()->byte_width());
    } else {
        convertColumn(column, firstRow, type, scratch);
        values.data = scratch.data();
    }
    return values;
}

} // namespace

std::optional<std::vector<double>> numbersInCells(const Cells& cells) {
    if (!numberTypeIn(*cells->type())) {
        return std::nullopt;
    }
    std::vector<std::byte> bytes;
    convertColumn(cells, 0, ElementType::Float64, bytes);
    return numbersOf<double>(
        Values{.data = bytes.data(), .count = static_cast<std::size_t>(cells->length())});
}

void ArrowTable::setSchema(const std::shared_ptr<arrow::Schema>& schema) {
    checkColumnCount(schema->fields().size());
    schema_ = schema;
    for (const auto& field : schema->fields()) {
        columns_.push_back(columnOfField(*field));
    }
}

TextSummary ArrowTable::read(const Wanted& wanted, TableSink& sink, const Progress& progress) {
    const std::span<const std::size_t> positions = wanted.numbers;
    std::vector<int> fields(wanted.cells.begin(), wanted.cells.end());
    for (const std::size_t position : positions) {
        const auto& held = schema_->field(fields.emplace_back(static_cast<int>(position)))->type();
        if (!numberTypeIn(*valueTypeOf(held))) {
            throw InputError(std::format("{} holds {}, and not numbers or times",
                                         columnInWords(columns_, position), inQuotes(held->ToString())));
        }
    }
    std::ranges::sort(fields);
    fields.erase(std::ranges::unique(fields).begin(), fields.end());

    const std::size_t chunkRows =
        std::max<std::size_t>((std::size_t{1} << 16U) / std::max<std::size_t>(positions.size(), 1), 64);
    std::vector<std::vector<std::byte>> converted(positions.size());
    std::vector<Values> numbers(positions.size());
    std::vector<Cells> cells(wanted.cells.size());
    std::uint64_t done = 0;
    forEachBatch(fields, progress, [&](const arrow::RecordBatch& batch) {
        orRefuse(batch.ValidateFull());
        forEachChunk(
            static_cast<std::size_t>(batch.num_rows()), chunkRows, ignoreProgress,
            [&](std::size_t first, std::size_t count) {
                const auto sliceOf = [&](std::size_t position) {
                    const auto index =
                        std::ranges::lower_bound(fields, static_cast<int>(position)) - fields.begin();
                    return batch.column(static_cast<int>(index))
                        ->Slice(static_cast<std::int64_t>(first), static_cast<std::int64_t>(count));
                };
                for (std::size_t i = 0; i < positions.size(); ++i) {
                    numbers[i] = valuesOfColumn(sliceOf(positions[i]), done, wanted.type, converted[i]);
                }
                std::ranges::transform(wanted.cells, cells.begin(), [&](std::size_t position) {
                    return plainCells(sliceOf(position), *schema_->field(static_cast<int>(position))->type());
                });
                sink.append({.rows = count, .numbers = numbers, .cells = cells});
                done += count;
            });
    });
    return {};
}

} // namespace segscope::io
