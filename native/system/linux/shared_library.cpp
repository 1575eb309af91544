#include "system/shared_library.h"

#include <dlfcn.h>
#include <link.h>

namespace belay::system {

std::optional<SharedLibrary> SharedLibrary::open(const std::filesystem::path& file, std::string& problem) {
  void* handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string words = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps the message per thread
    if (file.is_absolute() || !words.starts_with(file.native() + ": cannot open")) {
      problem = words;
    }
    return std::nullopt;
  }
  return SharedLibrary(handle);
}

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

std::filesystem::path SharedLibrary::path() const {
  link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

}  // namespace belay::system
