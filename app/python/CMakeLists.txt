# The Python package's extension module. pyproject.toml builds it, through scikit-build-core.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are compiled here too, and are not ours to keep free of warnings.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN segscope
    binding/audit.cpp binding/keywords.cpp binding/module.cpp binding/probe.cpp binding/reduce.cpp)
target_compile_options(_core PRIVATE ${warnings})
target_link_libraries(_core PRIVATE segscope_core)
target_compile_definitions(_core PRIVATE "SEGSCOPE_VERSION=\"${PROJECT_VERSION}\"")
# NumPy has loaded the system's libstdc++ by then, which may be older than the compiler's.
target_link_options(_core PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES UNITY_BUILD ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _core LIBRARY DESTINATION segscope COMPONENT python)
if(SEGSCOPE_ENVIRONMENTS)
    install(CODE "set(environments [[${SEGSCOPE_ENVIRONMENTS}]])
        set(folder [[${SKBUILD_METADATA_DIR}/licenses]])" COMPONENT python)
    install(SCRIPT licences.cmake COMPONENT python)
endif()
