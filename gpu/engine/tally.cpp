#include "gpu/engine/tally.h"

#include "core/support/text.h"

#include <format>

namespace segscope::gpu {

const Buffer& Tally::begin(Frame& frame) const {
    frame.clear(buffer_);
    return buffer_;
}

void Tally::end(Frame& frame) {
    frame.read(buffer_, std::as_writable_bytes(std::span(&counts_, 1)));
}

IndexTally Tally::droppedIndices(std::uint64_t firstIndex) const {
    IndexTally indices{.negative = dropped(0), .bad = dropped(1)};
    if (indices.bad != 0) {
        indices.firstBad = firstIndex + ~counts_.firstBadInverted;
    }
    return indices;
}

void Tally::expectSeen(std::size_t items) const {
    device_.check(counts_.seen == items, std::format("run a whole batch: its shader saw {} of {}",
                                                     grouped(counts_.seen), counted(items, "item")));
}

} // namespace segscope::gpu
