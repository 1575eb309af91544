// NVRTC's functions, unchecked. compiler.cpp checks their results.
#pragma once

#include <nvrtc.h>

#include <filesystem>
#include <string>
#include <vector>

#define BELAY_NVRTC_FUNCTIONS(X)                    \
  X(get_version, nvrtcVersion)                      \
  X(get_error_string, nvrtcGetErrorString)          \
  X(count_architectures, nvrtcGetNumSupportedArchs) \
  X(get_architectures, nvrtcGetSupportedArchs)      \
  X(create_program, nvrtcCreateProgram)             \
  X(destroy_program, nvrtcDestroyProgram)           \
  X(add_name_expression, nvrtcAddNameExpression)    \
  X(compile_program, nvrtcCompileProgram)           \
  X(get_log_size, nvrtcGetProgramLogSize)           \
  X(get_log, nvrtcGetProgramLog)                    \
  X(get_lowered_name, nvrtcGetLoweredName)          \
  X(get_ptx_size, nvrtcGetPTXSize)                  \
  X(get_ptx, nvrtcGetPTX)                           \
  X(get_cubin_size, nvrtcGetCUBINSize)              \
  X(get_cubin, nvrtcGetCUBIN)

namespace belay::compiler {

struct Nvrtc {
  // Opens the library, or throws BELAY_ERROR_UNAVAILABLE. Use table_for<Nvrtc>.
  explicit Nvrtc(int major_version);

  [[nodiscard]] bool is_at_least(int other_major, int other_minor) const {
    return major != other_major ? major > other_major : minor >= other_minor;
  }

  int major = 0;
  int minor = 0;
  std::vector<int> architectures;  // ascending; 90 is sm_90
  std::filesystem::path folder;    // of the library

  // Changes whenever the compiler might, which the version alone does not promise.
  std::string identity;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define BELAY_MEMBER(member, name) decltype(&::name) member = nullptr;
  BELAY_NVRTC_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
};

}  // namespace belay::compiler
