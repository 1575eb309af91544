// Lends memory to another library, and borrows that library's. See belay/exchange.h.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include "base/basics.h"
#include "core/allocation.h"
#include "core/exchange/dlpack.h"
#include "core/exchange/tensors.h"
#include "core/view.h"

namespace belay::exchange {

// Another library may use the view for as long as this lives.
class Loan : Immovable {
 public:
  Loan(Stream& stream, View view, void* their_stream);
  ~Loan();

  [[nodiscard]] Context& context() const { return stream_.context(); }
  [[nodiscard]] const dlpack::Tensor& tensor() const { return tensor_; }

 private:
  void order_with_borrower();

  Stream& stream_;
  View view_;
  std::shared_ptr<Sharer> borrower_;
  std::array<int64_t, 4> shape_and_strides_{};
  dlpack::Tensor tensor_;
};

// The library whose memory a borrowed view is over. It lives as long as anything refers to that memory.
class Lender final : public Sharer {
 public:
  Lender(Backend& backend, const Lines& lines, void* their_stream);
  ~Lender() override;

  void require_memory() const override;

  // Sets what the destructor calls to give the memory back. This cannot fail.
  void give_back_by(std::function<void()>& give_back) noexcept { give_back_.swap(give_back); }

 private:
  [[nodiscard]] uint64_t identify() const;

  Backend& backend_;
  Lines lines_;
  uint64_t identity_;
  std::function<void()> give_back_;
};

struct Borrowed {
  View view;
  std::shared_ptr<Lender> lender;  // which as yet has no way to give the memory back
};

Borrowed borrow(Context& context, const dlpack::Tensor& tensor, void* their_stream);

}  // namespace belay::exchange
