#pragma once

#include "app/analysis/result.h"

class QIODevice;

namespace segscope {

struct OutputFormat {
    std::string_view extension;
    std::string_view title;
    bool (*write)(const Result& result, QIODevice& file);
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// Throws InputError where `writeOutput` is sure to fail, so that a long run is not wasted.
void checkOutput(const Request& request, const std::filesystem::path& path);

/// Writes the format that the extension names. On failure it throws InputError, and a file that was there
/// is untouched.
void writeOutput(const Result& result, const std::filesystem::path& path);

[[nodiscard]] bool writePng(const Result& result, QIODevice& file);
[[nodiscard]] bool writeNpy(const Result& result, QIODevice& file);

} // namespace segscope
