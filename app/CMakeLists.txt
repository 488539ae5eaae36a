# The sanitizers would double the time to build these if they were optimised, and the hot loops are in core.
add_compile_options($<$<CONFIG:Debug>:-O0>)

add_library(segscope_analysis STATIC
    analysis/analyzer.cpp
    analysis/bench.cpp
    analysis/bench_works.cpp
    analysis/foreign.cpp
    analysis/id_points.cpp
    analysis/inspection.cpp
    analysis/op_checks.cpp
    analysis/op_wording.cpp
    analysis/probes.cpp
    analysis/report.cpp
    analysis/request.cpp
    analysis/scenario.cpp
    analysis/self_test.cpp
    analysis/shader_checks.cpp
    analysis/values.cpp
    analysis/wording.cpp
    analysis/worker.cpp
)
target_link_libraries(segscope_analysis PUBLIC segscope_gpu Qt6::Core)

add_library(segscope_figure STATIC
    figure/bitmap.cpp
    figure/chart_painter.cpp
    figure/charts.cpp
    figure/colour_map.cpp
    figure/colour_scale.cpp
    figure/figure.cpp
    figure/page_painter.cpp
    figure/pane_painter.cpp
    figure/plot.cpp
    figure/sheet.cpp
    figure/theme.cpp
    figure/ticks.cpp
    figure/time_ticks.cpp
)
target_link_libraries(segscope_figure PUBLIC segscope_analysis Qt6::Gui)
set(colour_maps cividis grey magma red-blue viridis)
list(TRANSFORM colour_maps REPLACE "(.+)" "../resources/colour_maps/\\1.txt")
qt_add_resources(segscope_figure colour_maps PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${colour_maps})

add_library(segscope_run STATIC run/flags.cpp run/from_flags.cpp run/run_file.cpp run/view_flags.cpp)
target_link_libraries(segscope_run PUBLIC segscope_figure)

add_library(segscope_output STATIC
    output/arrays.cpp
    output/bins_csv.cpp
    output/figures.cpp
    output/output.cpp
    output/output_file.cpp
    output/rows_csv.cpp
    output/skipped_csv.cpp
)
target_link_libraries(segscope_output PUBLIC segscope_run PRIVATE Qt6::Svg)

add_library(segscope_cli STATIC
    cli/arguments.cpp
    cli/bench.cpp
    cli/bench_flags.cpp
    cli/compute.cpp
    cli/devices.cpp
    cli/failure.cpp
    cli/ledger_table.cpp
    cli/op_flags.cpp
    cli/progress_line.cpp
    cli/self_test.cpp
    cli/summary.cpp
)
target_link_libraries(segscope_cli PUBLIC segscope_output PRIVATE CLI11::CLI11)
target_compile_definitions(segscope_cli PRIVATE "SEGSCOPE_VERSION=\"${PROJECT_VERSION}\"")

add_library(segscope_ui STATIC
    ui/audit_controls.cpp
    ui/banner.cpp
    ui/bin_inspector.cpp
    ui/computation.cpp
    ui/control_panel.cpp
    ui/controls.cpp
    ui/engine_controls.cpp
    ui/export_dialog.cpp
    ui/file_commands.cpp
    ui/file_controls.cpp
    ui/file_dialogs.cpp
    ui/gaussian_controls.cpp
    ui/grid_controls.cpp
    ui/heatmap_view.cpp
    ui/ledger_bar.cpp
    ui/ledger_table.cpp
    ui/main_window.cpp
    ui/menus.cpp
    ui/result_view.cpp
    ui/run_status.cpp
    ui/runner.cpp
    ui/shader_watcher.cpp
    ui/view_bar.cpp
    ui/widget_theme.cpp
    ui/workspace.cpp
)
set_target_properties(segscope_ui PROPERTIES AUTOMOC ON)
# So that clang-tidy does not see what moc writes.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/segscope_ui_autogen/mocs_compilation.cpp"
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(segscope_ui PUBLIC segscope_output Qt6::Widgets)
qt_add_resources(segscope_ui icon PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ../resources/segscope.svg)

add_executable(segscope bundle.cpp main.cpp)
target_link_libraries(segscope PRIVATE segscope_cli segscope_ui)
add_dependencies(segscope segscope-shader-host)
