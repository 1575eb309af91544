// From the C API's handles to objects and back.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "belay.h"
#include "capi/boundary.h"
#include "core/context.h"
#include "core/handle_table.h"
#include "core/recorder.h"
#include "core/view.h"

namespace belay {
class Recording;
}
namespace belay::launches {
class Module;
}
namespace belay::networks {
class Network;
class Population;
}  // namespace belay::networks
namespace belay::similarity {
class Join;
class SearchIndex;
class StringSet;
}  // namespace belay::similarity
namespace belay::sparse {
class Matrix;
}

namespace belay::capi {

// What a belay_stream names.
struct CallerStream : StreamPool::Lease {
  using Lease::Lease;

  std::unique_ptr<Recorder> recorder;  // null for a stream that runs its calls
};

template <class Handle>
struct HandleTraits;

template <>
struct HandleTraits<belay_context> {
  static constexpr const HandleKind& kKind = kContextKind;
  using Object = Context;
};

#define BELAY_HANDLE(Handle, code, name, ...)      \
  template <>                                      \
  struct HandleTraits<Handle> {                    \
    static constexpr HandleKind kKind{code, name}; \
    using Object = __VA_ARGS__;                    \
  }
BELAY_HANDLE(belay_stream, 2, "a stream", CallerStream);
BELAY_HANDLE(belay_event, 3, "an event", Marker);
BELAY_HANDLE(belay_buffer, 4, "a buffer", View);
BELAY_HANDLE(belay_matrix, 5, "a matrix", View);
BELAY_HANDLE(belay_network, 6, "a network", networks::Network);
BELAY_HANDLE(belay_string_set, 7, "a string set", similarity::StringSet);
BELAY_HANDLE(belay_match_list, 8, "a match list", std::vector<belay_match>);
BELAY_HANDLE(belay_module, 9, "a module", launches::Module);
BELAY_HANDLE(belay_population, 10, "a population", networks::Population);
BELAY_HANDLE(belay_join, 11, "a join", similarity::Join);
BELAY_HANDLE(belay_recording, 15, "a recording", Recording);
BELAY_HANDLE(belay_profile, 16, "a profile", profiling::Profiler);
BELAY_HANDLE(belay_search_index, 20, "a search index", similarity::SearchIndex);
BELAY_HANDLE(belay_hit_list, 21, "a hit list", std::vector<belay_hit>);
BELAY_HANDLE(belay_sparse_matrix, 22, "a sparse matrix", sparse::Matrix);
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

  [[nodiscard]] Context& context() const { return *entry_.context; }

  // For a call that may compute on the host for long.
  [[nodiscard]] Interruption interruptible() const {
    profiling::CallSpan::join(*entry_.context);
    return Interruption(entry_.context->interruption_signals());
  }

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
  // For a call that needs the host, and so refuses a recorder. The others are each an Operation.
  explicit OnStream(belay_stream stream) : Resolved(stream, "the stream") {
    if ((*this)->recorder) {
      Recorder::refuse_host_call();
    }
    profiling::CallSpan::join(context());
  }

  [[nodiscard]] Stream& stream() const { return (*this)->stream(); }

  template <class Handle>
  [[nodiscard]] Resolved<Handle> resolve(Handle handle, std::string_view role) const {
    Resolved<Handle> resolved(handle, role, *this);
    if (recorded_) {
      recorded_->work().keep(resolved.owner());
    }
    return resolved;
  }

  [[nodiscard]] View view(const belay_view& view, std::string_view role) const;
  [[nodiscard]] View view(const belay_span& span, std::string_view role) const;

  [[nodiscard]] belay_matrix publish_matrix(View matrix) const {
    return publish<belay_matrix>(std::make_shared<View>(std::move(matrix)));
  }

 protected:
  struct MayRecord {};

  OnStream(belay_stream stream, MayRecord /*tag*/)
      : Resolved(stream, "the stream"),
        recorded_((*this)->recorder ? std::make_unique<Recorder::Call>(*(*this)->recorder) : nullptr) {}

  // Null unless the stream is a recorder.
  [[nodiscard]] Recorder::Call* recorded() const { return recorded_.get(); }

 private:
  std::unique_ptr<Recorder::Call> recorded_;
};

// The rectangle that a view or span names of its whole matrix or buffer.
View apply(const belay_view& view, View matrix);
View apply(const belay_span& span, const View& buffer);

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
