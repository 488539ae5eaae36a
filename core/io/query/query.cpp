#include "core/io/query/query.h"

#include "core/support/text.h"

#include <format>

namespace segscope::io {
namespace {

/// The words of a name, in small letters: "pickup_lon" and "pickupLon" both have two.
std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words(1);
    for (unsigned char before = 0; const char byte : name) {
        const auto c = static_cast<unsigned char>(byte);
        const bool parts = std::isalnum(c) == 0 && c < 0x80;
        if ((parts || (std::isupper(c) != 0 && std::islower(before) != 0)) && !words.back().empty()) {
            words.emplace_back();
        }
        words.back().append(parts ? 0 : 1, static_cast<char>(std::tolower(c)));
        before = c;
    }
    return words;
}

bool isIdentifier(const ColumnInfo& column) {
    const std::string last = wordsOf(column.name).back();
    return isAnyOf(last, {"id", "objid", "idx", "index", "key", "row", "rowid", "rownames", "uuid", "zip",
                          "code"}) ||
           column.name.starts_with("Unnamed: ");
}

/// A longitude and its latitude, or else the first two columns that are no identifiers. Otherwise no choice.
ColumnChoice suggestedAxes(std::span<const ColumnInfo> columns) {
    columns = columns.first(std::min<std::size_t>(columns.size(), 500));
    std::vector<std::size_t> telling;
    for (std::size_t x = 0; x < columns.size(); ++x) {
        for (std::size_t y = 0; y < columns.size() && columns[x].kind == ColumnKind::Numeric; ++y) {
            if (columns[y].kind == ColumnKind::Numeric &&
                isLongitudeAndLatitude(columns[x].name, columns[y].name)) {
                return {choiceFor(columns, x), choiceFor(columns, y)};
            }
        }
        if (columns[x].kind == ColumnKind::Numeric && !isIdentifier(columns[x]) && !columns[x].name.empty()) {
            telling.push_back(x);
        }
    }
    return telling.size() < 2 ? ColumnChoice()
                              : ColumnChoice{choiceFor(columns, telling[0]), choiceFor(columns, telling[1])};
}

/// A word or a whole number can only have been meant as a column.
bool isExpression(std::span<const ColumnInfo> columns, const std::string& text) {
    return !namesColumn(columns, text) && spellName(trimmed(text)) != trimmed(text) &&
           !parseWhole<std::uint64_t>(trimmed(text)) && !trimmed(text).empty();
}

Use useOf(const ReadOptions& options, std::size_t role) {
    if (role == weightColumn) {
        return Use::Amount;
    }
    const AxisKind kind = options.axes[role].value_or(AxisKind::Auto);
    if (kind == AxisKind::Category) {
        return Use::Categories;
    }
    return kind == AxisKind::Auto ? Use::Axis : Use::Amount;
}

Formula compileRole(std::span<const ColumnInfo> columns, const std::string& text, const ReadOptions& options,
                    std::size_t role) {
    constexpr std::array names{PARAMETER("x"), PARAMETER("y"), PARAMETER("weight")};
    try {
        return compile(text, columns, useOf(options, role));
    } catch (const ExpressionError& error) {
        // With no bracket or operator to tell otherwise, it is more likely a name that was mistyped.
        if (text.find_first_of("(+*/<>=`") == std::string::npos &&
            std::string_view(error.what()).find(inventory(columns)) == std::string_view::npos) {
            throw InputError(std::format("there is no column {}. {}. As an expression, it fails {}",
                                         inQuotes(text), inventory(columns), error.what()));
        }
        throw InputError(std::format("{}, {}", names[role], error.what()));
    }
}

} // namespace

Query::Query(std::span<const ColumnInfo> columns, const ReadOptions& options) {
    ColumnChoice plain = options.columns;
    if (options.suggests && !plain[0] && !plain[1]) {
        plain = suggestedAxes(columns);
        plain[weightColumn] = options.columns[weightColumn];
    }
    for (std::size_t role = 0; role < roles.size(); ++role) {
        if (std::optional<std::string>& text = plain[role];
            text && !columns.empty() && isExpression(columns, *text)) {
            const Formula& formula =
                roles[role].emplace(compileRole(columns, *text, options, role), *text).formula;
            const Needs& used = formula.needs;
            if (used.empty()) {
                throw InputError(
                    std::format("there is no column {}. {}", inQuotes(*text), inventory(columns)));
            }
            // An axis that is not named keeps off the first column that an expression uses.
            text = choiceFor(columns, (used.numbers.empty() ? used.texts : used.numbers)[0]);
        }
    }
    const ChosenColumns chosen = chooseColumns(columns, plain);
    for (std::size_t role = 0; role < roles.size(); ++role) {
        std::optional<Role>& own = roles[role];
        if (const std::optional<std::size_t> position = chosen[role]; position && !own) {
            own.emplace(formulaOf(columns, *position, useOf(options, role)), choiceFor(columns, *position));
        }
        if (own) {
            own->categorical =
                own->formula.kind == ValueKind::Text || useOf(options, role) == Use::Categories;
        }
    }
    if (options.where) {
        try {
            filter = compile(*options.where, columns, Use::Filter);
        } catch (const ExpressionError& error) {
            throw InputError(std::format("the filter, {}", error.what()));
        }
    }
}

Needs Query::needs(bool ofPlainColumns) const {
    Needs all;
    for (const std::optional<Role>& role : roles) {
        all.add(role && (ofPlainColumns || !role->formula.column) ? role->formula.needs : Needs{});
    }
    all.add(filter ? filter->needs : Needs{});
    return all;
}

bool isLongitudeAndLatitude(std::string_view x, std::string_view y) {
    const std::vector<std::string> east = wordsOf(x);
    const std::vector<std::string> north = wordsOf(y);
    const auto [lon, lat] = std::ranges::mismatch(east, north);
    return east.size() == north.size() && lon != east.end() && std::equal(lon + 1, east.end(), lat + 1) &&
           isAnyOf(*lon, {"longitude", "lon", "long", "lng"}) && isAnyOf(*lat, {"latitude", "lat"});
}

} // namespace segscope::io
