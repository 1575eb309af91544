// Follows each address in a function back to the parameters or variables that it can come from.
//
// The analysis is flow-insensitive, which loses little since compilers assign most registers once. It cannot make a
// check unsafe: an address is always compared with real bounds, and the origin only chooses which. But a wrong origin
// would cause a false alarm, so a doubtful address is left untraced.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "user_kernels/checks/checks.h"
#include "user_kernels/ptx/module.h"

namespace belay::checks {

struct Origin {
  enum class Kind : uint8_t { kField, kVariable, kModuleVariable, kSharedWindow };

  Kind kind = Kind::kField;
  uint32_t index = 0;   // of the parameter or the variable
  uint32_t offset = 0;  // of a field

  [[nodiscard]] ParameterField field() const { return {index, offset}; }
  bool operator==(const Origin&) const = default;
};

// An address that is the same every time.
struct FixedAddress {
  Origin variable;
  int64_t offset = 0;
  bool is_generic = false;
};

class Origins {
 public:
  Origins(const ptx::Module& module, const ptx::Function& function);

  // For a register or a variable's name. Empty if it is untraced.
  [[nodiscard]] std::vector<Origin> of(const ptx::Operand& operand) const;

  // Whether it is surely no pointer.
  [[nodiscard]] bool is_offset(const ptx::Operand& operand) const {
    return value_of(operand).kind == Value::Kind::kOffset;
  }

  // The only operand from which the statement's result can inherit a pointer, or null.
  [[nodiscard]] const ptx::Operand* pointer_in(const ptx::Statement& statement) const;

  // The frame offset of the local array that a register points into, if it is known.
  [[nodiscard]] std::optional<int64_t> array_start(const ptx::Operand& pointer) const;

  // For a number, or a register that is only ever given one.
  [[nodiscard]] std::optional<int64_t> constant(const ptx::Operand& operand) const;

  // For a register, a variable's name or an address in brackets.
  [[nodiscard]] std::optional<FixedAddress> fixed_address(const ptx::Operand& operand) const;

  // The parameter that a statement's result number `lane` is loaded from, if that has 64 bits.
  [[nodiscard]] std::optional<ParameterField> loaded_field(const ptx::Statement& statement, size_t lane) const;

  [[nodiscard]] const ptx::Variable& variable(const Origin& origin) const;

  // The statements that write a register.
  [[nodiscard]] const std::vector<const ptx::Statement*>& definitions(uint32_t reg) const { return definitions_[reg]; }

 private:
  struct Value {
    enum class Kind : uint8_t {
      kUnset,
      kOffset,   // a constant, a product or a widened integer, so no pointer; or null
      kPointer,  // into one of `origins`
      kPerhaps,  // the same, unless those parameters are integers
      kOpaque,   // an integer, or a pointer of unknown origin
      kMixed,    // computed from pointers, so that adding it may move an address to another object
    };

    Kind kind = Kind::kUnset;
    std::vector<Origin> origins;

    bool operator==(const Value&) const = default;
  };

  static Value join(const Value& left, const Value& right);
  static Value sum(const Value& left, const Value& right);
  static Value difference(const Value& left, const Value& right);

  [[nodiscard]] const ptx::Statement* only_definition(const ptx::Operand& operand) const;
  [[nodiscard]] std::optional<Origin> named_origin(const ptx::Operand& operand) const;
  [[nodiscard]] Value value_of(const ptx::Operand& operand) const;
  [[nodiscard]] Value evaluate(const ptx::Statement& statement, size_t lane) const;
  [[nodiscard]] bool assembles_workspace(const ptx::Statement& statement) const;
  [[nodiscard]] Value evaluate_mask(const ptx::Statement& statement) const;
  [[nodiscard]] Value evaluate_conversion(const ptx::Statement& statement) const;
  [[nodiscard]] Value evaluate_other(const ptx::Statement& statement) const;
  void note_pointer(const ptx::Operand& operand);
  void find_pointers();
  bool propagate();

  const ptx::Module& module_;
  const ptx::Function& function_;
  std::vector<std::vector<const ptx::Statement*>> definitions_;
  std::vector<ParameterField> pointers_;  // the fields that are surely pointers
  std::vector<Value> values_;
};

}  // namespace belay::checks
