// Turns one PTX statement into instructions. An opcode's function (instructions/) takes the modifiers and operands that
// it understands; any that is left over makes the statement a gap, so nothing is ever run with part of its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "user_kernels/interpreter/code.h"
#include "user_kernels/interpreter/lowering/kernel_builder.h"
#include "user_kernels/interpreter/lowering/rows.h"
#include "user_kernels/interpreter/lowering/scalar.h"
#include "user_kernels/ptx/labels.h"

namespace belay::interpreter {

// One lane's result from its sources, of which those that an instruction lacks are 0.
using Formula = std::function<uint64_t(uint64_t a, uint64_t b, uint64_t c, uint64_t d)>;

class Lowering {
 public:
  Lowering(KernelBuilder& builder, const ptx::Function& function, Rows& rows, const ptx::Labels& labels,
           uint32_t statement);

  // Throws Unsupported. The branches' destinations are statements.
  std::vector<Instruction> run() &&;

  [[nodiscard]] KernelBuilder& builder() const { return builder_; }
  [[nodiscard]] const ptx::Function& function() const { return function_; }
  [[nodiscard]] const ptx::Statement& statement() const { return statement_; }
  [[nodiscard]] std::string_view name() const { return statement_.name; }

  static void require(bool is_supported) {
    if (!is_supported) {
      throw Unsupported{};
    }
  }

  // ---- Modifiers

  // Takes the first that is one of the words, which are separated by spaces. Empty if there is none.
  std::string_view take(std::string_view words);
  bool accept(std::string_view words) { return !take(words).empty(); }

  // Takes the first that starts so.
  std::string_view take_starting(std::string_view prefix);

  // The first that is left.
  const Scalar& type();
  [[nodiscard]] bool has_type() const;

  ptx::Space space();
  Rounding rounding();

  // Takes those that only advise the caches.
  void accept_hints();

  // ---- Operands

  [[nodiscard]] size_t operand_count() const { return statement_.operands.size(); }
  const ptx::Operand& operand(size_t index);

  Row input(const ptx::Operand& operand, const Scalar& type);
  Row output(const ptx::Operand& operand);
  Row input(size_t index, const Scalar& type) { return input(operand(index), type); }
  Row output(size_t index) { return output(operand(index)); }

  // The items of a list in braces, or else the operand alone.
  std::vector<Row> inputs(size_t index, const Scalar& type);
  std::vector<Row> outputs(size_t index);

  // For "a|b", or "a" alone.
  std::vector<Row> output_pair(size_t index);

  Address address(size_t index);

  [[nodiscard]] uint32_t label(std::string_view name) const;

  Row constant(uint64_t value) { return builder_.constant(value); }
  Row temporary() { return rows_.temporary(); }

  // ---- Results

  Instruction& emit(Instruction instruction) { return instructions_.emplace_back(std::move(instruction)); }
  Instruction& emit(Effect effect) { return emit({.effect = std::move(effect)}); }

  // The formula may take fewer than four parameters. Gives the target.
  template <class Function>
  Row compute(Row target, std::span<const Row> sources, Function formula, Rounding rounding = Rounding::kNearestEven) {
    return emit_formula(target, sources, as_formula(std::move(formula)), rounding);
  }

  template <class Function>
  Row compute(Row target, std::initializer_list<Row> sources, Function formula) {
    return compute(target, std::span(sources), std::move(formula));
  }

  // The usual form: the first operand is computed from the others, which have these types.
  template <class Function>
  void compute(std::initializer_list<Scalar> types, Function formula) {
    compute(output(0), sources(types), std::move(formula));
  }

  // The operands from the second on.
  std::vector<Row> sources(std::span<const Scalar> types);

  void copy(Row target, Row source);

  template <class Function>
  static Formula as_formula(Function formula) {
    using Word = uint64_t;
    if constexpr (std::is_invocable_v<Function, Word, Word, Word, Word>) {
      return formula;
    } else {
      return [formula = std::move(formula)](Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c, Word) -> Word {
        if constexpr (std::is_invocable_v<Function, Word>) {
          return formula(a);
        } else if constexpr (std::is_invocable_v<Function, Word, Word>) {
          return formula(a, b);
        } else {
          return formula(a, b, c);
        }
      };
    }
  }

 private:
  Row input_named(const ptx::Operand& operand, const Scalar& type);
  Row row_of(uint32_t variable);
  Address address_of(const ptx::Operand& base);
  Row emit_formula(Row target, std::span<const Row> sources, Formula formula, Rounding rounding);
  void use_fast_path();
  void apply_guard();

  KernelBuilder& builder_;
  const ptx::Function& function_;
  Rows& rows_;
  const ptx::Labels& labels_;
  uint32_t index_;
  const ptx::Statement& statement_;
  std::vector<std::string_view> modifiers_;  // that are left
  std::vector<bool> is_operand_taken_;
  std::vector<Instruction> instructions_;
};

// The formula of one element, for each that a register of the type holds.
Formula for_each_element(const Scalar& type, Formula formula);

struct Opcode {
  std::string_view names;  // separated by spaces
  void (*lower)(Lowering& in);
};

// Each table is in a file of instructions/. They are searched in this order, using float_opcodes() if the statement's
// last type is floating and integer_opcodes() if it is not.
std::span<const Opcode> float_opcodes();
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> memory_opcodes();
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> collective_opcodes();
std::span<const Opcode> tensor_opcodes();
std::span<const Opcode> control_opcodes();

}  // namespace belay::interpreter
