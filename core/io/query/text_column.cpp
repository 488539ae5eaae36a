#include "core/io/query/text_column.h"

#include "core/io/arrow_support.h"
#include "core/io/csv_number.h"

#include <arrow/compute/cast.h>

namespace segscope::io {

Cells TextColumn::chunk(std::size_t index) const {
    const std::string_view own = codes.bytes.substr(index * chunkRows * 2, chunkRows * 2);
    const auto* header = reinterpret_cast<const std::int64_t*>(words.bytes.data() + starts[index]);
    const std::int64_t count = header[0];
    const std::int64_t* offsets = header + 1;
    std::string valid(static_cast<std::size_t>(count + 7) / 8, '\xff');
    valid[0] = '\xfe';
    const auto dictionary = std::make_shared<arrow::LargeStringArray>(
        count, arrow::Buffer::Wrap(offsets, count + 1),
        arrow::Buffer::Wrap(reinterpret_cast<const char*>(offsets + count + 1), offsets[count]),
        arrow::Buffer::FromString(std::move(valid)));
    return std::make_shared<arrow::DictionaryArray>(
        arrow::dictionary(arrow::uint16(), arrow::large_utf8()),
        std::make_shared<arrow::UInt16Array>(std::ssize(own) / 2, std::make_shared<arrow::Buffer>(own)),
        dictionary);
}

void TextColumnBuilder::append(const Cells& cells, bool ofTextFile) {
    const bool isText = arrow::is_base_binary_like(cells->type_id()) || cells->type_id() == arrow::Type::NA;
    const Cells bytes = orRefuse(arrow::compute::Cast(
        isText ? *cells : *orRefuse(arrow::compute::Cast(*cells, arrow::utf8())), arrow::binary()));
    const auto& texts = static_cast<const arrow::BinaryArray&>(*bytes);
    for (std::int64_t row = 0; row < texts.length(); ++row) {
        open_.codes.push_back(texts.IsNull(row) ? 0 : codeOf(texts.GetView(row), ofTextFile));
        if (open_.codes.size() == chunkRows) {
            closeChunk();
        }
    }
}

std::uint16_t TextColumnBuilder::codeOf(std::string_view text, bool ofTextFile) {
    if (const auto found = open_.known.find(text); found != open_.known.end()) {
        return found->second;
    }
    std::uint16_t code = 0;
    if (!ofTextFile || !isMissingCell(text)) {
        code = static_cast<std::uint16_t>(open_.offsets.size() - 1);
        open_.bytes += asUtf8(std::string(ofTextFile ? trimmed(text) : text));
        open_.offsets.push_back(std::ssize(open_.bytes));
    }
    open_.known.emplace(text, code);
    return code;
}

void TextColumnBuilder::closeChunk() {
    starts_.push_back(words_.size());
    const std::int64_t count = std::ssize(open_.offsets) - 1;
    words_.append(std::span(&count, 1));
    words_.append(std::span(open_.offsets));
    open_.bytes.resize((open_.bytes.size() + 7) / 8 * 8); // so that the next chunk's numbers are aligned
    words_.append(open_.bytes);
    codes_.append(std::span(open_.codes));
    open_ = {};
    open_.index = starts_.size();
}

void TextColumnBuilder::rewind() {
    open_ = remembered_;
    if (open_.index < starts_.size()) {
        words_.truncate(starts_[open_.index]);
        codes_.truncate(open_.index * chunkRows * 2);
        starts_.resize(open_.index);
    }
}

TextColumn TextColumnBuilder::finish() && {
    closeChunk();
    return {.codes = std::move(codes_).finish(),
            .words = std::move(words_).finish(),
            .starts = std::move(starts_)};
}

} // namespace segscope::io
