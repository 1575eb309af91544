#include "core/notifier.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "core/stream.h"
#include "system/system.h"

namespace belay {

void Notifier::add(Stream& stream, uint64_t reporter, Callback callback) {
  const Ticket ticket = stream.last_queued();
  Waits added;
  added.push_back({&stream, ticket, stream.has_finished(ticket) ? nullptr : stream.mark(Timing::kUntimed),
                   std::make_shared<FaultLog::Heir>(), std::move(callback)});

  const std::lock_guard lock(mutex_);
  if (is_closed_) {
    fail(BELAY_ERROR_HANDLE, "the context is closed");
  }
  if (!thread_.joinable()) {
    thread_ = std::thread([this] { run(); });
  }
  Waits& waits = waiting_[&stream];
  stream.faults().hand_over(reporter, ticket, added.front().heir);
  waits.splice(waits.end(), added);
  last_change_ = Clock::now();
  changed_.notify_one();
}

void Notifier::close(std::shared_ptr<Context> context) noexcept {
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  if (thread_.get_id() == std::this_thread::get_id()) {
    closed_context_ = std::move(context);
    thread_.detach();
  } else if (thread_.joinable()) {
    lock.unlock();
    changed_.notify_one();
    thread_.join();
  }
}

std::shared_ptr<Context> Notifier::run() noexcept {
  using namespace std::chrono_literals;
  system::name_this_thread("belay-notifier");
  std::unique_lock lock(mutex_);
  while (true) {
    if (due_.empty()) {
      find_due();
    }
    if (!due_.empty()) {
      Waits first;
      first.splice(first.end(), due_, due_.begin());
      lock.unlock();
      deliver(first.front());
      first.clear();
      lock.lock();
      last_change_ = Clock::now();
    } else if (is_closed_) {
      return std::move(closed_context_);
    } else if (waiting_.empty()) {
      changed_.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): it is in a loop
    } else {
      changed_.wait_for(lock, std::clamp<Clock::duration>((Clock::now() - last_change_) / 16, 20us, 1ms));
    }
  }
}

void Notifier::find_due() noexcept {
  const auto is_due = [this](const Wait& wait) {
    bool is_running = false;  // stays false if the device has failed
    ignoring_failure([&] { is_running = !is_closed_ && wait.marker && !wait.marker->is_done(); });
    return !is_running;
  };
  for (auto& [stream, waits] : waiting_) {
    due_.splice(due_.end(), waits, waits.begin(), std::ranges::find_if_not(waits, is_due));
  }
  std::erase_if(waiting_, [](const auto& entry) { return entry.second.empty(); });
}

void Notifier::deliver(Wait& wait) noexcept {
  wait.callback([&] {
    if (wait.marker) {
      wait.marker->wait();
    }
    wait.stream->note_finished(wait.ticket);
    wait.stream->inspect_finished();
    return wait.stream->faults().report_to(*wait.heir);
  });
}

}  // namespace belay
