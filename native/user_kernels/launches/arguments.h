// A launch's arguments: as the caller gave them, and bound to a kernel's parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/element_type.h"
#include "core/allocation.h"
#include "core/work.h"
#include "user_kernels/checks/checks.h"
#include "user_kernels/images/signature.h"

namespace belay::launches {

struct Argument;

struct Integer {
  uint64_t bits;
  bool is_negative;
};

struct Null {};

struct Array {
  Allocation* allocation;  // the caller keeps it alive
  ByteRange range;
  ElementType type;
  const char* noun;  // "buffer" or "matrix"
};

struct Scratch {
  uint64_t bytes;
};

struct Table {
  std::vector<Argument> entries;
};

struct Struct {
  std::vector<std::byte> bytes;
  std::vector<Argument> pointers;
  bool is_string_set = false;
};

struct Argument {
  std::variant<Null, Integer, float, double, Array, Scratch, Table, Struct> value;
  bool is_read_only = false;
  uint64_t offset = 0;  // of a struct's pointer
};

// A region's name and element size, for fault reports.
struct RegionLabel {
  std::string name;  // "v", "rows[2]", "(argument 1)"
  uint64_t element_bytes;
};

// Refuses arguments that do not fit the signature. The work owns their values, scratch memory and tables, and their
// ranges are declared for its next command.
class BoundArguments : Immovable {
 public:
  BoundArguments(Work& work, const images::KernelInfo& kernel, std::span<const Argument> arguments);

  // One for each parameter, as the driver takes them.
  std::vector<void*> parameters;

  std::vector<checks::Region> regions;
  std::vector<RegionLabel> labels;  // of the regions

 private:
  // Where a pointer goes, and what is known of what it points at.
  struct Place {
    checks::ParameterField field;
    std::optional<uint32_t> entry;
    std::string name;
    const images::Type& type;  // of the parameter; a struct says nothing of its pointers
    uint32_t level;            // how many of its pointers have been followed
  };

  void bind(uint32_t index, const Argument& argument);
  void bind_integer(uint32_t index, Integer integer);
  void bind_struct(uint32_t index, const Struct& given);
  uint64_t address_for(const Place& place, const Argument& argument);
  uint64_t address_of_table(const Place& place, const Table& table, bool writable);
  uint64_t add_region(const Place& place, const Access& access, uint64_t element_bytes);
  void store(uint32_t index, size_t offset, const void* value, size_t bytes);
  [[nodiscard]] std::string name_of(uint32_t index) const;
  [[noreturn]] void refuse(belay_error_code code, uint32_t index, const std::string& problem) const;

  Work& work_;
  const images::KernelInfo& kernel_;
  std::byte* bytes_ = nullptr;  // owned by the work
};

}  // namespace belay::launches
