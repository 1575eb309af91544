// Lends memory to another library, and borrows that library's. See belay/exchange.h.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include "base/basics.h"
#include "core/allocation.h"
#include "core/exchange/dlpack.h"
#include "core/view.h"

namespace belay::exchange {

// Another library may use the view for as long as this lives.
class Loan : Immovable {
 public:
  Loan(Stream& stream, View view, void* their_stream);
  ~Loan() { end(); }

  [[nodiscard]] Context& context() const { return stream_.context(); }
  [[nodiscard]] const dlpack::Tensor& tensor() const { return tensor_; }

 private:
  void order_with_borrower();
  void end() noexcept;

  Stream& stream_;
  View view_;
  std::shared_ptr<const Sharer> borrower_;
  std::array<int64_t, 4> shape_and_strides_{};
  dlpack::Tensor tensor_;
};

// The library whose memory a borrowed view is over. It lives as long as anything refers to that memory.
struct Lender : Sharer, Immovable {
  Lender() = default;
  ~Lender() {
    if (give_back) {
      give_back();
    }
  }

  std::function<void()> give_back;
};

struct Borrowed {
  View view;
  std::shared_ptr<Lender> lender;  // with no `give_back` yet
};

Borrowed borrow(Context& context, const dlpack::Tensor& tensor, void* their_stream);

}  // namespace belay::exchange
