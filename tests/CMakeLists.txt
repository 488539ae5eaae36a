add_library(test_support STATIC support/fault_kinds.cpp support/faulty.cpp support/known_answers.cpp support/program.cpp support/random_case.cpp support/scatter_trial.cpp support/scratch.cpp)
target_link_libraries(test_support PUBLIC segscope_core Qt6::Test)

add_custom_target(sanitized_tests)

# One program for each LAYER/NAME_test.cpp, labelled with its layer. The target LAYER_tests builds them all.
function(add_tests layer)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NAMES;LIBRARIES")
    if(NOT TARGET ${layer}_tests)
        add_custom_target(${layer}_tests)
    endif()
    foreach(name IN LISTS arg_NAMES)
        set(target ${layer}_${name}_test)
        add_executable(${target} ${layer}/${name}_test.cpp)
        target_compile_options(${target} PRIVATE -O0) # they build in half the time, and the work is in the libraries
        set_target_properties(${target} PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
        target_link_libraries(${target} PRIVATE test_support ${arg_LIBRARIES})
        add_dependencies(${layer}_tests ${target})
        add_test(NAME ${layer}.${name} COMMAND ${target})
        set_tests_properties(${layer}.${name} PROPERTIES LABELS ${layer} ENVIRONMENT QT_QPA_PLATFORM=offscreen)
        if(layer STREQUAL app)
            add_dependencies(${target} segscope-shader-host)
        elseif(NOT layer STREQUAL gpu)
            add_dependencies(sanitized_tests ${target})
        endif()
    endforeach()
endfunction()

add_tests(core NAMES audit axis comparison cpu_engine deviation diagnosis exact_sum fault_kinds gaussian moments operators parts
                    probe scatter shortcuts side_by_side source
          LIBRARIES hwy::hwy)
add_tests(core NAMES library LIBRARIES segscope::segscope)
add_test(NAME installed.example COMMAND "${CMAKE_COMMAND}" "-Dbuild=${PROJECT_BINARY_DIR}" "-Dcompiler=${CMAKE_CXX_COMPILER}"
         "-Dscratch=${CMAKE_CURRENT_BINARY_DIR}/installed" -P "${CMAKE_CURRENT_SOURCE_DIR}/installed/check.cmake")
add_tests(io NAMES arrays csv expression fits formats npy query LIBRARIES segscope_io Parquet::parquet_shared "${ZIP_LIBRARY}")
add_tests(gpu NAMES dispatch_plan engine failure frame gallery host_path operators shader LIBRARIES segscope_gpu Qt6::GuiPrivate)

find_package(VulkanHeaders REQUIRED)
find_library(LAVAPIPE_LIBRARY vulkan_lvp REQUIRED)
add_library(failing_driver SHARED failing_driver/opengl.cpp failing_driver/plan.cpp failing_driver/vulkan.cpp)
target_link_libraries(failing_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_compile_definitions(failing_driver PRIVATE "LAVAPIPE_LIBRARY=\"${LAVAPIPE_LIBRARY}\"")
set(manifest "${CMAKE_CURRENT_BINARY_DIR}/failing_driver.json")
file(GENERATE OUTPUT "${manifest}" CONTENT
    [[{"file_format_version": "1.0.0", "ICD": {"api_version": "1.4.0", "library_path": "./libfailing_driver.so"}}]])
target_link_libraries(gpu_failure_test PRIVATE failing_driver)
target_compile_definitions(gpu_failure_test PRIVATE "FAILING_DRIVER_MANIFEST=\"${manifest}\"")
add_dependencies(gpu_failure_test segscope-shader-host)

add_tests(app NAMES analysis batches export figure paper tensorflow writing LIBRARIES segscope_cli Qt6::GuiPrivate)
add_tests(app NAMES explorer questions window worker LIBRARIES segscope_ui)
set_property(TEST app.explorer app.questions app.window APPEND PROPERTY LABELS window)
# Mesa and fontconfig keep memory until the end, which LeakSanitizer would report.
set_property(TEST app.explorer app.questions app.window APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
add_dependencies(sanitized_tests app_explorer_test app_questions_test app_window_test)
add_tests(app NAMES audit_command command_line exploring_command file_command merge_command own_kernel released scatter_command user_shader
          LIBRARIES segscope_io Qt6::Gui)
foreach(name audit_command command_line exploring_command export file_command merge_command own_kernel released scatter_command user_shader writing)
    add_dependencies(app_${name}_test segscope)
endforeach()
find_program(GLSLANG glslang REQUIRED)
target_compile_definitions(app_own_kernel_test PRIVATE "GLSLANG=\"${GLSLANG}\"")

add_executable(accuracy_bench bench/accuracy_bench.cpp)
target_link_libraries(accuracy_bench PRIVATE test_support)
add_executable(diagnosis_bench bench/diagnosis_bench.cpp)
target_link_libraries(diagnosis_bench PRIVATE test_support)
add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE test_support segscope_ui)

# Every build compiles the fuzzer, and only the preset of that name has libFuzzer to link it with.
add_library(readers_fuzz_code OBJECT fuzz/readers_fuzz.cpp)
target_link_libraries(readers_fuzz_code PUBLIC segscope_options)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
    add_executable(readers_fuzz)
    target_link_libraries(readers_fuzz PRIVATE readers_fuzz_code)
    target_link_options(readers_fuzz PRIVATE -fsanitize=fuzzer)
endif()
