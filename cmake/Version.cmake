# Sets BELAY_VERSION from the public header, which is where the version is kept.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/capi/belay/base.h" BELAY_VERSION REGEX "^#define BELAY_VERSION_")
list(TRANSFORM BELAY_VERSION REPLACE "^.* " "")
list(JOIN BELAY_VERSION "." BELAY_VERSION)
