#pragma once

#include "core/probe/case.h"

#include <filesystem>
#include <map>

namespace segscope::gpu {

/// What a shader can be told of a dispatch. `Values` is the rows times the features.
enum class Size : std::uint8_t { Count, Segments, Features, Values };
inline constexpr std::array<std::string_view, 4> sizeNames{"count", "segments", "features", "values"};

/// By `Size`.
using Sizes = std::array<std::uint32_t, sizeNames.size()>;

/// The workgroups along one axis: a fixed number, or one for every so many of a size.
struct GroupCount {
    std::optional<Size> of{};
    std::uint32_t number = 1;

    [[nodiscard]] std::uint32_t given(const Sizes& sizes) const {
        return of ? static_cast<std::uint32_t>(
                        (std::uint64_t{sizes[static_cast<std::size_t>(*of)]} + number - 1) / number)
                  : number;
    }
    bool operator==(const GroupCount&) const = default;
};

enum Role : std::uint8_t { IdsRole, ValuesRole, BinsRole };
inline constexpr std::array<std::string_view, 3> roleNames{"ids", "values", "bins"};

using Assignments = std::map<std::string, std::string, std::less<>>;

/// A shader of the user's, and how its author calls it. docs/shaders.md describes what it may declare.
struct UserKernel {
    std::filesystem::path path;
    double timeLimit = 10;            ///< seconds for a dispatch
    Assignments bindings{};           ///< for a role, a buffer's binding or name
    Assignments defines{};            ///< macros, specialisation constants and members of blocks
    std::vector<GroupCount> groups{}; ///< by default, an invocation for each value
    std::vector<probe::Features> features{};
    std::optional<NumberType> valueType{}; ///< of the values and the bins, where they are declared as words
    std::optional<NumberType> idType{};

    bool operator==(const UserKernel&) const = default;
};

/// In a probe, so many elements lie before and after the contents of each buffer.
inline constexpr std::uint32_t guardElements = 4096;

struct BufferType {
    NumberType numbers;
    std::size_t stride = 4; ///< the bytes of an element, which may be a vector
};

/// What a shader has declared.
struct Interface {
    std::array<std::uint32_t, 3> groupSize{1, 1, 1};
    BufferType ids{};
    std::optional<BufferType> values{};
    BufferType bins{};
    bool takesFeatures = false;
    bool hasUnnamedSizes = false; ///< so that only their order says which is which
    bool readsLength = false;     ///< of the ids or of the values
    bool readsGroupCount = false;

    [[nodiscard]] std::uint32_t invocations() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
};

} // namespace segscope::gpu
