#include "gpu/device/backend.h"

#include "core/support/named.h"
#include "gpu/device/error.h"

#include <array>

namespace segscope::gpu {
namespace {

std::unique_ptr<Driver> notOnLinux() {
    throw GpuError("not available on Linux");
}

constexpr std::array table{
    Backend{.name = "vulkan", .title = "Vulkan", .load = loadVulkan, .built = true},
    Backend{.name = "opengl", .title = "OpenGL", .load = loadOpenGl, .built = true},
    Backend{.name = "d3d11", .title = "Direct3D 11", .load = notOnLinux, .built = false},
    Backend{.name = "d3d12", .title = "Direct3D 12", .load = notOnLinux, .built = false},
    Backend{.name = "metal", .title = "Metal", .load = notOnLinux, .built = false},
};

} // namespace

std::span<const Backend> backends() {
    return table;
}

const Backend* findBackend(std::string_view name) {
    return equalIgnoringCase(name, "auto") ? nullptr : &findNamed(table, name, "backend");
}

} // namespace segscope::gpu
