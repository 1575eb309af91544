#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "backends/cuda/driver.h"
#include "backends/cuda/kernel.h"
#include "backends/cuda/launch_log.h"
#include "base/basics.h"
#include "base/limits.h"
#include "core/backend.h"
#include "system/process.h"

namespace belay::compiler {
struct Nvrtc;
}

namespace belay::cuda {

// What the whole process shares of one GPU: its primary context, its loaded kernels, and whether it has faulted. It is
// never destroyed, so a second Context starts warm and nothing is torn down at exit.
class Gpu : Immovable {
 public:
  // Makes the primary context current while it lives, and then leaves the thread as it found it.
  class Current : Immovable {
   public:
    explicit Current(Gpu& gpu);
    ~Current();

   private:
    bool pushed_ = false;
  };

  // The addresses of the allocations that Belay's pools have made, in use or not.
  class OwnBlocks {
   public:
    void add(CUdeviceptr block);
    void remove(CUdeviceptr block);
    bool contains(CUdeviceptr block);

   private:
    std::mutex mutex_;
    std::set<CUdeviceptr> blocks_;
  };

  // What one launch may have, along x, y and z.
  struct Limits {
    std::array<uint64_t, 3> blocks;
    std::array<uint64_t, 3> threads;
    uint64_t shared_bytes;  // static and dynamic together, for a kernel that opts in
  };

  // Only inspects the GPU. One that Belay cannot use says why in info().
  explicit Gpu(int ordinal);

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] int architecture() const { return architecture_; }        // 90 is sm_90
  [[nodiscard]] int toolkit_version() const { return toolkit_version_; }  // 12 or 13
  [[nodiscard]] const compiler::Nvrtc& nvrtc() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] bool can_launch_cooperatively() const { return can_launch_cooperatively_; }

  // How long a built-in launch may take, in cycles of the card's clock. It is far less than the two seconds after which
  // a display's watchdog ends the process's use of the GPU.
  [[nodiscard]] uint64_t cycles_per_launch() const { return cycles_per_launch_; }

  // Retains the primary context. Everything below needs that.
  void activate();

  [[nodiscard]] bool is_primary(CUcontext context) const { return context == context_; }

  KernelTable& kernels() { return kernels_; }
  LaunchLog& launches() { return launches_; }
  OwnBlocks& own_blocks() { return own_blocks_; }

  // `action` completes "... failed", as "loading a kernel" does.
  void check(CUresult result, const char* action) {
    if (result != CUDA_SUCCESS) {
      throw_failure(result, action);
    }
  }

  // For the driver's queries: false if the work is not done yet.
  bool check_done(CUresult result, const char* action);

  void require_alive() const {
    if (is_lost_) {
      throw_lost();
    }
  }

 private:
  void inspect(int ordinal);
  void choose_toolkit();
  void require_toolkit(int version) const;
  [[nodiscard]] int attribute(CUdevice_attribute attribute);
  [[noreturn]] void throw_failure(CUresult result, const char* action);
  [[noreturn]] void throw_lost() const;

  const uint64_t fork_generation_ = system::fork_generation();
  DeviceInfo info_;
  CUdevice device_ = 0;
  int architecture_ = 0;
  int toolkit_version_ = 0;
  Limits limits_{};
  bool can_launch_cooperatively_ = false;
  uint64_t cycles_per_launch_ = 0;

  std::atomic<CUcontext> context_ = nullptr;
  KernelTable kernels_{*this, limits::kLoadedKernels};
  LaunchLog launches_;
  OwnBlocks own_blocks_;

  // The message is written once, under the lock, before the flag is set.
  std::mutex loss_mutex_;
  std::string loss_message_;
  std::atomic<bool> is_lost_ = false;
};

}  // namespace belay::cuda
