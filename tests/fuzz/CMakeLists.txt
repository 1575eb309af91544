# These are libFuzzer targets. Here they run on seeded mutations; the PTX one does so in tests/user_kernels/checks.
function(add_fuzzer name)
  add_executable(belay_${name}_fuzzer ${name}_fuzzer.cpp mutate.cpp)
  set_target_properties(belay_${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(belay_${name}_fuzzer PRIVATE belay_internal belay_warnings)
  target_compile_options(belay_${name}_fuzzer PRIVATE -O0) # The time goes to the library.
  add_test(NAME fuzz.${name} COMMAND belay_${name}_fuzzer 5000 ${ARGN})
endfunction()

file(GLOB signatures CONFIGURE_DEPENDS seeds/signature/*)
add_fuzzer(signature ${signatures})

set(fixtures "${CMAKE_CURRENT_BINARY_DIR}/../user_kernels/images")
add_fuzzer(binary "${fixtures}/sm_90.cubin" "${fixtures}/both.fatbin")
add_dependencies(belay_binary_fuzzer belay_module_fixtures)

file(GLOB network_files "${PROJECT_SOURCE_DIR}/tests/released/1.0/*.safetensors")
add_fuzzer(network_file ${network_files})

# This one is of another sort: it draws whole sequences of calls to the C API from a seed.
set(include_folder "${PROJECT_SOURCE_DIR}/include/capi")
file(GLOB headers CONFIGURE_DEPENDS "${include_folder}/belay/*.h")
add_custom_command(OUTPUT functions.inc
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${include_folder}" "-DCOMPILER=${CMAKE_C_COMPILER}" -DOUTPUT=functions.inc
          -P "${CMAKE_CURRENT_SOURCE_DIR}/list_functions.cmake"
  DEPENDS ${headers} list_functions.cmake COMMENT "Listing the C API's functions" VERBATIM)
add_custom_target(belay_function_list DEPENDS functions.inc)

belay_add_test_program(belay_call_fuzzer SOURCES call_fuzzer.cpp random_call.cpp LIBRARIES belay_test_process)
add_dependencies(belay_call_fuzzer belay_function_list)
target_include_directories(belay_call_fuzzer PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
belay_add_run(fuzz.calls belay_call_fuzzer "*")
