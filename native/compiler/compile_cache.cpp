// An entry is a file KEY.belay that holds a checksum of the key and the payload, in hexadecimal, and then the payload.
#include "compiler/compile_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <sstream>
#include <thread>
#include <vector>

#include "base/text.h"
#include "system/host.h"
#include "system/system.h"

namespace belay::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".belay";

std::string checksum(std::string_view key, std::string_view payload) {
  return CompileCache::key_for(std::array{key, payload});
}

}  // namespace

CompileCache CompileCache::for_this_user() {
  if (const auto folder = system::environment("BELAY_CACHE_DIR")) {
    return CompileCache(*folder);
  }
  const auto caches = system::user_cache_folder();
  return CompileCache(caches ? std::optional(*caches / "belay") : std::nullopt);
}

CompileCache::CompileCache(const std::optional<fs::path>& folder, uint64_t max_bytes)
    : folder_(folder && system::make_private_folder(*folder) ? *folder : fs::path()), max_bytes_(max_bytes) {}

// A hash of the inputs' hashes, so that moving text from one input to the next changes the key.
std::string CompileCache::key_for(std::span<const std::string_view> inputs) {
  std::vector<XXH128_hash_t> hashes;
  hashes.reserve(inputs.size());
  for (const std::string_view input : inputs) {
    hashes.push_back(XXH3_128bits(input.data(), input.size()));
  }
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
  return format_text("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<std::string> CompileCache::load(const std::string& key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  std::ostringstream contents;
  contents << std::ifstream(file_for(key), std::ios::binary).rdbuf();
  const std::string_view entry = contents.view();
  const std::string_view payload = entry.substr(std::min(entry.size(), checksum("", "").size()));
  if (!entry.starts_with(checksum(key, payload))) {
    return std::nullopt;
  }
  std::error_code ignored;
  fs::last_write_time(file_for(key), fs::file_time_type::clock::now(), ignored);
  return std::string(payload);
}

// Written under another name and then renamed, so that readers see a whole entry or none.
void CompileCache::store(const std::string& key, std::string_view payload) const {
  if (folder_.empty()) {
    return;
  }
  const fs::path draft =
      file_for(format_text("{}-{:x}-{:x}", key, std::hash<std::thread::id>{}(std::this_thread::get_id()),
                           std::chrono::steady_clock::now().time_since_epoch().count()));
  std::ofstream out(draft, std::ios::binary);
  out << checksum(key, payload) << payload;
  out.close();
  std::error_code ignored;
  if (out) {
    fs::rename(draft, file_for(key), ignored);
  }
  fs::remove(draft, ignored);
  drop_least_recently_used();
}

fs::path CompileCache::file_for(const std::string& key) const { return folder_ / (key + std::string(kExtension)); }

void CompileCache::drop_least_recently_used() const {
  struct Entry {
    fs::file_time_type used;
    uint64_t bytes;
    fs::path file;
  };
  std::vector<Entry> entries;
  std::error_code failure;
  for (fs::directory_iterator file(folder_, failure); !failure && file != fs::end(file); file.increment(failure)) {
    std::error_code gone;  // another process may be doing the same
    Entry entry{file->last_write_time(gone), file->file_size(gone), file->path()};
    if (!gone && entry.file.extension() == kExtension) {
      entries.push_back(std::move(entry));
    }
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > max_bytes_) {
      fs::remove(entry.file, failure);
    }
  }
}

}  // namespace belay::compiler
