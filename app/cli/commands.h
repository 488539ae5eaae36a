#pragma once

#include "app/analysis/op_result.h"

#include <QSize>

/// What the command line can ask for. The commands write to standard output, and throw InputError or
/// GpuError.
namespace segscope::cli {

enum class ExitStatus : std::uint8_t { Done = 0, Disagree = 1, BadInput = 2, NoGpu = 3 };

struct WindowCommand {
    Request request;
};

struct Reporting {
    std::vector<std::filesystem::path> outputs;
    bool json = false;
};

struct BinCommand {
    Request request; ///< also that of an audit
    Reporting reporting;
    std::optional<std::filesystem::path> wrongedRows;
};

struct OpCommand {
    OpRequest request;
    std::vector<std::filesystem::path> inputs;
    QSize picture; ///< valid wherever an output is one
    Reporting reporting;
};

struct SelfTestCommand {
    gpu::DeviceChoice device;
    Subject kernel = &gpu::exactKernel();
    bool json = false;
};

struct DevicesCommand {
    bool json = false;
};

/// --help, --version or kernel-template.
struct PrintCommand {
    std::string text;
};

using Command =
    std::variant<WindowCommand, BinCommand, OpCommand, SelfTestCommand, DevicesCommand, PrintCommand>;

/// `arguments` leaves out the program's name.
[[nodiscard]] Command parseArguments(std::vector<std::string> arguments);

[[nodiscard]] ExitStatus execute(const BinCommand& command);
[[nodiscard]] ExitStatus execute(const OpCommand& command);
[[nodiscard]] ExitStatus execute(const SelfTestCommand& command);
[[nodiscard]] ExitStatus execute(const DevicesCommand& command);

} // namespace segscope::cli
