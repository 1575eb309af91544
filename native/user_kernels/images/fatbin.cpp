// A fatbin is a header and then entries, each a header and a payload. NVIDIA does not document it; the layouts here are
// what its `fatbinary` writes.
#include "user_kernels/images/fatbin.h"

#include <cstdint>

#include "user_kernels/images/byte_reader.h"

namespace belay::images {
namespace {

constexpr std::string_view kMagic = "\x50\xed\x55\xba";

struct FileHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_bytes;
  uint64_t payload_bytes;
};

struct EntryHeader {
  static constexpr uint16_t kPtx = 1;
  static constexpr uint16_t kCubin = 2;
  static constexpr uint64_t kLz4 = 0x2000;
  static constexpr uint64_t kZstd = 0x8000;

  uint16_t kind;
  uint16_t version;
  uint32_t header_bytes;
  uint64_t payload_bytes;  // with padding
  uint32_t compressed_bytes;
  uint32_t options_offset;
  uint32_t code_version;
  uint32_t architecture;
  uint32_t name_offset;
  uint32_t name_bytes;
  uint64_t flags;
  uint64_t unused;
  uint64_t uncompressed_bytes;
};

// Where `options_offset` points: the options for ptxas.
struct OptionsRecord {
  uint32_t offset;
  uint32_t bytes;
};

void check_strings(const EntryHeader& header, const ByteReader& whole_header) {
  static_cast<void>(whole_header.part(header.name_offset, header.name_bytes, "an entry's name"));
  if (header.options_offset != 0) {
    const auto options = whole_header.read<OptionsRecord>(header.options_offset, "an entry's options");
    static_cast<void>(whole_header.part(options.offset, options.bytes, "an entry's options"));
  }
}

FatbinEntry entry_from(const EntryHeader& header, const ByteReader& payload) {
  constexpr uint32_t kArchitectures = 10'000;
  payload.require(header.architecture < kArchitectures, "an entry has an invalid architecture");
  FatbinEntry entry{FatbinEntry::Kind::kOther, static_cast<int>(header.architecture),
                    (header.flags & (EntryHeader::kLz4 | EntryHeader::kZstd)) != 0, payload.bytes()};
  if (header.kind == EntryHeader::kCubin) {
    entry.kind = FatbinEntry::Kind::kCubin;
  } else if (header.kind == EntryHeader::kPtx) {
    entry.kind = FatbinEntry::Kind::kPtx;
    if (!entry.is_compressed) {
      entry.bytes = entry.bytes.substr(0, entry.bytes.find('\0'));
    }
  }
  return entry;
}

}  // namespace

bool looks_like_fatbin(std::string_view bytes) { return bytes.starts_with(kMagic); }

std::vector<FatbinEntry> read_fatbin(std::string_view bytes) {
  const ByteReader file("fatbin", bytes);
  file.require(looks_like_fatbin(bytes), "it does not start as a fatbin does");
  const auto file_header = file.read<FileHeader>(0, "the header");
  file.require(file_header.version == 1 && file_header.header_bytes == sizeof file_header, "its version is unknown");
  const ByteReader body = file.part(file_header.header_bytes, file_header.payload_bytes, "the list of entries");

  std::vector<FatbinEntry> entries;
  for (uint64_t offset = 0; offset < body.size();) {
    const auto header = body.read<EntryHeader>(offset, "an entry's header");
    file.require(header.header_bytes >= sizeof header, "an entry's header is too short");
    check_strings(header, body.part(offset, header.header_bytes, "an entry's header"));
    offset += header.header_bytes;
    entries.push_back(entry_from(header, body.part(offset, header.payload_bytes, "an entry")));
    offset += header.payload_bytes;
  }
  return entries;
}

}  // namespace belay::images
