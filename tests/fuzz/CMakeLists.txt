# Each *_fuzzer.cpp is a libFuzzer target. Here they run on seeded mutations; the PTX one does so in tests/checks.
function(add_fuzzer name)
  add_executable(belay_${name}_fuzzer ${name}_fuzzer.cpp mutate.cpp)
  set_target_properties(belay_${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(belay_${name}_fuzzer PRIVATE belay_internal belay_warnings)
  add_test(NAME fuzz.${name} COMMAND belay_${name}_fuzzer 5000 ${ARGN})
endfunction()

file(GLOB signatures CONFIGURE_DEPENDS seeds/signature/*)
add_fuzzer(signature ${signatures})

set(fixtures "${CMAKE_CURRENT_BINARY_DIR}/../modules")
add_fuzzer(binary "${fixtures}/sm_90.cubin" "${fixtures}/both.fatbin")
add_dependencies(belay_binary_fuzzer belay_module_fixtures)
