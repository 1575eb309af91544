# `cpack` makes a .tar.gz and a .deb of what Install.cmake installs.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "belay-${PROJECT_VERSION}-linux-x86_64")
set(CPACK_PACKAGE_VENDOR "The Belay project")
set(CPACK_PACKAGE_DESCRIPTION
  "Matrices, neural networks, string similarity and checked CUDA kernels, on an\nNVIDIA GPU or on the CPU. This package holds the C library and its headers.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${CPACK_PACKAGE_VENDOR}")
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
# The dependency on glibc is read from the library, since it follows from the system that built it.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-pip) # It fetches NVIDIA's libraries.

include(CPack)
