// Stands in front of EGL's eglGetProcAddress, in a program that links or preloads this library.
#include "tests/failing_driver/plan.h"
#include "tests/failing_driver/wrapper.h"

#include <dlfcn.h>

#include <cstddef>
#include <utility>

namespace segscope::test::failing {
namespace {

using AnyFunction = void (*)();

// The numbers are those of the OpenGL specification.
constexpr unsigned outOfMemory = 0x0505;
constexpr unsigned loseContextOnReset = 0x8252;
constexpr unsigned guiltyContextReset = 0x8253;
constexpr unsigned resetNotificationStrategy = 0x8256;

AnyFunction realFunction(const char* name) {
    return reinterpret_cast<AnyFunction (*)(const char*)>(dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

unsigned& pendingError() {
    static unsigned error = 0;
    return error;
}

/// After a reset, buffers still answer, with what they held.
void dispatchCompute(unsigned x, unsigned y, unsigned z) {
    if (!strikes(lost)) {
        real<dispatchCompute>()(x, y, z);
    }
}

/// Only a context that asked is told.
unsigned resetStatus() {
    int strategy = 0;
    reinterpret_cast<void (*)(unsigned, int*)>(realFunction("glGetIntegerv"))(resetNotificationStrategy,
                                                                              &strategy);
    return hasStruck(lost) && std::cmp_equal(strategy, loseContextOnReset) ? guiltyContextReset : 0;
}

/// glBufferData and glBufferStorage have the same parameters.
template <bool Storage>
void allocateBuffer(unsigned target, std::ptrdiff_t size, const void* data, unsigned usage) {
    if (allocationFails()) {
        pendingError() = outOfMemory;
    } else {
        real<allocateBuffer<Storage>>()(target, size, data, usage);
    }
}

unsigned takeError() {
    return pendingError() != 0 ? std::exchange(pendingError(), 0) : real<takeError>()();
}

} // namespace

extern "C" AnyFunction eglGetProcAddress(const char* name) {
    AnyFunction function = realFunction(name);
    wrap<dispatchCompute>("glDispatchCompute", name, function);
    wrap<resetStatus>("glGetGraphicsResetStatusARB", name, function);
    wrap<allocateBuffer<false>>("glBufferData", name, function);
    wrap<allocateBuffer<true>>("glBufferStorage", name, function);
    wrap<takeError>("glGetError", name, function);
    return function;
}

} // namespace segscope::test::failing
