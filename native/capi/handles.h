// From the C API's handles to objects and back.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "belay.h"
#include "capi/boundary.h"
#include "core/context.h"
#include "core/handle_table.h"
#include "core/view.h"

namespace belay::launches {
class Module;
}
namespace belay::networks {
class Network;
class Population;
}  // namespace belay::networks
namespace belay::similarity {
class Join;
class StringSet;
}  // namespace belay::similarity

namespace belay::capi {

template <class Handle>
struct HandleTraits;

#define BELAY_HANDLE(Handle, kind, ...)       \
  template <>                                 \
  struct HandleTraits<Handle> {               \
    static constexpr Kind kKind = Kind::kind; \
    using Object = __VA_ARGS__;               \
  }
BELAY_HANDLE(belay_context, kContext, Context);
BELAY_HANDLE(belay_stream, kStream, StreamPool::Lease);
BELAY_HANDLE(belay_event, kEvent, Marker);
BELAY_HANDLE(belay_buffer, kBuffer, View);
BELAY_HANDLE(belay_matrix, kMatrix, View);
BELAY_HANDLE(belay_network, kNetwork, networks::Network);
BELAY_HANDLE(belay_population, kPopulation, networks::Population);
BELAY_HANDLE(belay_join, kJoin, similarity::Join);
BELAY_HANDLE(belay_string_set, kStringSet, similarity::StringSet);
BELAY_HANDLE(belay_match_list, kMatchList, std::vector<belay_match>);
BELAY_HANDLE(belay_module, kModule, launches::Module);
#undef BELAY_HANDLE

template <class Handle>
using ObjectOf = typename HandleTraits<Handle>::Object;

// A handle's object, kept alive with its context for the length of a call, whatever other threads close.
template <class Handle>
class Resolved {
 public:
  // `role` names the handle in errors, as in "the left matrix".
  Resolved(Handle handle, std::string_view role)
      : role_(role), entry_(HandleTable::instance().find(HandleTraits<Handle>::kKind, handle.id, role)) {
    entry_.context->backend().require_alive();
  }

  // For a second handle in a call, which must be of the first one's context.
  template <class First>
  Resolved(Handle handle, std::string_view role, const Resolved<First>& first) : Resolved(handle, role) {
    if (entry_.context != first.entry_.context) {
      fail(BELAY_ERROR_WRONG_CONTEXT, "{} belongs to another context (on {}) than {} (on {})", role_,
           entry_.context->backend().device().id, first.role_, first.entry_.context->backend().device().id);
    }
  }

  ObjectOf<Handle>& operator*() const { return *static_cast<ObjectOf<Handle>*>(entry_.object.get()); }
  ObjectOf<Handle>* operator->() const { return &**this; }

  // A handle for a new object of the same context.
  template <class New>
  [[nodiscard]] New publish(std::shared_ptr<ObjectOf<New>> object) const {
    return {HandleTable::instance().insert(HandleTraits<New>::kKind,
                                           {entry_.context, entry_.context_handle, std::move(object)})};
  }

  template <class New>
  [[nodiscard]] New publish(HandleTable::Reservation& reservation, std::shared_ptr<ObjectOf<New>> object) const {
    return {reservation.fill(HandleTraits<New>::kKind, {entry_.context, entry_.context_handle, std::move(object)})};
  }

  // For something that outlives the call.
  [[nodiscard]] std::shared_ptr<ObjectOf<Handle>> owner() const {
    return std::static_pointer_cast<ObjectOf<Handle>>(entry_.object);
  }

  [[nodiscard]] Handle share() const { return {HandleTable::instance().insert(HandleTraits<Handle>::kKind, entry_)}; }

 private:
  template <class Other>
  friend class Resolved;

  std::string_view role_;
  HandleTable::Entry entry_;
};

// The stream of a call, and through it the call's other handles.
class OnStream : public Resolved<belay_stream> {
 public:
  explicit OnStream(belay_stream stream) : Resolved(stream, "the stream") {}

  [[nodiscard]] Stream& stream() const { return (*this)->stream(); }

  template <class Handle>
  [[nodiscard]] Resolved<Handle> resolve(Handle handle, std::string_view role) const {
    return {handle, role, *this};
  }

  [[nodiscard]] View view(const belay_view& view, std::string_view role) const;
  [[nodiscard]] View view(const belay_span& span, std::string_view role) const;

  [[nodiscard]] belay_matrix publish_matrix(View matrix) const {
    return publish<belay_matrix>(std::make_shared<View>(std::move(matrix)));
  }
};

// The rectangle that a view or span names of its whole matrix or buffer.
View apply(const belay_view& view, View matrix);
View apply(const belay_span& span, const View& buffer);

// The usual call that makes a matrix: `make` is given the stream and returns the matrix.
template <class Make>
belay_error* making_matrix(const char* operation, belay_stream stream, belay_matrix* result, std::string_view name,
                           const Make& make) {
  return guarded(operation, [&] {
    belay_matrix& handle = required(result, name);
    const OnStream on(stream);
    handle = on.publish_matrix(make(on));
  });
}

// The same, for a call that also advances some state. A caller may repeat a call that ran out of memory, so all that
// the handle needs is taken first.
template <class Make>
belay_error* advancing_to_matrix(const char* operation, belay_stream stream, belay_matrix* result,
                                 std::string_view name, const Make& make) {
  return guarded(operation, [&] {
    belay_matrix& handle = required(result, name);
    const OnStream on(stream);
    HandleTable::Reservation reservation(HandleTable::instance());
    const auto room = std::make_shared<std::optional<View>>();
    handle = on.publish<belay_matrix>(reservation, {room, &room->emplace(make(on))});
  });
}

// For calls that have no stream.
View resolve_view(const belay_view& view, std::string_view role);
View resolve_view(const belay_span& span, std::string_view role);

template <class Handle>
belay_error* share(const char* operation, Handle handle, std::string_view role, Handle* shared) {
  return guarded(operation, [&] {
    Handle& result = required(shared, "shared");
    result = Resolved(handle, role).share();
  });
}

template <class Handle>
belay_error* destroy(const char* operation, Handle handle, std::string_view role) {
  return guarded(operation, [&] {
    if (handle.id != 0) {
      HandleTable::instance().erase(HandleTraits<Handle>::kKind, handle.id, role);
    }
  });
}

}  // namespace belay::capi
