// Turns a plain source or sink into one that moves the same array through a callback, and records how it was called.
#pragma once

#include <belay.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace belay::test {

// Serves one transfer, and must outlive it.
class CallbackTransfer {
 public:
  belay_source serve(belay_source plain, uint64_t flags = 0);
  belay_sink serve(belay_sink plain, uint64_t flags = 0);

  // The piece that holds this element is refused, and not moved.
  void fail_at(uint64_t element) { failing_element_ = element; }

  testing::AssertionResult moved_each_element_once() const;
  bool stayed_on_the_calling_thread() const { return stayed_on_the_calling_thread_; }
  size_t pieces() const { return pieces_.size(); }

 private:
  // Records a piece, and says whether to move it.
  bool accept(uint64_t first, uint64_t count);

  belay_source source_{};
  belay_sink sink_{};
  uint64_t count_ = 0;
  uint64_t failing_element_ = std::numeric_limits<uint64_t>::max();
  std::thread::id caller_ = std::this_thread::get_id();

  std::mutex mutex_;                                   // guards the members below during the transfer
  std::vector<std::pair<uint64_t, uint64_t>> pieces_;  // first element and count
  bool stayed_on_the_calling_thread_ = true;
};

}  // namespace belay::test
