# The files' readers in io/ are a target of their own, so that this one needs neither Qt nor Arrow.
find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED GLOBAL)
find_package(RapidJSON REQUIRED)
find_package(TBB REQUIRED GLOBAL)

add_layer(segscope_core analysis audit cpu data diagnosis diagnosis/faults histogram platform probe scatter sum support)
target_link_libraries(segscope_core PUBLIC TBB::tbb PRIVATE Eigen3::Eigen hwy::hwy)
target_include_directories(segscope_core SYSTEM PUBLIC ${RapidJSON_INCLUDE_DIRS})

# Each SIMD target compiles the kernels again, and these add no instruction that the kernels use.
target_compile_definitions(segscope_core PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

# GCC misjudges the clean-up of a half-built variant of functions, and warns of every diagnosis::Fault.
target_compile_options(segscope_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# Highway has these include themselves.
set_source_files_properties(cpu/extent.cpp cpu/gather.cpp cpu/generate.cpp cpu/locate.cpp cpu/split.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
