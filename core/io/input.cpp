#include "core/io/input.h"

#include "core/io/arrow_support.h"
#include "core/io/spool.h"

#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include <format>

namespace segscope::io {
namespace {

constexpr std::size_t pieceBytes = std::size_t{1} << 22U;

std::optional<arrow::Compression::type> compressionOf(std::string_view bytes) {
    if (bytes.starts_with("\x1f\x8b\x08")) {
        return arrow::Compression::GZIP;
    }
    // pzstd, for one, starts with a frame that is to be skipped.
    const bool skippable =
        bytes.size() >= 4 && (bytes[0] & 0xf0) == 0x50 && bytes.substr(1, 3) == "\x2a\x4d\x18";
    return skippable || bytes.starts_with("\x28\xb5\x2f\xfd") ? std::optional(arrow::Compression::ZSTD)
                                                              : std::nullopt;
}

} // namespace

ByteStream::ByteStream(MappedFile file) : file_(std::move(file)), packed_(readerOf(file_)), stream_(packed_) {
    if (const auto compression = compressionOf(file_.bytes)) {
        const auto codec = orRefuse(arrow::util::Codec::Create(*compression));
        stream_ = orRefuse(arrow::io::CompressedInputStream::Make(codec.get(), packed_));
    }
}

bool ByteStream::read(std::string& text, std::size_t size) {
    const auto piece = stream_->Read(static_cast<std::int64_t>(size));
    if (!piece.ok()) {
        throw InputError(std::format("near byte {}: it is cut short or corrupt: {}",
                                     packed_->Tell().ValueOr(0), printable(piece.status().message())));
    }
    text += std::string_view(**piece);
    return (*piece)->size() != 0;
}

void ByteStream::report(const Progress& progress) const {
    file_.release();
    progress(static_cast<std::uint64_t>(packed_->Tell().ValueOr(0)), file_.bytes.size());
}

std::string headOf(const MappedFile& file, std::size_t size) {
    std::string head;
    ByteStream(file).read(head, size);
    return head;
}

MappedFile unpacked(const MappedFile& file, const Progress& progress) {
    if (!compressionOf(file.bytes)) {
        return file;
    }
    ByteStream stream(file);
    Spool spool;
    for (std::string piece; stream.read(piece, pieceBytes); piece.clear()) {
        spool.append(piece);
        stream.report(progress);
    }
    return std::move(spool).finish();
}

} // namespace segscope::io
