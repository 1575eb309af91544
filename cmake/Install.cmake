# Installs the C library with its headers, a CMake package and a pkg-config file.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/belay")
install(TARGETS belay EXPORT belay INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/capi/ TYPE INCLUDE PATTERN ".*" EXCLUDE)
install(DIRECTORY include/device/belay TYPE INCLUDE PATTERN ".*" EXCLUDE) # Never the stand-ins: see its README.
install(FILES LICENSE NOTICE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/belay")
install(EXPORT belay NAMESPACE belay:: FILE belay-config.cmake DESTINATION "${package_folder}")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/belay-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/belay-config-version.cmake" DESTINATION "${package_folder}")

# Relative to the file itself, so that it is right under whatever prefix it is installed.
file(RELATIVE_PATH pkgconfig_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/belay.pc.in belay.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/belay.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  include("${CMAKE_CURRENT_LIST_DIR}/Package.cmake")
endif()
