#include "app/options/kernel_values.h"

#include "app/options/values.h"
#include "core/support/text.h"

#include <QRegularExpression>

#include <format>

namespace segscope {
namespace {

/// The parts between matches of a pattern, each cut in two at its first `mark`.
std::vector<std::pair<std::string, Flag>> itemsOf(std::string_view text, const char* between, QChar mark) {
    std::vector<std::pair<std::string, Flag>> items;
    for (const QString& item :
         QString::fromUtf8(text).split(QRegularExpression(QString::fromUtf8(between)))) {
        items.emplace_back(item.section(mark, 0, 0).trimmed().toStdString(),
                           item.contains(mark) ? Flag(item.section(mark, 1).trimmed().toStdString())
                                               : std::nullopt);
    }
    return items;
}

Flag withCommas(const auto& items, const auto& textOf) {
    Flag text;
    for (const auto& item : items) {
        text = (text ? *text + ',' : "") + textOf(item);
    }
    return text;
}

std::uint32_t parsePositive(std::string_view text, std::string_view field) {
    const std::uint64_t count = parseCount(text, field);
    if (count == 0 || count > probe::maxValues) {
        refuseValue(text, field, "from 1 to 2^25");
    }
    return static_cast<std::uint32_t>(count);
}

} // namespace

gpu::Assignments parseBindings(std::string_view text, std::string_view field) {
    gpu::Assignments bindings;
    for (const auto& [role, place] : itemsOf(text, ",", u'=')) {
        if (std::ranges::count(gpu::roleNames, role) == 0 || !place || place->empty() ||
            !bindings.emplace(role, *place).second) {
            refuseValue(text, field, "a list such as ids=2,values=1,bins=0");
        }
    }
    return bindings;
}

gpu::Assignments parseDefines(std::string_view text, std::string_view field) {
    gpu::Assignments defines;
    for (const auto& [name, value] : itemsOf(text, R"(;|,(?=\s*[\w.]+=))", u'=')) {
        if (name.empty() || printable(value.value_or("")) != value.value_or("")) {
            refuseValue(text, field, "NAME=VALUE");
        }
        defines[name] = value.value_or("1");
    }
    return defines;
}

Flag assignmentsText(const gpu::Assignments& assignments) {
    return withCommas(assignments, [](const auto& each) { return each.first + '=' + each.second; });
}

std::vector<gpu::GroupCount> parseGroups(std::string_view text, std::string_view field) {
    std::vector<gpu::GroupCount> groups;
    for (const auto& [first, divisor] : itemsOf(text, "[,x]", u'/')) {
        const auto* size = std::ranges::find(gpu::sizeNames, first);
        if (groups.size() == 3 || (size == gpu::sizeNames.end() && (divisor || !numberIn(first)))) {
            refuseValue(
                text, field,
                "a number of groups for each axis, such as 64 or count/256,features/32; the sizes are " +
                    listed(gpu::sizeNames));
        }
        groups.push_back(size == gpu::sizeNames.end()
                             ? gpu::GroupCount{.number = parsePositive(first, field)}
                             : gpu::GroupCount{.of = static_cast<gpu::Size>(size - gpu::sizeNames.begin()),
                                               .number = parsePositive(divisor.value_or("1"), field)});
    }
    return groups;
}

Flag groupsText(std::span<const gpu::GroupCount> groups) {
    return withCommas(groups, [](const gpu::GroupCount& each) {
        return each.of ? std::format("{}/{}", gpu::sizeNames[static_cast<std::size_t>(*each.of)], each.number)
                       : std::to_string(each.number);
    });
}

std::vector<probe::Features> parseFeatures(std::string_view text, std::string_view field) {
    std::vector<probe::Features> features;
    for (const std::string_view part : splitAt(text, ",")) {
        features.push_back(equalIgnoringCase(trimmed(part), "none") ? probe::Features()
                                                                    : parsePositive(part, field));
    }
    return features;
}

Flag featuresText(std::span<const probe::Features> features) {
    return withCommas(features, [](probe::Features each) { return each ? std::to_string(*each) : "none"; });
}

probe::Counts parseCounts(std::string_view text, std::string_view field) {
    const std::vector<std::string_view> ends = splitAt(text, ",");
    if (ends.size() > 2) {
        refuseValue(text, field, "a number, or LEAST,MOST");
    }
    return {.least = parseCount(ends.front(), field), .most = parseCount(ends.back(), field)};
}

NumberType parseNumberType(std::string_view text, std::string_view field) {
    const std::optional<NumberType> type = numberTypeNamed(trimmed(text));
    if (!type || type->complex || type->kind == NumberType::Kind::Bool) {
        refuseValue(text, field, "a type such as float32, bfloat16 or int64");
    }
    return *type;
}

NumberType parseIdType(std::string_view text, std::string_view field) {
    const NumberType type = parseNumberType(text, field);
    if (type.isFloat()) {
        refuseValue(text, field, "a type of integers");
    }
    return type;
}

} // namespace segscope
