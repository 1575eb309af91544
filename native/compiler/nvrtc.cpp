#include "compiler/nvrtc.h"

#include "base/error.h"
#include "compiler/libraries.h"

namespace belay::compiler {

Nvrtc::Nvrtc(int major_version) {
  const std::string remedy = toolkit_remedy(major_version);
  const system::SharedLibrary library = open_library(file_name(NvidiaLibrary::kNvrtc, major_version), remedy);
#define BELAY_RESOLVE(member, name) resolve(library, #name, member);
  BELAY_NVRTC_FUNCTIONS(BELAY_RESOLVE)
#undef BELAY_RESOLVE

  const auto check = [&](nvrtcResult result) {
    if (result != NVRTC_SUCCESS) {
      fail(BELAY_ERROR_UNAVAILABLE, "{} does not work: {}", library.path().string(), get_error_string(result));
    }
  };
  int count = 0;
  check(get_version(&major, &minor));
  check(count_architectures(&count));
  architectures.resize(static_cast<size_t>(count));
  check(get_architectures(architectures.data()));
  folder = library.path().parent_path();

  // NVRTC asks the loader for this by name, which fails off the loader path unless it is loaded already.
  const std::string builtins = file_name(NvidiaLibrary::kNvrtcBuiltins, major, minor);
  if (std::string problem; !system::SharedLibrary::open(folder / builtins, problem)) {
    open_library(builtins, remedy);
  }

  identity = format_text("{}.{} {}", major, minor, file_identity(library.path()));
}

}  // namespace belay::compiler
