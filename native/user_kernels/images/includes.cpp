#include "user_kernels/images/includes.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <sstream>

#include "compiler/compile_cache.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/tokens.h"

namespace belay::images {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t";

std::string without_splices(std::string_view text) {
  std::string joined;
  joined.reserve(text.size());
  for (size_t at = text.find('\\'); at != kNowhere; at = text.find('\\')) {
    const size_t next = text.find_first_not_of('\r', at + 1);
    const bool is_splice = next != kNowhere && text[next] == '\n';
    joined += text.substr(0, is_splice ? at : at + 1);
    text.remove_prefix((is_splice ? next : at) + 1);
  }
  return joined += text;
}

struct Mentions {
  std::vector<std::string> names;
  bool has_computed_name = false;
};

// Whether the word "include" that follows this text is an operator or a directive, rather than prose or a name.
bool introduces_include(std::string_view text) {
  if (text.ends_with("__has_")) {
    return true;
  }
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  return text.ends_with('#') || text.ends_with("%:") || text.ends_with("*/");
}

// A search for the word is many times faster than tokenizing, which matters for the toolkit's megabytes of headers.
Mentions mentions_in(std::string_view source) {
  constexpr std::string_view kWord = "include";
  const std::string joined = without_splices(source);
  const std::string_view text = joined;
  Mentions mentions;
  for (size_t at = text.find(kWord); at != kNowhere; at = text.find(kWord, at + 1)) {
    std::string_view rest = text.substr(at + kWord.size());
    rest.remove_prefix(rest.starts_with("_next") ? std::string_view("_next").size() : 0);
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t(")));
    if (rest.starts_with('"') || rest.starts_with('<')) {
      const size_t end = rest.find_first_of(rest.front() == '<' ? ">\n" : "\"\n", 1);
      mentions.names.emplace_back(rest.substr(1, end - 1));
    } else if (!rest.empty() && (is_word_character(rest.front()) || rest.starts_with("/*"))) {
      mentions.has_computed_name = mentions.has_computed_name || introduces_include(text.substr(0, at));
    }
  }
  return mentions;
}

class Search {
 public:
  explicit Search(const SearchPath& path) : path_(path) {}

  // `folder` is where the text's own file is, if anywhere. The toolkit's computed names lead only to its own files.
  void follow(std::string_view text, const fs::path& folder, bool is_own) {
    const Mentions mentions = mentions_in(text);
    is_complete_ = is_complete_ && !(is_own && mentions.has_computed_name);
    for (const std::string& name : mentions.names) {
      look_for(name, folder, is_own);
    }
  }

  void look_for(const std::string& name, const fs::path& folder, bool is_own) {
    if (!folder.empty() || fs::path(name).is_absolute()) {
      pending_.push_back({folder / name, name, is_own});
    }
    if (names_.insert(name).second) {
      for (const fs::path& own : path_.own) {
        pending_.push_back({own / name, name, true});
      }
      for (const fs::path& toolkit : path_.toolkit) {
        pending_.push_back({toolkit / name, name, false});
      }
    }
  }

  IncludedFiles finish() {
    while (!pending_.empty()) {
      const Candidate candidate = std::move(pending_.back());
      pending_.pop_back();
      visit(candidate);
    }
    for (const auto& [name, keys] : keys_) {
      if (keys.size() == 1 && found_.own_texts.contains(*keys.begin())) {
        found_.own_names.emplace(name, *keys.begin());
      }
    }
    if (is_complete_) {
      found_.digest = compiler::CompileCache::key_for(std::vector<std::string_view>(facts_.begin(), facts_.end()));
    }
    return std::move(found_);
  }

 private:
  struct Candidate {
    fs::path file;
    std::string name;
    bool is_own;
  };

  void visit(const Candidate& candidate) {
    std::error_code unreadable;
    if (!fs::is_regular_file(candidate.file, unreadable)) {
      return;
    }
    const std::string key = file_key(candidate.file);
    facts_.insert(facts_.end(), {candidate.file.string(), key});
    keys_[candidate.name].insert(key);
    if (!visited_.insert(key).second) {
      return;
    }
    const std::ifstream file(candidate.file, std::ios::binary);
    if (!file || fs::file_size(candidate.file, unreadable) > limits::kSourceBytes) {
      is_complete_ = false;
      return;
    }
    std::ostringstream contents;
    contents << file.rdbuf();
    facts_.push_back(compiler::CompileCache::key_for(std::array{contents.view()}));
    follow(contents.view(), fs::path(key).parent_path(), candidate.is_own);
    if (candidate.is_own) {
      found_.own_texts.emplace(key, contents.view());
    }
  }

  const SearchPath& path_;
  std::vector<Candidate> pending_;
  std::set<std::string> names_;                        // that were looked for along the path
  std::set<std::string> visited_;                      // keys
  std::map<std::string, std::set<std::string>> keys_;  // by name
  std::vector<std::string> facts_;
  bool is_complete_ = true;
  IncludedFiles found_;
};

}  // namespace

IncludedFiles find_included_files(const compiler::Unit& unit, const SearchPath& path) {
  // NVRTC takes the names of in-memory headers and of first includes as paths from the working folder.
  std::error_code unreadable;
  const fs::path here = fs::current_path(unreadable);
  Search search(path);
  search.follow(unit.text, {}, true);
  for (const compiler::Header& header : unit.headers) {
    search.follow(header.text, (here / header.name).parent_path(), true);
  }
  for (const std::string& name : path.first_includes) {
    search.look_for(name, here, true);
  }
  return search.finish();
}

std::string file_key(const fs::path& file) {
  std::error_code unreadable;
  const fs::path folder = fs::canonical(file.parent_path(), unreadable);
  return (unreadable ? file : folder / file.filename()).string();
}

}  // namespace belay::images
