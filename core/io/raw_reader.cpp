#include "core/io/raw_reader.h"

#include "core/support/text.h"

#include <format>

namespace segscope::io {

std::optional<RawLayout> parseRawLayout(std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) {
        const auto type = numberTypeNamed(text);
        return type ? std::optional(RawLayout{.type = *type}) : std::nullopt;
    }
    const std::string_view before = text.substr(0, cross);
    const std::string_view after = text.substr(cross + 1);
    const std::optional<std::uint32_t> rows = parseWhole<std::uint32_t>(before);
    const std::optional<std::uint32_t> columns = parseWhole<std::uint32_t>(after);
    const auto type = numberTypeNamed(rows ? after : before);
    if (!type || rows.value_or(columns.value_or(0)) == 0) {
        return std::nullopt;
    }
    return RawLayout{.type = *type, .rows = rows, .columns = columns};
}

StoredArray rawArray(const MappedFile& file, const RawLayout& layout) {
    const std::uint64_t across = layout.rows.value_or(layout.columns.value_or(1));
    const std::uint64_t unit = across * layout.type.bytes;
    const std::uint64_t size = file.bytes.size();
    if (size % unit != 0) {
        throw InputError(std::format(
            "its {} are no multiple of {}, the size of {} {}; it is cut short, or of another type",
            counted(size, "byte"), grouped(unit), grouped(across), layout.type.name()));
    }
    Dimensions shape{size / unit};
    if (layout.rows || layout.columns) {
        shape.insert(layout.rows ? shape.begin() : shape.end(), across);
    }
    return packedArray(file, layout.type, shape);
}

} // namespace segscope::io
