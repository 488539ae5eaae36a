cmake_minimum_required(VERSION 3.28)
project(segscope VERSION 0.1.0 LANGUAGES CXX)

option(SEGSCOPE_LIBRARY_ONLY "Build only the C++ library, which needs neither Qt nor Arrow" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# A fused multiply-add would move bin edges by an ulp, and with them the samples that lie on one.
add_compile_options(-Wall -Wextra -Wconversion -Werror -ffp-contract=off)
include_directories("${PROJECT_SOURCE_DIR}")

# A static library of every .cpp file in some folders. Parsing Qt and instantiating std::format take far longer than
# any one file's own code, for the compiler and for clang-tidy alike. So a folder's files are compiled in batches, and
# their local names must differ within the folder.
function(add_layer target)
    add_library(${target} STATIC)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        string(MAKE_C_IDENTIFIER ${folder} name)
        set(count 0)
        foreach(source IN LISTS sources)
            math(EXPR batch "${count} / 14")
            math(EXPR count "${count} + 1")
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${name}_${batch})
        endforeach()
    endforeach()
endfunction()

add_subdirectory(core)
if(SKBUILD)
    add_subdirectory(app/python)
endif()
if(SEGSCOPE_LIBRARY_ONLY)
    return()
endif()

set(QT_NO_PRIVATE_MODULE_WARNING ON)
find_package(Qt6 6.11 REQUIRED COMPONENTS Core Gui GuiPrivate Widgets Svg ShaderTools ShaderToolsPrivate Test)
find_package(Arrow REQUIRED)
find_package(ArrowCompute REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Parquet REQUIRED)
find_library(FITS_LIBRARY cfitsio REQUIRED) # its CMake files name the machine that built it
find_library(ZIP_LIBRARY zip REQUIRED)

# Arrow's headers use `signals` as a name.
add_compile_definitions(QT_NO_KEYWORDS)

add_subdirectory(core/io)
add_subdirectory(gpu)
add_subdirectory(app)
add_subdirectory(resources/package)

enable_testing()
add_subdirectory(tests)
