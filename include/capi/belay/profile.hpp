// Profiles: where a context's time goes.
#ifndef BELAY_PROFILE_HPP
#define BELAY_PROFILE_HPP

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "belay/context.hpp"
#include "belay/error.hpp"
#include "belay/owner.hpp"
#include "belay/profile.h"

namespace belay::inline v1 {

// Later versions may add activities.
enum class Activity : belay_activity {
  kCall = BELAY_ACTIVITY_CALL,
  kLaunch = BELAY_ACTIVITY_LAUNCH,
  kCompile = BELAY_ACTIVITY_COMPILE,
  kUpload = BELAY_ACTIVITY_UPLOAD,
  kDownload = BELAY_ACTIVITY_DOWNLOAD,
  kCopy = BELAY_ACTIVITY_COPY,
  kZero = BELAY_ACTIVITY_ZERO,
};

class Profile : public Owner<belay_profile, belay_profile_destroy> {
 public:
  struct Row {
    Activity activity;
    std::string name;
    uint64_t count;
    std::chrono::nanoseconds host_time;
    std::chrono::nanoseconds device_time;
    uint64_t bytes;
  };

  using Owner::Owner;

  std::vector<Row> rows() const {
    std::vector<Row> all(detail::get<uint64_t>(belay_profile_get_row_count, raw()));
    for (uint64_t index = 0; index < all.size(); ++index) {
      belay_profile_row row = BELAY_PROFILE_ROW_INIT;
      check(belay_profile_get_row(raw(), index, &row));
      all[index] = {static_cast<Activity>(row.activity),
                    detail::get_text(belay_profile_get_row_name, raw(), index),
                    row.count,
                    std::chrono::nanoseconds(row.host_nanoseconds),
                    std::chrono::nanoseconds(row.device_nanoseconds),
                    row.bytes};
    }
    return all;
  }

  std::string table() const { return detail::get_text(belay_profile_get_text, raw(), BELAY_PROFILE_TABLE); }
  std::string trace() const { return detail::get_text(belay_profile_get_text, raw(), BELAY_PROFILE_TRACE); }
};

// Calls `work`, and profiles all that the context does until what it queued has finished.
template <class Work>
Profile profile(const Context& context, Work&& work) {
  auto result = detail::make<Profile>(belay_profile_begin, context.raw());
  std::forward<Work>(work)();
  check(belay_profile_end(result.raw()));
  return result;
}

}  // namespace belay::inline v1

#endif
