// Householder reflections. A product of them is I - V T V', where V has each one's vector as a column, zeros included,
// and T is upper triangular.
#pragma once

#include "families/solvers/host/dense.h"

namespace belay::solvers::host {

struct Reflection {
  double coefficient;  // its T
  double image;        // the first element of the reflected column, whose others are 0
};

// Turns a column into the vector of the reflection that zeroes all of it but the first element. The matrix that it is
// from has been scaled to about 1.
Reflection make_reflection(ThreadPool& threads, Dense column);

// target = (I - V T V') target
void reflect(ThreadPool& threads, Dense v, Dense t, Dense target);

// Turns the matrix into V.
void factor_qr(ThreadPool& threads, Dense matrix, Dense t, Dense r);

// Gives the product itself. Only T's diagonal need be there; the rest is zeros.
void form_product(ThreadPool& threads, Dense v, Dense t, Dense product);

}  // namespace belay::solvers::host
