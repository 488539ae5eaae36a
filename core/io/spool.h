#pragma once

#include "core/platform/mapped_file.h"

#include <cstdio>
#include <span>

namespace segscope::io {

/// Bytes that arrive in order, however many. They stay in memory up to a budget, and past it go to a file in
/// $TMPDIR or /var/tmp that has no name, and so cannot be left behind. Throws InputError where that fails.
class Spool {
public:
    static constexpr std::size_t usualBudget = std::size_t{32} << 20U;

    explicit Spool(std::size_t budget = usualBudget) : budget_(budget) {}

    void append(std::string_view bytes);
    template <class T>
    void append(std::span<T> items) {
        append({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
    }

    /// Forgets what follows the first `size` bytes.
    void truncate(std::size_t size);

    [[nodiscard]] std::size_t size() const { return size_; }
    /// The bytes so far. They outlive the spool, and change if it is truncated and filled again.
    [[nodiscard]] MappedFile contents();
    [[nodiscard]] MappedFile finish() && { return contents(); }

private:
    void spill();

    std::size_t budget_;
    std::size_t size_ = 0;
    std::size_t room_ = 0;
    std::shared_ptr<char> memory_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

} // namespace segscope::io
