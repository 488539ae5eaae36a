#include "core/io/binary_formats.h"
#include "core/support/error.h"

#include <array>
#include <format>

namespace segscope::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view tableAdvice = "Save the table as Parquet, .npy or CSV";
constexpr std::string_view unpackAdvice = "Unpack it, or pipe it in; only gzip and zstd are read as they are";
constexpr std::string_view spreadsheetAdvice = "Save a spreadsheet as CSV, and unpack other archives";

struct OtherFormat {
    std::string_view signature;
    std::string_view name;
    std::string_view advice = tableAdvice;
    bool mayStartText = false; ///< text could start like this, so the rest must look binary too
};

constexpr auto otherFormats = std::to_array<OtherFormat>({
    {"PK\3\4", "a zip archive, as .xlsx and .ods files are", spreadsheetAdvice},
    {"\xd0\xcf\x11\xe0", "an Office document such as .xls", spreadsheetAdvice},
    {"BZh", "bzip2", unpackAdvice, true},
    {"\3757zXZ", "xz", unpackAdvice},
    {"\x04\x22\x4d\x18", "LZ4", unpackAdvice},
    {"7z\xbc\xaf", "7-Zip", unpackAdvice},
    {"\x89HDF", "HDF5 or netCDF-4"},
    {"CDF", "netCDF", tableAdvice, true},
    {"ORC", "ORC", tableAdvice, true},
    {"Obj\1", "Avro"},
    {"SQLite format 3", "an SQLite database"},
    {"root\0"sv, "ROOT"},
    {"MATLAB ", "a MATLAB file", tableAdvice, true},
    {"\x80\x04\x95", "a Python pickle"},
    {"\x80\x05\x95", "a Python pickle"},
    {"\x89PNG", "a PNG image"},

    {"%PDF-", "PDF"},
    {"<stata_dta>", "a Stata file"},
    {"ply\nformat binary", "binary PLY"},
    {"FEA1", "Feather version 1", "Save it again as version 2", true},
});

} // namespace

bool looksBinary(std::string_view head) {
    // Count runs of control bytes, as a crash may pad text with zeros. One random byte in ten starts a run.
    constexpr std::size_t fewRuns = 8;
    constexpr std::size_t bytesOfTextPerRun = 200;
    std::size_t runs = 0;
    bool inRun = false;
    for (const char c : head) {
        const bool control = isControlByte(c);
        runs += control && !inRun ? 1 : 0;
        inRun = control;
    }
    return head.substr(0, 1024).find('\0') != std::string_view::npos ||
           (runs >= fewRuns && runs > head.size() / bytesOfTextPerRun);
}

void refuseOtherFormats(std::string_view head) {
    // torch.save writes a zip archive that starts with a pickle, and once wrote a pickle of this number.
    if ((head.starts_with("PK\3\4") && head.substr(0, 1024).find("/data.pkl") != std::string_view::npos) ||
        head.starts_with("\x80\x02\x8a\x0a\x6c\xfc")) {
        throw InputError(
            "it was written by torch.save, as a pickle that only Python can read. Convert it:\n"
            "  import torch, safetensors.torch as st; t = torch.load(\"FILE.pt\", map_location=\"cpu\")\n"
            "  st.save_file({k: v.contiguous().clone() for k, v in (t if isinstance(t, dict) else {\"t\": "
            "t}).items()}, \"FILE.safetensors\")");
    }
    for (const OtherFormat& format : otherFormats) {
        if (head.starts_with(format.signature) && (!format.mayStartText || looksBinary(head))) {
            throw InputError(std::format("it is in a binary format that segscope does not read: {}. {}",
                                         format.name, format.advice));
        }
    }
}

} // namespace segscope::io
