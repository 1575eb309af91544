#include "families/similarity/string_set.h"

#include "capi/handles.h"
#include "core/host_array.h"
#include "families/similarity/unicode.h"

using namespace belay;
using namespace belay::capi;

namespace {

constexpr std::string_view kStringSetRole = "the string set";

}  // namespace

belay_error* belay_string_set_create(belay_stream stream, belay_encoding encoding, const belay_string* strings,
                                     uint64_t count, const belay_string_set_options* options, belay_string_set* set) {
  return guarded("string_set_create", [&] {
    belay_string_set& result = required(set, "set");
    const auto given = read_optional<belay_string_set_options>(options, BELAY_STRING_SET_OPTIONS_INIT, "options");
    const OnStream on(stream);
    const Interruption interruption = on.interruptible();
    result = on.publish<belay_string_set>(std::make_shared<similarity::StringSet>(
        on.stream(),
        similarity::decode_and_normalize(on.stream().context().threads(), encoding, required(strings, count, "strings"),
                                         given.normalization),
        given.groups, given.normalization));
  });
}

belay_error* belay_string_set_share(belay_string_set set, belay_string_set* shared) {
  return share("string_set_share", set, kStringSetRole, shared);
}

belay_error* belay_string_set_destroy(belay_string_set set) {
  return destroy("string_set_destroy", set, kStringSetRole);
}

belay_error* belay_string_set_get_count(belay_string_set set, uint64_t* count) {
  return guarded("string_set_get_count", [&] { required(count, "count") = Resolved(set, kStringSetRole)->size(); });
}

belay_error* belay_string_set_get_length(belay_string_set set, uint64_t index, uint64_t* length) {
  return guarded("string_set_get_length",
                 [&] { required(length, "length") = Resolved(set, kStringSetRole)->at(index).size(); });
}

belay_error* belay_string_set_read(belay_string_set set, uint64_t index, belay_sink sink) {
  return guarded("string_set_read", [&] {
    const Resolved own(set, kStringSetRole);
    const std::u32string_view string = own->at(index);
    const Sink host(sink);
    host.require_fit({"the string", ElementType(BELAY_U32), 1, string.size(), true});
    host.copy_from(std::as_bytes(std::span(string)).data(), 0, string.size() * sizeof(char32_t));
  });
}
