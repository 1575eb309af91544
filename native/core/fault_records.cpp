#include "core/fault_records.h"

#include <algorithm>
#include <numeric>
#include <thread>

#include "base/error.h"
#include "core/context.h"
#include "core/work.h"

namespace belay {
namespace {

constexpr size_t kRecords = 256;

// The stop word, and then the workspace.
constexpr size_t kDeviceBytes = sizeof(uint32_t) + kernels::FaultSlot::kWorkspaceBytes;

}  // namespace

FaultRecords::Lease::~Lease() {
  const std::lock_guard lock(owner_.mutex_);
  owner_.vacant_.push_back(index_);  // within its capacity, so this cannot throw
}

kernels::FaultSlot FaultRecords::Lease::slot() const {
  auto* const stop_word = reinterpret_cast<uint32_t*>(owner_.stop_words_.get() + index_ * kDeviceBytes);
  return {reinterpret_cast<kernels::FaultData*>(owner_.data_.get()) + index_, stop_word, stop_word + 1};
}

std::shared_ptr<FaultRecords::Lease> FaultRecords::take() {
  // Inspecting the work that has finished gives its records back. If that is not enough, the host is too far ahead.
  std::shared_ptr<Lease> lease;
  while (true) {
    stream_.inspect_finished();
    stream_.context().making_room([&] { lease = try_take(); });
    if (lease) {
      break;
    }
    stream_.wait();
    std::this_thread::yield();  // to any threads that hold the records and have yet to submit
  }

  // A record needs clearing only after a fault.
  const kernels::FaultSlot slot = lease->slot();
  if (slot.data->has_fault()) {
    Work work(stream_);
    work.add({}, commands::Zero{reinterpret_cast<std::byte*>(slot.stop_word), kDeviceBytes});
    work.submit();
    *slot.data = {};
  }
  return lease;
}

std::shared_ptr<FaultRecords::Lease> FaultRecords::try_take() {
  const std::lock_guard lock(mutex_);
  if (!data_) {
    allocate();
  }
  if (vacant_.empty()) {
    return nullptr;
  }
  auto lease = std::make_shared<Lease>(*this, vacant_.back());
  vacant_.pop_back();
  return lease;
}

void FaultRecords::allocate() {
  const auto from = [](Memory& memory, size_t bytes) {
    Owned owned(memory.allocate(bytes), Release{&memory});
    if (!owned) {
      fail(BELAY_ERROR_OUT_OF_MEMORY, "there is no memory for a stream's fault records");
    }
    return owned;
  };
  Backend& backend = stream_.context().backend();
  Owned data = from(backend.staging_memory(), kRecords * sizeof(kernels::FaultData));
  Owned stop_words = from(backend.device_memory(), kRecords * kDeviceBytes);
  vacant_.resize(kRecords);
  std::iota(vacant_.begin(), vacant_.end(), 0);

  // As after a fault, so that each record's first use zeroes its stop word.
  std::fill_n(reinterpret_cast<kernels::FaultData*>(data.get()), kRecords, kernels::FaultData{{1}, {}});
  data_ = std::move(data);
  stop_words_ = std::move(stop_words);
}

}  // namespace belay
