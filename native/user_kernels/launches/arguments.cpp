#include "user_kernels/launches/arguments.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"
#include "core/transfer.h"
#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/launches/type_rules.h"

namespace belay::launches {
namespace {

using images::Type;
using images::TypeKind;

constexpr size_t kPointerBytes = sizeof(uint64_t);

std::string text_of(Integer integer) {
  return integer.is_negative ? std::to_string(static_cast<int64_t>(integer.bits)) : std::to_string(integer.bits);
}

struct Describe {
  std::string operator()(Null /*null*/) const { return "a null pointer"; }
  std::string operator()(Integer integer) const { return "the integer " + text_of(integer); }
  std::string operator()(float /*value*/) const { return "a float"; }
  std::string operator()(double /*value*/) const { return "a double"; }
  std::string operator()(const Array& array) const { return format_text("a {} of {}", array.noun, array.type.name()); }
  std::string operator()(Scratch /*scratch*/) const { return "scratch memory"; }
  std::string operator()(const Table& /*table*/) const { return "a table of pointers"; }
  std::string operator()(const Struct& given) const {
    return given.is_string_set ? "a string set" : format_text("a struct of {} bytes", given.bytes.size());
  }
};

std::string mismatch(const Argument& argument) { return "was given " + std::visit(Describe{}, argument.value); }

// Whether the type says too little to check an argument by: only its size, or that PTX declares it as an integer.
bool is_vague(const Type& type) {
  return !type.is_pointer() && (type.kind == TypeKind::kInteger || type.kind == TypeKind::kUnknown);
}

bool is_floating(const Type& type) {
  return !type.is_pointer() && type.kind == TypeKind::kNumber && type.element && type.element->is_floating();
}

bool takes_integer(const images::Parameter& parameter) {
  const Type& type = parameter.type;
  const bool is_integral =
      type.kind == TypeKind::kNumber || type.kind == TypeKind::kBool || type.kind == TypeKind::kEnum;
  return parameter.bytes <= sizeof(uint64_t) &&
         (is_vague(type) || (!type.is_pointer() && is_integral && !is_floating(type)));
}

bool fits(Integer integer, const images::Parameter& parameter) {
  const Type& type = parameter.type;
  const uint64_t all_ones = ~uint64_t{0} >> (64 - 8 * parameter.bytes);
  const bool is_known = !is_vague(type) && type.element;
  const uint64_t greatest = type.kind == TypeKind::kBool ? 1 : (is_known ? type.element->greatest_integer() : all_ones);
  const bool is_signed = !is_known || greatest == all_ones / 2;
  return integer.is_negative ? is_signed && ~integer.bits <= all_ones / 2 : integer.bits <= greatest;
}

}  // namespace

BoundArguments::BoundArguments(Work& work, const images::KernelInfo& kernel, std::span<const Argument> arguments)
    : work_(work), kernel_(kernel) {
  if (arguments.size() != kernel.parameters.size()) {
    fail(BELAY_ERROR_ARGUMENT, "{} takes {} argument{}, but was given {}", describe(kernel), kernel.parameters.size(),
         kernel.parameters.size() == 1 ? "" : "s", arguments.size());
  }
  const size_t bytes = arguments.empty() ? 0 : size_t{kernel.parameters.back().offset} + kernel.parameters.back().bytes;
  bytes_ = work.copy_of<std::byte>(std::vector<std::byte>(bytes));
  parameters.reserve(arguments.size() + 1);
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    parameters.push_back(bytes_ + kernel.parameters[index].offset);
    bind(index, arguments[index]);
  }
}

void BoundArguments::bind(uint32_t index, const Argument& argument) {
  const images::Parameter& parameter = kernel_.parameters[index];
  const Type& type = parameter.type;
  // With a mangled name, a pointer or a float would be known as one, so only a signature of sizes may hide either.
  const bool has_only_size = is_vague(type) && kernel_.origin == images::SignatureOrigin::kSizes;
  const auto require = [&](bool is_right) {
    if (!is_right) {
      refuse(BELAY_ERROR_TYPE, index, mismatch(argument));
    }
  };
  const auto bind_floating = [&](auto value) {
    require(parameter.bytes == sizeof value &&
            (is_floating(type) || (has_only_size && type.kind == TypeKind::kUnknown)));
    store(index, 0, &value, sizeof value);
  };

  if (const auto* integer = std::get_if<Integer>(&argument.value)) {
    require(takes_integer(parameter));
    bind_integer(index, *integer);
  } else if (const auto* narrow = std::get_if<float>(&argument.value)) {
    bind_floating(*narrow);
  } else if (const auto* wide = std::get_if<double>(&argument.value)) {
    bind_floating(*wide);
  } else if (const auto* given = std::get_if<Struct>(&argument.value)) {
    const bool is_opaque =
        type.kind == TypeKind::kStruct || type.kind == TypeKind::kVector || type.kind == TypeKind::kUnknown;
    const bool is_named = kernel_.origin != images::SignatureOrigin::kSizes;
    require(!type.is_pointer() && is_opaque &&
            (!is_named || given->is_string_set == type.text.ends_with("belay_strings")));
    bind_struct(index, *given);
  } else {
    require(type.is_pointer() || (has_only_size && parameter.bytes == kPointerBytes));
    const uint64_t address = address_for({{index, 0}, std::nullopt, name_of(index), type, 0}, argument);
    store(index, 0, &address, sizeof address);
  }
}

void BoundArguments::bind_integer(uint32_t index, Integer integer) {
  const images::Parameter& parameter = kernel_.parameters[index];
  if (!fits(integer, parameter)) {
    refuse(BELAY_ERROR_ARGUMENT, index, "cannot hold " + text_of(integer));
  }
  store(index, 0, &integer.bits, parameter.bytes);  // its low bytes, which come first
}

void BoundArguments::bind_struct(uint32_t index, const Struct& given) {
  const images::Parameter& parameter = kernel_.parameters[index];
  if (given.bytes.size() != parameter.bytes) {
    refuse(BELAY_ERROR_TYPE, index,
           format_text("has {} bytes, but was given a struct of {}", parameter.bytes, given.bytes.size()));
  }
  store(index, 0, given.bytes.data(), given.bytes.size());

  const Type unknown;
  std::vector<bool> is_taken(parameter.bytes / kPointerBytes);
  for (const Argument& pointer : given.pointers) {
    if (pointer.offset % kPointerBytes != 0 || pointer.offset / kPointerBytes >= is_taken.size() ||
        is_taken[pointer.offset / kPointerBytes]) {
      refuse(BELAY_ERROR_ARGUMENT, index, format_text("has no room for another pointer at byte {}", pointer.offset));
    }
    is_taken[pointer.offset / kPointerBytes] = true;
    const std::string name = given.is_string_set
                                 ? format_text("{}.{}", name_of(index), pointer.offset == 0 ? "text" : "extents")
                                 : format_text("(the pointer at byte {} of {})", pointer.offset, name_of(index));
    const uint64_t address =
        address_for({{index, static_cast<uint32_t>(pointer.offset)}, std::nullopt, name, unknown, 0}, pointer);
    store(index, pointer.offset, &address, sizeof address);
  }
}

uint64_t BoundArguments::address_for(const Place& place, const Argument& argument) {
  const Type& type = place.type;
  const bool is_typed = type.is_pointer();
  const uint32_t depth = is_typed ? type.pointer_depth - place.level : 0;
  const bool writable = !argument.is_read_only && !(is_typed && type.is_const[place.level]);
  const uint64_t pointee_bytes = depth > 1 ? kPointerBytes : (is_typed ? type.innermost_bytes : 0);
  const auto here = [&] { return place.name == name_of(place.field.parameter) ? "" : " for " + place.name; };

  if (std::holds_alternative<Null>(argument.value)) {
    return 0;
  }
  if (const auto* scratch = std::get_if<Scratch>(&argument.value)) {
    if (scratch->bytes > limits::kArrayBytes) {
      refuse(BELAY_ERROR_LIMIT, place.field.parameter,
             format_text("was given {} bytes of scratch memory{}, which is more than the limit of {}", scratch->bytes,
                         here(), limits::kArrayBytes));
    }
    const auto memory = Allocation::on_device(work_.stream(), scratch->bytes, purposes::kTemporary);
    return add_region(place, memory->whole(writable ? Access::kWrite : Access::kRead),
                      std::max<uint64_t>(pointee_bytes, 1));
  }
  if (const auto* table = std::get_if<Table>(&argument.value);
      table != nullptr && !place.entry && (!is_typed || depth == 2)) {
    return address_of_table(place, *table, writable);
  }
  const auto* array = std::get_if<Array>(&argument.value);
  if (array == nullptr || (is_typed && (depth != 1 || !can_hold(type, array->type)))) {
    refuse(BELAY_ERROR_TYPE, place.field.parameter, mismatch(argument) + here());
  }
  return add_region(place, {array->allocation, array->range, writable ? Access::kWrite : Access::kRead},
                    pointee_bytes != 0 ? pointee_bytes : array->type.bytes());
}

uint64_t BoundArguments::address_of_table(const Place& place, const Table& table, bool writable) {
  std::vector<uint64_t> addresses;
  addresses.reserve(table.entries.size());
  for (const Argument& entry : table.entries) {
    const auto index = static_cast<uint32_t>(addresses.size());
    addresses.push_back(address_for(
        {place.field, index, format_text("{}[{}]", place.name, index), place.type, place.level + 1}, entry));
  }
  const auto memory = uploaded(work_.stream(), addresses, purposes::kTemporary);
  return add_region(place, memory->whole(writable ? Access::kWrite : Access::kRead), kPointerBytes);
}

uint64_t BoundArguments::add_region(const Place& place, const Access& access, uint64_t element_bytes) {
  const std::byte* const start = access.allocation->address() + access.range.begin;
  const uint64_t address = work_.context().is_host() ? interpreter::pointer_to(start, access.range.size())
                                                     : reinterpret_cast<uint64_t>(start);
  work_.declare(access);
  regions.push_back({address, access.range.size(), access.mode != Access::kRead, place.field, place.entry});
  labels.push_back({place.name, element_bytes});
  return address;
}

void BoundArguments::store(uint32_t index, size_t offset, const void* value, size_t bytes) {
  if (bytes > 0) {
    std::memcpy(bytes_ + kernel_.parameters[index].offset + offset, value, bytes);
  }
}

std::string BoundArguments::name_of(uint32_t index) const {
  const std::string& name = kernel_.parameters[index].name;
  return name.empty() ? format_text("(argument {})", index + 1) : name;
}

void BoundArguments::refuse(belay_error_code code, uint32_t index, const std::string& problem) const {
  const images::Parameter& parameter = kernel_.parameters[index];
  fail(code, "argument {} of {} is {}{}{}, and {}", index + 1, describe(kernel_), parameter.type.text,
       parameter.name.empty() ? "" : " ", parameter.name, problem);
}

}  // namespace belay::launches
