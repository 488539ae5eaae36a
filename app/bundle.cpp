#include "app/bundle.h"

#include <cstdlib>
#include <filesystem>

namespace segscope {

bool useBundledFiles() {
    std::error_code absent;
    const auto fonts = std::filesystem::read_symlink("/proc/self/exe", absent).parent_path().parent_path() /
                       "share/fonts.conf";
    if (!std::filesystem::exists(fonts, absent)) {
        return false;
    }
    for (const auto& [variable, value] :
         {std::pair{"FONTCONFIG_FILE", fonts.c_str()},
          {"XKB_CONFIG_ROOT", "/usr/share/X11/xkb"},
          {"XLOCALEDIR", "/usr/share/X11/locale"},
          {"__EGL_VENDOR_LIBRARY_DIRS", "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d"}}) {
        setenv(variable, value, /*overwrite=*/0);
    }
    return true;
}

} // namespace segscope
