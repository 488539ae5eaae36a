# Installs the library from `build` into `scratch`, builds the example against that copy alone, and runs it.
cmake_policy(VERSION 3.28...4.4)

function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE "${scratch}")
run("${CMAKE_COMMAND}" --install "${build}" --component library --prefix "${scratch}/prefix")

# Users have the system's compiler, which may be older than the one that built the library.
find_program(system_compiler g++ PATHS /usr/bin NO_DEFAULT_PATH)
if(system_compiler)
    run("${system_compiler}" -dumpversion)
    string(STRIP "${output}" version)
    if(version VERSION_GREATER_EQUAL 12)
        set(compiler "${system_compiler}")
    endif()
endif()
run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -B "${scratch}/build" -G Ninja "-DCMAKE_CXX_COMPILER=${compiler}"
    "-DCMAKE_PREFIX_PATH=${scratch}/prefix")
run("${CMAKE_COMMAND}" --build "${scratch}/build")

run("${scratch}/build/example")
if(NOT output MATCHES "^1\n8\nThe audited program invented 1 contribution.*Cause: id-clamp")
    message(FATAL_ERROR "The example printed:\n${output}")
endif()

run(ldd "${scratch}/build/example")
if(NOT output MATCHES "prefix/lib/libsegscope" OR NOT output MATCHES "prefix/lib/[^ ]*libtbb" OR
   output MATCHES "lib(Qt|arrow|parquet|icu)")
    message(FATAL_ERROR "The example loads:\n${output}")
endif()
