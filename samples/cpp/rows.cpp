#include "rows.h"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>
#include <string_view>
#include <system_error>

namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr size_t kLongestQuote = 40;

float parse_number(const std::string& word, const std::string& place) {
  if (word.find('\0') != std::string::npos) {
    throw InputError(place + ": this is not plain text; save the file as UTF-8");
  }
  // from_chars ignores the locale, but takes no plus sign.
  const size_t start = word.starts_with('+') && !word.starts_with("+-") ? 1 : 0;
  double value = 0;
  const auto [end, error] = std::from_chars(word.data() + start, word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) {
    const bool punctuated = word.find_first_of(",;") != std::string::npos;
    throw InputError(place + ": '" + word.substr(0, kLongestQuote) + "' is not a number" +
                     (punctuated ? "; put spaces between numbers, and points before decimals" : ""));
  }
  if (!std::isfinite(value) || std::abs(value) > std::numeric_limits<float>::max()) {
    throw InputError(place + ": '" + word.substr(0, kLongestQuote) + "' is not a finite float");
  }
  return static_cast<float>(value);
}

}  // namespace

std::vector<float> read_rows(const std::string& path, size_t inputs, size_t targets) {
  std::ifstream file(path);
  std::vector<float> values;
  std::string line;
  for (size_t number = 1; std::getline(file, line); ++number) {
    const std::string place = path + ", line " + std::to_string(number);
    std::istringstream words(number == 1 && line.starts_with(kUtf8Mark) ? line.substr(kUtf8Mark.size()) : line);
    size_t count = 0;
    for (std::string word; words >> word; ++count) {
      values.push_back(parse_number(word, place));
    }
    if (count != 0 && count != inputs + targets) {
      throw InputError(place + ": expected " + std::to_string(inputs) + " inputs and " + std::to_string(targets) +
                       " targets, but the count of numbers is " + std::to_string(count));
    }
  }
  if (!file.eof()) {
    throw InputError("cannot read " + path + ": " + std::generic_category().message(errno));
  }
  if (values.empty()) {
    throw InputError(path + " has no rows");
  }
  return values;
}
