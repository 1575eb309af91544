#pragma once

#include <memory>
#include <mutex>

namespace belay::similarity {

// A value that is made on first use. Making it may wait for the device, so that happens outside the lock, and the first
// thread to finish wins.
template <class T>
class Lazy {
 public:
  template <class Make>
  std::shared_ptr<T> get(const Make& make) const {
    std::unique_lock lock(mutex_);
    if (!value_) {
      lock.unlock();
      std::shared_ptr<T> made = make();
      lock.lock();
      if (!value_) {
        value_ = std::move(made);
      }
    }
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<T> value_;
};

}  // namespace belay::similarity
