add_library(segscope_core STATIC
    array.cpp
    axis.cpp
    binning.cpp
    comparison.cpp
    element.cpp
    gaussian.cpp
    grid.cpp
    histogram_builder.cpp
    ledger.cpp
    moments.cpp
    normal_quantile.cpp
    oracle.cpp
    source.cpp
    text.cpp
    thresholds.cpp
    audit/judge.cpp
    audit/segment_sum.cpp
    audit/small_case.cpp
    cpu/accumulator.cpp
    cpu/blocks.cpp
    cpu/counter.cpp
    cpu/engine.cpp
    cpu/generate.cpp
    cpu/locate.cpp
    cpu/locator.cpp
    cpu/operators.cpp
    diagnosis/diagnosis.cpp
    diagnosis/faults/bad_ids.cpp
    diagnosis/faults/edge_rounding.cpp
    diagnosis/faults/index_overflow.cpp
    diagnosis/faults/integer_wrap.cpp
    diagnosis/faults/layout.cpp
    diagnosis/faults/nan.cpp
    diagnosis/faults/not_cleared.cpp
    diagnosis/faults/overrun.cpp
    diagnosis/faults/overwrite.cpp
    diagnosis/faults/prefix.cpp
    diagnosis/faults/race.cpp
    diagnosis/faults/rounding.cpp
    diagnosis/faults/saturation.cpp
    diagnosis/faults/upper_edge.cpp
    diagnosis/inquiry.cpp
    diagnosis/model.cpp
    diagnosis/replay.cpp
    diagnosis/rows.cpp
    diagnosis/ruler.cpp
    diagnosis/sample.cpp
    diagnosis/scan.cpp
    diagnosis/search.cpp
    diagnosis/survey.cpp
    diagnosis/terms.cpp
    diagnosis/trace.cpp
    io/arrays.cpp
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
    io/npz.cpp
    io/npz_reader.cpp
    ops/awkward.cpp
    ops/bad_indices.cpp
    ops/operators.cpp
    ops/oracle.cpp
    ops/outcome.cpp
    sum/cell.cpp
    sum/census.cpp
    sum/exact_sum.cpp
    sum/oracle.cpp
)
target_link_libraries(segscope_core PUBLIC TBB::tbb PRIVATE Arrow::arrow_shared Eigen3::Eigen hwy::hwy "${ZIP_LIBRARY}")
# Each SIMD target compiles the kernels again, and these add no instruction that the kernels use.
target_compile_definitions(segscope_core PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
# GCC misjudges the clean-up of a half-built variant of functions, and warns of every diagnosis::Fault.
target_compile_options(segscope_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# Highway has these include themselves.
set_source_files_properties(cpu/generate.cpp cpu/locate.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
