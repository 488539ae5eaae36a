#include "core/io/encoding.h"

#include "core/io/input.h"
#include "core/io/spool.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <unicode/ucnv.h>

#include <format>

namespace segscope::io {
namespace {

icu::LocalUConverterPointer converterFor(const std::string& name) {
    UErrorCode error = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &error));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
    if (name.empty() || U_FAILURE(error) != 0) {
        throw InputError(
            std::format("there is no encoding {}; Excel's are utf-16 and windows-1252", inQuotes(name)));
    }
    return converter;
}

} // namespace

void checkEncoding(const std::string& name) {
    std::ignore = converterFor(name);
}

MappedFile decoded(const MappedFile& file, const std::string& encoding, const Progress& progress) {
    constexpr std::size_t bytesAtOnce = std::size_t{1} << 18U;
    const icu::LocalUConverterPointer from = converterFor(encoding);
    const icu::LocalUConverterPointer to = converterFor("utf-8");
    std::array<UChar, 1024> pivot{};
    UChar* pivotRead = pivot.data();
    UChar* pivotWritten = pivot.data();
    std::string text(8 * bytesAtOnce, '\0'); // more than any encoding grows to
    ByteStream stream(file);
    Spool spool;
    std::int64_t line = 1;
    for (bool more = true; more;) {
        std::string piece;
        more = stream.read(piece, bytesAtOnce);
        const char* source = piece.data();
        char* end = text.data();
        UErrorCode error = U_ZERO_ERROR;
        ucnv_convertEx(to.getAlias(), from.getAlias(), &end, text.data() + text.size(), &source,
                       piece.data() + piece.size(), pivot.data(), &pivotRead, &pivotWritten,
                       pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/more ? 0 : 1, &error);
        line += std::count(text.data(), end, '\n');
        if (U_FAILURE(error) != 0) {
            throw InputError(
                std::format("line {}: it is cut short, or is not {}", line, printable(encoding)));
        }
        spool.append(std::string_view(text.data(), end));
        stream.report(progress);
    }
    return std::move(spool).finish();
}

} // namespace segscope::io
