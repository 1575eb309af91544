add_executable(belay_c_tour tour.c)
set_target_properties(belay_c_tour PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_link_libraries(belay_c_tour PRIVATE belay::belay belay_warnings m)

add_test(NAME c_tour.checks_its_results_on_the_cpu COMMAND belay_c_tour --device cpu)
add_test(NAME c_tour.checks_its_results_on_the_best_device COMMAND belay_c_tour)

add_test(NAME c_tour.names_an_unknown_device COMMAND belay_c_tour --device abacus)
set_tests_properties(c_tour.names_an_unknown_device PROPERTIES PASS_REGULAR_EXPRESSION "error: .*abacus")
