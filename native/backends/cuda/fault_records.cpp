#include "backends/cuda/fault_records.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "base/error.h"
#include "core/work.h"

namespace belay::cuda {
namespace {

constexpr size_t kRecords = 256;

}  // namespace

FaultRecords::Lease::~Lease() {
  const std::lock_guard lock(owner_.mutex_);
  owner_.vacant_.push_back(index_);  // within its capacity, so this cannot throw
}

void FaultRecords::Lease::prepare(Stream& stream) const {
  if (std::ranges::any_of(std::span(record(), kRecordBytes), [](std::byte byte) { return byte != std::byte{0}; })) {
    Work work(stream);
    work.add({}, commands::Zero{stop_word(), kDeviceBytes});
    work.submit();
    std::memset(record(), 0, kRecordBytes);
  }
}

FaultRecords::FaultRecords(Backend& backend)
    : records_(allocate(backend.staging_memory(), kRecords * kRecordBytes)),
      stop_words_(allocate(backend.device_memory(), kRecords * kDeviceBytes)),
      vacant_(kRecords) {
  std::iota(vacant_.begin(), vacant_.end(), 0);

  // So that each record's first use zeroes its stop word. This byte is past what a record holds.
  std::memset(records_.get(), 0, kRecords * kRecordBytes);
  for (size_t record = 1; record <= kRecords; ++record) {
    records_.get()[record * kRecordBytes - 1] = std::byte{1};
  }
}

std::shared_ptr<FaultRecords::Lease> FaultRecords::take() {
  const std::lock_guard lock(mutex_);
  if (vacant_.empty()) {
    return nullptr;
  }
  auto lease = std::make_shared<Lease>(*this, vacant_.back());
  vacant_.pop_back();
  return lease;
}

FaultRecords::Owned FaultRecords::allocate(Memory& memory, size_t bytes) {
  Owned owned(memory.allocate(bytes), Release{&memory});
  if (!owned) {
    fail(BELAY_ERROR_OUT_OF_MEMORY, "there is no memory for a stream's fault records");
  }
  return owned;
}

}  // namespace belay::cuda
