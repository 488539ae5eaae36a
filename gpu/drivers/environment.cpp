#include "gpu/drivers/environment.h"

#include <QDir>
#include <QLibrary>
#include <QLibraryInfo>

namespace segscope::gpu {
namespace {

using namespace Qt::StringLiterals;

constexpr auto validationVariable = "SEGSCOPE_VALIDATE";

void appendPath(const char* variable, const QString& path, const QByteArray& defaults = {}) {
    if (QFileInfo::exists(path)) {
        const QByteArray before = qEnvironmentVariableIsEmpty(variable) ? defaults : qgetenv(variable);
        qputenv(variable, (before.isEmpty() ? before : before + ':') + QFile::encodeName(path));
    }
}

} // namespace

void addSoftwareDrivers() {
    const QString share = QLibraryInfo::path(QLibraryInfo::PrefixPath) + u"/share"_s;
    // Mesa's default shader cache has one index file. Each Mesa version truncates it to its own size, which
    // causes SIGBUS in another that has it mapped. The single-file cache has a folder for each driver.
    if (!qEnvironmentVariableIsSet("MESA_DISK_CACHE_SINGLE_FILE")) {
        qputenv("MESA_DISK_CACHE_SINGLE_FILE", "true");
    }

    // The loader ignores these additions where VK_DRIVER_FILES or VK_LAYER_PATH is set.
    appendPath("VK_ADD_DRIVER_FILES", share + u"/vulkan/icd.d"_s);
    appendPath("VK_ADD_LAYER_PATH", share + u"/vulkan/explicit_layer.d"_s);
    if (!qEnvironmentVariableIsSet("__EGL_VENDOR_LIBRARY_DIRS")) {
        appendPath("__EGL_VENDOR_LIBRARY_DIRS", share + u"/glvnd/egl_vendor.d"_s,
                   "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d");
    }
}

void preferSystemMesa() {
    if (QDir(u"/dev/dri"_s).entryList({u"renderD*"_s}, QDir::System | QDir::Files).isEmpty()) {
        return;
    }
    for (const QString& directory : {u"/usr/lib/x86_64-linux-gnu"_s, u"/usr/lib64"_s, u"/usr/lib"_s}) {
        if (QLibrary(directory + u"/libEGL_mesa.so.0"_s).load()) {
            return;
        }
    }
}

void turnOnValidation() {
    qputenv(validationVariable, "1");
    qputenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    // Without this, the layer does not look at what a dispatch reads and writes.
    qputenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true");
}

bool validationIsWanted() {
    return qEnvironmentVariableIntValue(validationVariable) != 0;
}

} // namespace segscope::gpu
