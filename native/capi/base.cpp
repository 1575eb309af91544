#include "belay/base.h"

#include "belay/transfer.h"

#define BELAY_TEXT(major, minor, patch) #major "." #minor "." #patch
#define BELAY_TEXT_OF_VALUES(major, minor, patch) BELAY_TEXT(major, minor, patch)

const char* belay_version() {
  return BELAY_TEXT_OF_VALUES(BELAY_VERSION_MAJOR, BELAY_VERSION_MINOR, BELAY_VERSION_PATCH);
}

belay_source belay_source_of(belay_type type, const void* data, uint64_t count) {
  return {type, BELAY_ROW_MAJOR, count, 0, data, nullptr, nullptr, 0};
}

belay_sink belay_sink_of(belay_type type, void* data, uint64_t count) {
  return {type, BELAY_ROW_MAJOR, count, 0, data, nullptr, nullptr, 0};
}
