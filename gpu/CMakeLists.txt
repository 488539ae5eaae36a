add_layer(segscope_gpu device drivers engine kernels)
target_sources(segscope_gpu PRIVATE user/shader_process.cpp user/shader_run.cpp)
find_library(EGL_LIBRARY EGL REQUIRED)
target_link_libraries(segscope_gpu PUBLIC segscope_core PRIVATE Qt6::GuiPrivate "${EGL_LIBRARY}")

# Not qt_add_shaders: its dependency files break on a path with a space, and then every build is stale.
set(shader_sources "${PROJECT_SOURCE_DIR}/resources/shaders")
set(includes accumulate.glsl cell.glsl coordinate.glsl dispatch.glsl element.glsl fused_cells.glsl
             fused_ids.glsl fused_packed.glsl fused_points.glsl fused_table.glsl gaussian.glsl locate.glsl
             philox.glsl resolve.glsl slots.glsl tally.glsl words.glsl)
list(TRANSFORM includes PREPEND "${shader_sources}/")

set(translations --glsl 430,310es --hlsl 50 --msl 12)

# Further arguments go to qsb.
macro(add_shader source suffix)
    get_filename_component(output ${source}${suffix}.comp.qsb NAME)
    add_custom_command(
        OUTPUT ${output}
        COMMAND Qt6::qsb ${translations} ${ARGN} -o ${output} "${shader_sources}/${source}.comp"
        DEPENDS "${shader_sources}/${source}.comp" ${includes}
        VERBATIM
    )
    list(APPEND compiled "${CMAKE_CURRENT_BINARY_DIR}/${output}")
endmacro()

foreach(source accumulate checksum clear gather generate mark refine_extreme resolve search
               faults/integer_wrap faults/overwrite faults/padded_tail faults/race faults/resolve_clamp
               faults/resolve_modulo faults/resolve_transposed faults/saturation)
    add_shader(${source} "")
endforeach()
foreach(source locate faults/edge_rounding faults/id_clamp faults/id_modulo faults/nan_binned faults/transposed)
    add_shader(${source} _float32 -DFLOAT32)
    add_shader(${source} _float64 -DFLOAT64)
    add_shader(${source} _lattice -DLATTICE)
endforeach()
# Each word of a name, such as shared_values_float32, is defined for its shader.
macro(add_fused kind)
    foreach(input ${ARGN})
        string(TOUPPER "-D${kind}_${input}" definitions)
        string(REPLACE "_" ";-D" definitions ${definitions})
        add_shader(fused _${kind}_${input} ${definitions})
    endforeach()
endmacro()
foreach(variant direct shared)
    add_fused(${variant} float32 float64 lattice ids)
    add_fused(${variant}_values float32 float64 ids)
endforeach()
add_fused(packed float32 float64 lattice)
set(translations) # 64-bit atomics are for Vulkan alone
add_fused(atomic64_values float32 float64 ids)
qt_add_resources(segscope_gpu shaders PREFIX /shaders BASE "${CMAKE_CURRENT_BINARY_DIR}" FILES ${compiled})
qt_add_resources(segscope_gpu kernel_template
    PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ../resources/kernel_template.comp)

# Users' shaders are compiled and run here, where a crash or an endless loop harms nothing else.
find_package(glslang REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
add_executable(segscope-shader-host user/compile.cpp user/host.cpp user/parameter_blocks.cpp user/reflection.cpp
                                    user/rewrite.cpp user/spirv_module.cpp user/spirv_source.cpp)
target_link_libraries(segscope-shader-host PRIVATE segscope_gpu Qt6::GuiPrivate Qt6::ShaderToolsPrivate
    glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt)
# glslang is built with no type information, which this check of UBSan's links against.
target_compile_options(segscope-shader-host PRIVATE -fno-sanitize=vptr)
