#include "core/profiling/profiler.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"

namespace belay::profiling {

std::shared_ptr<Profiler> Profiler::Slot::locked_get() {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Profiler> profiler = profiler_.lock();
  return profiler && profiler->is_running_ ? profiler : nullptr;
}

std::shared_ptr<Profiler> Profiler::begin(Context& context) {
  auto profiler = std::make_shared<Profiler>(context);
  Slot& slot = context.profiler();
  const std::lock_guard lock(slot.mutex_);
  if (const std::shared_ptr<Profiler> other = slot.profiler_.lock(); other && other->is_running_) {
    fail(BELAY_ERROR_ARGUMENT, "the context is already being profiled, and takes one profile at a time");
  }
  slot.profiler_ = profiler;
  profiler->is_running_ = true;
  ++running_count();
  return profiler;
}

Profiler::Profiler(Context& context) : context_(context), device_origin_(context.mark_all()) {
  device_origin_->wait();
  host_origin_ = Clock::now();  // NOLINT(cppcoreguidelines-prefer-member-initializer): after the wait
}

void Profiler::stop() noexcept {
  if (is_running_.exchange(false)) {
    --running_count();
  }
}

void Profiler::end() {
  stop();
  const std::lock_guard lock(mutex_);
  if (report_) {
    return;
  }
  while (!queued_.empty()) {
    queued_.front().end->wait();
    settle_oldest();
  }
  std::vector<Row> rows;
  rows.reserve(rows_.size());
  for (const auto& [key, row] : rows_) {
    if (row.count > 0) {  // a call that is still in progress has none
      rows.push_back(row);
    }
  }
  report_ = make_report(std::move(rows), spans_, untraced_, context_.backend().device().id);
  spans_ = {};
}

const Report& Profiler::report() {
  const std::lock_guard lock(mutex_);
  if (!report_) {
    fail(BELAY_ERROR_ARGUMENT, "the profile has not ended");
  }
  return *report_;
}

void Profiler::add_host_span(belay_activity activity, std::string_view name, Clock::time_point start) noexcept {
  const Duration length = Clock::now() - start;
  ignoring_failure([&] {
    const std::lock_guard lock(mutex_);
    Row& row = row_for(activity, name);
    ++row.count;
    row.host_time += length;
    const auto thread = threads_.try_emplace(std::this_thread::get_id(), static_cast<uint32_t>(threads_.size() + 1));
    trace({&row, false, thread.first->second, std::max<Duration>(start - host_origin_, {}), length, 0});
  });
}

void Profiler::time_command(Queue& queue, const Activity& activity, std::string_view call,
                            FunctionRef<void()> add_command) {
  // Up to this many commands are settled only when the profile ends, since asking whether one has finished costs a call
  // to the driver.
  constexpr size_t kManyQueued = 256;

  std::unique_ptr<Marker> start;
  ignoring_failure([&] { start = queue.mark(Timing::kTimed); });
  const Clock::time_point host_start = Clock::now();
  add_command();
  const Duration host_time = Clock::now() - host_start;
  if (!start) {
    return;
  }
  ignoring_failure([&] {
    std::unique_ptr<Marker> end = queue.mark(Timing::kTimed);
    const std::lock_guard lock(mutex_);
    Row& row = row_for(activity.kind, activity.name.empty() ? call : activity.name);
    Row& call_row = row_for(BELAY_ACTIVITY_CALL, call);
    queued_.push_back({&row, &call_row, &queue, activity.bytes, std::move(start), std::move(end)});
    ++row.count;
    row.host_time += host_time;
    while (queued_.size() > kManyQueued && queued_.front().end->is_done()) {
      settle_oldest();
    }
  });
}

Row& Profiler::row_for(belay_activity activity, std::string_view name) {
  return rows_.try_emplace({activity, std::string(name)}, Row{activity, std::string(name)}).first->second;
}

// A GPU gives times as floats, so a start long after the origin is coarser than a length, and could seem to fall
// within the span before.
void Profiler::settle_oldest() {
  const Queued oldest = std::move(queued_.front());
  queued_.pop_front();
  const Duration length = oldest.end->since(*oldest.start);
  for (Row* row : {oldest.row, oldest.call_row}) {
    row->device_time += length;
    row->bytes += oldest.bytes;
  }
  DeviceTrack& track =
      streams_.try_emplace(oldest.queue, DeviceTrack{static_cast<uint32_t>(streams_.size() + 1)}).first->second;
  const Duration start = std::max(track.end, oldest.start->since(*device_origin_));
  track.end = start + length;
  trace({oldest.row, true, track.number, start, length, oldest.bytes});
}

void Profiler::trace(const Span& span) {
  if (spans_.size() < limits::kTracedSpans) {
    spans_.push_back(span);
  } else {
    ++untraced_;
  }
}

}  // namespace belay::profiling
