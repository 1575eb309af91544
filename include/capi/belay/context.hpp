// Contexts: one device, with the memory, streams and threads that Belay holds on it.
#ifndef BELAY_CONTEXT_HPP
#define BELAY_CONTEXT_HPP

#include <cstdint>

#include "belay/context.h"
#include "belay/device.hpp"
#include "belay/module.h"
#include "belay/owner.hpp"
#include "belay/stream.hpp"

namespace belay::inline v1 {

// As belay_context_options. 0 selects each member's default.
struct ContextOptions {
  uint64_t memory_limit_bytes = 0;
  uint64_t cpu_threads = 0;
  belay_interrupt_check interrupt_check = nullptr;
  void* interrupt_user = nullptr;
  belay_call_site_fn allocation_site = nullptr;
  void* allocation_site_user = nullptr;
};

using MemoryStats = belay_memory_stats;

// Closing it invalidates the handles of all objects that were made in it. Their owners may still be destroyed later.
class Context : public Owner<belay_context, belay_context_destroy> {
 public:
  using Owner::Owner;

  [[nodiscard]] static Context open(const Device& device, const ContextOptions& options = {}) {
    belay_context_options c_options = BELAY_CONTEXT_OPTIONS_INIT;
    c_options.memory_limit_bytes = options.memory_limit_bytes;
    c_options.cpu_threads = options.cpu_threads;
    c_options.interrupt_check = options.interrupt_check;
    c_options.interrupt_user = options.interrupt_user;
    c_options.allocation_site = options.allocation_site;
    c_options.allocation_site_user = options.allocation_site_user;
    return detail::make<Context>(belay_context_create, device.raw().id, &c_options);
  }

  Device device() const {
    belay_device_info info = BELAY_DEVICE_INFO_INIT;
    check(belay_context_get_device(raw(), &info));
    return Device(info);
  }

  MemoryStats memory_stats() const {
    MemoryStats stats = BELAY_MEMORY_STATS_INIT;
    check(belay_context_get_memory_stats(raw(), &stats));
    return stats;
  }

  Stream new_stream() const { return detail::make<Stream>(belay_stream_create, raw()); }

  void wait() const { check(belay_context_wait(raw())); }
  void check_health() const { check(belay_context_check_health(raw())); }
  void trim() const { check(belay_context_trim(raw())); }
  void set_kernel_heap_bytes(uint64_t bytes) const { check(belay_context_set_kernel_heap_bytes(raw(), bytes)); }
  void reserve_kernel_stack_bytes(uint64_t bytes) const {
    check(belay_context_reserve_kernel_stack_bytes(raw(), bytes));
  }
};

}  // namespace belay::inline v1

#endif
