// Belay for C++20: a header-only RAII layer over the C API, whose headers remain the specification.
//
// Errors     Every failure is thrown as a belay::Error, with the C API's code and message.
// Owners     Context, Stream, Matrix and the like are move-only, own their handle, and may be destroyed in any order.
//            As with a pointer, const applies to the handle and not to what is on the device.
// Views      MatrixView, BufferView, MatrixBatch and Kernel own nothing. Using one whose object is gone throws.
// Arguments  Work is done by free functions, which take the stream first, then the target, the inputs and the options.
//            Source, Sink, Texts and List borrow host memory as a std::span does, and are meant for parameters.
// Threads    Any thread may use an object. It is not safe to move, close or destroy an owner while another thread
//            uses it.
// C          raw() gives the C handle or struct, an owner's constructor takes ownership of a handle, and check()
//            throws the error of a C call.
#ifndef BELAY_HPP
#define BELAY_HPP

#include "belay.h"
#include "belay/argument.hpp"
#include "belay/base.hpp"
#include "belay/buffer.hpp"
#include "belay/context.hpp"
#include "belay/device.hpp"
#include "belay/error.hpp"
#include "belay/event.hpp"
#include "belay/evolution.hpp"
#include "belay/exchange.hpp"
#include "belay/expression.hpp"
#include "belay/fill.hpp"
#include "belay/functions.hpp"
#include "belay/indexing.hpp"
#include "belay/join.hpp"
#include "belay/kernel.hpp"
#include "belay/launch.hpp"
#include "belay/match.hpp"
#include "belay/matmul.hpp"
#include "belay/matrix.hpp"
#include "belay/matrix_file.hpp"
#include "belay/mlp.hpp"
#include "belay/module.hpp"
#include "belay/mutation.hpp"
#include "belay/network.hpp"
#include "belay/ordering.hpp"
#include "belay/owner.hpp"
#include "belay/population.hpp"
#include "belay/profile.hpp"
#include "belay/rearrange.hpp"
#include "belay/recording.hpp"
#include "belay/records.hpp"
#include "belay/reduction.hpp"
#include "belay/search_index.hpp"
#include "belay/similarity.hpp"
#include "belay/solvers.hpp"
#include "belay/sparse.hpp"
#include "belay/stream.hpp"
#include "belay/string_set.hpp"
#include "belay/texts.hpp"
#include "belay/transfer.hpp"
#include "belay/vectors.hpp"

#endif
