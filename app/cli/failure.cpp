#include "app/cli/commands.h"
#include "app/run/wording.h"
#include "core/support/error.h"
#include "gpu/device/error.h"

namespace segscope::cli {

Failure currentFailure() {
    const std::string internal = "internal error, which is a fault of segscope's own: ";
    try {
        throw;
    } catch (const gpu::GpuError& error) {
        return {.status = ExitStatus::NoGpu, .message = spelled(error.what(), asFlag)};
    } catch (const std::bad_alloc&) {
        return {.status = ExitStatus::BadInput, .message = outOfMemory};
    } catch (const InputError& error) {
        return {.status = ExitStatus::BadInput, .message = spelled(error.what(), asFlag)};
    } catch (const std::exception& error) {
        return {.status = ExitStatus::InternalError, .message = internal + error.what()};
    } catch (...) {
        return {.status = ExitStatus::InternalError, .message = internal + "an unknown exception"};
    }
}

} // namespace segscope::cli
