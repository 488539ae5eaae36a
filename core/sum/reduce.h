#pragma once

#include "core/support/named.h"

#include <span>

namespace segscope {

/// In the order of `Reduce`.
inline constexpr auto reduceNames = std::to_array<Named<Reduce>>({{"count", Reduce::Count},
                                                                  {"sum", Reduce::Sum},
                                                                  {"mean", Reduce::Mean},
                                                                  {"min", Reduce::Min},
                                                                  {"max", Reduce::Max},
                                                                  {"prod", Reduce::Prod}});

/// Those that an engine can compute.
inline constexpr auto exactReduceNames = std::span(reduceNames).first<reduceNames.size() - 1>();

[[nodiscard]] constexpr std::string_view nameOf(Reduce reduce) {
    return reduceNames[static_cast<std::size_t>(reduce)].name;
}

} // namespace segscope
