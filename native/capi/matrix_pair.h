#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include "capi/operation.h"

namespace belay::capi {

// A new matrix, with all that its handle needs.
class PendingMatrix {
 public:
  explicit PendingMatrix(View matrix) : object_(std::make_shared<View>(std::move(matrix))) {}

  belay_matrix publish(Operation& on) { return on.publish<belay_matrix>(reservation_, std::move(object_)); }

 private:
  std::shared_ptr<View> object_;
  HandleTable::Reservation reservation_{HandleTable::instance()};
};

// As making(), where `make` returns a struct of two new matrices, in the order of the C struct's.
template <class Pair, class Make>
belay_error* making_two(const char* name, belay_stream stream, Pair* result, std::string_view result_name,
                        const Make& make) {
  return guarded(name, [&] {
    Pair& pair = required(result, result_name);
    Operation on(stream);
    auto [first, second] = make(on);
    std::array made{PendingMatrix(std::move(first)), PendingMatrix(std::move(second))};
    on.submit();
    pair = {made[0].publish(on), made[1].publish(on)};
  });
}

// The same for three.
template <class Triple, class Make>
belay_error* making_three(const char* name, belay_stream stream, Triple* result, std::string_view result_name,
                          const Make& make) {
  return guarded(name, [&] {
    Triple& triple = required(result, result_name);
    Operation on(stream);
    auto [first, second, third] = make(on);
    std::array made{PendingMatrix(std::move(first)), PendingMatrix(std::move(second)), PendingMatrix(std::move(third))};
    on.submit();
    triple = {made[0].publish(on), made[1].publish(on), made[2].publish(on)};
  });
}

}  // namespace belay::capi
