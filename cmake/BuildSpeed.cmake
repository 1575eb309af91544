# What keeps the build short: unity units, precompiled headers and ccache. To compile each file by itself, as an editor's
# compilation database may need, pass -DCMAKE_UNITY_BUILD=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON.

if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # A target is one unit, unless belay_unity_by_folder() divides it.

# By default GCC collects its garbage from 128 MiB on, which takes up to a tenth of the time of a unity unit.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)

# Compiles a target's sources a folder at a time. A large folder is divided evenly, so that an edit rebuilds little.
function(belay_unity_by_folder target)
  set(most_files 16)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  list(TRANSFORM sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  set(distinct_folders ${folders})
  list(REMOVE_DUPLICATES distinct_folders)

  foreach(folder IN LISTS distinct_folders)
    set(members "")
    foreach(source source_folder IN ZIP_LISTS sources folders)
      if(source_folder STREQUAL folder)
        list(APPEND members "${source}")
      endif()
    endforeach()
    list(LENGTH members count)
    math(EXPR parts "(${count} + ${most_files} - 1) / ${most_files}")
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${folder}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(index 0)
    foreach(source IN LISTS members)
      math(EXPR part "${index} * ${parts} / ${count}")
      math(EXPR index "${index} + 1")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${name}_${part})
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# The standard headers that are worth precompiling. A source still includes what it uses, which clang-tidy checks.
set(BELAY_STANDARD_HEADERS
  <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <condition_variable> <cstring> <deque> <filesystem>
  <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span> <string> <string_view> <thread> <tuple>
  <unordered_map> <utility> <variant> <vector>)

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(BELAY_CCACHE ccache)
  if(BELAY_CCACHE)
    # Without this setting and these flags, ccache passes over whatever uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros "${BELAY_CCACHE}")
    set(CMAKE_C_COMPILER_LAUNCHER "${BELAY_CCACHE}")
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>"
      "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
endif()
