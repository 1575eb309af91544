#pragma once

#include <vector>

#include "core/view.h"
#include "families/solvers/engine.h"

namespace belay::solvers {

// The QR factors of a matrix of any height. A very tall one is factored in blocks of rows, and then the stack of their
// Rs is factored, since cuSOLVER's workspace and its launches grow with the rows however few the columns are. This is
// TSQR: Demmel, Grigori, Hoemmen and Langou, "Communication-optimal parallel and sequential QR and LU factorizations"
// (2012).
class TallQr {
 public:
  // The matrix is as Engine::factor_qr takes it.
  TallQr(Work& work, const View& matrix);

  [[nodiscard]] const View& r() const { return levels_.back().front().r; }

  void multiply_by_q(Work& work, Transpose transpose, const View& target) const {
    multiply_from(0, work, transpose, target);
  }

 private:
  void multiply_from(size_t level, Work& work, Transpose transpose, const View& target) const;

  std::vector<std::vector<Qr>> levels_;  // each one's blocks; the last has one
};

}  // namespace belay::solvers
