#pragma once

#include "core/diagnosis/rows.h"
#include "gpu/user/shader_process.h"

/// Turns rows into a shader's buffers and dispatches, and its bins into an array.
namespace segscope::gpu {

/// Mesa's software drivers end an invocation's loops after 65,535 turns in all, which would look like lost
/// rows. So an invocation gets no more rows than this there.
inline constexpr std::size_t softwareTurns = 16'384;

/// The bins that the shader makes of rows that are `asIds`. The process has no guards. Throws InputError for
/// a value that the shader's type cannot hold, or for more bins than a buffer can.
[[nodiscard]] ObservedArray runOnRows(ShaderProcess& process, const diagnosis::Rows& rows,
                                      const Progress& progress = ignoreProgress);

/// The process has guards. Those of the ids and values hold rows that would pass for real ones, so that a
/// read past either end changes the bins. A write to those of the bins is a complaint.
[[nodiscard]] probe::Output runOnCase(ShaderProcess& process, const probe::Case& input,
                                      std::span<const GroupCount> groups);

/// Those that were given, or else enough for an invocation for each value.
[[nodiscard]] std::vector<GroupCount> groupsOf(const ShaderProcess& process);

} // namespace segscope::gpu
