# Writes OUTPUT with a line BELAY_FUNCTION(name, "parameters") for each function of the C API that returns an error.
# The list comes from the headers, so that a new function cannot be forgotten.

execute_process(COMMAND "${COMPILER}" -E -P "-I${INCLUDE_FOLDER}" "${INCLUDE_FOLDER}/belay.h"
  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "[ \n]+" " " text "${text}")
string(REGEX MATCHALL "belay_error ?\\* ?belay_[a-z0-9_]+\\([^)]*\\)" declarations "${text}")
list(TRANSFORM declarations REPLACE ".* ?\\* ?(belay_[a-z0-9_]+)\\((.*)\\)" "BELAY_FUNCTION(\\1, \"\\2\")\n")
list(JOIN declarations "" lines)
file(WRITE "${OUTPUT}" "${lines}")
