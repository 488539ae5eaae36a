#pragma once

#include "core/support/error.h"

#include <functional>
#include <vector>

namespace segscope::io {

/// The grammar of expressions, which reads as that of pandas' `query`. docs/exploring.md describes it.

inline constexpr std::size_t maxExpressionBytes = 65'536;
inline constexpr int maxExpressionDepth = 100;

/// Bytes [start, end) of an expression.
struct TextSpan {
    std::size_t start = 0;
    std::size_t end = 0;
};

/// Its message shows the expression, with a mark at the place.
class ExpressionError : public InputError {
public:
    ExpressionError(std::string_view expression, TextSpan place, std::string_view cause);

    [[nodiscard]] TextSpan place() const { return place_; }

private:
    TextSpan place_;
};

/// A node of the syntax tree.
struct Term { // NOLINT(misc-no-recursion)
    enum class Kind : std::uint8_t {
        Number,
        Text,
        Name,
        List,
        Call, ///< of a function or an operator
    };

    Kind kind = Kind::Number;
    std::string text{}; ///< the name, the operator's sign, or the text without its quotes
    double number = 0;
    std::vector<Term> operands{};
    TextSpan place{};
    int depth = 1;
    std::size_t size = 1; ///< the terms in it, with itself
};

/// `isColumn` lets a name such as Sepal.Length or mag[0] go without backticks. Throws ExpressionError.
[[nodiscard]] Term parseExpression(std::string_view text,
                                   const std::function<bool(std::string_view)>& isColumn);

/// A column's name, or a text, as an expression must spell it.
[[nodiscard]] std::string spellName(std::string_view name);
[[nodiscard]] std::string spellText(std::string_view text);

/// The part of a name that ends at `cursor`, with its backtick if it has one. Nothing within a text.
[[nodiscard]] std::optional<TextSpan> nameBefore(std::string_view expression, std::size_t cursor);

} // namespace segscope::io
