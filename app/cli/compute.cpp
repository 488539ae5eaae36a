// The commands that compute a result, write it and report it: bin, audit, op and merge.

#include "app/run/analyzer.h"

#include "app/cli/commands.h"
#include "app/cli/progress_line.h"
#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "app/run/merge.h"
#include "app/run/report.h"
#include "app/run/wording.h"
#include "core/support/text.h"
#include "gpu/device/error.h"

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

using Path = std::optional<std::filesystem::path>;

/// Before the run, so that it is not wasted.
void checkOutputs(const RunCommand& command) {
    const InputFiles inputs = command.run.request.files();
    std::vector<std::pair<std::string, std::filesystem::path>> earlier;
    const auto add = [&](std::string contents, const std::filesystem::path& path) {
        checkWritable(inputs, path);
        for (const auto& [other, otherPath] : earlier) {
            if (other != contents && isSameOutput(path, otherPath)) {
                refuseOutput(path, std::format("{} and {} name one file", other, contents));
            }
        }
        earlier.emplace_back(std::move(contents), path);
    };
    for (const auto& path : command.outputs) {
        add(std::format("-o FILE{}", outputFormatOf(path).extension), path);
    }
    for (const auto& [flag, path] : {std::pair{"--lost-rows", command.wrongedRows},
                                     {"--skipped-rows", command.skippedRows},
                                     {"--rows", command.binnedRows}}) {
        if (path) {
            add(flag, *path);
            // A saved run may be saved again in its place, and nothing else may go there.
            checkWritable(command.opened ? InputFiles{*command.opened} : InputFiles{}, *path);
        }
    }
    if ((command.skippedRows || command.binnedRows) &&
        !std::holds_alternative<FileSpec>(command.run.request.source)) {
        throw InputError(std::format("--{}rows needs a FILE", command.skippedRows ? "skipped-" : ""));
    }
    if (command.binnedRows) {
        checkRowsName(*command.binnedRows);
    }
}

RunResult runShowingProgress(const Request& request) {
    try {
        ProgressLine progress;
        return Analyzer().run(request, std::bind_front(&ProgressLine::show, &progress));
    } catch (const gpu::GpuError& error) {
        if (request.shader() != nullptr) {
            throw;
        }
        throw gpu::GpuError(std::format(
            "{}\n{} 'segscope devices' lists them, and '--engine cpu' needs none.", error.what(), gpuAdvice));
    }
}

void warn(std::string_view sentence) {
    std::cerr << "segscope: " << sentence << '\n';
}

/// Parts merge only if they have one grid.
void warnOfOwnGrid(const RunResult& part) {
    const AxisRanges& ranges = std::get<AxesSpec>(part.request.grid).range;
    bool ownRange = false;
    for (std::size_t i = 0; const Axis& axis : part.axes()) {
        if (axis.categories()) {
            warn(std::format("this part has the {} categories of its own rows, and merges only with parts "
                             "that have the same; position(COLUMN, [...]) on an integer axis fixes them",
                             "xy"[i]));
        }
        ownRange =
            ownRange || (!axis.categories() && !part.request.edges[i] && (i >= ranges.size() || !ranges[i]));
        ++i;
    }
    if (ownRange) {
        warn("this part's range is its own rows' extent; to merge it with others, give them all the same "
             "--range");
    }
}

void warnOf(const RunResult& result) {
    std::ranges::for_each(result.remarks, warn);
    if (result.device && !result.device->passedOver.empty()) {
        warn("using a software driver, since the hardware failed. " + result.device->passedOver);
    }
    if (result.device && !result.device->unfit.empty()) {
        warn("skipped what cannot run the shader. " + result.device->unfit);
    }
    if (result.request.keepsPartial && result.file) {
        warnOfOwnGrid(result);
    }
}

} // namespace

ExitStatus execute(const RunCommand& command) {
    checkOutputs(command);
    Request request = command.run.request;
    request.keepsPartial = std::ranges::any_of(command.outputs, isPartFile);
    request.needsPicture =
        std::ranges::any_of(command.outputs, [](const auto& path) { return outputFormatOf(path).picture; });
    const bool needsPoints = command.skippedRows || command.binnedRows || command.run.view.selection;
    request.batchRows = needsPoints ? 0 : std::size_t{1} << 19U;
    const RunResult result = runShowingProgress(request);
    warnOf(result);

    std::string written;
    const auto note = [&](const std::filesystem::path& path) {
        written += "Wrote " + printable(path.string()) + '\n';
    };
    if (const Path& path = command.wrongedRows; path && !whyNoWrongedRows(result.worst()).empty()) {
        warn(std::format("{} was not written, since {}", printable(path->string()),
                         whyNoWrongedRows(result.worst())));
    } else if (path) {
        writeWrongedRows(result.worst(), *path);
        note(*path);
    }
    if (const Path& path = command.skippedRows) {
        writeSkippedRows(result, *path);
        note(*path);
    }
    const std::optional<Selection>& selection = command.run.view.selection;
    if (const Path& path = command.binnedRows) {
        writeBinnedRows(result, selection, *path);
        note(*path);
    }
    for (const auto& path : command.outputs) {
        writeOutput(result, command.run.view, path);
        note(path);
    }
    Json report = command.json ? reportOf(result) : Json::Object();
    if (selection && canSelect(result)) {
        const std::int64_t selected = countSelected(result, *selection, ignoreProgress);
        report["selected"] = selected;
        std::string second;
        if (result.versus) {
            const std::int64_t others = countSelected(*result.versus, *selection, ignoreProgress);
            report["versus"]["selected"] = others;
            second = std::format(" in the first data set, and {} in the second", grouped(others));
        }
        written.insert(0, std::format("{} selected{}.\n", counted(selected, "row"), second));
    }
    std::cout << (command.json ? report.text() : summaryOf(result) + written);
    return result.worst().verdict() == Verdict::Mismatch ? ExitStatus::Disagree : ExitStatus::Done;
}

} // namespace segscope::cli
