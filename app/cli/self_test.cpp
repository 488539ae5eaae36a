#include "app/self_test/self_test.h"

#include "app/cli/commands.h"

#include "app/run/report.h"
#include "app/run/wording.h"
#include "core/probe/wording.h"
#include "gpu/device/error.h"

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

using segscope::reportOf;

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

    void add(Check check) {
        check.name = spelled(check.name, asFlag);
        check.failure = spelled(check.failure, asFlag);
        for (Finding& finding : check.findings) {
            finding.fix = spelled(finding.fix, asFlag);
        }
        const bool ok = check.failure.empty();
        ++(ok ? passed_ : failed_);
        Json::Object entry = device_;
        entry["name"] = check.name;
        entry["passed"] = ok;
        entry["seconds"] = check.seconds;
        if (!ok) {
            entry["failure"] = check.failure;
        }
        if (!check.note.empty()) {
            entry["note"] = check.note;
        }
        entry["diagnosis"] = reportOf(check.findings);
        if (check.inputs != 0) {
            entry["inputs"] = check.inputs;
        }
        if (check.probed) {
            addFailure(*check.probed, entry);
        }
        checks_.emplace_back(entry);
        say(ok ? "  ok    " + check.name + (check.note.empty() ? "" : ": " + check.note)
               : std::format("  FAIL  {}. {}", check.name, check.failure));
        if (constexpr std::string_view indent = "          "; !json_) {
            std::cout << (check.probed ? spelled(detailsOf(*check.probed, indent), asFlag)
                                       : segscope::summaryOf(check.findings, indent));
        }
    }

    void addUnavailable(const gpu::Backend& backend, const std::string& reason) {
        unavailable_.emplace_back(Json::Object{{"backend", backend.name}, {"reason", reason}});
        say("Not tested. " + reason);
    }

    /// `whyNoChecks` is the error where there were none.
    ExitStatus finish(const std::string& kernel, const std::string& whyNoChecks) {
        if (json_) {
            const char* verdict = failed_ == 0 ? "pass" : "fail";
            Json::Object report{
                {"schema", reportSchema},     {"verdict", checks_.empty() ? "unchecked" : verdict},
                {"kernel", kernel},           {"passed", passed_},
                {"failed", failed_},          {"checks", checks_},
                {"unavailable", unavailable_}};
            if (smallest_) {
                report["smallest_failure"] = reportOf(*smallest_);
            }
            std::cout << Json(report).text();
        }
        if (checks_.empty()) {
            throw gpu::GpuError(whyNoChecks);
        }
        if (smallest_) {
            say(std::format("The smallest failing input that was found: {}. There, {}.",
                            describe(smallest_->input), smallest_->outcome));
        }
        say(std::format("{} passed, {} failed", passed_, failed_));
        return failed_ == 0 ? ExitStatus::Done : ExitStatus::Disagree;
    }

private:
    void addFailure(const probe::Failure& failure, Json::Object& entry) {
        const auto size = [](const probe::Miss& miss) {
            return std::pair(miss.input.values.size(), miss.input.segments);
        };
        if (!failure.fatal && (!smallest_ || size(failure.smallest) < size(*smallest_))) {
            smallest_ = failure.smallest;
        }
        entry["varies"] = failure.varies;
        if (failure.trace) {
            entry["trace"] = reportOf(*failure.trace);
        }
    }

    void say(std::string_view line) const {
        if (!json_) {
            std::cout << line << '\n' << std::flush;
        }
    }

    bool json_;
    Json::Object device_;
    Json::List checks_;
    Json::List unavailable_;
    std::optional<probe::Miss> smallest_;
    int passed_ = 0;
    int failed_ = 0;
};

} // namespace

ExitStatus execute(const SelfTestCommand& command) {
    Log log(command.json);
    if (command.program) {
        runSelfTest(*command.program, command.spec, std::bind_front(&Log::add, &log));
        return log.finish(command.program->commandLine, {});
    }
    bool unsupported = false;
    for (const gpu::Backend& backend : gpu::backends()) {
        if (!command.device.allows(backend)) {
            continue;
        }
        const gpu::DeviceChoice choice{.backend = &backend, .index = command.device.index};
        Analyzer analyzer;
        std::size_t index = 0;
        try {
            analyzer.withDevice(choice, [&](const gpu::Device& device) {
                log.begin(device.info());
                index = device.info().index;
            });
        } catch (const gpu::GpuError& error) {
            log.addUnavailable(backend, error.what());
            continue;
        }
        if (const auto* shader = std::get_if<gpu::UserKernel>(&command.kernel)) {
            try {
                // On that very device, or another could earn it a pass.
                runSelfTest({.backend = &backend, .index = index}, *shader, command.spec,
                            std::bind_front(&Log::add, &log));
            } catch (const gpu::UnsupportedShader& error) {
                log.addUnavailable(backend, error.what());
                unsupported = true;
            }
        } else {
            runSelfTest(analyzer, choice, *std::get<const gpu::Kernel*>(command.kernel),
                        std::bind_front(&Log::add, &log));
        }
    }
    return log.finish(nameOf(command.kernel), unsupported
                                                  ? "no device can run the shader"
                                                  : std::format("there is no GPU to test. {}", gpuAdvice));
}

} // namespace segscope::cli
