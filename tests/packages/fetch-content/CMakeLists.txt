# A project that builds Belay as a part of itself.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C)

include(FetchContent)
FetchContent_Declare(belay GIT_REPOSITORY "${BELAY_URL}" GIT_TAG main)
FetchContent_MakeAvailable(belay)

add_executable(tour tour.c)
target_link_libraries(tour PRIVATE belay::belay m)
