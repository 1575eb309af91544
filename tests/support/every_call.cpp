#include "support/every_call.h"

#include <algorithm>
#include <span>
#include <vector>

#include "support/calls/calls.h"
#include "support/environment.h"

namespace belay::test {

bool Call::mentions(std::initializer_list<std::string_view> words) const {
  const std::string_view name = function;
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

Objects::Extras Call::extras() const {
  if (mentions({"_save", "_load"})) {
    return Objects::kWithFiles;
  }
  return mentions({"_module", "_kernel", "_launch"}) ? Objects::kWithModule : Objects::kNoExtras;
}

std::span<const Call> every_call() {
  static const std::vector<Call> calls = [] {
    std::vector<Call> all;
    for (const auto family :
         {core_calls(), matrix_calls(), sparse_calls(), network_calls(), similarity_calls(), kernel_calls()}) {
      all.insert(all.end(), family.begin(), family.end());
    }
    std::erase_if(all, [](const Call& call) { return is_gpu_simulated() && call.needs_cusolver(); });
    return all;
  }();
  return calls;
}

}  // namespace belay::test
