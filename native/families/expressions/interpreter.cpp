#include "families/expressions/interpreter.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/expressions/functions.h"

namespace belay::expressions {
namespace {

template <class To, class From>
void cast_loop(void* result, const void* a, const void* /*b*/, const void* /*c*/, size_t count) {
  std::transform(static_cast<const From*>(a), static_cast<const From*>(a) + count, static_cast<To*>(result),
                 [](From value) { return kernels::op_cast<To>(value); });
}

#define BELAY_LOOP(constant, name, arity, value)                                                                 \
  case BELAY_OP_##constant:                                                                                      \
    return [](void* result, const void* a, const void* b, const void* c, size_t count) {                         \
      for (size_t i = 0; i < count; ++i) {                                                                       \
        const auto at = [i](const void* values) { return static_cast<const T*>(values)[i]; };                    \
        static_cast<T*>(result)[i] = kernels::op_##name<T>(at(a), arity > 1 ? at(b) : 0, arity > 2 ? at(c) : 0); \
      }                                                                                                          \
    };

// Most of these are memory-bound, so one build serves every instruction set.
template <class T>
Loop integer_loop(belay_op op) {
  switch (op) {
    BELAY_INTEGER_FUNCTIONS(BELAY_LOOP)
    default:
      refuse_element_type(ElementType::of<T>());
  }
}

#undef BELAY_LOOP

Loop loop_for(const Plan& plan, const Step& step) {
  if (step.op == BELAY_OP_CAST) {
    return with_element(step.type, [&]<class To>(To) {
      return with_element(plan.steps[step.arguments[0]].type,
                          []<class From>(From) -> Loop { return cast_loop<To, From>; });
    });
  }
  if (!step.type.is_floating()) {
    return with_integer(step.type, [&]<class T>(T) { return integer_loop<T>(step.op); });
  }
  return with_floating(step.type, [&]<class T>(T) {
    return (std::is_same_v<T, float> ? loops().f32 : loops().f64)[step.op - kFirstFunction];
  });
}

std::span<const uint32_t> steps_used_by(const Step& step) {
  const Function* const function = find_function(step.op);
  return std::span(step.arguments).first(function != nullptr ? function->arity : 0);
}

// Calls visit(first element, offset in the tile, length) for each piece of a row.
template <class Visitor>
void for_each_row_piece(const kernels::Input& matrix, size_t element_bytes, uint64_t columns, uint64_t first,
                        size_t count, const Visitor& visit) {
  uint64_t row = first / columns;
  uint64_t column = first % columns;
  with_unsigned_of_width(element_bytes, [&]<class T>(T) {
    for (size_t done = 0; done < count; ++row, column = 0) {
      const size_t length = std::min(count - done, columns - column);
      visit(static_cast<T*>(matrix.data) + row * matrix.row_stride + column * matrix.column_stride, done, length);
      done += length;
    }
  });
}

}  // namespace

Interpreter::Interpreter(const Plan& plan)
    : plan_(plan),
      inputs_(plan.inputs.size()),
      values_(plan.steps.size()),
      slot_bytes_(std::min(kTile, plan.rows * plan.columns) * sizeof(double)) {
  plan.bind(inputs_);
  slots_ = std::make_unique_for_overwrite<std::byte[]>(assign_slots() * slot_bytes_);
  for (size_t index = 0; index < values_.size(); ++index) {
    const Step& step = plan.steps[index];
    Value& value = values_[index];
    if (step.op == BELAY_OP_SCALAR) {
      const kernels::Input repeated{{&inputs_[step.arguments[0]].scalar}, 0, 0};
      gather(slot_of(value), repeated, step.type.bytes(), kTile, 0, slot_bytes_ / sizeof(double));
      value.elements = slot_of(value);
    } else if (step.op != BELAY_OP_OPERAND) {
      value.loop = loop_for(plan, step);
    }
  }
}

// A slot is reused once its value's last user has run. A scalar's slot is filled only once, so it is never reused.
size_t Interpreter::assign_slots() {
  std::vector<size_t> last_user(values_.size());
  for (size_t index = 0; index < values_.size(); ++index) {
    for (const uint32_t used : steps_used_by(plan_.steps[index])) {
      last_user[used] = index;
    }
  }
  size_t slots = 0;
  std::vector<size_t> vacant;
  for (size_t index = 0; index < values_.size(); ++index) {
    if (vacant.empty() || plan_.steps[index].op == BELAY_OP_SCALAR) {
      values_[index].slot = slots++;
    } else {
      values_[index].slot = vacant.back();
      vacant.pop_back();
    }
    for (const uint32_t used : steps_used_by(plan_.steps[index])) {
      if (last_user[used] == index && plan_.steps[used].op != BELAY_OP_SCALAR) {
        vacant.push_back(values_[used].slot);
        last_user[used] = 0;  // it may be several of this step's arguments
      }
    }
  }
  return slots;
}

const std::byte* Interpreter::run(uint64_t first, size_t count, std::byte* destination) {
  for (size_t index = 0; index < values_.size(); ++index) {
    const Step& step = plan_.steps[index];
    Value& value = values_[index];
    if (value.loop != nullptr) {
      std::byte* const result = destination != nullptr && index + 1 == values_.size() ? destination : slot_of(value);
      const auto [a, b, c] = step.arguments;
      value.loop(result, values_[a].elements, values_[b].elements, values_[c].elements, count);
      value.elements = result;
    } else if (step.op == BELAY_OP_OPERAND) {
      const kernels::Input& matrix = inputs_[step.arguments[0]];
      if (matrix.is_dense()) {
        value.elements = static_cast<const std::byte*>(matrix.data) + first * step.type.bytes();
      } else {
        gather(slot_of(value), matrix, step.type.bytes(), plan_.columns, first, count);
        value.elements = slot_of(value);
      }
    }
  }
  return values_.back().elements;
}

// T is only the elements' width, so they are moved as bytes.
void gather(std::byte* tile, const kernels::Input& matrix, size_t element_bytes, uint64_t columns, uint64_t first,
            size_t count) {
  const uint64_t stride = matrix.column_stride;
  for_each_row_piece(matrix, element_bytes, columns, first, count,
                     [=]<class T>(T* piece, size_t offset, size_t length) {
                       T* const out = reinterpret_cast<T*>(tile) + offset;
                       if (stride == 1) {
                         std::memcpy(out, piece, length * sizeof(T));
                         return;
                       }
                       T element{};
                       std::memcpy(&element, piece, sizeof(T));
                       for (size_t i = 0; i < length; ++i) {
                         std::memcpy(out + i, stride == 0 ? &element : piece + i * stride, sizeof(T));
                       }
                     });
}

// The matrix's rows are contiguous.
void scatter(const kernels::Input& matrix, const std::byte* tile, size_t element_bytes, uint64_t columns,
             uint64_t first, size_t count) {
  for_each_row_piece(matrix, element_bytes, columns, first, count,
                     [=]<class T>(T* piece, size_t offset, size_t length) {
                       std::memcpy(piece, tile + offset * sizeof(T), length * sizeof(T));
                     });
}

}  // namespace belay::expressions
