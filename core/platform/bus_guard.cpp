#include "core/platform/bus_guard.h"

#include "core/support/error.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

namespace segscope {
namespace {

struct GuardedRange {
    std::atomic<bool> taken;
    std::atomic<const char*> start;
    std::atomic<std::size_t> size;
    std::atomic<bool> tripped;
};

/// A signal handler has no argument of ours and can take no lock, so this is the process's own, and all
/// atomic.
struct BusHandling {
    std::array<GuardedRange, 256> ranges{};
    std::size_t pageBytes = 0;
    struct sigaction earlier{};
};

BusHandling& busHandling() {
    static constinit BusHandling handling;
    return handling;
}

void onBusError(int /*signal*/, siginfo_t* info, void* /*context*/) {
    BusHandling& handling = busHandling();
    for (GuardedRange& range : handling.ranges) {
        const std::size_t size = range.size;
        const char* start = range.start;
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(info->si_addr) - reinterpret_cast<std::uintptr_t>(start);
        if (info->si_code > 0 && offset < size) {
            range.tripped = true;
            const std::size_t page = offset - offset % handling.pageBytes;
            if (mmap(const_cast<char*>(start + page), size - page, PROT_READ,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
                return;
            }
        }
    }
    // It is someone else's.
    sigaction(SIGBUS, &handling.earlier, nullptr);
    raise(SIGBUS);
}

bool handleBusErrors() {
    busHandling().pageBytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    struct sigaction action{};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGBUS, &action, &busHandling().earlier) == 0;
}

std::size_t takeFreeRange() {
    auto& ranges = busHandling().ranges;
    for (std::size_t slot = 0; slot < ranges.size(); ++slot) {
        if (!ranges[slot].taken.exchange(true)) {
            return slot;
        }
    }
    throw InputError("too many files are open at once");
}

} // namespace

BusGuard::BusGuard(std::string_view mapping) : slot_(takeFreeRange()) {
    [[maybe_unused]] static const bool handled = handleBusErrors();
    GuardedRange& range = busHandling().ranges[slot_];
    range.tripped = false;
    range.start = mapping.data();
    range.size = mapping.size();
}

BusGuard::~BusGuard() {
    GuardedRange& range = busHandling().ranges[slot_];
    range.size = 0;
    range.taken = false;
}

bool BusGuard::tripped() const {
    return busHandling().ranges[slot_].tripped;
}

} // namespace segscope
