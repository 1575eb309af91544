#include "user_kernels/images/standard_headers.h"

#include <algorithm>
#include <string_view>

namespace belay::images {

const std::vector<compiler::Header>& standard_headers() {
  static const auto* const headers = [] {
    constexpr std::string_view kFolder = "stand_ins/";
    auto* all = new std::vector<compiler::Header>;
    for (const compiler::SourceFile& file : device_headers()) {
      if (std::string_view(file.name).starts_with(kFolder)) {
        all->push_back({file.name + kFolder.size(), file.text});
      }
    }
    return all;
  }();
  return *headers;
}

compiler::Header strings_header() {
  constexpr std::string_view kName = "belay/strings.cuh";
  const auto file = std::ranges::find(device_headers(), kName, &compiler::SourceFile::name);
  return {file->name, file->text};
}

}  // namespace belay::images
