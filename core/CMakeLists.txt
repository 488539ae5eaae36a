add_library(segscope_core STATIC
    axis.cpp
    binning.cpp
    comparison.cpp
    gaussian.cpp
    grid.cpp
    ledger.cpp
    moments.cpp
    normal_quantile.cpp
    oracle.cpp
    source.cpp
    text.cpp
    thresholds.cpp
    cpu/counter.cpp
    cpu/engine.cpp
    cpu/generate.cpp
    cpu/locate.cpp
    cpu/locator.cpp
    io/columns.cpp
    io/csv_dialect.cpp
    io/csv_number.cpp
    io/csv_reader.cpp
    io/csv_row.cpp
    io/csv_sample.cpp
    io/formats.cpp
    io/mapped_file.cpp
    io/npy_header.cpp
    io/npy_reader.cpp
)
target_link_libraries(segscope_core PUBLIC TBB::tbb PRIVATE Arrow::arrow_shared Eigen3::Eigen hwy::hwy)
# Each SIMD target compiles the kernels again, and these add no instruction that the kernels use.
target_compile_definitions(segscope_core PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
