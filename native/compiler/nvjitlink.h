// nvJitLink's functions, unchecked. compiler.cpp checks their results.
#pragma once

#include <nvJitLink.h>

#include <filesystem>
#include <string>

#define BELAY_NVJITLINK_FUNCTIONS(X)             \
  X(create, nvJitLinkCreate)                     \
  X(destroy, nvJitLinkDestroy)                   \
  X(add_data, nvJitLinkAddData)                  \
  X(complete, nvJitLinkComplete)                 \
  X(get_log_size, nvJitLinkGetErrorLogSize)      \
  X(get_log, nvJitLinkGetErrorLog)               \
  X(get_cubin_size, nvJitLinkGetLinkedCubinSize) \
  X(get_cubin, nvJitLinkGetLinkedCubin)

namespace belay::compiler {

struct NvJitLink {
  // Opens the library, or throws BELAY_ERROR_UNAVAILABLE. Use table_for<NvJitLink>.
  explicit NvJitLink(int major_version);

  int major = 0;
  int minor = 0;                 // 0 for 12.0 to 12.2, which do not say
  std::filesystem::path folder;  // of the library

  // Changes whenever the assembler might, which the version alone does not promise.
  std::string identity;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define BELAY_MEMBER(member, name) decltype(&::name) member = nullptr;
  BELAY_NVJITLINK_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
};

}  // namespace belay::compiler
