#include "core/profiling/nvtx.h"

// A toolkit has this header, but one that was put together from some of NVIDIA's wheels may not.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace belay::nvtx {
namespace {

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("Belay");
  return handle;
}

}  // namespace

void begin_range(const char* name) noexcept {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = sizeof range;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;  // NOLINT(cppcoreguidelines-pro-type-union-access)
  nvtxDomainRangePushEx(domain(), &range);
}

void end_range() noexcept { nvtxDomainRangePop(domain()); }

}  // namespace belay::nvtx
#else
void belay::nvtx::begin_range(const char* /*name*/) noexcept {}
void belay::nvtx::end_range() noexcept {}
#endif
