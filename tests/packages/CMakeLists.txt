# `scripts/test packages` builds these against an installed Belay. This target only tells the linter how.
add_library(belay_package_examples OBJECT EXCLUDE_FROM_ALL probe.c find-package/version.cpp)
target_link_libraries(belay_package_examples PRIVATE belay::belay belay_warnings)
