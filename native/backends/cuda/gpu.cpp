#include "backends/cuda/gpu.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/error.h"
#include "compiler/libraries.h"
#include "compiler/nvrtc.h"

namespace belay::cuda {
namespace {

constexpr int kOldestToolkit = 12;
constexpr int kNewestToolkit = 13;
constexpr int kOldestArchitecture = 50;  // of CUDA 12
constexpr int kOldestArchitectureOfNewestToolkit = 75;

constexpr uint64_t kLaunchMilliseconds = 250;

// After any of these the driver fails every call on the device until the process ends.
bool is_fault(CUresult result) {
  // By number, since CUDA 12.0's header lacks their names.
  constexpr int kContained = 226;
  constexpr int kTensorMemoryLeak = 721;
  switch (static_cast<int>(result)) {
    case kContained:
    case kTensorMemoryLeak:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
      return true;
    default:
      return false;
  }
}

}  // namespace

Gpu::Current::Current(Gpu& gpu) {
  CUcontext current = nullptr;
  gpu.check(driver().context_get_current(&current), "finding the thread's CUDA context");
  if (current != gpu.context_) {
    gpu.check(driver().context_push(gpu.context_), "entering the CUDA context");
    pushed_ = true;
  }
}

Gpu::Current::~Current() {
  if (CUcontext popped = nullptr; pushed_) {
    driver().context_pop(&popped);
  }
}

void Gpu::OwnBlocks::add(CUdeviceptr block) {
  const std::lock_guard lock(mutex_);
  blocks_.insert(block);
}

void Gpu::OwnBlocks::remove(CUdeviceptr block) {
  const std::lock_guard lock(mutex_);
  blocks_.erase(block);
}

bool Gpu::OwnBlocks::contains(CUdeviceptr block) {
  const std::lock_guard lock(mutex_);
  return blocks_.contains(block);
}

Gpu::Gpu(int ordinal) {
  info_.kind = BELAY_DEVICE_CUDA;
  info_.ordinal = ordinal;
  info_.id = format_text("cuda:{}", ordinal);
  info_.name = "NVIDIA GPU";
  try {
    inspect(ordinal);
    choose_toolkit();
    info_.details += format_text(", NVRTC {}.{}", nvrtc().major, nvrtc().minor);
    info_.usable = true;
  } catch (const Error& error) {
    info_.reason = error.what();
  }
}

void Gpu::inspect(int ordinal) {
  constexpr const char* kAction = "inspecting the GPU";
  std::array<char, 256> name{};
  size_t memory_bytes = 0;
  check(driver().device_get(&device_, ordinal), kAction);
  check(driver().device_get_name(name.data(), static_cast<int>(name.size()) - 1, device_), kAction);
  check(driver().device_total_memory(&memory_bytes, device_), kAction);
  info_.name = name.data();
  info_.memory_bytes = memory_bytes;
  info_.processors = static_cast<uint64_t>(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
  architecture_ = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                  attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  info_.details =
      format_text("sm_{}, driver for CUDA {}.{}", architecture_, driver().version / 1000, driver().version % 1000 / 10);
  const auto limit = [&](CUdevice_attribute which) { return static_cast<uint64_t>(attribute(which)); };
  limits_ = {{limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
              limit(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
             {limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
              limit(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
             limit(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)};
  can_launch_cooperatively_ = attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0;
  cycles_per_launch_ = limit(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) * kLaunchMilliseconds;  // the rate is in kHz
  if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED) {
    fail(BELAY_ERROR_UNAVAILABLE, "its compute mode is 'prohibited'; an administrator can change that with nvidia-smi");
  }
}

// The newest that is installed, runs on this driver and knows this card.
void Gpu::choose_toolkit() {
  if (architecture_ < kOldestArchitecture) {
    fail(BELAY_ERROR_UNAVAILABLE, "Belay needs a card of sm_{} or later, and this one is sm_{}", kOldestArchitecture,
         architecture_);
  }
  const int newest = architecture_ < kOldestArchitectureOfNewestToolkit ? kOldestToolkit : kNewestToolkit;
  std::string problems;
  for (int version = std::clamp(driver().version / 1000, kOldestToolkit, newest); version >= kOldestToolkit;
       --version) {
    try {
      require_toolkit(version);
      toolkit_version_ = version;
      return;
    } catch (const Error& error) {
      problems.append(problems.empty() ? "" : ". Else: ").append(error.what());
    }
  }
  throw Error(BELAY_ERROR_UNAVAILABLE, problems);
}

void Gpu::require_toolkit(int version) const {
  const compiler::Nvrtc& compiler = compiler::table_for<compiler::Nvrtc>(version);
  if (std::ranges::count(compiler.architectures, architecture_) == 0) {
    fail(BELAY_ERROR_UNAVAILABLE,
         "NVRTC {}.{} compiles for sm_{} to sm_{}, but not for this card's sm_{}; install a newer one", compiler.major,
         compiler.minor, compiler.architectures.front(), compiler.architectures.back(), architecture_);
  }
  compiler::require_library(compiler::file_name(compiler::NvidiaLibrary::kCublas, version),
                            compiler::toolkit_remedy(version));
}

int Gpu::attribute(CUdevice_attribute attribute) {
  int value = 0;
  check(driver().device_get_attribute(&value, attribute, device_), "inspecting the GPU");
  return value;
}

const compiler::Nvrtc& Gpu::nvrtc() const { return compiler::table_for<compiler::Nvrtc>(toolkit_version_); }

// Two threads may both retain it, which does no harm: it is never released.
void Gpu::activate() {
  if (fork_generation_ != system::fork_generation()) {
    fail(BELAY_ERROR_UNAVAILABLE,
         "{} cannot be used in a forked child, since the parent had already started NVIDIA's driver; use the CPU, or "
         "start the child as a new program",
         info_.id);
  }
  require_alive();
  if (CUcontext context = nullptr; context_ == nullptr) {
    const CUresult result = driver().primary_context_retain(&context, device_);
    if (result == CUDA_ERROR_DEVICE_UNAVAILABLE) {
      fail(BELAY_ERROR_UNAVAILABLE, "{} is in exclusive mode, and another process has it", info_.id);
    }
    check(result, "opening the GPU");
    context_ = context;
  }
}

bool Gpu::check_done(CUresult result, const char* action) {
  if (result == CUDA_ERROR_NOT_READY) {
    return false;
  }
  check(result, action);
  return true;
}

void Gpu::throw_failure(CUresult result, const char* action) {
  if (is_fault(result)) {
    const std::lock_guard lock(loss_mutex_);
    if (!is_lost_) {
      const std::string unfinished = launches_.unfinished();
      loss_message_ = format_text(
          "{} is lost, and only a new process can use it again: {}. {}", info_.id, driver().describe(result),
          unfinished.empty() ? "No launch of Belay's was unfinished, so suspect other GPU code in this process"
                             : "Unfinished launches, which are the suspects: " + unfinished);
      is_lost_ = true;
    }
  }
  require_alive();
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_DRIVER, "{} failed on {}: {}",
       action, info_.id, driver().describe(result));
}

void Gpu::throw_lost() const { throw Error(BELAY_ERROR_DEVICE_LOST, loss_message_); }

}  // namespace belay::cuda
