// Devices and contexts.
#include "backends/devices.h"
#include "capi/handles.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kContextRole = "the context";

void write_info(belay_device_info* info, const DeviceInfo& device) {
  write_result(info,
               {.size = 0,
                .id = device.id.c_str(),
                .name = device.name.c_str(),
                .details = device.details.c_str(),
                .reason = device.reason.c_str(),
                .memory_bytes = device.memory_bytes,
                .processors = device.processors,
                .kind = device.kind,
                .usable = device.usable},
               "info");
}

}  // namespace

belay_error* belay_device_get_count(uint64_t* count) {
  return guarded("device_get_count", [&] { required(count, "count") = devices::count(); });
}

belay_error* belay_device_get(uint64_t index, belay_device_info* info) {
  return guarded("device_get", [&] { write_info(info, devices::get(index)); });
}

belay_error* belay_device_find(const char* id, belay_device_info* info) {
  return guarded("device_find", [&] { write_info(info, devices::find(&required(id, "id"))); });
}

belay_error* belay_context_create(const char* device, const belay_context_options* options, belay_context* context) {
  return guarded("context_create", [&] {
    belay_context& result = required(context, "context");
    const auto given = read_optional<belay_context_options>(options, BELAY_CONTEXT_OPTIONS_INIT, "options");
    auto created = std::make_shared<Context>(
        devices::open(devices::find(&required(device, "device"))),
        Context::Options{given.memory_limit_bytes, given.cpu_threads, given.interrupt_check, given.interrupt_user,
                         given.allocation_site, given.allocation_site_user});
    result = {HandleTable::instance().insert_context(std::move(created))};
  });
}

belay_error* belay_context_destroy(belay_context context) { return destroy("context_destroy", context, kContextRole); }

belay_error* belay_context_get_device(belay_context context, belay_device_info* info) {
  return guarded("context_get_device", [&] { write_info(info, Resolved(context, kContextRole)->backend().device()); });
}

belay_error* belay_context_get_memory_stats(belay_context context, belay_memory_stats* stats) {
  return guarded("context_get_memory_stats", [&] {
    const Resolved own(context, kContextRole);
    const MemoryPool::Stats device = own->device_pool().stats();
    const MemoryPool::Stats staging = own->staging_pool().stats();
    write_result(stats,
                 {.size = 0,
                  .used_bytes = device.used_bytes,
                  .peak_used_bytes = device.peak_used_bytes,
                  .pooled_bytes = device.pooled_bytes,
                  .staging_bytes = staging.used_bytes + staging.pooled_bytes,
                  .limit_bytes = own->device_pool().limit_bytes(),
                  .allocations = device.allocations},
                 "stats");
  });
}

belay_error* belay_context_check_health(belay_context context) {
  return guarded("context_check_health", [&] { Resolved(context, kContextRole)->check_health(); });
}

belay_error* belay_context_wait(belay_context context) {
  return guarded("context_wait", [&] {
    const Resolved own(context, kContextRole);
    Recorder::refuse_on_recording_thread();
    own->wait();
    throw_if_fault(own->take_unreported_fault());
  });
}

belay_error* belay_context_trim(belay_context context) {
  return guarded("context_trim", [&] { Resolved(context, kContextRole)->trim(); });
}
