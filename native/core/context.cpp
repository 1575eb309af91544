#include "core/context.h"

#include <algorithm>
#include <exception>

#include "base/error.h"
#include "base/limits.h"
#include "core/handle_table.h"
#include "system/system.h"

namespace belay {
namespace {

constexpr uint64_t kMaxPooledStagingBytes = 256 * kMiB;

size_t thread_count(uint64_t asked) {
  if (asked > limits::kCpuThreads) {
    fail(BELAY_ERROR_LIMIT, "{} threads are more than the limit of {}", asked, limits::kCpuThreads);
  }
  return asked == 0 ? system::usable_threads() : asked;
}

// Sanitizers see an overrun or a use after free only if each allocation has its exact size and is not reused.
uint64_t unless_pooling_is_off(uint64_t bytes) { return system::environment("BELAY_MEMORY_POOL") == "0" ? 0 : bytes; }

MemoryPool::Options device_pool_options(const Backend& backend, uint64_t limit_bytes) {
  const DeviceInfo& device = backend.device();
  // The host overcommits, and would kill the process rather than refuse it, so the limit has to come first.
  const uint64_t usual_limit = backend.traits().is_host ? device.memory_bytes / 4 * 3 : device.memory_bytes;
  return {.name = device.id,
          .limit_bytes = limit_bytes == 0 ? usual_limit : std::min(limit_bytes, device.memory_bytes),
          .max_pooled_bytes = unless_pooling_is_off(backend.traits().max_pooled_bytes),
          .smallest_block_bytes = 512,
          .classes_per_doubling = 8,
          .host_writes_first = false};
}

// Page-locking is slow and staging is short-lived, so it has few, coarse classes.
MemoryPool::Options staging_pool_options() {
  return {.name = "the host's staging memory",
          .limit_bytes = system::usable_memory_bytes(),
          .max_pooled_bytes = unless_pooling_is_off(kMaxPooledStagingBytes),
          .smallest_block_bytes = 4 * kKiB,
          .classes_per_doubling = 1,
          .host_writes_first = true};
}

}  // namespace

Context::Context(std::unique_ptr<Backend> backend, Options options)
    : backend_(std::move(backend)),
      traits_(backend_->traits()),
      interruption_signals_{options.interrupt_check, options.interrupt_user},
      threads_(thread_count(options.cpu_threads)),
      allocation_sites_(options.allocation_site, options.allocation_site_user),
      work_streams_(*this, traits_.max_streams),
      read_streams_(*this, traits_.max_streams),
      join_stream_(*this, 1),
      device_pool_(backend_->device_memory(), device_pool_options(*backend_, options.memory_limit_bytes)),
      staging_pool_(backend_->staging_memory(), staging_pool_options()) {}

Context::~Context() {
  ignoring_failure([this] { wait(); });
}

void Context::close() {
  ignoring_failure([this] { wait(); });
  notifier_.close(shared_from_this());
}

void Context::wait() {
  for (Stream* stream : all_streams()) {
    stream->wait();
  }
}

std::unique_ptr<Marker> Context::mark_all() {
  const StreamPool::Lease join(join_stream_);
  for (Stream* stream : all_streams()) {
    join.stream().run_after(*stream);
  }
  return join.stream().mark(Timing::kTimed);
}

std::optional<std::string> Context::take_unreported_fault() {
  for (Stream* stream : all_streams()) {
    if (std::optional<std::string> fault = stream->take_unreported_fault(std::nullopt)) {
      return fault;
    }
  }
  return std::nullopt;
}

void Context::check_health() {
  const StreamPool::Lease at_least_one(join_stream_);
  for (Stream* stream : all_streams()) {
    stream->poll();
  }
}

void Context::trim() {
  device_pool_.trim(0);
  staging_pool_.trim(0);
}

bool Context::try_making_room(FunctionRef<bool()> attempt) {
  if (attempt()) {
    return true;
  }
  trim();
  if (attempt()) {
    return true;
  }
  bool has_others = false;
  for (const std::shared_ptr<Context>& other : HandleTable::instance().contexts()) {
    if (other.get() != this && other->backend().device().id == backend().device().id) {
      other->trim();
      has_others = true;
    }
  }
  return has_others && attempt();
}

void Context::making_room(FunctionRef<void()> call) {
  std::exception_ptr failure;
  const auto attempt = [&] {
    try {
      call();
      return true;
    } catch (const Error& error) {
      if (error.code() != BELAY_ERROR_OUT_OF_MEMORY) {
        throw;
      }
      failure = std::current_exception();
      return false;
    }
  };
  if (!try_making_room(attempt)) {
    std::rethrow_exception(failure);
  }
}

std::vector<Stream*> Context::all_streams() {
  std::vector<Stream*> streams;
  for (StreamPool* pool : {&work_streams_, &read_streams_, &join_stream_}) {
    pool->list(streams);
  }
  return streams;
}

}  // namespace belay
