add_layer(segscope_io . query)
target_link_libraries(segscope_io PUBLIC segscope_core
    PRIVATE Arrow::arrow_shared ArrowCompute::arrow_compute_shared Parquet::parquet_shared ICU::uc "${FITS_LIBRARY}" "${ZIP_LIBRARY}")

# GCC misjudges the clean-up of nested optionals.
target_compile_options(segscope_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
