#include "core/io/columns.h"

#include "core/error.h"
#include "core/text.h"

#include <algorithm>

#include <format>
#include <ranges>
#include <vector>

namespace segscope::io {
namespace {

std::string inventory(std::span<const ColumnInfo> columns) {
    const std::size_t shown = std::min<std::size_t>(columns.size(), 40);
    return "The columns are " +
           listed(std::views::iota(std::size_t{0}, shown),
                  [&](std::size_t i) {
                      return std::to_string(i) +
                             (columns[i].name.empty() ? "" : ' ' + inQuotes(columns[i].name));
                  }) +
           (shown < columns.size() ? std::format(" and {} more", grouped(columns.size() - shown)) : "");
}

std::size_t findColumn(std::span<const ColumnInfo> columns, std::string_view wanted) {
    for (const bool exactly : {true, false}) {
        std::vector<std::size_t> matches;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (exactly ? columns[i].name == wanted : equalIgnoringCase(columns[i].name, wanted)) {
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
    const std::size_t position = parseWhole<std::size_t>(wanted).value_or(columns.size());
    if (position >= columns.size()) {
        throw InputError(std::format("there is no column {}. {}", inQuotes(wanted), inventory(columns)));
    }
    return position;
}

} // namespace

ChosenColumns chooseColumns(std::span<const ColumnInfo> columns, const ColumnChoice& choice) {
    const std::size_t none = columns.size();
    ChosenColumns chosen(choice[weightColumn] ? 3 : 2);
    for (std::size_t axis = 0; axis < chosen.size(); ++axis) {
        const std::optional<std::string>& wanted = choice[axis];
        chosen[axis] = wanted ? findColumn(columns, trimmed(*wanted)) : none;
    }
    // The weight may double as an axis where there is nothing else.
    const std::size_t weight = chosen.size() > weightColumn ? chosen[weightColumn] : none;
    const auto numeric = std::ranges::count(columns, ColumnKind::Numeric, &ColumnInfo::kind);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (std::size_t i = 0; chosen[axis] == none; ++i) {
            if (i == none) {
                throw InputError("a heatmap needs two numeric columns, and there are fewer. " +
                                 inventory(columns));
            }
            if (i == chosen[1 - axis] || (i == weight && numeric > 2) ||
                columns[i].kind == ColumnKind::Other) {
                continue;
            }
            if (columns[i].kind == ColumnKind::Empty) {
                throw InputError(std::format(
                    "column {} has no values in the first rows, so name the columns with --x and --y. {}",
                    inQuotes(columns[i].name), inventory(columns)));
            }
            chosen[axis] = i;
        }
    }
    return chosen;
}

std::string columnLabel(std::span<const ColumnInfo> columns, std::size_t position) {
    const std::string& name = columns[position].name;
    return name.empty() ? std::format("column {}", position) : name;
}

} // namespace segscope::io
