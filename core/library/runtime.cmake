# Runs at install time. Copies what the library loads, unless the system has it, so that the installed folder works
# without the environment that built it.
cmake_policy(VERSION 3.28...4.4)

file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR needed LIBRARIES "${built_library}"
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" POST_EXCLUDE_REGEXES "^(/usr)?/lib")

set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib")
foreach(file IN LISTS needed)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH "${file}" real)
    file(MAKE_DIRECTORY "${folder}/segscope/lib")
    file(COPY_FILE "${real}" "${folder}/segscope/lib/${name}")
endforeach()
cmake_path(GET built_library FILENAME name)
file(RPATH_SET FILE "${folder}/${name}" NEW_RPATH "$ORIGIN/segscope/lib")
