#pragma once

#include <cstddef>
#include <string_view>

namespace segscope {

/// Reading a mapped page that its file no longer has raises SIGBUS, which ends the program. While a guard
/// lives, such pages of its mapping read as zeros, and it remembers that they did.
class BusGuard {
public:
    /// The mapping must start at a page. Throws InputError where too many are guarded at once.
    explicit BusGuard(std::string_view mapping);
    BusGuard(const BusGuard&) = delete;
    BusGuard& operator=(const BusGuard&) = delete;
    ~BusGuard();

    [[nodiscard]] bool tripped() const;

private:
    std::size_t slot_;
};

} // namespace segscope
