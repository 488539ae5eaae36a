#include "app/cli/commands.h"
#include "app/run/report.h"
#include "core/support/text.h"

#include <QThread>

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

constexpr std::string_view benchLine = "{:<13}{:>11}  {:<19}{:>10}{:>10}{:>10}{:>11}{:>10}{:>10}{:>10}{}\n";

void printTiming(const Timing& timing) {
    const auto cell = [&](std::string_view stage) {
        const auto found =
            std::ranges::find(timing.seconds, stage, &std::pair<std::string_view, double>::first);
        return found == timing.seconds.end() ? "" : std::format("{:.1f}", 1000 * found->second);
    };
    const Shape shape = timing.shape;
    std::cout << std::format(
                     benchLine, timing.work,
                     shape.ny() == 1 ? grouped(shape.nx()) : std::format("{}x{}", shape.nx(), shape.ny()),
                     std::format("{} {}{}", timing.engine, timing.variant, timing.kept ? ", kept" : ""),
                     cell("generate"), cell("upload"), cell("bin"), cell("read back"), cell("host"),
                     cell("all"),
                     grouped(
                         std::llround(static_cast<double>(timing.rows) / timing.seconds.back().second / 1e6)),
                     timing.correct ? "" : "  WRONG RESULT")
              << std::flush;
}

void appendTiming(Json::List& results, const Timing& timing) {
    for (const auto& [stage, seconds] : timing.seconds) {
        Json::Object entry{{"work", timing.work},
                           {"rows", timing.rows},
                           {"bins", Json::List{timing.shape.nx(), timing.shape.ny()}},
                           {"engine", timing.engine},
                           {"stage", stage},
                           {"seconds", seconds},
                           {"correct", timing.correct}};
        if (!timing.variant.empty()) {
            entry["variant"] = timing.variant;
            entry["kept"] = timing.kept;
        }
        results.emplace_back(entry);
    }
}

} // namespace

ExitStatus execute(const BenchCommand& command) {
    const BenchRequest& bench = command.request;
    const int threads = QThread::idealThreadCount();
    Json::Object report{{"schema", reportSchema}, {"runs", bench.runs}, {"threads", threads}};
    std::string heading = std::format("CPU     {}\n", counted(threads, "thread"));
    Analyzer analyzer;
    if (bench.request.engines != Engines::Cpu) {
        analyzer.withDevice(bench.request.device, [&](const gpu::Device& device) {
            report["device"] = segscope::reportOf(device.info());
            heading += std::format("GPU     {}\n", device.info().label());
        });
    }
    Json::List results;
    bool correct = true;
    runBench(analyzer, bench, [&](const Timing& timing) {
        if (!command.json && results.empty()) {
            std::cout
                << std::format(
                       "{}Times   ms for {}, the median of {} after a warm-up; every result is checked\n\n",
                       heading, counted(timing.rows, "row"), counted(bench.runs, "run"))
                << std::format(benchLine, "work", "bins", "engine", "generate", "upload", "bin", "read back",
                               "host", "all", "M rows/s", "");
        }
        if (!command.json) {
            printTiming(timing);
        }
        appendTiming(results, timing);
        correct = correct && timing.correct;
    });
    if (command.json) {
        report["verdict"] = correct ? "pass" : "fail";
        report["results"] = results;
        std::cout << Json(report).text();
    } else if (bench.request.engines != Engines::Cpu) {
        std::cout << "\n'kept' rows are on the device already. 'host' is the part of 'all' in which the "
                     "device was idle, by its own\ntimestamps. The reading of a file is not timed.\n";
    }
    return correct ? ExitStatus::Done : ExitStatus::Disagree;
}

} // namespace segscope::cli
