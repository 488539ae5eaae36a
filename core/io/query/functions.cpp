#include "core/io/query/functions.h"

#include "core/io/arrow_support.h"
#include "core/io/time.h"

#include <arrow/array/util.h>
#include <arrow/compute/api.h>
#include <cmath>
#include <numbers>

namespace segscope::io {
namespace {

using arrow::Datum;

/// Arrow has neither Python's remainder nor its floored quotient.
Datum divideAsPython(const Operands& pair, bool quotient) {
    const auto rows = static_cast<std::size_t>(std::max(pair[0].length(), pair[1].length()));
    const std::array cells{asCells(pair[0], rows), asCells(pair[1], rows)};
    std::vector<double> results(rows);
    std::ranges::transform(numbersIn(*cells[0]), numbersIn(*cells[1]), results.begin(),
                           [quotient](double a, double b) {
                               double rest = std::fmod(a, b);
                               rest += rest != 0 && (rest < 0) != (b < 0) ? b : 0;
                               if (quotient) {
                                   return b == 0 ? a / b : std::round((a - rest) / b);
                               }
                               return rest;
                           });
    const arrow::DoubleArray array(static_cast<std::int64_t>(rows),
                                   arrow::Buffer::FromVector(std::move(results)));
    return pair[0].is_scalar() && pair[1].is_scalar() ? Datum(array.Value(0)) : Datum(array);
}

/// A square is one multiplication, as in NumPy.
Datum raised(const Operands& pair) {
    const bool square = pair[1].is_scalar() && pair[1].scalar_as<arrow::DoubleScalar>().value == 2;
    return square ? compute("multiply", {pair[0], pair[0]}) : compute("power", pair);
}

/// To even, as NumPy does it.
Datum roundedToEven(const Operands& operands) {
    if (operands.size() == 1) {
        return compute("round", operands);
    }
    const Datum scale = compute("power", {Datum(10.0), operands[1]});
    return compute("divide", {compute("round", {compute("multiply", {operands[0], scale})}), scale});
}

/// NaN where any operand is.
Datum extreme(const Operands& operands, const std::string& beats) {
    Datum best = operands[0];
    for (const Datum& next : std::span(operands).subspan(1)) {
        best = compute("if_else", {compute("or", {compute(beats, {next, best}), compute("is_nan", {next})}),
                                   next, best});
    }
    return best;
}

/// Arrow's function of a timestamp, for seconds since 1970.
Datum partOfTime(const std::string& part, const Datum& seconds) {
    const Cells cells = asCells(seconds, static_cast<std::size_t>(seconds.length()));
    const std::span<const double> times = numbersIn(*cells);
    std::vector<std::int64_t> whole(times.size());
    std::ranges::transform(times, whole.begin(), [](double time) {
        const auto cut = static_cast<std::int64_t>(isCalendarTime(time) ? time : 0);
        return cut - (time < static_cast<double>(cut) ? 1 : 0);
    });
    const arrow::TimestampArray stamps(arrow::timestamp(arrow::TimeUnit::SECOND), cells->length(),
                                       arrow::Buffer::FromVector(std::move(whole)));
    const Datum parts = compute(part, {stamps});
    std::vector<double> results(times.size());
    std::ranges::transform(times, std::span(parts.array()->GetValues<std::int64_t>(1), times.size()),
                           results.begin(), [](double time, std::int64_t value) {
                               return isCalendarTime(time) ? static_cast<double>(value)
                                                           : std::numeric_limits<double>::quiet_NaN();
                           });
    const arrow::DoubleArray array(cells->length(), arrow::Buffer::FromVector(std::move(results)));
    return seconds.is_scalar() ? Datum(array.Value(0)) : Datum(array);
}

Datum matches(const std::string& how, const Operands& pair) {
    const arrow::compute::MatchSubstringOptions pattern(
        pair[1].scalar_as<arrow::LargeStringScalar>().value->ToString());
    return overWords(
        pair[0], [&](const Datum& words) { return compute(how, {words}, &pattern); }, Datum(false));
}

Datum recased(const std::string& how, const Datum& text) {
    if (text.is_scalar()) {
        return compute(how, {text});
    }
    const auto words = text.array_as<arrow::DictionaryArray>();
    return std::make_shared<arrow::DictionaryArray>(words->type(), words->indices(),
                                                    compute(how, {words->dictionary()}).make_array());
}

std::vector<Function> declareFunctions() {
    using enum ValueKind;
    constexpr std::size_t many = std::numeric_limits<std::size_t>::max();
    using Names = std::initializer_list<std::pair<std::string_view, std::string>>;
    std::vector<Function> all;
    const auto add = [&](const Names& names, Function like, auto apply) {
        for (const auto& [name, arrowName] : names) {
            like.name = name;
            like.apply = std::bind_front(apply, arrowName.empty() ? std::string(name) : arrowName);
            all.push_back(like);
        }
    };
    const auto direct = [](const std::string& name, const Operands& operands) {
        return compute(name, operands);
    };
    const auto folded = [](const std::string& name, const Operands& operands) {
        return std::accumulate(operands.begin() + 1, operands.end(), operands[0],
                               [&](const Datum& a, const Datum& b) { return compute(name, {a, b}); });
    };
    const auto times = [](double factor) {
        return [factor](const Operands& one) { return compute("multiply", {one[0], Datum(factor)}); };
    };

    // clang-format off
    add({{"abs", ""}, {"sqrt", ""}, {"exp", ""}, {"log", "ln"}, {"log2", ""}, {"log10", ""}, {"log1p", ""}, {"floor", ""},
         {"ceil", ""}, {"sign", ""}, {"sin", ""}, {"cos", ""}, {"tan", ""}, {"asin", ""}, {"acos", ""}, {"atan", ""},
         {"arcsin", "asin"}, {"arccos", "acos"}, {"arctan", "atan"}, {"sinh", ""}, {"cosh", ""}, {"tanh", ""},
         {"asinh", ""}, {"arcsinh", "asinh"}, {"negative", "negate"}},
        {"", 1, 1, Number, Number, {}}, direct);
    add({{"+", "add"}, {"-", "subtract"}, {"*", "multiply"}, {"/", "divide"}, {"atan2", ""}, {"arctan2", "atan2"}, {"hypot", ""}},
        {"", 2, 2, Number, Number, {}}, direct);
    add({{"min", "less"}, {"max", "greater"}}, {"", 2, many, Number, Number, {}},
        [](const std::string& beats, const Operands& operands) { return extreme(operands, beats); });
    add({{"isfinite", "is_finite"}}, {"", 1, 1, Number, Truth, {}}, direct);
    add({{"not", "invert"}}, {"", 1, 1, Truth, Truth, {}}, direct);
    add({{"and", ""}, {"or", ""}}, {"", 2, many, Truth, Truth, {}}, folded);
    add({{"year", ""}, {"quarter", ""}, {"month", ""}, {"day", ""}, {"hour", ""}, {"minute", ""}, {"second", ""},
         {"weekday", "day_of_week"}, {"dayofweek", "day_of_week"}, {"dayofyear", "day_of_year"}},
        {"", 1, 1, Time, Number, {}}, [](const std::string& part, const Operands& one) { return partOfTime(part, one[0]); });
    add({{"contains", "match_substring_regex"}, {"startswith", "starts_with"}, {"endswith", "ends_with"}},
        {"", 2, 2, Text, Truth, {}}, matches);
    add({{"lower", "utf8_lower"}, {"upper", "utf8_upper"}}, {"", 1, 1, Text, Text, {}},
        [](const std::string& how, const Operands& one) { return recased(how, one[0]); });
    all.insert(all.end(), {
        {"**", 2, 2, Number, Number, raised},
        {"%", 2, 2, Number, Number, [](const Operands& pair) { return divideAsPython(pair, false); }},
        {"//", 2, 2, Number, Number, [](const Operands& pair) { return divideAsPython(pair, true); }},
        {"round", 1, 2, Number, Number, roundedToEven},
        {"radians", 1, 1, Number, Number, times(std::numbers::pi / 180)},
        {"degrees", 1, 1, Number, Number, times(180 / std::numbers::pi)},
        {"datetime", 1, 1, Number, Time, [](const Operands& one) { return one[0]; }}});
    // clang-format on
    return all;
}

} // namespace

std::span<const Function> plainFunctions() {
    static const std::vector<Function> all = declareFunctions();
    return all;
}

Datum compute(const std::string& name, const Operands& operands,
              const arrow::compute::FunctionOptions* options) {
    return orRefuse(arrow::compute::CallFunction(name, operands, options));
}

Cells asCells(const Datum& value, std::size_t rows) {
    return value.is_scalar()
               ? orRefuse(arrow::MakeArrayFromScalar(*value.scalar(), static_cast<std::int64_t>(rows)))
               : value.make_array();
}

std::span<const double> numbersIn(const arrow::Array& float64s) {
    return {float64s.data()->GetValues<double>(1), static_cast<std::size_t>(float64s.length())};
}

Datum asFloat64(const Datum& value) {
    return value.type()->id() == arrow::Type::DOUBLE
               ? value
               : orRefuse(arrow::compute::Cast(value, arrow::float64()));
}

Datum overWords(const Datum& text, const std::function<Datum(const Datum&)>& test, const Datum& otherwise) {
    if (text.is_scalar()) {
        return compute("coalesce", {test(text), otherwise});
    }
    const auto words = text.array_as<arrow::DictionaryArray>();
    const auto unchecked = arrow::compute::TakeOptions::NoBoundsCheck();
    return compute("array_take",
                   {compute("coalesce", {test(words->dictionary()), otherwise}), words->indices()},
                   &unchecked);
}

Datum spelledOut(const Datum& text) {
    if (text.is_scalar()) {
        return text;
    }
    const auto words = text.array_as<arrow::DictionaryArray>();
    return compute("array_take", {words->dictionary(), words->indices()});
}

} // namespace segscope::io
