add_layer(segscope_io .)
target_link_libraries(segscope_io PUBLIC segscope_core
    PRIVATE Arrow::arrow_shared Parquet::parquet_shared ICU::uc "${ZIP_LIBRARY}")
