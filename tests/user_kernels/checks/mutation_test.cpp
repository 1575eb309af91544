// Drives the fuzz target with seeded mutations, so that it runs without libFuzzer too.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "base/error.h"
#include "user_kernels/checks/support.h"
#include "user_kernels/ptx/module.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace belay::test {
namespace {

constexpr int kRounds = 4000;

// The word at or after `position`: its start and its length.
std::pair<size_t, size_t> word_at(const std::string& text, size_t position) {
  const size_t start = std::min(text.find_first_of(" .\n[(", position), text.size() - 1);
  return {start, std::min(text.find_first_of(" .,;\n])", start + 1), text.size()) - start};
}

// Mostly whole words, since text with random bytes seldom gets past the parser.
void mutate(std::string& text, std::mt19937& random) {
  const auto [start, length] = word_at(text, random() % text.size());
  const auto [other_start, other_length] = word_at(text, random() % text.size());
  switch (random() % 8) {
    case 0:
      text[start] = static_cast<char>(random());
      break;
    case 1:
      text.erase(start, length + 1);
      break;
    case 2:
      text.replace(start, length, " 9223372036854775808");
      break;
    default:
      text.replace(start, length, text.substr(other_start, other_length));
  }
}

bool parses(const std::string& text) {
  try {
    ptx::parse(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST(MutatedPtx, IsRefusedOrRewritten) {
  const std::string seed = read_file("fixture.ptx");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int parsed = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::string text = seed;
    for (int step = 0; step <= round % 3; ++step) {
      mutate(text, random);
    }
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(text.data()), text.size());
    parsed += parses(text) ? 1 : 0;
  }
  EXPECT_GT(parsed, kRounds / 10);
  EXPECT_LT(parsed, kRounds);
}

}  // namespace
}  // namespace belay::test
