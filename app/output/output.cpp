#include "app/output/output.h"

#include "core/error.h"
#include "core/text.h"

#include <QSaveFile>

#include <format>

namespace segscope {
namespace {

constexpr std::array formats{
    OutputFormat{.extension = ".png", .title = "PNG figure", .write = writePng},
    OutputFormat{.extension = ".npy", .title = "NumPy array of counts", .write = writeNpy},
};

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view cause) {
    throw InputError(std::format("{}: cannot write it: {}", printable(path.string()), cause));
}

const OutputFormat& formatOf(const std::filesystem::path& path) {
    for (const OutputFormat& format : formats) {
        if (equalIgnoringCase(format.extension, path.extension().string())) {
            return format;
        }
    }
    refuse(path, "segscope writes files whose names end in " + listed(formats, &OutputFormat::extension));
}

/// What is written goes to a temporary file, which takes the name only when committed.
void open(QSaveFile& file, const Request& request, const std::filesystem::path& path) {
    std::error_code absent;
    const auto* input = std::get_if<FileSpec>(&request.source);
    if (input != nullptr && std::filesystem::equivalent(input->path, path, absent)) {
        refuse(path, "it is the input file");
    }
    file.setFileName(path);
    if (!file.open(QIODevice::WriteOnly)) {
        refuse(path, file.errorString().toStdString());
    }
}

} // namespace

std::span<const OutputFormat> outputFormats() {
    return formats;
}

void checkOutput(const Request& request, const std::filesystem::path& path) {
    std::ignore = formatOf(path);
    QSaveFile trial;
    open(trial, request, path);
}

void writeOutput(const Result& result, const std::filesystem::path& path) {
    const OutputFormat& format = formatOf(path);
    QSaveFile file;
    open(file, result.request, path);
    if (!format.write(result, file) || !file.commit()) {
        refuse(path, file.errorString().toStdString());
    }
}

} // namespace segscope
