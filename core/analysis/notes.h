#pragma once

#include "core/audit/judge.h"

namespace segscope {

/// Past this sensitivity, a check is called weak.
inline constexpr double weakSensitivity = 0.01;

/// Sentences on what an audit's pass rests on, and on how to make a weak one strong.
[[nodiscard]] std::vector<std::string> notesOn(const Judgement& pass, const diagnosis::Evidence& evidence,
                                               const Tolerance& tolerance);

} // namespace segscope
