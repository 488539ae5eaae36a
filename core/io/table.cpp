#include "core/io/table.h"

#include "core/io/spool.h"

#include <algorithm>

namespace segscope::io {
namespace {

/// Lays rows one after another. A row that is left out would shift the rest against another array, so every
/// flaw is an error.
class ArrayCollector final : public TableSink {
public:
    void append(const Batch& batch) override {
        const std::span<const Values> columns = batch.numbers;
        const std::size_t bytes = formatOf(columns[0].type).bytes();
        piece_.resize(columns[0].count * columns.size() * bytes);
        withElementType(columns[0].type, [&]<ElementType Type> {
            for (std::size_t column = 0; column < columns.size(); ++column) {
                for (std::size_t row = 0; row < columns[0].count; ++row) {
                    std::memcpy(&piece_[(row * columns.size() + column) * bytes],
                                columns[column].data + row * bytes, formatOf(Type).bytes());
                }
            }
        });
        spool_.append(std::span(piece_));
    }

    void remark(const Remark& remark) override {
        if (remark.flaw) {
            throw InputError(remark.message());
        }
    }

    void restart() override { spool_.truncate(0); }

    [[nodiscard]] MappedFile finish() && { return std::move(spool_).finish(); }

private:
    Spool spool_;
    std::vector<std::byte> piece_;
};

} // namespace

StoredArray Table::array(const std::optional<std::string>& key, const Progress& progress) {
    const std::span<const ColumnInfo> all = columns();
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; !key && i < all.size(); ++i) {
        if (all[i].kind != ColumnKind::Other) {
            positions.push_back(i);
        }
    }
    if (key) {
        positions = {findColumn(all, *key)};
    }
    // Named columns are separate arrays; unnamed or numbered columns form one matrix.
    const bool named = std::ranges::any_of(positions, [&](std::size_t i) {
        return all[i].name.find_first_not_of("0123456789") != std::string::npos;
    });
    if (positions.empty() || (named && positions.size() > 1)) {
        throw InputError("name a column of numbers, as in FILE:name. " + inventory(all));
    }
    const ElementType first = all[positions[0]].type;
    const bool alike = std::ranges::all_of(positions, [&](std::size_t i) { return all[i].type == first; });
    const ElementType type = alike ? first : ElementType::Float64;

    ArrayCollector collector;
    const TextSummary summary = read({.numbers = positions, .type = type}, collector, progress);
    const MappedFile file = std::move(collector).finish();
    const std::uint64_t rows = file.bytes.size() / formatOf(type).bytes() / positions.size();
    StoredArray result =
        packedArray(file, numberTypeOf(type),
                    positions.size() == 1 ? Dimensions{rows} : Dimensions{rows, positions.size()});
    result.whole = summary.whole;
    return result;
}

} // namespace segscope::io
