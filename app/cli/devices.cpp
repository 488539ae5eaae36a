#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "app/run/report.h"
#include "core/support/text.h"

#include <QJsonArray>

#include <format>

namespace segscope::cli {
namespace {

std::string_view kindName(gpu::DeviceKind kind) {
    constexpr std::array names{"discrete", "hardware", "integrated", "software"};
    return names[static_cast<std::size_t>(kind)];
}

QJsonObject reportOf(const gpu::BackendListing& listing) {
    QJsonArray devices;
    for (const gpu::DeviceInfo& device : listing.devices) {
        QJsonObject entry = segscope::reportOf(device);
        entry["kind"] = QString::fromUtf8(kindName(device.kind));
        entry["limits"] = QJsonObject{{"workgroups", qint64{device.maxGroups}},
                                      {"workgroup_size", qint64{device.maxGroupSize}},
                                      {"storage_bytes", static_cast<qint64>(device.maxStorageBytes)}};
        devices.append(entry);
    }
    QJsonArray problems;
    for (const std::string& problem : listing.problems) {
        problems.append(QString::fromStdString(problem));
    }
    return {
        {"backend", QString::fromUtf8(listing.backend->name)}, {"devices", devices}, {"problems", problems}};
}

void print(const gpu::BackendListing& listing) {
    for (const gpu::DeviceInfo& device : listing.devices) {
        std::cout << std::format("{:<8}device {}: {} [{}]\n", listing.backend->name, device.index,
                                 device.name, kindName(device.kind))
                  << std::format("{:<8}at most {} workgroups of {}, and {} MiB in a buffer\n", "",
                                 grouped(device.maxGroups), grouped(device.maxGroupSize),
                                 grouped(device.maxStorageBytes >> 20U));
    }
    for (const std::string& problem : listing.problems) {
        std::cout << std::format("{:<8}{}\n", listing.backend->name, problem);
    }
}

} // namespace

ExitStatus execute(const DevicesCommand& command) {
    QJsonArray backends;
    for (const gpu::BackendListing& listing : gpu::listBackends()) {
        if (command.json) {
            backends.append(reportOf(listing));
        } else {
            print(listing);
        }
    }
    if (command.json) {
        printJson({{"schema", reportSchema}, {"backends", backends}});
    }
    return ExitStatus::Done;
}

} // namespace segscope::cli
