#include "app/output/output.h"

#include "core/error.h"
#include "core/text.h"

#include <QSaveFile>

#include <format>

namespace segscope {
namespace {

constexpr std::array formats{
    OutputFormat{.extension = ".png", .title = "PNG figure", .picture = true, .write = writePng},
    OutputFormat{.extension = ".npy", .title = "NumPy array", .picture = false, .write = writeNpy},
};

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view cause) {
    throw InputError(std::format("{}: cannot write it: {}", printable(path.string()), cause));
}

/// What is written goes to a temporary file, which takes the name only when committed.
void open(QSaveFile& file, const InputFiles& inputs, const std::filesystem::path& path) {
    for (const std::filesystem::path& input : inputs) {
        if (std::error_code absent; std::filesystem::equivalent(input, path, absent)) {
            refuse(path, "it is the input file");
        }
    }
    file.setFileName(path);
    if (!file.open(QIODevice::WriteOnly)) {
        refuse(path, file.errorString().toStdString());
    }
}

} // namespace

Exportable exportableOf(const Result& result) {
    Array array = result.primary().histogram.shown();
    if (result.foreign && !result.binning) {
        array.shape = result.foreign->shape;
    }
    return {.array = array, .figure = [&] { return figureOf(result); }, .inputs = result.request.files()};
}

std::span<const OutputFormat> outputFormats() {
    return formats;
}

const OutputFormat& outputFormatOf(const std::filesystem::path& path) {
    for (const OutputFormat& format : formats) {
        if (equalIgnoringCase(format.extension, path.extension().string())) {
            return format;
        }
    }
    refuse(path, "segscope writes files whose names end in " + listed(formats, &OutputFormat::extension));
}

void checkOutput(const InputFiles& inputs, const std::filesystem::path& path) {
    std::ignore = outputFormatOf(path);
    checkWritable(inputs, path);
}

void checkWritable(const InputFiles& inputs, const std::filesystem::path& path) {
    QSaveFile trial;
    open(trial, inputs, path);
}

void writeAtomically(const std::filesystem::path& path, const InputFiles& inputs,
                     const std::function<bool(QIODevice&)>& write) {
    QSaveFile file;
    open(file, inputs, path);
    if (!write(file) || !file.commit()) {
        refuse(path, file.errorString().toStdString());
    }
}

void writeOutput(const Exportable& result, const std::filesystem::path& path) {
    const OutputFormat& format = outputFormatOf(path);
    writeAtomically(path, result.inputs, [&](QIODevice& file) { return format.write(result, file); });
}

} // namespace segscope
