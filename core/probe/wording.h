#pragma once

#include "core/probe/probe.h"
#include "core/support/json.h"

/// Probes and traces for people, and for programs. Texts may name parameters.
namespace segscope::probe {

/// "With 3 rows and 2 segments, bin 0 holds 1 in place of 2". It has no full stop.
[[nodiscard]] std::string headlineOf(const Miss& miss);

/// What became of the rows, in a few sentences, without the rule that they follow.
[[nodiscard]] std::string fatesOf(const RowTrace& trace);

/// The causes, the rows, the smallest input and any hints, a line or three for each.
[[nodiscard]] std::string detailsOf(const Failure& failure, std::string_view indent = {});

[[nodiscard]] Json reportOf(const Miss& miss);
[[nodiscard]] Json reportOf(const RowTrace& trace);

} // namespace segscope::probe
