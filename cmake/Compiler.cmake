# Language levels, output folders, sanitizers, and the target belay_warnings.

# These are the names of the jar's folders and of the packages.
string(TOLOWER "${CMAKE_SYSTEM_NAME}" BELAY_SYSTEM)
set(BELAY_PLATFORM ${BELAY_SYSTEM}-${CMAKE_SYSTEM_PROCESSOR})
if(NOT BELAY_PLATFORM MATCHES "^(linux-x86_64|linux-aarch64|windows-x86_64)$" OR MSVC)
  message(FATAL_ERROR "Belay builds on Linux, for Linux x86-64 and aarch64 and for Windows x64; this is ${BELAY_PLATFORM}. "
                      "On Windows, use the C package that `scripts/install --all-systems --packages DIR` makes.")
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(WIN32)
  # GCC cannot align Windows' stack for AVX, so the assembler must not rely on that. A unity unit has many sections.
  add_compile_options(-Wa,-muse-unaligned-vector-move,-mbig-obj)
  add_compile_options(-Wno-free-nonheap-object) # GCC 15 sees that in right uses of std::vector.
  add_link_options(-static)
  set(CMAKE_SHARED_LIBRARY_PREFIX "")
  set(CMAKE_SHARED_MODULE_PREFIX "")
  set(CMAKE_IMPORT_LIBRARY_PREFIX "")
  set(CMAKE_IMPORT_LIBRARY_SUFFIX .lib)
elseif(BELAY_PLATFORM STREQUAL "linux-aarch64")
  add_compile_options(-Wno-psabi) # It notes where GCC 10 passed arguments otherwise.
endif()

if(BELAY_SANITIZE)
  string(REPLACE "address" "address,undefined" sanitizers "${BELAY_SANITIZE}")
  # -Og compiles as quickly as -O0, and runs several times faster.
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -Og -g1)
  add_compile_definitions(XXH_NO_INLINE_HINTS=1) # What xxHash forces inline cannot be, at -Og.
  # These check every member access, which is most of the build's time, for faults that crash or that ASan finds.
  add_compile_options(-fno-sanitize=null,vptr,object-size,pointer-overflow)
  add_compile_definitions(_GLIBCXX_ASSERTIONS) # An index can be wrong and still land inside its allocation.
  add_link_options(-fsanitize=${sanitizers})
endif()

add_library(belay_warnings INTERFACE)
target_compile_options(belay_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wformat=2
  "$<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast;-Woverloaded-virtual>"
  $<$<AND:$<CONFIG:Debug>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized> # It is often wrong at -Og.
  $<$<BOOL:${BELAY_WERROR}>:-Werror>)

# Makes a shared library that needs nothing but the system's C library, and exports only what its version script lists.
# It is never unloaded, since its threads and the driver's may still be running its code.
function(belay_seal target version_script)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${version_script}" LINKER:--gc-sections)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${version_script}")
  if(WIN32)
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/native/system/windows/pin.c")
    target_link_options(${target} PRIVATE LINKER:--export-all-symbols)
    return()
  endif()
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-z,relro,-z,now)
  if(NOT BELAY_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/native/system/linux/old_glibc.c")
    target_link_options(${target} PRIVATE LINKER:--wrap=_dl_find_object,--wrap=hypot,--wrap=hypotf)
  endif()
endfunction()
