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
  added.push_back({&stream, ticket, stream.mark(Timing::kUntimed), 0, std::move(callback)});

  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) {
    thread_ = std::thread([self = shared_from_this()] { self->run(); });
  }
  Waits& waits = waiting_[&stream];
  added.front().reporter = stream.faults().hand_over(reporter, ticket);
  waits.splice(waits.end(), added);
  last_change_ = Clock::now();
  changed_.notify_one();
}

void Notifier::close() noexcept {
  {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
  }
  changed_.notify_one();
  if (thread_.get_id() == std::this_thread::get_id()) {
    run();  // within a callback, after which the streams will be gone
    thread_.detach();
  } else if (thread_.joinable()) {
    thread_.join();
  }
}

void Notifier::run() noexcept {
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
      return;
    } else if (waiting_.empty()) {
      changed_.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): it is in a loop
    } else {
      changed_.wait_for(lock, std::clamp<Clock::duration>((Clock::now() - last_change_) / 16, 20us, 1ms));
    }
  }
}

void Notifier::find_due() noexcept {
  const auto is_due = [this](const Wait& wait) {
    bool is_running = false;  // nor is it if the device has failed
    ignoring_failure([&] { is_running = !is_closed_ && !wait.marker->is_done(); });
    return !is_running;
  };
  for (auto& [stream, waits] : waiting_) {
    due_.splice(due_.end(), waits, waits.begin(), std::ranges::find_if_not(waits, is_due));
  }
  std::erase_if(waiting_, [](const auto& entry) { return entry.second.empty(); });
}

void Notifier::deliver(Wait& wait) noexcept {
  wait.callback([&] {
    std::exchange(wait.marker, nullptr)->wait();
    wait.stream->note_finished(wait.ticket);
    return wait.stream->take_unreported_fault(wait.reporter);
  });
}

}  // namespace belay
