#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace belay::similarity {

// A list of strings of code points on the host, in one piece of memory.
class Strings {
 public:
  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] size_t code_points() const { return text_.size(); }
  [[nodiscard]] std::u32string_view operator[](size_t index) const {
    return std::u32string_view(text_).substr(starts_[index], starts_[index + 1] - starts_[index]);
  }

  void reserve(size_t strings, size_t code_points) {
    starts_.reserve(strings + 1);
    text_.reserve(code_points);
  }

  // The caller keeps the total within limits::kCodePointsPerSet.
  void push_back(std::u32string_view string) {
    text_ += string;
    starts_.push_back(static_cast<uint32_t>(text_.size()));
  }

 private:
  std::u32string text_;
  std::vector<uint32_t> starts_{0};
};

// Some consecutive strings of a list.
struct Rows {
  uint32_t first;
  uint32_t count;

  [[nodiscard]] uint32_t end() const { return first + count; }
};

}  // namespace belay::similarity
