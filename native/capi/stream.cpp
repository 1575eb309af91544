// Streams and events.
#include "capi/handles.h"

using namespace belay;
using namespace belay::capi;

belay_error* belay_stream_create(belay_context context, belay_stream* stream) {
  return guarded("stream_create", [&] {
    belay_stream& result = required(stream, "stream");
    const Resolved own(context, "the context");
    result = own.publish<belay_stream>(std::make_shared<CallerStream>(own->work_streams()));
  });
}

belay_error* belay_stream_share(belay_stream stream, belay_stream* shared) {
  return share("stream_share", stream, "the stream", shared);
}

belay_error* belay_stream_destroy(belay_stream stream) { return destroy("stream_destroy", stream, "the stream"); }

belay_error* belay_stream_wait(belay_stream stream) {
  return guarded("stream_wait", [&] {
    const OnStream on(stream);
    Recorder::refuse_on_recording_thread();
    on.stream().wait();
    throw_if_fault(on.stream().take_unreported_fault(on->id()));
  });
}

belay_error* belay_stream_when_done(belay_stream stream, belay_done_fn done, void* user) {
  static constexpr const char* kName = "stream_when_done";
  return guarded(kName, [&] {
    if (done == nullptr) {
      fail(BELAY_ERROR_ARGUMENT, "done is NULL");
    }
    const OnStream on(stream);
    Recorder::refuse_on_recording_thread();
    on.context().notifier().add(on.stream(), on->id(), [done, user](Notifier::Outcome outcome) {
      done(user, guarded(kName, [&] { throw_if_fault(outcome()); }));
    });
  });
}

belay_error* belay_stream_run_after(belay_stream stream, belay_event event) {
  return guarded("stream_run_after", [&] {
    const OnStream on(stream);
    const auto marker = on.resolve(event, "the event");
    on.stream().run_after(*marker);
  });
}

belay_error* belay_event_record(belay_stream stream, belay_event* event) {
  return guarded("event_record", [&] {
    belay_event& result = required(event, "event");
    const OnStream on(stream);
    result = on.publish<belay_event>(on.stream().mark(Timing::kTimed));
  });
}

belay_error* belay_event_record_all(belay_context context, belay_event* event) {
  return guarded("event_record_all", [&] {
    belay_event& result = required(event, "event");
    const Resolved own(context, "the context");
    result = own.publish<belay_event>(own->mark_all());
  });
}

belay_error* belay_event_destroy(belay_event event) { return destroy("event_destroy", event, "the event"); }

belay_error* belay_event_is_done(belay_event event, bool* done) {
  return guarded("event_is_done", [&] { required(done, "done") = Resolved(event, "the event")->is_done(); });
}

belay_error* belay_event_wait(belay_event event) {
  return guarded("event_wait", [&] {
    const Resolved own(event, "the event");
    Recorder::refuse_on_recording_thread();
    profiling::CallSpan::join(own.context());
    own->wait();
  });
}

belay_error* belay_event_get_elapsed(belay_event start, belay_event end, int64_t* nanoseconds) {
  return guarded("event_get_elapsed", [&] {
    int64_t& result = required(nanoseconds, "nanoseconds");
    const Resolved first(start, "the start event");
    const Resolved last(end, "the end event", first);
    Recorder::refuse_on_recording_thread();
    profiling::CallSpan::join(first.context());
    first->wait();
    last->wait();
    result = last->since(*first).count();
  });
}
