// The parts of the ELF-64 object file format that cubins use. Not every system has <elf.h>.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace belay::images::elf {

inline constexpr std::string_view kMagic = "\177ELF";

struct Header {
  static constexpr uint8_t k64Bits = 2;
  static constexpr uint8_t kLittleEndian = 1;
  static constexpr uint16_t kExecutable = 2;
  static constexpr uint16_t kCuda = 190;

  std::array<char, 4> magic;
  uint8_t width;
  uint8_t byte_order;
  uint8_t format_version;
  uint8_t abi;
  uint8_t abi_version;
  std::array<uint8_t, 7> padding;
  uint16_t type;
  uint16_t machine;
  uint32_t version;
  uint64_t entry;
  uint64_t segments_offset;
  uint64_t sections_offset;
  uint32_t flags;
  uint16_t own_bytes;
  uint16_t segment_bytes;
  uint16_t segment_count;
  uint16_t section_bytes;
  uint16_t section_count;
  uint16_t names_section;
};

struct Section {
  static constexpr uint32_t kSymbols = 2;
  static constexpr uint32_t kStrings = 3;
  static constexpr uint32_t kRelocationsWithAddends = 4;
  static constexpr uint32_t kNotStored = 8;
  static constexpr uint32_t kRelocations = 9;
  static constexpr uint32_t kFirstOfProcessor = 0x70000000;

  uint32_t name;
  uint32_t type;
  uint64_t flags;
  uint64_t address;
  uint64_t offset;
  uint64_t size;
  uint32_t link;
  uint32_t info;
  uint64_t alignment;
  uint64_t entry_bytes;
};

struct Segment {
  uint32_t type;
  uint32_t flags;
  uint64_t offset;
  uint64_t address;
  uint64_t physical_address;
  uint64_t stored_bytes;
  uint64_t loaded_bytes;
  uint64_t alignment;
};

struct Symbol {
  static constexpr uint16_t kUndefined = 0;  // in place of a section
  static constexpr uint16_t kAbsolute = 0xfff1;
  static constexpr uint8_t kObject = 1;  // a type
  static constexpr uint8_t kFunction = 2;

  [[nodiscard]] uint8_t type() const { return info & 0xfU; }

  uint32_t name;
  uint8_t info;
  uint8_t other;
  uint16_t section;
  uint64_t value;
  uint64_t size;
};

// An addend of 8 bytes may follow.
struct Relocation {
  uint64_t offset;
  uint32_t type;
  uint32_t symbol;
};

}  // namespace belay::images::elf
