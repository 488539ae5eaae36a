# Runs at install time. Copies from the environment what the programs load, and lists it in `bundled`. The C library
# and the GPU drivers are the system's.
cmake_policy(VERSION 3.28...4.4)

set(plugins platforms/libqxcb.so platforms/libqoffscreen.so iconengines/libqsvgicon.so imageformats/libqsvg.so
            platforminputcontexts/libcomposeplatforminputcontextplugin.so)
list(TRANSFORM plugins PREPEND "${environment}/lib/qt6/plugins/")
set(opened ${plugins} "${environment}/lib/libvulkan.so.1")

file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
    EXECUTABLES ${built} MODULES ${opened} DIRECTORIES "${environment}/lib"
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")

set(bundled "")
foreach(file IN LISTS opened libraries)
    cmake_path(NORMAL_PATH file)
    cmake_path(IS_PREFIX environment "${file}" ours)
    if(NOT ours)
        message(FATAL_ERROR "${file} is not from the environment, so it cannot be bundled")
    endif()
    file(RELATIVE_PATH place "${environment}" "${file}")
    file(REAL_PATH "${file}" real)
    cmake_path(GET place PARENT_PATH folder)
    file(MAKE_DIRECTORY "${home}/${folder}")
    # Only debug information goes: libraries that conda has patched do not all survive more.
    if(place MATCHES "libstdc|libgcc_s")
        execute_process(COMMAND "${strip}" --strip-debug -o "${home}/${place}" "${real}" COMMAND_ERROR_IS_FATAL ANY)
    else()
        file(COPY_FILE "${real}" "${home}/${place}")
    endif()
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/lib/segscope/${place}")
    file(RELATIVE_PATH source "${environment}" "${real}")
    list(APPEND bundled "${source}")
endforeach()

file(INSTALL "${environment}/fonts/DejaVuSans.ttf" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/segscope/share/fonts")
list(APPEND bundled fonts/DejaVuSans.ttf)

foreach(program segscope segscope-shader-host)
    file(RPATH_SET FILE "${home}/bin/${program}" NEW_RPATH "$ORIGIN/../lib")
endforeach()
file(MAKE_DIRECTORY "${root}/bin")
foreach(program segscope segscope-gpu-report)
    file(CREATE_LINK ../lib/segscope/bin/${program} "${root}/bin/${program}" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/bin/${program}")
endforeach()
