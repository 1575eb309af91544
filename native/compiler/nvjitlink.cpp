#include "compiler/nvjitlink.h"

#include "base/text.h"
#include "compiler/libraries.h"

namespace belay::compiler {

NvJitLink::NvJitLink(int major_version) : major(major_version) {
  const system::SharedLibrary library =
      open_library(file_name(NvidiaLibrary::kNvJitLink, major), toolkit_remedy(major, "nvJitLink"));

  // Every release exports the names of its major version's first; the plain names came later.
#define BELAY_RESOLVE(member, name) resolve(library, format_text("__" #name "_{}_0", major).c_str(), member);
  BELAY_NVJITLINK_FUNCTIONS(BELAY_RESOLVE)
#undef BELAY_RESOLVE

  using GetVersion = nvJitLinkResult (*)(unsigned*, unsigned*);
  const auto get_version = reinterpret_cast<GetVersion>(library.symbol("nvJitLinkVersion"));
  unsigned its_major = 0;
  unsigned its_minor = 0;
  if (get_version != nullptr && get_version(&its_major, &its_minor) == NVJITLINK_SUCCESS) {
    minor = static_cast<int>(its_minor);
  }
  folder = library.path().parent_path();
  identity = format_text("{}.{} {}", major, minor, file_identity(library.path()));
}

}  // namespace belay::compiler
