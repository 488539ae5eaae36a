#pragma once

#include <algorithm>
#include <list>
#include <memory>

namespace segscope::gpu {

/// Memory that was let go, and waits for the next request of its size. Allocating takes a GPU's driver longer
/// than most dispatches do.
template <class Memory>
class Pool {
public:
    /// Null where there is none.
    [[nodiscard]] std::unique_ptr<Memory> take(std::size_t bytes) {
        const auto found =
            std::ranges::find_if(spares_, [&](const Spare& spare) { return spare.bytes == bytes; });
        if (found == spares_.end()) {
            return nullptr;
        }
        std::unique_ptr<Memory> memory = std::move(found->memory);
        spares_.erase(found);
        bytes_ -= bytes;
        return memory;
    }

    /// Frees the oldest, past the pool's limits.
    void give(std::size_t bytes, std::unique_ptr<Memory> memory) {
        spares_.push_front({.bytes = bytes, .memory = std::move(memory)});
        for (bytes_ += bytes; bytes_ > mostBytes || spares_.size() > mostSpares; spares_.pop_back()) {
            bytes_ -= spares_.back().bytes;
        }
    }

    void clear() {
        spares_.clear();
        bytes_ = 0;
    }

private:
    static constexpr std::size_t mostBytes = std::size_t{160} << 20U;
    static constexpr std::size_t mostSpares = 64;

    struct Spare {
        std::size_t bytes;
        std::unique_ptr<Memory> memory;
    };

    std::list<Spare> spares_; ///< the newest first
    std::size_t bytes_ = 0;
};

} // namespace segscope::gpu
