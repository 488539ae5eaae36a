add_library(segscope_gpu STATIC
    accumulator.cpp
    backend.cpp
    buffer.cpp
    device.cpp
    discovery.cpp
    dispatch_plan.cpp
    engine.cpp
    frame.cpp
    locator.cpp
    point_buffers.cpp
    shader.cpp
    drivers/opengl.cpp
    drivers/search_paths.cpp
    drivers/vulkan.cpp
    kernels/kernel.cpp
    kernels/short_data.cpp
)
find_library(EGL_LIBRARY EGL REQUIRED)
target_link_libraries(segscope_gpu PUBLIC segscope_core PRIVATE Qt6::GuiPrivate "${EGL_LIBRARY}")

set(shaders accumulate checksum clear generate locate_float32 locate_float64 locate_lattice)
list(TRANSFORM shaders REPLACE ".+" "${PROJECT_SOURCE_DIR}/resources/shaders/\\0.comp")
qt_add_shaders(segscope_gpu shaders QUIET
    GLSL "430,310es" HLSL 50 MSL 12
    PREFIX /shaders BASE "${PROJECT_SOURCE_DIR}/resources/shaders"
    FILES ${shaders}
)
