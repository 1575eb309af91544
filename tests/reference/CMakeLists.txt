# Plain code that says what the right answers are. It sees none of the library's headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(/functions|_test)[.]cpp$")
add_library(belay_reference STATIC ${sources})
target_include_directories(belay_reference PUBLIC ..)
target_compile_features(belay_reference PUBLIC cxx_std_20)
target_link_libraries(belay_reference PRIVATE belay_warnings)

# It is most of the suite's running time, in a debug build too.
target_compile_options(belay_reference PRIVATE -O3 -fno-sanitize=all)

# libquadmath comes with GCC. Clang's tools must be told where its header is, and it is linked statically so that the
# tests run on hosts without a compiler.
add_library(belay_function_reference STATIC functions.cpp)
target_link_libraries(belay_function_reference PUBLIC belay_reference PRIVATE belay_warnings)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  return() # Its long double is of that precision already.
endif()
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libquadmath.a
  OUTPUT_VARIABLE quadmath OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET quadmath PARENT_PATH gcc_folder)

target_compile_options(belay_function_reference PRIVATE "-idirafter${gcc_folder}/include")
target_link_libraries(belay_function_reference PRIVATE "${quadmath}")
