cmake_minimum_required(VERSION 3.28)
project(segscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Parsing Qt and instantiating std::format take far longer than any one file's own code, for the compiler and for
# clang-tidy alike. So files are compiled in batches, and their local names must differ within a library.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

set(QT_NO_PRIVATE_MODULE_WARNING ON)
find_package(Qt6 6.11 REQUIRED COMPONENTS Core Gui GuiPrivate Widgets Svg ShaderTools ShaderToolsPrivate Test)
find_package(Arrow REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Parquet REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(TBB REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

# A fused multiply-add would move bin edges by an ulp, and with them the samples that lie on one.
add_compile_options(-Wall -Wextra -Wconversion -Werror -ffp-contract=off)
# Arrow's headers use `signals` as a name.
add_compile_definitions(QT_NO_KEYWORDS)
include_directories("${PROJECT_SOURCE_DIR}")

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(app)
add_subdirectory(resources/package)

enable_testing()
add_subdirectory(tests)
