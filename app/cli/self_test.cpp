#include "app/analysis/self_test.h"

#include "app/analysis/report.h"
#include "app/analysis/wording.h"
#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "gpu/error.h"

#include <QJsonArray>

#include <format>

namespace segscope::cli {
namespace {

/// Prints the checks as they end, or gathers them for the JSON report.
class Log {
public:
    explicit Log(bool json) : json_(json) {}

    void begin(const gpu::DeviceInfo& device) {
        device_ = reportOf(device);
        say(device.label());
        if (!device.passedOver.empty()) {
            add({.name = "the hardware opens", .failure = device.passedOver});
        }
    }

    void add(const Check& check) {
        const bool ok = check.failure.empty();
        ++(ok ? passed_ : failed_);
        QJsonObject entry = device_;
        entry["name"] = QString::fromStdString(check.name);
        entry["passed"] = ok;
        entry["seconds"] = check.seconds;
        if (!ok) {
            entry["failure"] = QString::fromStdString(check.failure);
        }
        checks_.append(entry);
        say(ok ? "  ok    " + check.name : std::format("  FAIL  {}. {}", check.name, check.failure));
    }

    void addUnavailable(const gpu::Backend& backend, const std::string& reason) {
        unavailable_.append(QJsonObject{{"backend", QString::fromUtf8(backend.name)},
                                        {"reason", QString::fromStdString(reason)}});
        say("Not tested. " + reason);
    }

    ExitStatus finish(const gpu::Kernel& kernel) {
        if (json_) {
            const char* verdict = failed_ == 0 ? "pass" : "fail";
            printJson({{"schema", reportSchema},
                       {"verdict", checks_.isEmpty() ? "unchecked" : verdict},
                       {"kernel", QString::fromUtf8(kernel.name)},
                       {"passed", passed_},
                       {"failed", failed_},
                       {"checks", checks_},
                       {"unavailable", unavailable_}});
        }
        if (checks_.isEmpty()) {
            throw gpu::GpuError(std::format("there is no GPU to test. {}", gpuAdvice));
        }
        say(std::format("{} passed, {} failed", passed_, failed_));
        return failed_ == 0 ? ExitStatus::Done : ExitStatus::Disagree;
    }

private:
    void say(std::string_view line) const {
        if (!json_) {
            std::cout << line << '\n' << std::flush;
        }
    }

    bool json_;
    QJsonObject device_;
    QJsonArray checks_;
    QJsonArray unavailable_;
    int passed_ = 0;
    int failed_ = 0;
};

} // namespace

ExitStatus execute(const SelfTestCommand& command) {
    Log log(command.json);
    for (const gpu::Backend& backend : gpu::backends()) {
        if (!command.device.allows(backend)) {
            continue;
        }
        const gpu::DeviceChoice choice{.backend = &backend, .index = command.device.index};
        Analyzer analyzer;
        try {
            analyzer.withDevice(choice, [&](const gpu::Device& device) { log.begin(device.info()); });
        } catch (const gpu::GpuError& error) {
            log.addUnavailable(backend, error.what());
            continue;
        }
        runSelfTest(analyzer, choice, *command.kernel, std::bind_front(&Log::add, &log));
    }
    return log.finish(*command.kernel);
}

} // namespace segscope::cli
