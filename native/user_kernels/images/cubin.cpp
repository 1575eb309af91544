// A cubin is an ELF file. Its .nv.info sections are lists of attributes, which `cuobjdump -elf` prints.
#include "user_kernels/images/cubin.h"

#include <algorithm>
#include <bit>

#include "user_kernels/images/byte_reader.h"
#include "user_kernels/images/elf.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/types.h"

namespace belay::images {
namespace {

constexpr uint32_t kInfoSection = elf::Section::kFirstOfProcessor;
constexpr uint8_t kKernelFlag = 0x10;  // in a symbol's `other`
constexpr uint8_t kFirstAbiWithShiftedArchitecture = 8;
constexpr uint32_t kGreatestAlignment = 16;

struct Attribute {
  static constexpr uint8_t kHasPayload = 4;  // a format: `value` bytes follow

  static constexpr uint8_t kParameter = 0x17;
  static constexpr uint8_t kRegisters = 0x2f;
  static constexpr uint8_t kLargeParameter = 0x45;  // used instead when they take over 4 KiB

  uint8_t format;
  uint8_t code;
  uint16_t value;
};

struct ParameterRecord {
  static constexpr unsigned kBytesShift = 18;
  static constexpr uint32_t kLargeBytesMask = 0xffff;

  uint32_t unused;
  uint16_t ordinal;
  uint16_t offset;
  uint32_t bits;
};

struct RegistersRecord {
  uint32_t symbol;
  uint32_t count;
};

class CubinReader {
 public:
  explicit CubinReader(std::string_view bytes) : file_("cubin", bytes) {}

  CubinContents read() {
    read_header();
    read_sections();
    check_segments();
    read_symbols();
    for (const Section& section : sections_) {
      check_relocations(section);
      read_attributes(section);
    }
    for (const Entry& symbol : symbols_) {
      add_to_inventory(symbol);
    }
    return std::move(contents_);
  }

 private:
  struct Section {
    elf::Section header;
    ByteReader data;
    std::string_view name;
  };

  struct Entry {
    elf::Symbol header;
    std::string_view name;
  };

  void read_header() {
    file_.require(looks_like_cubin(file_.bytes()), "it does not start as an ELF file does");
    header_ = file_.read<elf::Header>(0, "the header");
    file_.require(header_.width == elf::Header::k64Bits && header_.byte_order == elf::Header::kLittleEndian,
                  "it is not 64-bit and little-endian");
    if (header_.machine != elf::Header::kCuda) {
      fail(BELAY_ERROR_ARGUMENT,
           "this ELF file is not a cubin: it holds code for the host; nvcc makes one with -cubin");
    }
    if (header_.type != elf::Header::kExecutable) {
      fail(BELAY_ERROR_ARGUMENT, "the cubin is not linked; compile it without -rdc, or link it with nvlink");
    }
    const unsigned shift = header_.abi_version >= kFirstAbiWithShiftedArchitecture ? 8 : 0;
    contents_.architecture = static_cast<uint8_t>(header_.flags >> shift);
  }

  void read_sections() {
    file_.require(header_.section_bytes == sizeof(elf::Section) && header_.section_count > 0,
                  "it has no table of sections");
    const ByteReader table =
        file_.part(header_.sections_offset, header_.section_count * sizeof(elf::Section), "the table of sections");
    for (uint64_t offset = 0; offset < table.size(); offset += sizeof(elf::Section)) {
      const auto header = table.read<elf::Section>(offset, "a section's header");
      file_.require(header.link < header_.section_count, "a section refers to one that does not exist");
      const bool is_stored = header.type != elf::Section::kNotStored;
      sections_.push_back(
          {header, file_.part(is_stored ? header.offset : 0, is_stored ? header.size : 0, "a section"), {}});
    }
    for (Section& section : sections_) {
      section.name = name_at(header_.names_section, section.header.name);
    }
  }

  void check_segments() const {
    file_.require(header_.segment_count == 0 || header_.segment_bytes == sizeof(elf::Segment),
                  "its segments' headers have the wrong size");
    const ByteReader table =
        file_.part(header_.segments_offset, header_.segment_count * sizeof(elf::Segment), "the table of segments");
    for (uint64_t offset = 0; offset < table.size(); offset += sizeof(elf::Segment)) {
      const auto header = table.read<elf::Segment>(offset, "a segment's header");
      static_cast<void>(file_.part(header.offset, header.stored_bytes, "a segment"));
    }
  }

  // Tables and names may overlap, so a small file could otherwise take very long to read.
  void spend(uint64_t bytes) {
    constexpr uint64_t kReadsOfEachByte = 16;
    spent_ += bytes;
    file_.require(spent_ <= kReadsOfEachByte * file_.size(), "its tables overlap");
  }

  std::string_view name_at(size_t table, uint32_t offset) {
    file_.require(table < sections_.size() && sections_[table].header.type == elf::Section::kStrings,
                  "a table of names is missing");
    const std::string_view names = sections_[table].data.bytes();
    const size_t end = names.find('\0', offset);
    file_.require(end != std::string_view::npos, "a name runs past the end of its table");
    spend(end - offset);
    return names.substr(offset, end - offset);
  }

  void read_symbols() {
    const auto is_table = [](const Section& section) { return section.header.type == elf::Section::kSymbols; };
    file_.require(std::ranges::count_if(sections_, is_table) == 1, "it does not have exactly one symbol table");
    const Section& table = *std::ranges::find_if(sections_, is_table);
    file_.require(table.header.entry_bytes == sizeof(elf::Symbol), "its symbols have the wrong size");
    for (uint64_t offset = 0; offset < table.data.size(); offset += sizeof(elf::Symbol)) {
      const auto header = table.data.read<elf::Symbol>(offset, "a symbol");
      file_.require(header.section < sections_.size() || header.section == elf::Symbol::kAbsolute,
                    "a symbol is in a section that does not exist");
      symbols_.push_back({header, name_at(table.header.link, header.name)});
    }
  }

  // The two kinds of relocation record start with the same fields.
  void check_relocations(const Section& section) {
    if (section.header.type != elf::Section::kRelocations &&
        section.header.type != elf::Section::kRelocationsWithAddends) {
      return;
    }
    const uint64_t step =
        sizeof(elf::Relocation) + (section.header.type == elf::Section::kRelocations ? 0 : sizeof(int64_t));
    file_.require(section.header.entry_bytes == step && section.data.size() % step == 0,
                  "its relocations have the wrong size");
    file_.require(section.header.info < sections_.size(), "relocations are for a section that does not exist");
    spend(section.data.size());
    for (uint64_t offset = 0; offset < section.data.size(); offset += step) {
      const auto relocation = section.data.read<elf::Relocation>(offset, "a relocation");
      file_.require(relocation.symbol < symbols_.size(), "a relocation is for a symbol that does not exist");
      file_.require(relocation.offset < sections_[section.header.info].header.size,
                    "a relocation lies outside its section");
    }
  }

  void read_attributes(const Section& section) {
    if (section.header.type != kInfoSection) {
      return;
    }
    spend(section.data.size());
    for (uint64_t offset = 0; offset < section.data.size();) {
      const auto attribute = section.data.read<Attribute>(offset, "an attribute");
      offset += sizeof attribute;
      if (attribute.format == Attribute::kHasPayload) {
        take_attribute(section, attribute.code, section.data.part(offset, attribute.value, "an attribute"));
        offset += attribute.value;
      }
    }
  }

  void take_attribute(const Section& section, uint8_t code, const ByteReader& payload) {
    if (code == Attribute::kRegisters) {
      const auto record = payload.read<RegistersRecord>(0, "a count of registers");
      file_.require(record.symbol < symbols_.size(), "an attribute is for a symbol that does not exist");
      spend(symbols_[record.symbol].name.size());
      contents_.registers[std::string(symbols_[record.symbol].name)] = record.count;
    } else if (code == Attribute::kParameter || code == Attribute::kLargeParameter) {
      auto record = payload.read<ParameterRecord>(0, "a parameter");
      record.bits = code == Attribute::kParameter ? record.bits >> ParameterRecord::kBytesShift
                                                  : record.bits & ParameterRecord::kLargeBytesMask;
      parameters_[section.header.info].push_back(record);
    }
  }

  std::vector<Parameter> take_parameters(uint32_t code_section) {
    std::vector<ParameterRecord> records = std::move(parameters_[code_section]);
    std::ranges::sort(records, {}, &ParameterRecord::ordinal);
    std::vector<Parameter> parameters;
    uint32_t end = 0;
    for (const ParameterRecord& record : records) {
      const uint32_t bytes = record.bits;
      file_.require(record.ordinal == parameters.size() && record.offset >= end && bytes > 0,
                    "a kernel's parameters are out of order");
      end = record.offset + bytes;
      file_.require(end <= limits::kParameterBytes, "a kernel's parameters are too large");
      Type type;
      type.text = format_text("{} bytes", bytes);
      type.innermost_bytes = bytes;
      const uint32_t alignment = 1U << std::countr_zero(record.offset | bytes | kGreatestAlignment);
      parameters.push_back({{}, std::move(type), bytes, alignment, record.offset});
    }
    return parameters;
  }

  void add_to_inventory(const Entry& symbol) {
    const elf::Symbol& header = symbol.header;
    if (header.section == elf::Symbol::kUndefined || header.section == elf::Symbol::kAbsolute) {
      return;
    }
    const Section& section = sections_[header.section];
    const bool is_constant = section.name == ".nv.constant3";
    if (header.type() == elf::Symbol::kFunction && (header.other & kKernelFlag) != 0 &&
        !symbol.name.starts_with("__belay_")) {
      contents_.inventory.kernels.push_back(kernel_from_symbol(symbol.name, take_parameters(header.section)));
    } else if (header.type() == elf::Symbol::kObject && (is_constant || section.name.starts_with(".nv.global"))) {
      file_.require(header.value <= section.header.size && header.size <= section.header.size - header.value,
                    "a variable lies outside its section");
      contents_.inventory.add_variable(symbol.name, is_constant ? MemorySpace::kConstant : MemorySpace::kGlobal,
                                       header.size);
    }
  }

  ByteReader file_;
  elf::Header header_{};
  std::vector<Section> sections_;
  std::vector<Entry> symbols_;
  std::map<uint32_t, std::vector<ParameterRecord>>
      parameters_;  // by the section of their kernel's code; `bits` is the size
  uint64_t spent_ = 0;
  CubinContents contents_;
};

}  // namespace

bool looks_like_cubin(std::string_view bytes) { return bytes.starts_with(elf::kMagic); }

CubinContents read_cubin(std::string_view bytes) { return CubinReader(bytes).read(); }

bool cubin_runs_on(int cubin_architecture, int device_architecture) {
  return cubin_architecture / 10 == device_architecture / 10 && cubin_architecture <= device_architecture;
}

}  // namespace belay::images
