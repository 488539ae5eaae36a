#pragma once

#include "app/figure/figure.h"
#include "app/options/flags.h"
#include "app/output/output_file.h"

#include <QJsonObject>

namespace segscope {

/// What there is to write of a result, which must outlive it.
struct Exportable {
    std::optional<Array> reference;
    std::optional<Array> observed;
    const PlaneBinning* plane = nullptr;
    bool xAlone = false;
    std::function<Figure()> figure;
    View view;
    QJsonObject report;
    std::string command;    ///< that reproduces it
    std::optional<Run> run; ///< none for an operator
    InputFiles inputs;

    /// The reference, or the observed side where it ran alone.
    [[nodiscard]] const Array& primary() const;
};

[[nodiscard]] Exportable exportableOf(const Result& result, const View& view = {});
/// `picture` is needed only for a figure.
[[nodiscard]] Exportable exportableOf(const OpResult& result, std::optional<Shape> picture, const View& view,
                                      std::string command, InputFiles inputs);

/// A file that is being written.
struct Destination {
    OutputFile& file;
    const Progress& progress;
};

struct OutputFormat {
    std::string_view extension;
    std::string_view title;
    bool picture; ///< it draws the figure
    void (*write)(const Exportable& result, const Destination& to);
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// By the extension. Throws InputError.
[[nodiscard]] const OutputFormat& outputFormatOf(const std::filesystem::path& path);

/// On failure it throws InputError. Then, and where `progress` throws, a file that was there is untouched.
void writeOutput(const Exportable& result, const std::filesystem::path& path,
                 const Progress& progress = ignoreProgress);

// figures.cpp
void writePng(const Exportable& result, const Destination& to);
void writeSvg(const Exportable& result, const Destination& to);
void writePdf(const Exportable& result, const Destination& to);
// arrays.cpp
void writeNpy(const Exportable& result, const Destination& to);
void writeNpz(const Exportable& result, const Destination& to);
// bins_csv.cpp
void writeCsv(const Exportable& result, const Destination& to);

} // namespace segscope
