#include "core/io/columns.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace segscope::io {
namespace {

/// What pandas and readr call a column of row numbers that was saved with no name, and read again.
bool isSavedIndex(const ColumnInfo& column) {
    return column.name == "Unnamed: 0" || column.name.starts_with("Unnamed: 0.") || column.name == "...1";
}

/// Picks the columns that the user did not choose.
class DefaultColumns {
public:
    DefaultColumns(std::span<const ColumnInfo> columns, std::optional<std::size_t> weight)
        : columns_(columns),
          withIndices_(std::ranges::count_if(columns,
                                             [](const ColumnInfo& column) {
                                                 return column.isAxis() && !isSavedIndex(column);
                                             }) < 2),
          withTimes_(count(ColumnKind::Numeric) < 2),
          // The weight may double as an axis where there is nothing else.
          reserved_(count(ColumnKind::Numeric) + (withTimes_ ? count(ColumnKind::Time) : 0) > 2
                        ? weight
                        : std::nullopt) {}

    [[nodiscard]] std::optional<std::size_t> firstBesides(std::optional<std::size_t> taken) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const ColumnKind kind = columns_[i].kind;
            if (i == taken || i == reserved_ || kind >= ColumnKind::Mixed ||
                (kind == ColumnKind::Time && !withTimes_) || (isSavedIndex(columns_[i]) && !withIndices_)) {
                continue;
            }
            if (kind == ColumnKind::Empty && std::cmp_equal(count(kind), columns_.size())) {
                throw InputError("it has a header, and no values in its first rows. " + inventory(columns_));
            }
            if (kind == ColumnKind::Empty) {
                throw InputError(
                    std::format("{} has no values in the first rows, so name the columns with " PARAMETER(
                                    "x") " and " PARAMETER("y") ". {}",
                                columnInWords(columns_, i), inventory(columns_)));
            }
            return i;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::ptrdiff_t count(ColumnKind kind) const {
        return std::ranges::count_if(columns_, [&](const ColumnInfo& column) {
            return column.kind == kind && (withIndices_ || !isSavedIndex(column));
        });
    }

    std::span<const ColumnInfo> columns_;
    bool withIndices_;
    bool withTimes_;
    std::optional<std::size_t> reserved_;
};

} // namespace

void checkColumnCount(std::size_t count, std::string_view noun) {
    if (count > maxColumns) {
        throw InputError(
            std::format("its {} are past the limit of {}", counted(count, noun), grouped(maxColumns)));
    }
}

std::vector<std::size_t> ChosenColumns::all() const {
    std::vector<std::size_t> positions{x};
    for (const std::optional<std::size_t>& position : {y, weight}) {
        if (position) {
            positions.push_back(*position);
        }
    }
    return positions;
}

bool isLongInteger(std::string_view text) {
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    return parseWhole<std::uint64_t>(text).value_or(0) >= std::uint64_t{1} << 53U;
}

bool sameName(std::string_view a, std::string_view b) {
    UErrorCode error = U_ZERO_ERROR;
    const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(error);
    const auto folded = [&](std::string_view name) {
        // A line break is shown, and typed, as a space.
        std::string line = printable(trimmed(name));
        line.erase(
            std::ranges::unique(line, [](char c, char next) { return c == ' ' && next == ' '; }).begin(),
            line.end());
        return folding->normalize(icu::UnicodeString::fromUTF8(line), error);
    };
    return folded(a) == folded(b);
}

std::string inventory(std::span<const ColumnInfo> columns) {
    const std::size_t shown = std::min<std::size_t>(columns.size(), 40);
    const auto entry = [&](std::size_t i) {
        return std::to_string(i) + (columns[i].name.empty() ? "" : ' ' + inQuotes(columns[i].name));
    };
    return columns.empty()
               ? "It has no columns"
               : "The columns are " + listed(std::views::iota(std::size_t{0}, shown), entry) +
                     (shown < columns.size() ? std::format(" and {} more", grouped(columns.size() - shown))
                                             : "");
}

bool namesColumn(std::span<const ColumnInfo> columns, std::string_view wanted) {
    return parseWhole<std::size_t>(trimmed(wanted)).value_or(columns.size()) < columns.size() ||
           std::ranges::count(columns, wanted, &ColumnInfo::name) != 0 ||
           std::ranges::any_of(
               columns, [&](const ColumnInfo& column) { return sameName(column.name, wanted); });
}

std::size_t findColumn(std::span<const ColumnInfo> columns, std::string_view wanted) {
    for (const bool exactly : {true, false}) {
        std::vector<std::size_t> matches;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (exactly ? columns[i].name == wanted : sameName(columns[i].name, wanted)) {
                matches.push_back(i);
            }
        }
        if (matches.size() == 1) {
            return matches.front();
        }
        if (!matches.empty()) {
            throw InputError(std::format("columns {} and {} are both called {}; choose one by its position",
                                         matches[0], matches[1], inQuotes(wanted)));
        }
    }
    const std::size_t position = parseWhole<std::size_t>(trimmed(wanted)).value_or(columns.size());
    if (position >= columns.size()) {
        throw InputError(std::format("there is no column {}. {}", inQuotes(wanted), inventory(columns)));
    }
    return position;
}

ChosenColumns chooseColumns(std::span<const ColumnInfo> columns, const ColumnChoice& choice) {
    const auto find = [&](const std::optional<std::string>& wanted) {
        return wanted ? std::optional(findColumn(columns, *wanted)) : std::nullopt;
    };
    const bool xAlone = sameName(choice[1].value_or(""), noColumn) &&
                        std::ranges::none_of(columns, [](const ColumnInfo& column) {
                            return sameName(column.name, noColumn);
                        });
    const std::optional<std::size_t> namedX = find(choice[0]);
    ChosenColumns chosen{.y = xAlone ? std::nullopt : find(choice[1]), .weight = find(choice[weightColumn])};

    const DefaultColumns defaults(columns, chosen.weight);
    const std::optional<std::size_t> x = namedX ? namedX : defaults.firstBesides(chosen.y);
    if (!x) {
        const bool mixed = std::ranges::count(columns, ColumnKind::Mixed, &ColumnInfo::kind) != 0;
        throw InputError(std::format(
            "there is no column of numbers or of dates for x{}. {}",
            mixed ? "; name one with " PARAMETER("x") ", or a matrix as FILE:name" : "", inventory(columns)));
    }
    chosen.x = *x;
    if (!choice[1]) {
        chosen.y = defaults.firstBesides(x);
        if (const auto mixed = std::ranges::find(columns, ColumnKind::Mixed, &ColumnInfo::kind);
            !chosen.y && mixed != columns.end()) {
            throw InputError(
                std::format("{} is not a plain column of numbers. Name the columns with " PARAMETER(
                                "x") " and " PARAMETER("y") ", or a "
                                                            "matrix as FILE:name; for a histogram of {} "
                                                            "alone, add " PARAMETER("y none"),
                            inQuotes(mixed->name), columnInWords(columns, *x)));
        }
        // Time goes on the x axis.
        if (!namedX && chosen.y && columns[*chosen.y].kind == ColumnKind::Time &&
            columns[*x].kind != ColumnKind::Time) {
            std::swap(chosen.x, *chosen.y);
        }
    }
    return chosen;
}

std::string choiceFor(std::span<const ColumnInfo> columns, std::size_t position) {
    const std::string& name = columns[position].name;
    return !name.empty() && std::ranges::count(columns, name, &ColumnInfo::name) == 1
               ? name
               : std::to_string(position);
}

std::string columnLabel(std::span<const ColumnInfo> columns, std::size_t position) {
    return columns[position].name.empty() ? columnInWords(columns, position) : columns[position].name;
}

std::string columnInWords(std::span<const ColumnInfo> columns, std::size_t position) {
    const std::string& name = columns[position].name;
    return "column " + (name.empty() ? std::to_string(position) : inQuotes(name));
}

} // namespace segscope::io
