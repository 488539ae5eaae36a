#pragma once

#include "core/support/named.h"

#include <span>

namespace segscope {

/// In the order of `Reduce`.
inline constexpr auto allReduceNames = std::to_array<Named<Reduce>>({{"count", Reduce::Count},
                                                                     {"sum", Reduce::Sum},
                                                                     {"mean", Reduce::Mean},
                                                                     {"min", Reduce::Min},
                                                                     {"max", Reduce::Max},
                                                                     {"prod", Reduce::Prod},
                                                                     {"std", Reduce::Std}});
/// Those that a scatter can have.
inline constexpr auto reduceNames = std::span(allReduceNames).first<static_cast<std::size_t>(Reduce::Std)>();
/// Those that an engine's cells hold.
inline constexpr auto exactReduceNames = reduceNames.first<static_cast<std::size_t>(Reduce::Prod)>();

[[nodiscard]] constexpr std::string_view nameOf(Reduce reduce) {
    return allReduceNames[static_cast<std::size_t>(reduce)].name;
}

} // namespace segscope
