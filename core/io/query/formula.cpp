#include "core/io/query/formula.h"

#include "core/data/polygon.h"
#include "core/io/arrow_support.h"
#include "core/io/query/functions.h"
#include "core/io/time.h"
#include "core/support/named.h"

#include <arrow/compute/api.h>
#include <format>
#include <numbers>

namespace segscope::io {
namespace {

using arrow::Datum;
constexpr double noNumber = std::numeric_limits<double>::quiet_NaN();

/// Those that are not in `plainFunctions`.
constexpr std::array<std::string_view, 9> specialFunctions{"isnull",  "isna",  "notnull",  "notna", "isin",
                                                           "between", "where", "position", "inside"};

constexpr auto comparisonNames = std::to_array<Named<std::string_view>>({{"==", "equal"},
                                                                         {"!=", "not_equal"},
                                                                         {"<", "less"},
                                                                         {"<=", "less_equal"},
                                                                         {">", "greater"},
                                                                         {">=", "greater_equal"}});

/// A term that can be evaluated.
struct Operand {
    ValueKind kind = ValueKind::Number;
    std::function<Datum(Chunk&)> run{};
    std::optional<Datum> constant{};
};

Operand constantOf(ValueKind kind, const Datum& value) {
    return {.kind = kind, .run = [value](Chunk& /*chunk*/) { return value; }, .constant = value};
}

/// It is worked out at once where all its operands are constant.
Operand applying(ValueKind kind, std::vector<Operand> operands,
                 std::function<Datum(const Operands&)> function) {
    Operands constants;
    for (const Operand& operand : operands) {
        if (operand.constant) {
            constants.push_back(*operand.constant);
        }
    }
    if (constants.size() == operands.size()) {
        const Datum value = function(constants);
        return constantOf(kind, value.is_scalar() ? value : orRefuse(value.make_array()->GetScalar(0)));
    }
    return {.kind = kind,
            .run = [operands = std::move(operands), function = std::move(function)](Chunk& chunk) {
                Operands values;
                std::ranges::transform(operands, std::back_inserter(values),
                                       [&](const Operand& operand) { return operand.run(chunk); });
                return function(values);
            }};
}

template <class... Terms>
Operand calling(const std::string& name, Terms... terms) {
    return applying(ValueKind::Truth, {std::move(terms)...},
                    [name](const Operands& values) { return compute(name, values); });
}

std::string_view kindInWords(ValueKind kind) {
    return std::array{"a number", "a time", "a condition", "text"}[static_cast<std::size_t>(kind)];
}

ValueKind kindOfColumn(const ColumnInfo& column, bool asText) {
    // The first rows of a text file may not tell that a column has text.
    if (column.content == Content::Text || (asText && column.content == Content::Codes) ||
        (asText && column.content == Content::Numbers && !column.isAxis())) {
        return ValueKind::Text;
    }
    if (column.content == Content::Truths) {
        return ValueKind::Truth;
    }
    return column.kind == ColumnKind::Time ? ValueKind::Time : ValueKind::Number;
}

Datum insideOf(const Polygon& polygon, const Operands& pair) {
    const auto rows = static_cast<std::size_t>(std::max(pair[0].length(), pair[1].length()));
    const std::array cells{asCells(pair[0], rows), asCells(pair[1], rows)};
    std::vector<std::uint8_t> flags(rows);
    polygon.mark(numbersIn(*cells[0]), numbersIn(*cells[1]), flags);
    arrow::BooleanBuilder truths;
    orRefuse(truths.AppendValues(flags.data(), std::ssize(flags)));
    return orRefuse(truths.Finish());
}

// NOLINTBEGIN(misc-no-recursion): the parser has bounded the depth
class Compiler {
public:
    Compiler(std::string_view expression, std::span<const ColumnInfo> columns)
        : expression_(expression), columns_(columns) {}

    [[nodiscard]] const Needs& needs() const { return needs_; }

    /// `asText` is for a column that may be read either way.
    Operand any(const Term& term, bool asText = false) {
        switch (term.kind) {
        case Term::Kind::Number:
            return constantOf(ValueKind::Number, Datum(term.number));
        case Term::Kind::Text:
            return constantOf(ValueKind::Text, std::make_shared<arrow::LargeStringScalar>(asUtf8(term.text)));
        case Term::Kind::Name:
            return named(term, asText);
        case Term::Kind::List:
            refuse(term, "a list belongs after 'in'");
        default:
            return called(term);
        }
    }

    Operand as(ValueKind kind, const Term& term) {
        return converted(any(term, kind == ValueKind::Text), kind, term);
    }

    [[nodiscard]] Operand converted(Operand operand, ValueKind kind, const Term& term) const {
        if (operand.kind == kind || (kind == ValueKind::Number && operand.kind == ValueKind::Time)) {
            return operand;
        }
        if (kind == ValueKind::Number && operand.kind == ValueKind::Truth) {
            return applying(kind, {std::move(operand)},
                            [](const Operands& one) { return asFloat64(one[0]); });
        }
        if (kind == ValueKind::Time && term.kind == Term::Kind::Text) {
            const std::optional<double> time = parseTime(trimmed(term.text));
            if (!time) {
                refuse(term, "this is not a date such as \"2024-03-05 14:30\"");
            }
            return constantOf(kind, Datum(*time));
        }
        std::string_view advice;
        if (kind == ValueKind::Truth) {
            advice = operand.kind == ValueKind::Text ? "; compare it, as in cut == \"Ideal\""
                                                     : "; compare it, as in x > 0";
        } else if (const std::optional<std::size_t> position = columnOf(term);
                   kind == ValueKind::Time && position && !columns_[*position].isAxis()) {
            advice = "; a column has times if its first rows have dates that start with the year, as in "
                     "2024-03-05 14:30";
        } else if (kind == ValueKind::Time && operand.kind == ValueKind::Number) {
            advice = "; for seconds since 1970, write datetime(x)";
        }
        refuse(term, std::format("this is {}, where {} is needed{}", kindInWords(operand.kind),
                                 kindInWords(kind), advice));
    }

    /// Where a name is a column's.
    [[nodiscard]] std::optional<std::size_t> columnOf(const Term& term) const {
        if (term.kind != Term::Kind::Name || !namesColumn(columns_, term.text)) {
            return std::nullopt;
        }
        try {
            return findColumn(columns_, term.text);
        } catch (const InputError& error) {
            refuse(term, std::format("{}, in backticks", error.what()));
        }
    }

    Operand column(std::size_t position, ValueKind kind) {
        needs_.add(kind == ValueKind::Text ? Needs{.numbers = {}, .texts = {position}}
                                           : Needs{.numbers = {position}, .texts = {}});
        return {.kind = kind, .run = [position, kind](Chunk& chunk) {
                    if (kind == ValueKind::Truth) {
                        return compute("greater", {chunk.numbers(position), Datum(0.0)});
                    }
                    return Datum(kind == ValueKind::Text ? chunk.texts(position) : chunk.numbers(position));
                }};
    }

private:
    [[noreturn]] void refuse(const Term& term, std::string_view cause) const {
        throw ExpressionError(expression_, term.place, cause);
    }

    Operand named(const Term& term, bool asText) {
        if (const std::optional<std::size_t> position = columnOf(term)) {
            return column(*position, kindOfColumn(columns_[*position], asText));
        }
        if (isAnyOf(term.text, {"true", "false"})) {
            return constantOf(ValueKind::Truth, Datum(equalIgnoringCase(term.text, "true")));
        }
        for (const auto& [name, value] : {std::pair{"pi", std::numbers::pi},
                                          {"inf", std::numeric_limits<double>::infinity()},
                                          {"nan", noNumber}}) {
            if (equalIgnoringCase(term.text, name)) {
                return constantOf(ValueKind::Number, Datum(value));
            }
        }
        refuse(term, std::format("there is no column {}{}. {}", inQuotes(term.text),
                                 asText ? "; if it is a text, put it in quotes" : "", inventory(columns_)));
    }

    /// As a number, a column of truths keeps its missing values.
    Operand number(const Term& term) {
        const std::optional<std::size_t> position = columnOf(term);
        return position && columns_[*position].content == Content::Truths
                   ? column(*position, ValueKind::Number)
                   : as(ValueKind::Number, term);
    }

    void checkCount(const Term& term, std::size_t least, std::size_t most) const {
        if (const std::size_t count = term.operands.size(); count < least || count > most) {
            const std::string_view bound = count < least ? "at least " : "at most ";
            refuse(term, std::format("{} takes {}{}, not {}", term.text, least == most ? "" : bound,
                                     counted(count < least ? least : most, "value"), count));
        }
    }

    /// An id such as Gaia's would also equal its neighbours.
    void refuseLongIntegers(std::span<const Term> terms) const {
        for (const Term& term : terms) {
            if (term.kind == Term::Kind::List) {
                refuseLongIntegers(term.operands);
            } else if (term.kind == Term::Kind::Number &&
                       isLongInteger(
                           expression_.substr(term.place.start, term.place.end - term.place.start))) {
                refuse(term, "this is too long to compare exactly as a number; put it in quotes");
            }
        }
    }

    Operand called(const Term& term) {
        const std::vector<Term>& operands = term.operands;
        if (isAnyOf(term.text, {"==", "!=", "in", "isin", "not in"})) {
            refuseLongIntegers(operands);
        }
        if (const auto* sign = std::ranges::find(comparisonNames, term.text, &Named<std::string_view>::name);
            sign != comparisonNames.end()) {
            if (operands[1].kind == Term::Kind::List && isAnyOf(term.text, {"==", "!="})) {
                return member(term, term.text == "!=");
            }
            return compared(std::string(sign->value), operands[0], operands[1]);
        }
        if (isAnyOf(term.text, {"in", "isin", "not in"})) {
            return member(term, term.text == "not in");
        }
        if (std::ranges::any_of(specialFunctions, std::bind_front(equalIgnoringCase, term.text))) {
            return special(term);
        }
        const auto function = std::ranges::find_if(
            plainFunctions(), std::bind_front(equalIgnoringCase, term.text), &Function::name);
        if (function == plainFunctions().end()) {
            const bool startsName = std::ranges::any_of(columns_, [&](const ColumnInfo& each) {
                return each.name.find('(') != std::string::npos &&
                       sameName(each.name.substr(0, each.name.find('(')), term.text);
            });
            refuse(term, std::format("there is no function {}{}", inQuotes(term.text),
                                     startsName ? "; a name that has brackets goes in `backticks`. " +
                                                      inventory(columns_)
                                                : ". The functions are " + listed(functionNames())));
        }
        return plain(term, *function);
    }

    Operand plain(const Term& term, const Function& function) {
        checkCount(term, function.least, function.most);
        std::vector<Operand> operands;
        for (const Term& each : term.operands) {
            operands.push_back(function.takes == ValueKind::Number ? number(each) : as(function.takes, each));
            if (function.takes == ValueKind::Text && operands.size() > 1 && !operands.back().constant) {
                refuse(each, "this must be a text in quotes");
            }
        }
        // A time and some seconds make a time. Two times are seconds apart.
        const auto times = std::ranges::count(operands, ValueKind::Time, &Operand::kind);
        const bool shifted =
            times == 1 && (term.text == "+" || (term.text == "-" && operands[0].kind == ValueKind::Time));
        return applying(shifted ? ValueKind::Time : function.gives, std::move(operands), function.apply);
    }

    /// A term that is to be compared with `others`, in the kind that suits both.
    Operand subject(const Term& term, std::span<const Term> others) {
        const bool withText = std::ranges::count(others, Term::Kind::Text, &Term::kind) != 0;
        const std::optional<std::size_t> position = columnOf(term);
        if (position && columns_[*position].content == Content::Truths) {
            return number(term);
        }
        if (position && withText && std::ranges::any_of(others, isLongInteger, &Term::text)) {
            return column(*position, ValueKind::Text);
        }
        Operand operand = any(term, withText);
        return operand.kind == ValueKind::Truth ? converted(std::move(operand), ValueKind::Number, term)
                                                : operand;
    }

    /// What is compared with a subject of this kind.
    Operand beside(ValueKind kind, const Term& term) {
        if (kind == ValueKind::Time && term.kind == Term::Kind::Number && term.number < 10'000 &&
            term.number >= 1000) {
            refuse(term, "this is a number of seconds; write a date in quotes, or compare year(t)");
        }
        return kind == ValueKind::Text || (kind == ValueKind::Time && term.kind == Term::Kind::Text)
                   ? as(kind, term)
                   : number(term);
    }

    Operand compared(const std::string& how, const Term& left, const Term& right) {
        // A constant takes its kind from the other side.
        const bool swapped = left.kind == Term::Kind::Text || left.kind == Term::Kind::Number;
        const Term& other = swapped ? left : right;
        std::vector<Operand> pair{subject(swapped ? right : left, {&other, 1})};
        const ValueKind kind = pair[0].kind;
        for (const Term* side : {&left, &right}) {
            if (side->kind == Term::Kind::Name && equalIgnoringCase(side->text, "nan") && !columnOf(*side)) {
                refuse(*side, "nothing equals a missing value; write isnull(x) or notnull(x)");
            }
        }
        pair.insert(swapped ? pair.begin() : pair.end(), beside(kind, other));
        return applying(ValueKind::Truth, std::move(pair), [how, kind](const Operands& values) {
            const Datum whereMissing(how == "not_equal");
            if (kind != ValueKind::Text) {
                return compute(how, values);
            }
            if (values[1].is_scalar()) {
                return overWords(
                    values[0], [&](const Datum& words) { return compute(how, {words, values[1]}); },
                    whereMissing);
            }
            return compute("coalesce",
                           {compute(how, {spelledOut(values[0]), spelledOut(values[1])}), whereMissing});
        });
    }

    Cells constants(ValueKind kind, const Term& list) {
        const std::unique_ptr<arrow::ArrayBuilder> values =
            orRefuse(arrow::MakeBuilder(kind == ValueKind::Text ? arrow::large_utf8() : arrow::float64()));
        // To the parser, ("a") is no list.
        for (const Term& item :
             list.kind == Term::Kind::List ? std::span(list.operands) : std::span(&list, 1)) {
            const std::optional<Datum> value = beside(kind, item).constant;
            if (!value) {
                refuse(item, "a list of numbers or of texts is needed, as in [1, 2]");
            }
            orRefuse(values->AppendScalar(
                *(kind == ValueKind::Text ? *value : compute("add", {*value, Datum(0.0)})).scalar()));
        }
        return orRefuse(values->Finish());
    }

    /// Arrow's is_in or index_in.
    Operand lookUp(const Term& term, const std::string& how, ValueKind gives, const Datum& otherwise) {
        checkCount(term, 2, 2);
        const Term& list = term.operands[1];
        Operand value = subject(term.operands[0], list.kind == Term::Kind::List ? std::span(list.operands)
                                                                                : std::span(&list, 1));
        const bool text = value.kind == ValueKind::Text;
        const arrow::compute::SetLookupOptions set(constants(value.kind, list), /*skip_nulls=*/true);
        return applying(gives, {std::move(value)}, [=](const Operands& one) {
            const auto find = [&](const Datum& keys) {
                const Datum found = compute(how, {keys}, &set);
                return gives == ValueKind::Number ? asFloat64(found) : found;
            };
            // Arrow looks up bits, and adding 0 gives -0 those of 0.
            return text ? overWords(one[0], find, otherwise)
                        : compute("coalesce", {find(compute("add", {one[0], Datum(0.0)})), otherwise});
        });
    }

    Operand member(const Term& term, bool negated) {
        Operand found = lookUp(term, "is_in", ValueKind::Truth, Datum(false));
        return negated ? calling("invert", std::move(found)) : found;
    }

    Operand isMissing(const Term& term) {
        checkCount(term, 1, 1);
        const std::optional<std::size_t> position = columnOf(term.operands[0]);
        Operand value = position && kindOfColumn(columns_[*position], true) == ValueKind::Text
                            ? any(term.operands[0], true)
                            : subject(term.operands[0], {});
        const bool text = value.kind == ValueKind::Text;
        return applying(ValueKind::Truth, {std::move(value)}, [text](const Operands& one) {
            return text ? overWords(
                              one[0], [](const Datum& words) { return compute("is_null", {words}); },
                              Datum(true))
                        : compute("is_nan", one);
        });
    }

    Operand inside(const Term& term) {
        checkCount(term, 3, 3);
        const Cells list = constants(ValueKind::Number, term.operands[2]);
        const std::span<const double> numbers = numbersIn(*list);
        if (numbers.size() < 6 || numbers.size() % 2 != 0) {
            refuse(term.operands[2], "a polygon needs the x and the y of three corners or more");
        }
        Polygon polygon;
        for (std::size_t i = 0; i < numbers.size(); i += 2) {
            polygon.corners.push_back({numbers[i], numbers[i + 1]});
        }
        return applying(ValueKind::Truth, {number(term.operands[0]), number(term.operands[1])},
                        std::bind_front(insideOf, polygon));
    }

    Operand special(const Term& term) {
        const std::vector<Term>& operands = term.operands;
        if (isAnyOf(term.text, {"position"})) {
            return lookUp(term, "index_in", ValueKind::Number, Datum(noNumber));
        }
        if (isAnyOf(term.text, {"inside"})) {
            return inside(term);
        }
        if (isAnyOf(term.text, {"between"})) {
            checkCount(term, 3, 3);
            if (operands[0].depth > 1 && ++repeats_ > 8) {
                refuse(term, "it has too many calls of between on more than a column; write lo <= x <= hi");
            }
            return calling("and", compared("greater_equal", operands[0], operands[1]),
                           compared("less_equal", operands[0], operands[2]));
        }
        if (isAnyOf(term.text, {"where"})) {
            checkCount(term, 3, 3);
            std::vector<Operand> three{as(ValueKind::Truth, operands[0]), number(operands[1]),
                                       number(operands[2])};
            const ValueKind kind = three[1].kind;
            return applying(kind, std::move(three),
                            [](const Operands& values) { return compute("if_else", values); });
        }
        return isAnyOf(term.text, {"isnull", "isna"}) ? isMissing(term) : calling("invert", isMissing(term));
    }

    std::string_view expression_;
    std::span<const ColumnInfo> columns_;
    Needs needs_;
    int repeats_ = 0; ///< `between` evaluates its first operand twice, which doubles with every level
};
// NOLINTEND(misc-no-recursion)

} // namespace

Cells Chunk::stored(std::size_t position) const {
    const Values values = frame_.values(position).slice(index_ * chunkRows, rows_);
    const std::size_t bytes = formatOf(values.type).bytes();
    const bool narrow = values.type == ElementType::Float32;
    std::shared_ptr<arrow::Buffer> buffer = arrow::Buffer::Wrap(values.data, rows_ * bytes);
    if (values.stride != 1 || reinterpret_cast<std::uintptr_t>(values.data) % bytes != 0) {
        buffer = narrow ? arrow::Buffer::FromVector(numbersOf<float>(values))
                        : arrow::Buffer::FromVector(numbersOf<double>(values));
    }
    return arrow::MakeArray(arrow::ArrayData::Make(narrow ? arrow::float32() : arrow::float64(),
                                                   static_cast<std::int64_t>(rows_), {nullptr, buffer}, 0));
}

const Cells& Chunk::numbers(std::size_t position) {
    Cells& cells = numbers_[position];
    if (!cells) {
        cells = asFloat64(stored(position)).make_array();
    }
    return cells;
}

Formula formulaOf(std::span<const ColumnInfo> columns, std::size_t position, Use use) {
    const ValueKind kind = kindOfColumn(columns[position], use == Use::Categories);
    if (kind == ValueKind::Text && use != Use::Amount) {
        return {.kind = kind,
                .needs = {.numbers = {}, .texts = {position}},
                .column = position,
                .evaluate = [position](Chunk& chunk) { return chunk.texts(position); }};
    }
    // The reader says best why text is no number.
    return {.kind = kind == ValueKind::Text ? ValueKind::Number : kind,
            .needs = {.numbers = {position}, .texts = {}},
            .column = position,
            .evaluate = [position](Chunk& chunk) { return chunk.stored(position); }};
}

Formula compile(std::string_view expression, std::span<const ColumnInfo> columns, Use use) {
    useArrowCompute();
    const Term term = parseExpression(expression, std::bind_front(namesColumn, columns));
    Compiler compiler(expression, columns);
    if (const std::optional<std::size_t> position = compiler.columnOf(term); position && use != Use::Filter) {
        return formulaOf(columns, *position, use);
    }
    Operand whole = compiler.any(term);
    const ValueKind kind = whole.kind;
    if (use == Use::Filter || kind != ValueKind::Text || use == Use::Amount || whole.constant) {
        whole = compiler.converted(std::move(whole),
                                   use == Use::Filter ? ValueKind::Truth : ValueKind::Number, term);
    }
    return {.kind = kind, .needs = compiler.needs(), .evaluate = [run = whole.run](Chunk& chunk) {
                return asCells(run(chunk), chunk.rows());
            }};
}

std::vector<std::string_view> functionNames() {
    std::vector<std::string_view> names(specialFunctions.begin(), specialFunctions.end());
    for (const Function& function : plainFunctions()) {
        if (spellName(function.name) == function.name) {
            names.push_back(function.name);
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace segscope::io
