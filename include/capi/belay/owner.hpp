// Ownership: what all the types that hold a handle have in common.
#ifndef BELAY_OWNER_HPP
#define BELAY_OWNER_HPP

#include <utility>

#include "belay/error.hpp"

namespace belay::inline v1 {

// Holds one handle or none, and destroys it. Using an empty owner, or one whose context has closed, throws kHandle.
template <class CHandle, belay_error* (*Destroy)(CHandle)>
class Owner {
 public:
  using Handle = CHandle;

  Owner() = default;

  // Takes ownership of a handle of the C API.
  explicit Owner(Handle handle) noexcept : handle_(handle) {}

  Owner(Owner&& other) noexcept : handle_(other.release()) {}
  Owner& operator=(Owner&& other) noexcept {
    destroy(std::exchange(handle_, other.release()));
    return *this;
  }
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;

  // Destroys the handle now, and leaves the owner empty.
  void close() noexcept { destroy(release()); }

  // Gives the handle up, for the caller to destroy.
  [[nodiscard]] Handle release() noexcept { return std::exchange(handle_, Handle{}); }

  Handle raw() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_.id != 0; }

 protected:
  ~Owner() { close(); }

 private:
  // It can fail only for a handle that is already invalid, as after its context has closed.
  static void destroy(Handle handle) noexcept { belay_error_destroy(Destroy(handle)); }

  Handle handle_{};
};

namespace detail {

// Calls a function whose last parameter is a new handle.
template <class Object, class Function, class... Arguments>
Object make(Function function, Arguments... arguments) {
  return Object(get<typename Object::Handle>(function, arguments...));
}

}  // namespace detail

}  // namespace belay::inline v1

#endif
