# A project that uses an installed Belay, from C and from C++.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C CXX)

find_package(belay 1.0 REQUIRED)

add_executable(tour tour.c)
target_link_libraries(tour PRIVATE belay::belay m)

add_executable(version version.cpp)
target_compile_features(version PRIVATE cxx_std_20)
target_link_libraries(version PRIVATE belay::belay)
