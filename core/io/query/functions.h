#pragma once

#include "core/io/query/formula.h"

#include <arrow/datum.h>

namespace arrow::compute {
class FunctionOptions;
} // namespace arrow::compute

namespace segscope::io {

/// The functions and operators of expressions, on Arrow's compute functions.
///
/// A number is a float64, and a missing one is NaN, never a null. A truth is never missing. A text is a
/// scalar, or a dictionary array in which a missing one is a null.

using Operands = std::vector<arrow::Datum>;

struct Function {
    std::string_view name;
    std::size_t least; ///< of its operands
    std::size_t most;
    ValueKind takes; ///< `Number` also takes a time, or a truth as 0 and 1
    ValueKind gives;
    std::function<arrow::Datum(const Operands&)> apply;
};

/// Those whose operands are all of one kind. A formula itself sees to comparisons, lists and missing values.
[[nodiscard]] std::span<const Function> plainFunctions();

/// One of Arrow's, by its name.
[[nodiscard]] arrow::Datum compute(const std::string& name, const Operands& operands,
                                   const arrow::compute::FunctionOptions* options = nullptr);

/// A scalar is repeated.
[[nodiscard]] Cells asCells(const arrow::Datum& value, std::size_t rows);
[[nodiscard]] std::span<const double> numbersIn(const arrow::Array& float64s);
[[nodiscard]] arrow::Datum asFloat64(const arrow::Datum& value);

/// Applies `test` to each word of a text once. It is `otherwise` for a missing one.
[[nodiscard]] arrow::Datum overWords(const arrow::Datum& text,
                                     const std::function<arrow::Datum(const arrow::Datum&)>& test,
                                     const arrow::Datum& otherwise);
/// Without its dictionary.
[[nodiscard]] arrow::Datum spelledOut(const arrow::Datum& text);

} // namespace segscope::io
