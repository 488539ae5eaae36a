#pragma once

#include "app/figure/figure.h"
#include "app/run/flags.h"

#include <QJsonObject>

class QIODevice;

namespace segscope {

/// The files that a result was made from, which no output may replace.
using InputFiles = std::vector<std::filesystem::path>;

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
    QIODevice& file;
    const std::filesystem::path& path;
    const Progress& progress;
};

struct OutputFormat {
    std::string_view extension;
    std::string_view title;
    bool picture; ///< it draws the figure
    bool (*write)(const Exportable& result, const Destination& to);
};

[[nodiscard]] std::span<const OutputFormat> outputFormats();

/// By the extension. Throws InputError.
[[nodiscard]] const OutputFormat& outputFormatOf(const std::filesystem::path& path);

/// Throws InputError where `writeOutput` is sure to fail, so that a long run is not wasted.
void checkOutput(const InputFiles& inputs, const std::filesystem::path& path);
/// Likewise, whatever the extension.
void checkWritable(const InputFiles& inputs, const std::filesystem::path& path);

/// On failure it throws InputError. Then, and where `progress` throws, a file that was there is untouched.
void writeOutput(const Exportable& result, const std::filesystem::path& path,
                 const Progress& progress = ignoreProgress);
/// Likewise. `write` tells whether it succeeded.
void writeAtomically(const std::filesystem::path& path, const InputFiles& inputs,
                     const std::function<bool(QIODevice&)>& write);

// figures.cpp
[[nodiscard]] bool writePng(const Exportable& result, const Destination& to);
[[nodiscard]] bool writeSvg(const Exportable& result, const Destination& to);
[[nodiscard]] bool writePdf(const Exportable& result, const Destination& to);
// arrays.cpp
[[nodiscard]] bool writeNpy(const Exportable& result, const Destination& to);
[[nodiscard]] bool writeNpz(const Exportable& result, const Destination& to);
// bins_csv.cpp
[[nodiscard]] bool writeCsv(const Exportable& result, const Destination& to);

} // namespace segscope
