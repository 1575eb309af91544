# `cpack` makes a .tar.gz and a .deb, or for Windows a .zip, of what Install.cmake installs.

if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(CMAKE_CROSSCOMPILING)
  set(CPACK_GENERATOR TGZ) # A .deb's dependencies can be read only on its own system.
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "belay-${PROJECT_VERSION}-${BELAY_PLATFORM}")
set(CPACK_PACKAGE_VENDOR "The Belay project")
set(CPACK_PACKAGE_DESCRIPTION
  "Matrices, neural networks, string similarity and checked CUDA kernels, on an\nNVIDIA GPU or on the CPU. This package holds the C library and its headers.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
string(REPLACE x86_64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${CPACK_PACKAGE_VENDOR}")
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
# The dependency on glibc is read from the library, since it follows from the system that built it.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-pip) # It fetches NVIDIA's libraries.

include(CPack)
