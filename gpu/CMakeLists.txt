add_library(segscope_gpu STATIC
    accumulator.cpp
    backend.cpp
    buffer.cpp
    device.cpp
    discovery.cpp
    dispatch_plan.cpp
    elements.cpp
    engine.cpp
    frame.cpp
    locator.cpp
    operators.cpp
    point_buffers.cpp
    resolver.cpp
    shader.cpp
    tally.cpp
    drivers/opengl.cpp
    drivers/search_paths.cpp
    drivers/vulkan.cpp
    kernels/kernel.cpp
    kernels/short_data.cpp
)
find_library(EGL_LIBRARY EGL REQUIRED)
target_link_libraries(segscope_gpu PUBLIC segscope_core PRIVATE Qt6::GuiPrivate "${EGL_LIBRARY}")

# Not qt_add_shaders: its dependency files break on a path with a space, and then every build is stale.
set(shader_sources "${PROJECT_SOURCE_DIR}/resources/shaders")
set(includes cell.glsl dispatch.glsl element.glsl locate.glsl philox.glsl tally.glsl)
list(TRANSFORM includes PREPEND "${shader_sources}/")
foreach(name accumulate checksum clear gather generate locate_float32 locate_float64 locate_lattice
             refine_extreme resolve search)
    add_custom_command(
        OUTPUT ${name}.comp.qsb
        COMMAND Qt6::qsb --glsl 430,310es --hlsl 50 --msl 12 -o ${name}.comp.qsb "${shader_sources}/${name}.comp"
        DEPENDS "${shader_sources}/${name}.comp" ${includes}
        VERBATIM
    )
    list(APPEND compiled "${CMAKE_CURRENT_BINARY_DIR}/${name}.comp.qsb")
endforeach()
qt_add_resources(segscope_gpu shaders PREFIX /shaders BASE "${CMAKE_CURRENT_BINARY_DIR}" FILES ${compiled})
