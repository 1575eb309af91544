#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace belay::compiler {

// Compiled code on disk, shared by one user's processes. It only ever saves time: an entry that is torn, altered or
// unreadable is a miss, and a failure to store is ignored.
class CompileCache {
 public:
  static constexpr uint64_t kDefaultMaxBytes = uint64_t{256} << 20;

  // In BELAY_CACHE_DIR, else the user's cache folder.
  static CompileCache for_this_user();

  // Does nothing if others could write to the folder, since its contents are run.
  explicit CompileCache(const std::optional<std::filesystem::path>& folder, uint64_t max_bytes = kDefaultMaxBytes);

  // `inputs` is everything that affects the output.
  static std::string key_for(std::span<const std::string_view> inputs);

  [[nodiscard]] std::optional<std::string> load(const std::string& key) const;
  void store(const std::string& key, std::string_view payload) const;

 private:
  [[nodiscard]] std::filesystem::path file_for(const std::string& key) const;
  void drop_least_recently_used() const;

  std::filesystem::path folder_;  // empty when the cache is off
  uint64_t max_bytes_;
};

}  // namespace belay::compiler
