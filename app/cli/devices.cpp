#include "app/cli/commands.h"
#include "app/run/report.h"
#include "core/support/text.h"

#include <format>
#include <iostream>

namespace segscope::cli {
namespace {

std::string_view kindName(gpu::DeviceKind kind) {
    constexpr std::array names{"discrete", "hardware", "integrated", "software"};
    return names[static_cast<std::size_t>(kind)];
}

Json::Object reportOf(const gpu::BackendListing& listing) {
    Json::List devices;
    for (const gpu::DeviceInfo& device : listing.devices) {
        Json::Object entry = segscope::reportOf(device);
        entry["kind"] = kindName(device.kind);
        entry["limits"] = Json::Object{{"workgroups", device.maxGroups},
                                       {"workgroup_size", device.maxGroupSize},
                                       {"storage_bytes", device.maxStorageBytes}};
        devices.emplace_back(entry);
    }
    Json::List problems;
    for (const std::string& problem : listing.problems) {
        problems.emplace_back(problem);
    }
    return {{"backend", listing.backend->name}, {"devices", devices}, {"problems", problems}};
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
    Json::List backends;
    for (const gpu::BackendListing& listing : gpu::listBackends()) {
        if (command.json) {
            backends.emplace_back(reportOf(listing));
        } else {
            print(listing);
        }
    }
    if (command.json) {
        std::cout << Json(Json::Object{{"schema", reportSchema}, {"backends", backends}}).text();
    }
    return ExitStatus::Done;
}

} // namespace segscope::cli
