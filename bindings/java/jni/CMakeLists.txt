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

# The generator runs on the build's own JDK. Maven compiles the Java that it writes beside the library.
file(GLOB api_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/capi/belay/*.h")
file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.java)
set(headers ${api_headers} "${CMAKE_CURRENT_SOURCE_DIR}/adapters.h")
set(java_folder "${PROJECT_BINARY_DIR}/natives/java/dev/belay")
set(short_run -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
list(TRANSFORM short_run PREPEND -J OUTPUT_VARIABLE short_compile)
add_custom_command(
  OUTPUT entries.cpp "${java_folder}/Constants.java" "${java_folder}/Native.java" "${java_folder}/Structs.java"
  COMMAND "${javac}" ${short_compile} -Xlint:all $<$<BOOL:${BELAY_WERROR}>:-Werror> -d generator ${generator_sources}
  COMMAND "${jdk_bin}/java" ${short_run} -cp generator Generate "${java_folder}" entries.cpp ${headers}
  DEPENDS ${headers} ${generator_sources}
  COMMENT "Deriving the Java binding from the C API"
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(belay_jni MODULE adapters.cpp exchange.cpp host_array.cpp jvm.cpp natives.cpp parameters.cpp results.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/entries.cpp")
set_target_properties(belay_jni PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/natives/${BELAY_PLATFORM}" CXX_VISIBILITY_PRESET hidden)
target_include_directories(belay_jni PRIVATE . "${PROJECT_SOURCE_DIR}/include/capi")
# Linux's jni_md.h gives each type the size that it has on Windows too.
target_compile_definitions(belay_jni PRIVATE $<$<PLATFORM_ID:Windows>:BELAY_INSIDE JNIEXPORT=>)
target_include_directories(belay_jni SYSTEM PRIVATE "${jdk_bin}/../include" "${jdk_bin}/../include/linux")
# LINK_ONLY keeps the internal headers out of reach: whatever Java can do, C can do.
target_link_libraries(belay_jni PRIVATE $<TARGET_OBJECTS:belay_capi> $<LINK_ONLY:belay_internal> belay_warnings)
# The exceptions are the table of element types, and DLPack's layout.
set_source_files_properties(exchange.cpp host_array.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/native")
target_link_options(belay_jni PRIVATE $<$<CONFIG:Release>:-s>)
add_dependencies(belay_jni belay_capi)
belay_seal(belay_jni "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
