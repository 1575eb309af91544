#include "user_kernels/interpreter/program.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "user_kernels/interpreter/address_space.h"
#include "user_kernels/interpreter/lowering/kernel_builder.h"
#include "user_kernels/interpreter/lowering/scalar.h"
#include "user_kernels/ptx/tokenizer.h"

namespace belay::interpreter {
namespace {

using ptx::Token;

constexpr uint64_t kGlobalSpacing = 256 * kMiB;

// One element of an initialiser: a number, an address such as generic(table)+8, or one byte of that as 0xFF00(...).
class ElementReader {
 public:
  ElementReader(ptx::Tokenizer& tokens, const std::map<std::string_view, uint64_t>& addresses)
      : tokens_(tokens), addresses_(addresses) {}

  std::optional<uint64_t> read(const Scalar& type) {
    if (tokens_.at(Token::Kind::kName)) {
      return address();
    }
    const Token first = tokens_.peek();
    const bool is_negative = tokens_.accept("-");
    const std::optional<uint64_t> integer = tokens_.take().integer();
    if (integer && tokens_.accept("(")) {
      const std::optional<uint64_t> whole = tokens_.at(Token::Kind::kName) ? address() : tokens_.take().integer();
      const bool is_valid = whole && *integer != 0 && tokens_.accept(")");
      return is_valid ? std::optional((*whole & *integer) >> std::countr_zero(*integer)) : std::nullopt;
    }
    if (integer) {
      return type.from_integer(static_cast<int64_t>(is_negative ? -*integer : *integer));
    }
    return type.from_literal(tokens_.since(first));
  }

 private:
  std::optional<uint64_t> address() {
    const bool is_generic = tokens_.accept("generic") && tokens_.accept("(");
    const auto known = addresses_.find(tokens_.take().text);
    if (known == addresses_.end() || (is_generic && !tokens_.accept(")"))) {
      return std::nullopt;
    }
    const bool is_offset = !is_generic && windows::of(known->second) == windows::kConstant;
    const std::optional<uint64_t> offset = tokens_.accept("+") ? tokens_.take().integer() : 0;
    return offset ? std::optional((is_offset ? known->second & kOffsetBits : known->second) + *offset) : std::nullopt;
  }

  ptx::Tokenizer& tokens_;
  const std::map<std::string_view, uint64_t>& addresses_;
};

}  // namespace

Program::Program(std::string_view ptx, SharedLayout shared_layout)
    : module_(ptx::parse(ptx)),
      call_graph_(module_),
      shared_layout_(shared_layout),
      next_global_(windows::kVariables + kGlobalSpacing),
      next_constant_(windows::kConstant + kVariableSpacing) {
  std::ranges::for_each(module_.variables, [this](const ptx::Variable& variable) { place(variable); });
  for (uint32_t index = 0; index < module_.functions.size(); ++index) {
    const ptx::Function& function = module_.functions[index];
    std::ranges::for_each(function.variables, [this](const ptx::Variable& variable) { place(variable); });
    addresses_.emplace(function.name, address_of_function(index));
  }
  std::erase_if(indices_, [this](const auto& entry) { return !evaluate_initializer(*entry.first, nullptr); });
}

void Program::place(const ptx::Variable& variable) {
  const bool is_global = variable.space == ptx::Space::kGlobal;
  if ((!is_global && variable.space != ptx::Space::kConst) || variable.is_external) {
    return;
  }
  uint64_t& next = is_global ? next_global_ : next_constant_;
  if ((next & kOffsetBits) + variable.bytes > (is_global ? kOffsetBits / 2 : UINT32_MAX)) {
    return;
  }
  indices_.emplace(&variable, variables_.size());
  addresses_.emplace(variable.name, next);
  variables_.push_back({variable.name, next, variable.bytes, variable_bytes_, true});
  const uint64_t spacing = is_global ? kGlobalSpacing : kVariableSpacing;
  next = round_up(next + variable.bytes + spacing / 2, spacing);
  variable_bytes_ += round_up(variable.bytes, kStorageAlignment);
}

bool Program::evaluate_initializer(const ptx::Variable& variable, std::byte* target) const {
  if (variable.initializer.empty()) {
    return true;
  }
  const Scalar* const type = Scalar::of(variable.type);
  ptx::Tokenizer tokens(variable.initializer);
  const bool is_list = tokens.accept("{");
  uint64_t offset = 0;
  do {
    const bool has_room = type != nullptr && offset < variable.bytes && !tokens.at(";");
    const std::optional<uint64_t> value = has_room ? ElementReader(tokens, addresses_).read(*type) : std::nullopt;
    if (!value) {
      return false;
    }
    if (target != nullptr) {
      std::memcpy(target + offset, &*value, variable.type.bytes);
    }
    offset += variable.type.bytes;
  } while (tokens.accept(","));
  return (!is_list || tokens.accept("}")) && tokens.at(Token::Kind::kEnd);
}

void Program::initialize(std::byte* zeroed_variables) const {
  for (const auto& [variable, index] : indices_) {
    evaluate_initializer(*variable, zeroed_variables + variables_[index].offset);
  }
}

uint64_t Program::offset_of(std::string_view symbol) const {
  const auto found = std::ranges::find_if(indices_, [&](const auto& entry) { return entry.first->name == symbol; });
  if (found == indices_.end()) {
    fail(BELAY_ERROR_UNAVAILABLE, "the CPU cannot set up the variable {}; use a GPU", symbol);
  }
  return variables_[found->second].offset;
}

const Placement* Program::placement_of(const ptx::Variable& variable) const {
  const auto found = indices_.find(&variable);
  return found == indices_.end() ? nullptr : &variables_[found->second];
}

uint64_t Program::address_of_function(uint32_t function) const {
  return windows::kFunctions + (call_graph_.resolve_alias(function) + 1) * kStorageAlignment;
}

const Kernel& Program::kernel(std::string_view symbol) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = kernels_.find(symbol); known != kernels_.end()) {
    return *known->second;
  }
  const auto function = std::ranges::find(module_.functions, symbol, &ptx::Function::name);
  if (function == module_.functions.end() || !function->is_kernel) {
    fail(BELAY_ERROR_INTERNAL, "the PTX has no kernel {}", symbol);
  }
  auto lowered = std::make_unique<const Kernel>(
      KernelBuilder(*this).build(static_cast<uint32_t>(function - module_.functions.begin())));
  return *kernels_.emplace(function->name, std::move(lowered)).first->second;
}

}  // namespace belay::interpreter
