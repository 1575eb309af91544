// Drives a fuzz target with seeded mutations of some files, so that it runs without libFuzzer too. The target aborts if
// it finds a fault.
//
// Usage: PROGRAM ROUNDS SEED_FILE...
#include <cstdint>
#include <fstream>
#include <iostream>
#include <random>
#include <span>
#include <sstream>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

void mutate(std::string& bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  const size_t length = 1 + random() % 8;
  switch (random() % 5) {
    case 0:
      bytes.resize(at + 1);
      break;
    case 1:
      bytes.insert(at, bytes.substr(random() % bytes.size(), length));
      break;
    case 2:
      bytes.replace(at, length, length, '\xFF');  // a huge size or offset
      break;
    default:
      bytes[at] = static_cast<char>(random());
  }
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): one that escapes a target is a finding
  if (count < 3) {
    std::cerr << "usage: " << arguments[0] << " ROUNDS SEED_FILE...\n";
    return 2;
  }
  const int rounds = std::stoi(arguments[1]);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const char* file : std::span(arguments + 2, arguments + count)) {
    std::ostringstream seed;
    if (!(seed << std::ifstream(file, std::ios::binary).rdbuf())) {
      std::cerr << file << " is missing or empty\n";
      return 2;
    }
    for (int round = 0; round < rounds; ++round) {
      std::string bytes = seed.str();
      for (int step = 0; step < (round == 0 ? 0 : 1 + round % 3); ++step) {
        mutate(bytes, random);
      }
      LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    }
  }
  return 0;
}
