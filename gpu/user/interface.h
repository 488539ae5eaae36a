#pragma once

#include <cstdint>
#include <filesystem>

namespace segscope::gpu {

/// A shader of the user's. resources/kernel_template.comp describes what it must declare.
struct UserKernel {
    std::filesystem::path path;
    double timeLimit = 10; ///< seconds for a dispatch

    bool operator==(const UserKernel&) const = default;
};

enum class Scalar : std::uint8_t { Absent, Int, Uint, Float };

/// What a shader has declared.
struct Interface {
    std::uint32_t groupSize = 1;
    Scalar values = Scalar::Absent;
    Scalar bins = Scalar::Absent;
};

} // namespace segscope::gpu
