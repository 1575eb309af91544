// Copies of 256 MiB, each waited for: between the device and pageable or pinned host memory, and within the device.

#include <algorithm>
#include <cstddef>
#include <span>

#include "baselines/baselines.h"
#include "support/cuda.h"
#include "support/data.h"

namespace baselines {
namespace {

constexpr std::size_t kBytes = std::size_t{256} << 20U;
constexpr std::size_t kCount = kBytes / sizeof(float);
constexpr double kGigabytes = kBytes / 1e9;

std::vector<float> random_values() {
  Random random = seeded_random();
  return uniform<float>(random, kCount);
}

double upload_from(std::span<const float> source, const Timing& timing) {
  const Stream stream;
  DeviceArray<float> target(kCount);
  const double rate = calls_per_second(timing, [&] {
    target.upload(stream, source);
    stream.wait();
  });
  require(std::ranges::equal(target.to_vector(stream), source), "the upload changed the data");
  return rate * kGigabytes;
}

double download_into(std::span<float> target, const Timing& timing) {
  const std::vector<float> values = random_values();
  const Stream stream;
  const DeviceArray<float> source(stream, values);
  const double rate = calls_per_second(timing, [&] { source.download(stream, target); });
  require(std::ranges::equal(target, values), "the download changed the data");
  return rate * kGigabytes;
}

}  // namespace

double pageable_upload(const Timing& timing) { return upload_from(random_values(), timing); }

double pageable_download(const Timing& timing) {
  std::vector<float> target(kCount);
  return download_into(target, timing);
}

double pinned_upload(const Timing& timing) {
  const PinnedArray<float> source(kCount);
  std::ranges::copy(random_values(), source.span().begin());
  return upload_from(source.span(), timing);
}

double pinned_download(const Timing& timing) {
  const PinnedArray<float> target(kCount);
  return download_into(target.span(), timing);
}

// Counts the bytes read plus the bytes written.
double device_copy(const Timing& timing) {
  constexpr int kCopiesPerWait = 32;  // One copy is so short that its wait would show.
  const std::vector<float> values = random_values();
  const Stream stream;
  const DeviceArray<float> source(stream, values);
  const DeviceArray<float> target(kCount);
  const double rate = calls_per_second(timing, [&] {
    for (int i = 0; i < kCopiesPerWait; ++i) {
      stream.copy(target.get(), source.get(), kBytes, cudaMemcpyDeviceToDevice);
    }
    stream.wait();
  });
  require(target.to_vector(stream) == values, "the copy changed the data");
  return rate * kCopiesPerWait * 2 * kGigabytes;
}

}  // namespace baselines
