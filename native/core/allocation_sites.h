#pragma once

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "base/basics.h"
#include "belay/context.h"
#include "core/purpose.h"

namespace belay {

// Splits each Purpose by the call site that asked for the memory, if the caller gave a callback that names it.
class AllocationSites : Immovable {
 public:
  AllocationSites(belay_call_site_fn describe, void* user) : describe_(describe), user_(user) {}

  // The result is the given constant, or lives as long as this does.
  const Purpose* locate(const Purpose* purpose) { return describe_ == nullptr ? purpose : at_caller(purpose); }

 private:
  const Purpose* at_caller(const Purpose* purpose);

  belay_call_site_fn describe_;
  void* user_;

  std::mutex mutex_;
  std::map<std::pair<const Purpose*, std::string>, Purpose> purposes_;
};

}  // namespace belay
