#include "support/calls/calls.h"
#include "support/dlpack.h"

namespace belay::test {
namespace {

constexpr belay_device_info kDeviceInfo = BELAY_DEVICE_INFO_INIT;
constexpr belay_context_options kContextOptions = BELAY_CONTEXT_OPTIONS_INIT;
constexpr belay_memory_stats kMemoryStats = BELAY_MEMORY_STATS_INIT;
constexpr belay_exchange_options kExchangeOptions = BELAY_EXCHANGE_OPTIONS_INIT;
constexpr belay_span_info kSpanInfo = BELAY_SPAN_INFO_INIT;

// Unlike other objects, this one would outlive the test's context.
belay_error* create_context(CallArguments& a) {
  belay_context* context = a.out<belay_context>();
  belay_error* error = belay_context_create(
      a.required("cpu"), a.in(kContextOptions, offsetof(belay_context_options, interrupt_check)), context);
  return error != nullptr ? error : belay_context_destroy(*context);
}

// While a recorder is open its thread may not read, so none outlives its row.
belay_error* begin_recording(CallArguments& a) {
  belay_stream* recorder = a.out<belay_stream>();
  belay_error* error = belay_recording_begin(a.context(), recorder);
  return error != nullptr ? error : belay_stream_destroy(*recorder);
}

belay_error* record_two_copies(CallArguments& a, belay_recording* recording) {
  belay_stream recorder{};
  belay_error* error = belay_recording_begin(a.context(), &recorder);
  error = error != nullptr ? error : belay_matrix_copy(recorder, a.target(), a.view());
  error = error != nullptr ? error : belay_buffer_copy(recorder, a.span(), a.other_span());
  error = error != nullptr ? error : belay_recording_end(recorder, recording);
  belay_error_destroy(belay_stream_destroy(recorder));
  return error;
}

template <belay_error* (*kUse)(CallArguments&, belay_recording)>
belay_error* with_recording(CallArguments& a) {
  belay_recording recording{};
  belay_error* error = record_two_copies(a, &recording);
  error = error != nullptr ? error : kUse(a, recording);
  belay_error_destroy(belay_recording_destroy(recording));
  return error;
}

belay_error* end_recording(CallArguments& a) { return record_two_copies(a, a.out<belay_recording>()); }

belay_error* share_recording(CallArguments& a, belay_recording recording) {
  return belay_recording_share(recording, a.out<belay_recording>());
}

belay_error* replay_twice(CallArguments& a, belay_recording recording) {
  return belay_replay(a.stream(), recording, 2);
}

belay_error* when_done(CallArguments& a) {
  const belay_done_fn done = [](void* /*user*/, belay_error* error) { belay_error_destroy(error); };
  return belay_stream_when_done(a.stream(), a.required(done), nullptr);
}

// A loan would outlive the test's context.
template <class Managed, belay_error* (*kLend)(belay_stream, belay_view, const belay_exchange_options*, Managed**)>
belay_error* lend_briefly(CallArguments& a) {
  Managed** tensor = a.out<Managed*>();
  belay_error* error = kLend(a.stream(), a.view(), a.in(kExchangeOptions), tensor);
  if (error == nullptr) {
    (*tensor)->deleter(*tensor);
  }
  return error;
}

// The loan has a stream of its own, since the call's may be a recorder.
belay_error* borrow_what_was_lent(CallArguments& a) {
  belay_stream lender{};
  DLManagedTensorVersioned* tensor = nullptr;
  belay_error* error = belay_stream_create(a.context(), &lender);
  error = error != nullptr ? error : belay_matrix_lend(lender, a.view(), nullptr, &tensor);
  error = error != nullptr
              ? error
              : belay_matrix_borrow(a.stream(), a.required(tensor), a.in(kExchangeOptions), a.out<belay_matrix>());
  if (error != nullptr && tensor != nullptr) {
    tensor->deleter(tensor);
  }
  belay_error_destroy(belay_stream_destroy(lender));
  return error;
}

// A context takes one profile at a time, so none outlives its row.
belay_error* begin_profile(CallArguments& a) {
  belay_profile* profile = a.out<belay_profile>();
  belay_error* error = belay_profile_begin(a.context(), profile);
  return error != nullptr ? error : belay_profile_destroy(*profile);
}

template <belay_error* (*kUse)(CallArguments&, belay_profile)>
belay_error* with_profile(CallArguments& a) {
  belay_profile profile{};
  belay_error* error = belay_profile_begin(a.context(), &profile);
  error = error != nullptr ? error : belay_profile_end(profile);
  error = error != nullptr ? error : kUse(a, profile);
  belay_error_destroy(belay_profile_destroy(profile));
  return error;
}

belay_error* count_rows(CallArguments& a, belay_profile profile) {
  return belay_profile_get_row_count(profile, a.out<uint64_t>());
}

belay_error* get_table(CallArguments& a, belay_profile profile) {
  return belay_profile_get_text(profile, a.enumerator(BELAY_PROFILE_TABLE), a.out<char>(), 1, a.out<uint64_t>());
}

// belay_context_set_kernel_heap_bytes is left out, since it changes the whole process.
constexpr Call kCoreCalls[] = {
    CALL(belay_device_get_count, a.out<uint64_t>()),
    CALL(belay_device_get, 0, a.out_struct(kDeviceInfo)),
    CALL(belay_device_find, a.required("cpu"), a.out_struct(kDeviceInfo)),

    {"belay_context_create", create_context},
    CALL(belay_context_get_device, a.context(), a.out_struct(kDeviceInfo)),
    CALL(belay_context_get_memory_stats, a.context(), a.out_struct(kMemoryStats)),
    CALL(belay_context_check_health, a.context()),
    CALL(belay_context_wait, a.context()),
    CALL(belay_context_trim, a.context()),
    CALL(belay_context_reserve_kernel_stack_bytes, a.context(), 1),

    CALL(belay_stream_create, a.context(), a.out<belay_stream>()),
    CALL(belay_stream_share, a.stream(), a.out<belay_stream>()),
    CALL(belay_stream_wait, a.stream()),
    {"belay_stream_when_done", when_done},
    CALL(belay_stream_run_after, a.stream(), a.event()),

    CALL(belay_event_record, a.stream(), a.out<belay_event>()),
    CALL(belay_event_record_all, a.context(), a.out<belay_event>()),
    CALL(belay_event_is_done, a.event(), a.out<bool>()),
    CALL(belay_event_wait, a.event()),
    CALL(belay_event_get_elapsed, a.event(), a.other_event(), a.out<int64_t>()),

    {"belay_recording_begin", begin_recording},
    {"belay_recording_end", end_recording},
    {"belay_recording_share", with_recording<share_recording>},
    {"belay_replay", with_recording<replay_twice>},

    {"belay_profile_begin", begin_profile},
    {"belay_profile_get_row_count", with_profile<count_rows>},
    {"belay_profile_get_text", with_profile<get_table>},

    {"belay_matrix_lend", lend_briefly<DLManagedTensorVersioned, belay_matrix_lend>},
    {"belay_matrix_lend_unversioned", lend_briefly<DLManagedTensor, belay_matrix_lend_unversioned>},
    {"belay_matrix_borrow", borrow_what_was_lent, true},

    CALL(belay_buffer_create, a.stream(), a.enumerator(BELAY_F32), kExtent, a.out<belay_buffer>()),
    CALL(belay_buffer_share, a.span().buffer, a.out<belay_buffer>()),
    CALL(belay_span_slice, a.span(), 1, 1, a.out<belay_span>()),
    CALL(belay_span_get_info, a.span(), a.out_struct(kSpanInfo)),
    CALL(belay_buffer_write, a.stream(), a.span(), a.source(kExtent)),
    CALL(belay_buffer_read, a.span(), a.sink(kExtent)),
    CALL(belay_buffer_copy, a.stream(), a.span(), a.other_span()),
};

}  // namespace

std::span<const Call> core_calls() { return kCoreCalls; }

}  // namespace belay::test
