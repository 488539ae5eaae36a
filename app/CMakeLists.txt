# The sanitizers would double the time to build these if they were optimised, and the hot loops are in core.
add_compile_options($<$<CONFIG:Debug>:-O0>)

add_layer(segscope_run run)
target_link_libraries(segscope_run PUBLIC segscope_gpu segscope_io Qt6::Core)

add_layer(segscope_figure figure)
target_link_libraries(segscope_figure PUBLIC segscope_run Qt6::Gui PRIVATE Eigen3::Eigen)
set(colour_maps cividis grey magma red-blue viridis)
list(TRANSFORM colour_maps REPLACE "(.+)" "../resources/colour_maps/\\1.txt")
qt_add_resources(segscope_figure colour_maps PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${colour_maps})

add_layer(segscope_options options)
target_link_libraries(segscope_options PUBLIC segscope_figure)

add_layer(segscope_output output)
target_link_libraries(segscope_output PUBLIC segscope_options PRIVATE Qt6::Svg)

add_layer(segscope_cli bench cli self_test)
target_link_libraries(segscope_cli PUBLIC segscope_output PRIVATE CLI11::CLI11)
target_compile_definitions(segscope_run PUBLIC "SEGSCOPE_VERSION=\"${PROJECT_VERSION}\"")

add_layer(segscope_ui ui)
set_target_properties(segscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(segscope_ui PUBLIC segscope_output Qt6::Widgets)
qt_add_resources(segscope_ui icon PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ../resources/segscope.svg)

add_executable(segscope bundle.cpp main.cpp)
target_link_libraries(segscope PRIVATE segscope_cli segscope_ui)
add_dependencies(segscope segscope-shader-host)
