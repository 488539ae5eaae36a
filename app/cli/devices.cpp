#include "app/analysis/report.h"
#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "core/text.h"

#include <QJsonArray>

#include <format>

namespace segscope::cli {
namespace {

std::string_view kindName(gpu::DeviceKind kind) {
    constexpr std::array names{"discrete", "hardware", "integrated", "software"};
    return names[static_cast<std::size_t>(kind)];
}

QJsonObject reportOf(const gpu::BackendSurvey& survey) {
    QJsonArray devices;
    for (const gpu::DeviceInfo& device : survey.devices) {
        QJsonObject entry = segscope::reportOf(device);
        entry["kind"] = QString::fromUtf8(kindName(device.kind));
        entry["limits"] = QJsonObject{{"workgroups", qint64{device.maxGroups}},
                                      {"workgroup_size", qint64{device.maxGroupSize}},
                                      {"storage_bytes", static_cast<qint64>(device.maxStorageBytes)}};
        devices.append(entry);
    }
    QJsonArray problems;
    for (const std::string& problem : survey.problems) {
        problems.append(QString::fromStdString(problem));
    }
    return {
        {"backend", QString::fromUtf8(survey.backend->name)}, {"devices", devices}, {"problems", problems}};
}

void print(const gpu::BackendSurvey& survey) {
    for (const gpu::DeviceInfo& device : survey.devices) {
        std::cout << std::format("{:<8}device {}: {} [{}]\n", survey.backend->name, device.index, device.name,
                                 kindName(device.kind))
                  << std::format("{:<8}at most {} workgroups of {}, and {} MiB in a buffer\n", "",
                                 grouped(device.maxGroups), grouped(device.maxGroupSize),
                                 grouped(device.maxStorageBytes >> 20U));
    }
    for (const std::string& problem : survey.problems) {
        std::cout << std::format("{:<8}{}\n", survey.backend->name, problem);
    }
}

} // namespace

ExitStatus execute(const DevicesCommand& command) {
    QJsonArray backends;
    for (const gpu::BackendSurvey& survey : gpu::surveyBackends()) {
        if (command.json) {
            backends.append(reportOf(survey));
        } else {
            print(survey);
        }
    }
    if (command.json) {
        printJson({{"schema", reportSchema}, {"backends", backends}});
    }
    return ExitStatus::Done;
}

} // namespace segscope::cli
