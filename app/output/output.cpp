#include "app/output/output.h"

#include "app/options/run_file.h"
#include "app/run/bug_report.h"
#include "core/analysis/analysis.h"
#include "core/parts/part_file.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

void writeRun(const RunResult& result, const Destination& to) {
    if (result.isOperator() || !result.problem) {
        throw InputError(std::format("{}: {} cannot be saved as a run", printable(to.file.path().string()),
                                     result.problem ? "an operator" : "a merge"));
    }
    to.file.append(formatRunFile({.request = result.request, .view = to.view}, to.file.path().parent_path()));
}

void writePart(const RunResult& result, const Destination& to) {
    if (result.versus) {
        refuseOutput(to.file.path(), "a comparison of two data sets has no partial result");
    }
    if (result.primary().answer.partial || !result.problem) {
        to.file.append(formatPart(partOf(result, result.labels)));
        return;
    }
    // Its cells have been rounded, so the rows are binned again.
    result.checkUnchanged();
    const StageProgress progress = [&](std::string_view /*stage*/, std::uint64_t done, std::uint64_t total) {
        to.progress(done, total);
    };
    to.file.append(formatPart(
        partOf(analyze(*result.problem, {}, {.keepsPartial = true, .progress = progress}), result.labels)));
    result.checkUnchanged();
}

void writeBugReport(const RunResult& result, const Destination& to) {
    to.file.append(bugReportOf(result, commandOf({.request = result.request, .view = to.view}), to.progress));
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
        .extension = ".md", .title = "A bug report in Markdown", .picture = false, .write = writeBugReport},
    OutputFormat{
        .extension = ".segscope", .title = "The run, to open again", .picture = false, .write = writeRun},
    OutputFormat{.extension = ".segpart",
                 .title = "An exact partial result, to merge",
                 .picture = false,
                 .write = writePart},
};

} // namespace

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

void writeOutput(const RunResult& result, const View& view, const std::filesystem::path& path,
                 const Progress& progress) {
    const OutputFormat& format = outputFormatOf(path);
    OutputFile file(path, result.request.files());
    format.write(result, {.file = file, .view = view, .progress = progress});
    progress(1, 1); // the last chance to cancel
    file.commit();
}

} // namespace segscope
