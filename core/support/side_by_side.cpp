#include "core/support/side_by_side.h"

#include <atomic>
#include <future>

namespace segscope {

void runSideBySide(const Progress& progress, const ProgressingWork& here, const ProgressingWork& there) {
    const auto shareOf = [](std::uint64_t done, std::uint64_t total) {
        return done >= total ? 1 : static_cast<double>(done) / static_cast<double>(total);
    };
    std::atomic<bool> stopped = false;
    std::atomic<double> doneThere = 0;
    std::future<void> other = std::async(std::launch::async, [&] {
        there([&](std::uint64_t done, std::uint64_t total) {
            if (stopped) {
                throw Cancelled();
            }
            doneThere = shareOf(done, total);
        });
    });
    const auto finishes = [&](std::chrono::milliseconds wait) {
        if (other.valid() && other.wait_for(wait) == std::future_status::ready) {
            other.get();
        }
        return !other.valid();
    };
    std::uint64_t whole = 1;
    const auto report = [&](double doneHere) {
        try {
            progress(
                static_cast<std::uint64_t>(std::min(doneHere, doneThere.load()) * static_cast<double>(whole)),
                whole);
        } catch (...) {
            stopped = true;
            throw;
        }
    };

    std::exception_ptr failure;
    try {
        here([&](std::uint64_t done, std::uint64_t total) {
            finishes({});
            whole = total;
            report(shareOf(done, total));
        });
    } catch (...) {
        failure = std::current_exception();
    }
    while (!stopped && !finishes(std::chrono::milliseconds(10))) {
        report(1);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace segscope
