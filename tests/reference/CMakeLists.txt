# Plain code that says what the right answers are. It sees none of the library's headers.
add_library(belay_reference STATIC matrix.cpp strings.cpp summed_gate.cpp)
target_include_directories(belay_reference PUBLIC ..)
target_compile_features(belay_reference PUBLIC cxx_std_20)
target_link_libraries(belay_reference PRIVATE belay_warnings)

# It is most of the suite's running time, in a debug build too.
target_compile_options(belay_reference PRIVATE -O3)
