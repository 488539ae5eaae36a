#include "app/output/output.h"

#include "app/options/run_file.h"
#include "app/run/report.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace segscope {
namespace {

void writeRun(const Exportable& result, const Destination& to) {
    if (!result.run) {
        throw InputError(printable(to.file.path().string()) + ": an operator cannot be saved as a run");
    }
    to.file.append(formatRunFile(*result.run, to.file.path().parent_path()));
}

constexpr std::array formats{
    OutputFormat{.extension = ".png", .title = "PNG figure", .picture = true, .write = writePng},
    OutputFormat{.extension = ".svg", .title = "SVG figure", .picture = true, .write = writeSvg},
    OutputFormat{.extension = ".pdf", .title = "PDF figure", .picture = true, .write = writePdf},
    OutputFormat{
        .extension = ".npz", .title = "Both grids, edges and report", .picture = false, .write = writeNpz},
    OutputFormat{.extension = ".npy", .title = "The reference grid", .picture = false, .write = writeNpy},
    OutputFormat{.extension = ".csv", .title = "A row for each bin", .picture = false, .write = writeCsv},
    OutputFormat{
        .extension = ".segscope", .title = "The run, to open again", .picture = false, .write = writeRun},
};

} // namespace

const Array& Exportable::primary() const {
    const std::optional<Array>& side = reference ? reference : observed;
    if (!side) {
        throw std::logic_error("a result has no side");
    }
    return *side;
}

Exportable exportableOf(const Result& result, const View& view) {
    const auto arrayOfSide = [&](const std::optional<Side>& side) -> std::optional<Array> {
        if (!side) {
            return std::nullopt;
        }
        Array array = side->histogram.shown();
        array.shape = result.foreign && !result.binning ? result.foreign->shape : array.shape;
        array.shape.resize(result.xAlone() ? 1 : array.shape.size());
        return array;
    };
    const Run run{.request = result.request, .view = view};
    return {.reference = arrayOfSide(result.reference),
            .observed = arrayOfSide(result.observed),
            .plane = result.plane(),
            .xAlone = result.xAlone(),
            .figure = [&result, view] { return figureOf(result, view.colouring); },
            .view = view,
            .report = reportOf(result),
            .command = commandOf(run),
            .run = run,
            .inputs = result.request.files()};
}

Exportable exportableOf(const OpResult& result, std::optional<Shape> picture, const View& view,
                        std::string command, InputFiles inputs) {
    const auto arrayOfSide = [](const std::optional<OpSide>& side) {
        return side ? std::optional(side->outcome.result) : std::nullopt;
    };
    return {.reference = arrayOfSide(result.reference),
            .observed = arrayOfSide(result.observed),
            .figure =
                [&result, picture, view] {
                    return figureOf(result, picture.value(), view.colouring);
                }, // NOLINT(bugprone-unchecked-optional-access)
            .view = view,
            .report = reportOf(result),
            .command = std::move(command),
            .run = {},
            .inputs = std::move(inputs)};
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
    refuseOutput(path,
                 "segscope writes files whose names end in " + listed(formats, &OutputFormat::extension));
}

void writeOutput(const Exportable& result, const std::filesystem::path& path, const Progress& progress) {
    const OutputFormat& format = outputFormatOf(path);
    OutputFile file(path, result.inputs);
    format.write(result, {.file = file, .progress = progress});
    progress(1, 1); // the last chance to cancel
    file.commit();
}

} // namespace segscope
