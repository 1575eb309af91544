#include "backends/cuda/fake/cards.h"

#include <map>

#include "support/environment.h"

namespace belay::fake {
namespace {

// The limits are the real cards', but for the memory, which is the host's. The GTX 1060's clock is about as slow as the
// interpreter, so that work of a test's size can reach its watchdog.
Card card_named(const std::string& key) {
  constexpr uint64_t kMemory = 2048 * kMiB;
  constexpr auto kMode = CU_COMPUTEMODE_DEFAULT;
  const std::map<std::string, Card> all{
      {"gtx1060", {"Simulated GTX 1060", 61, 10, kMemory, kMode, 13000, 48 * kKiB, 2048, 32, 1'000, true}},
      {"t4", {"Simulated T4", 75, 40, kMemory, kMode, 12000, 64 * kKiB, 1024, 16, 1'590'000, false}},
      {"rtx3060", {"Simulated RTX 3060", 86, 28, kMemory, kMode, 13000, 99 * kKiB, 1536, 16, 1'777'000, true}},
      {"h100", {"Simulated H100", 90, 132, kMemory, kMode, 13000, 227 * kKiB, 2048, 32, 1'980'000, false}},
      {"rtx5090", {"Simulated RTX 5090", 120, 170, kMemory, kMode, 13000, 99 * kKiB, 1536, 24, 2'407'000, true}}};
  return all.at(key);
}

}  // namespace

const std::optional<Card>& simulated_card() {
  static const auto* const card = [] {
    const std::string key = test::environment("BELAY_FAKE_CARD");
    return new std::optional(key.empty() ? std::nullopt : std::optional(card_named(key)));
  }();
  return *card;
}

}  // namespace belay::fake
