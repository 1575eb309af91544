#pragma once

#include <cstdint>
#include <string>

#include "backends/awaited_call.h"
#include "families/matrices/batch.h"
#include "kernels/solvers/conditioning.h"

namespace belay::solvers {

enum class Method : uint8_t { kLu, kCholesky, kQr, kEigenvalues, kSvd };

// Refuses any type but f32 and f64. `subject` is such as "the matrix holds".
void require_solvable_type(const char* subject, ElementType type);

// One call of a solver, which puts the failure that its kernels report into words.
class SolverCall {
 public:
  // A decomposition's right sides are its matrix.
  SolverCall(Work& call, Method method, const matrices::Batch& matrix, const matrices::Batch& right_sides);

  Work& work() { return awaited_.work(); }

  // For item 0. See AwaitedCall::failure.
  kernels::ItemFailures failures() { return {awaited_.failure(), message_.lines}; }

  void finish() { awaited_.finish({BELAY_ERROR_UNSOLVABLE, message_}); }

 private:
  struct Operand {
    uint64_t count;
    uint64_t rows;
    uint64_t columns;

    // Such as "the 3x3 matrix", or "item 2 (of 5), a 3x3 matrix,".
    [[nodiscard]] std::string named(const char* role, uint64_t item) const;
  };

  struct Message {
    Method method;
    ElementType type;
    Operand matrix;
    Operand right_sides;
    uint64_t lines;

    std::string operator()(uint64_t position, uint64_t detail) const;
  };

  AwaitedCall awaited_;
  Message message_;
};

}  // namespace belay::solvers
