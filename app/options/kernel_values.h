#pragma once

#include "app/options/options.h"
#include "core/probe/spec.h"

/// The values of the options that say how a user's kernel is called. The parsers are like those of values.h,
/// and an empty list has no flag.
namespace segscope {

/// "ids=2,values=1,bins=0".
[[nodiscard]] gpu::Assignments parseBindings(std::string_view text, std::string_view field);
/// "A=1,B=count", also with semicolons between. A name alone is given 1.
[[nodiscard]] gpu::Assignments parseDefines(std::string_view text, std::string_view field);
[[nodiscard]] Flag assignmentsText(const gpu::Assignments& assignments);

/// "64", or "count/256,features/32".
[[nodiscard]] std::vector<gpu::GroupCount> parseGroups(std::string_view text, std::string_view field);
[[nodiscard]] Flag groupsText(std::span<const gpu::GroupCount> groups);

/// "none,3,64".
[[nodiscard]] std::vector<probe::Features> parseFeatures(std::string_view text, std::string_view field);
[[nodiscard]] Flag featuresText(std::span<const probe::Features> features);

/// "LEAST,MOST", or one number for both.
[[nodiscard]] probe::Counts parseCounts(std::string_view text, std::string_view field);

/// "float32", or "f32".
[[nodiscard]] NumberType parseNumberType(std::string_view text, std::string_view field);
[[nodiscard]] NumberType parseIdType(std::string_view text, std::string_view field);

} // namespace segscope
