# The library that the jar carries: the glue and all of Belay, in one file that exports only JNI_OnLoad.

# FindJNI would insist on AWT, which a headless JDK lacks, and the glue needs only the headers.
find_program(BELAY_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
if(NOT BELAY_JAVAC)
  message(FATAL_ERROR "The JNI library needs a JDK: install one, or set BELAY_BUILD_JNI=OFF")
endif()
file(REAL_PATH "${BELAY_JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)

# Without it, LINK_ONLY below would count only for what links this target.
if(POLICY CMP0131)
  cmake_policy(SET CMP0131 NEW)
endif()

add_library(belay_jni MODULE host_array.cpp jvm.cpp launch_parameters.cpp natives.cpp
  array_natives.cpp context_natives.cpp kernel_natives.cpp network_natives.cpp string_natives.cpp)
set_target_properties(belay_jni PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/natives/linux-x86_64" CXX_VISIBILITY_PRESET hidden)
target_include_directories(belay_jni PRIVATE "${PROJECT_SOURCE_DIR}/include/capi")
target_include_directories(belay_jni SYSTEM PRIVATE "${jdk_bin}/../include" "${jdk_bin}/../include/linux")
# LINK_ONLY keeps the internal headers out of reach: whatever Java can do, C can do.
target_link_libraries(belay_jni PRIVATE $<TARGET_OBJECTS:belay_capi> $<LINK_ONLY:belay_internal> belay_warnings)
target_link_options(belay_jni PRIVATE $<$<CONFIG:Release>:-s>)
add_dependencies(belay_jni belay_capi)
belay_seal(belay_jni "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
