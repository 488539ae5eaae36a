# The program and all that it needs go in lib/segscope, laid out as the environment is, so that the libraries' own
# relative search paths hold and no other program sees them. bin/ has only links.
set(home lib/segscope)
get_filename_component(environment "${QT6_INSTALL_PREFIX}" REALPATH)

install(TARGETS segscope segscope-shader-host RUNTIME DESTINATION ${home}/bin)
install(FILES qt.conf DESTINATION ${home}/bin)
install(PROGRAMS "${PROJECT_SOURCE_DIR}/tests/bench/gpu_report.sh" DESTINATION ${home}/bin RENAME segscope-gpu-report)
install(FILES "${PROJECT_SOURCE_DIR}/tests/bench/gpu_peers.py" DESTINATION ${home}/bin)
install(FILES fonts.conf DESTINATION ${home}/share)
install(FILES segscope.desktop DESTINATION share/applications)
install(FILES ../segscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION share/doc/segscope)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION share/doc/segscope)

install(CODE "
    set(environment [[${environment}]])
    set(built [[$<TARGET_FILE:segscope>;$<TARGET_FILE:segscope-shader-host>]])
    set(root \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
    set(home \"\${root}/${home}\")
    set(strip [[${CMAKE_STRIP}]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])")
install(SCRIPT bundle.cmake)
install(SCRIPT licences.cmake)

set(CPACK_GENERATOR TXZ)
set(CPACK_THREADS 0)
set(CPACK_PACKAGE_FILE_NAME segscope-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
