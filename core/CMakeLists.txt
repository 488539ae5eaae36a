# The files' readers in io/ are a target of their own, so that this one needs neither Qt nor Arrow.
find_package(Eigen3 REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(RapidJSON REQUIRED)
find_package(TBB REQUIRED GLOBAL)

add_layer(segscope_core analysis audit cpu data diagnosis diagnosis/faults diagnosis/rules histogram parts platform probe scatter sum support)
target_link_libraries(segscope_core PUBLIC TBB::tbb PRIVATE Eigen3::Eigen hwy::hwy)
target_include_directories(segscope_core SYSTEM PUBLIC ${RapidJSON_INCLUDE_DIRS})

# Each SIMD target compiles the kernels again, and these add no instruction that the kernels use.
target_compile_definitions(segscope_core PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

# GCC misjudges the clean-up of a half-built variant of functions, and warns of every diagnosis::Fault.
target_compile_options(segscope_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Highway has these include themselves.
set_source_files_properties(cpu/checksum.cpp cpu/column_sums.cpp cpu/extent.cpp cpu/gather.cpp cpu/generate.cpp cpu/locate.cpp cpu/split.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The installed library. It exports the public header's functions alone, and its users link nothing else.
add_library(segscope_library SHARED library/library.cpp)
add_library(segscope::segscope ALIAS segscope_library)
target_link_libraries(segscope_library PRIVATE segscope_core)
target_link_options(segscope_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map")
target_compile_features(segscope_library PUBLIC cxx_std_20)
target_include_directories(segscope_library INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(segscope_library PROPERTIES OUTPUT_NAME segscope EXPORT_NAME segscope
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH "$ORIGIN/segscope/lib")

include(CMakePackageConfigHelpers)
write_basic_package_version_file(segscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS segscope_library EXPORT segscope LIBRARY DESTINATION lib COMPONENT library)
install(FILES segscope.h DESTINATION include/segscope COMPONENT library)
install(CODE "set(built_library [[$<TARGET_FILE:segscope_library>]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])" COMPONENT library)
install(SCRIPT library/runtime.cmake COMPONENT library)
install(EXPORT segscope NAMESPACE segscope:: FILE segscopeTargets.cmake DESTINATION lib/cmake/segscope COMPONENT library)
configure_file(library/segscopeConfig.cmake.in segscopeConfig.cmake @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/segscopeConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/segscopeConfigVersion.cmake"
    DESTINATION lib/cmake/segscope COMPONENT library)
