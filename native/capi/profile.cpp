#include "capi/handles.h"
#include "core/profiling/profiler.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kProfileRole = "the profile";

const profiling::Row& row_of(profiling::Profiler& profiler, uint64_t index) {
  const std::vector<profiling::Row>& rows = profiler.report().rows;
  require_within(index, 1, rows.size(), "rows");
  return rows[index];
}

}  // namespace

belay_error* belay_profile_begin(belay_context context, belay_profile* profile) {
  return guarded("profile_begin", [&] {
    belay_profile& result = required(profile, "profile");
    const Resolved own(context, "the context");
    Recorder::refuse_on_recording_thread();
    result = own.publish<belay_profile>(profiling::Profiler::begin(*own));
  });
}

belay_error* belay_profile_end(belay_profile profile) {
  return guarded("profile_end", [&] {
    const Resolved own(profile, kProfileRole);
    Recorder::refuse_on_recording_thread();
    own->end();
  });
}

belay_error* belay_profile_destroy(belay_profile profile) { return destroy("profile_destroy", profile, kProfileRole); }

belay_error* belay_profile_get_row_count(belay_profile profile, uint64_t* count) {
  return guarded("profile_get_row_count",
                 [&] { required(count, "count") = Resolved(profile, kProfileRole)->report().rows.size(); });
}

belay_error* belay_profile_get_row(belay_profile profile, uint64_t index, belay_profile_row* row) {
  return guarded("profile_get_row", [&] {
    const Resolved own(profile, kProfileRole);
    const profiling::Row& found = row_of(*own, index);
    write_result(row,
                 {.size = 0,
                  .count = found.count,
                  .host_nanoseconds = static_cast<uint64_t>(found.host_time.count()),
                  .device_nanoseconds = static_cast<uint64_t>(found.device_time.count()),
                  .bytes = found.bytes,
                  .activity = found.activity,
                  .reserved = 0},
                 "row");
  });
}

belay_error* belay_profile_get_row_name(belay_profile profile, uint64_t index, char* text, uint64_t capacity,
                                        uint64_t* length) {
  return guarded("profile_get_row_name",
                 [&] { give_text(row_of(*Resolved(profile, kProfileRole), index).name, text, capacity, length); });
}

belay_error* belay_profile_get_text(belay_profile profile, belay_profile_text which, char* text, uint64_t capacity,
                                    uint64_t* length) {
  return guarded("profile_get_text", [&] {
    if (which != BELAY_PROFILE_TABLE && which != BELAY_PROFILE_TRACE) {
      fail(BELAY_ERROR_ARGUMENT, "{} is not a belay_profile_text", which);
    }
    const Resolved own(profile, kProfileRole);
    give_text(which == BELAY_PROFILE_TABLE ? own->report().table : own->report().trace, text, capacity, length);
  });
}
