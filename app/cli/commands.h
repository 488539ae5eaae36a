#pragma once

#include "app/bench/bench.h"
#include "app/options/flags.h"
#include "app/run/examples.h"
#include "app/self_test/program_kernel.h"
#include "core/probe/spec.h"

/// What the command line can ask for. The commands write to standard output, and throw InputError or
/// GpuError.
namespace segscope::cli {

enum class ExitStatus : std::uint8_t { Done = 0, Disagree = 1, BadInput = 2, NoGpu = 3, InternalError = 4 };

struct Failure {
    ExitStatus status;
    std::string message;
};

/// What to tell the user of the exception that is being handled.
[[nodiscard]] Failure currentFailure();

struct WindowCommand {
    Run run;
    std::optional<std::filesystem::path> opened; ///< for the list of recent files
};

/// bin, audit, op or merge.
struct RunCommand {
    Run run;
    std::vector<std::filesystem::path> outputs;
    std::optional<std::filesystem::path> wrongedRows;
    std::optional<std::filesystem::path> skippedRows;
    std::optional<std::filesystem::path> binnedRows;

    std::optional<std::filesystem::path> opened; ///< FILE as it was typed, which may be a saved run
    bool json = false;
};

struct SelfTestCommand {
    gpu::DeviceChoice device;
    SubjectSpec kernel = &gpu::exactKernel();
    std::optional<ProgramKernel> program{}; ///< in place of the device and the kernel
    probe::Spec spec{};                     ///< but a shader declares its own types
    bool json = false;
};

struct BenchCommand {
    BenchRequest request;
    bool json = false;
};

struct DevicesCommand {
    bool json = false;
};

struct ColumnsCommand {
    FileSpec file;
    bool json = false;
};

struct ExampleCommand {
    const Example& example;
    std::filesystem::path output;
};

/// --help, --version or kernel-template.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<WindowCommand, RunCommand, SelfTestCommand, BenchCommand, DevicesCommand,
                             ColumnsCommand, ExampleCommand, PrintCommand>;

/// `arguments` leaves out the program's name.
[[nodiscard]] Command parseArguments(std::vector<std::string> arguments);

/// The arguments that only `bench` has, as typed.
struct BenchFlags {
    Flag runs;
    std::vector<std::string> works;
};

/// `request` is what `flags` ask for. Throws InputError.
[[nodiscard]] BenchRequest benchFrom(const Request& request, const Flags& flags, const BenchFlags& own);

/// The arguments that only `self-test` has, as typed.
struct ProbeFlags {
    Flag command;
    Flag reduce;
    Flag rows;
    Flag segments;
    Flag badIds;
    Flag empty;
    Flag seed;
    bool sortedIds = false;
};

/// Throws InputError.
[[nodiscard]] SelfTestCommand selfTestFrom(Flags flags, const ProbeFlags& own);

/// A result for a person at a terminal: what was binned, the ledgers side by side, and the verdict.
[[nodiscard]] std::string summaryOf(const RunResult& result);

[[nodiscard]] ExitStatus execute(const RunCommand& command);
[[nodiscard]] ExitStatus execute(const SelfTestCommand& command);
[[nodiscard]] ExitStatus execute(const BenchCommand& command);
[[nodiscard]] ExitStatus execute(const DevicesCommand& command);
[[nodiscard]] ExitStatus execute(const ColumnsCommand& command);
[[nodiscard]] ExitStatus execute(const ExampleCommand& command);

} // namespace segscope::cli
