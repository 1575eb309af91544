find_package(GTest 1.12 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(reference)
add_subdirectory(support)
add_subdirectory(conformance)
add_subdirectory(matrices)
add_subdirectory(abi)

foreach(folder IN ITEMS driver unit)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
