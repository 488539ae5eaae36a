#pragma once

#include "app/figure/view.h"
#include "app/output/output_file.h"
#include "app/run/result.h"

namespace segscope {

/// A file that is being written.
struct Destination {
    OutputFile& file;
    const View& view;
    const Progress& progress;
};

struct OutputFormat {
    std::string_view extension;
    std::string_view title;
    bool picture; ///< it draws the figure
    void (*write)(const RunResult& result, const Destination& to);
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// By the extension. Throws InputError.
[[nodiscard]] const OutputFormat& outputFormatOf(const std::filesystem::path& path);

/// On failure it throws InputError. Then, and where `progress` throws, a file that was there is untouched.
void writeOutput(const RunResult& result, const View& view, const std::filesystem::path& path,
                 const Progress& progress = ignoreProgress);

// figures.cpp
void writePng(const RunResult& result, const Destination& to);
void writeSvg(const RunResult& result, const Destination& to);
void writePdf(const RunResult& result, const Destination& to);
// arrays.cpp
void writeNpy(const RunResult& result, const Destination& to);
void writeNpz(const RunResult& result, const Destination& to);
// bins_csv.cpp
void writeCsv(const RunResult& result, const Destination& to);

} // namespace segscope
