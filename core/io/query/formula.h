#pragma once

#include "core/io/query/expression.h"
#include "core/io/query/frame.h"

namespace segscope::io {

enum class ValueKind : std::uint8_t { Number, Time, Truth, Text };

/// One chunk of a frame. Each column is converted once, however often it is named.
class Chunk {
public:
    Chunk(const Frame& frame, std::size_t index)
        : frame_(frame),
          index_(index),
          rows_(std::min<std::size_t>(chunkRows, frame.rows - index * chunkRows)) {}

    [[nodiscard]] std::size_t rows() const { return rows_; }
    /// As they are stored: float32 or float64.
    [[nodiscard]] Cells stored(std::size_t position) const;
    [[nodiscard]] const Cells& numbers(std::size_t position);
    [[nodiscard]] Cells texts(std::size_t position) const { return frame_.texts.at(position).chunk(index_); }

private:
    const Frame& frame_;
    std::size_t index_;
    std::size_t rows_;
    std::map<std::size_t, Cells> numbers_;
};

/// An expression whose names have been found among a table's columns, and whose types have been checked.
struct Formula {
    ValueKind kind = ValueKind::Number;
    Needs needs{};
    std::optional<std::size_t> column{}; ///< where it is no more than that
    /// For each row: booleans for a filter, a dictionary array for a text, and otherwise float32 or float64.
    /// Safe to call from several threads.
    std::function<Cells(Chunk&)> evaluate{};
};

/// What a formula is for, which decides the kinds that it may have.
enum class Use : std::uint8_t {
    Filter,     ///< a truth
    Amount,     ///< a number, or a time; a truth becomes 0 or 1
    Axis,       ///< the same, or a text
    Categories, ///< anything; a column that has both numbers and text is taken as text
};

/// Throws ExpressionError.
[[nodiscard]] Formula compile(std::string_view expression, std::span<const ColumnInfo> columns, Use use);
/// For a column itself.
[[nodiscard]] Formula formulaOf(std::span<const ColumnInfo> columns, std::size_t position, Use use);

[[nodiscard]] std::vector<std::string_view> functionNames();

} // namespace segscope::io
