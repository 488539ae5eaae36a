#pragma once

#include "app/figure/figure.h"

class QIODevice;

namespace segscope {

/// The files that a result was made from, which no output may replace.
using InputFiles = std::vector<std::filesystem::path>;

/// What there is to write of a result, which must outlive it.
struct Exportable {
    Array array;
    std::function<Figure()> figure;
    InputFiles inputs;
};

[[nodiscard]] Exportable exportableOf(const Result& result);

struct OutputFormat {
    std::string_view extension;
    std::string_view title;
    bool picture; ///< it draws the figure
    bool (*write)(const Exportable& result, QIODevice& file);
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// By the extension. Throws InputError.
[[nodiscard]] const OutputFormat& outputFormatOf(const std::filesystem::path& path);

/// Throws InputError where `writeOutput` is sure to fail, so that a long run is not wasted.
void checkOutput(const InputFiles& inputs, const std::filesystem::path& path);

/// Likewise, whatever the extension.
void checkWritable(const InputFiles& inputs, const std::filesystem::path& path);

/// `write` tells whether it succeeded. As `writeOutput` otherwise.
void writeAtomically(const std::filesystem::path& path, const InputFiles& inputs,
                     const std::function<bool(QIODevice&)>& write);

/// On failure it throws InputError, and a file that was there is untouched.
void writeOutput(const Exportable& result, const std::filesystem::path& path);

[[nodiscard]] bool writePng(const Exportable& result, QIODevice& file);
[[nodiscard]] bool writeNpy(const Exportable& result, QIODevice& file);

} // namespace segscope
