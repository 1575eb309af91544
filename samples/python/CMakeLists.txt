# A sanitized library loads only into a sanitized program.
find_program(BELAY_PYTHON python3)
if(NOT BELAY_PYTHON OR BELAY_SANITIZE)
  return()
endif()

function(add_tour_test name expected_output)
  add_test(NAME python_tour.${name} COMMAND "${BELAY_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/tour.py" ${ARGN})
  set_tests_properties(python_tour.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected_output}"
    ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:belay::belay>")
endfunction()

set(results "^product: ..14.0, 32.0., .32.0, 77.0..\nrefused: [^\n]*2x3[^\n]*\n$")
add_tour_test(multiplies_and_refuses_on_the_cpu "${results}" --device cpu)
add_tour_test(multiplies_and_refuses_on_the_best_device "${results}")
add_tour_test(names_an_unknown_device "^error: [^\n]*abacus[^\n]*\n$" --device abacus)
add_tour_test(explains_its_options "^usage: python-tour .*--device" --help)
