#include "user_kernels/launches/fault_report.h"

#include <algorithm>

#include "base/text.h"

namespace belay::launches {
namespace {

using checks::Fault;
using checks::FaultKind;

std::string triple(const std::array<uint32_t, 3>& index) {
  return format_text("({},{},{})", index[0], index[1], index[2]);
}

std::string where(const checks::SourceLine& source, const images::Image& image) {
  if (source.file.empty()) {
    return format_text("line {} of the PTX", source.line);
  }
  return source.file == image.name() ? format_text("line {}", source.line)
                                     : format_text("line {} of {}", source.line, source.file);
}

const char* action_of(const Fault& fault) {
  if (fault.site.action == checks::Action::kAtomic) {
    return "atomic update";
  }
  return fault.site.action == checks::Action::kWrite ? "write" : "read";
}

// What the access was aimed at. Only the module's own variables have a source name and an element size.
RegionLabel target_of(const Fault& fault, const images::Image& image, std::span<const RegionLabel> labels) {
  if (fault.region) {
    return labels[*fault.region];
  }
  const auto variable = std::ranges::find(image.variables(), fault.variable, &images::VariableInfo::symbol);
  if (variable == image.variables().end()) {
    return {fault.variable, 1};
  }
  return {variable->name,
          variable->type.is_pointer() ? sizeof(uint64_t) : std::max<uint64_t>(variable->type.innermost_bytes, 1)};
}

// "read of v[4]", with the width if it is more than that element.
std::string access_to(const Fault& fault, const RegionLabel& target) {
  const auto size = static_cast<int64_t>(target.element_bytes);
  const int64_t index = fault.offset / size - (fault.offset % size < 0 ? 1 : 0);
  const std::string width = fault.site.bytes > target.element_bytes ? format_text("{}-byte ", fault.site.bytes) : "";
  return format_text("{}{} of {}[{}]", width, action_of(fault), target.name, index);
}

std::string outside(const Fault& fault, const std::string& memory) {
  if (fault.extent == 0 && fault.variable.empty()) {
    return format_text("{} outside {}", action_of(fault), memory);
  }
  return format_text("{} at byte {} of {}, which has {} bytes", action_of(fault), fault.offset, memory, fault.extent);
}

std::string what(const Fault& fault, const RegionLabel& target) {
  switch (fault.kind) {
    case FaultKind::kOutOfBounds: {
      const uint64_t count = fault.extent / target.element_bytes;
      return format_text("{}, but {} has {} element{}", access_to(fault, target), target.name, count,
                         count == 1 ? "" : "s");
    }
    case FaultKind::kReadOnly:
      return format_text("{}, but {} is read-only", access_to(fault, target), target.name);
    case FaultKind::kNull:
      return format_text("{} through a null pointer (address {:#x}), such as a malloc gives when it fails",
                         action_of(fault), fault.address);
    case FaultKind::kWild:
      return format_text("{} through a wild pointer ({:#x}), which is in nothing that the launch was given",
                         action_of(fault), fault.address);
    case FaultKind::kMisaligned:
      return format_text(
          "misaligned {} of {} bytes at {}, which is not a multiple of {}", action_of(fault), fault.site.bytes,
          target.name.empty() ? format_text("address {:#x}", fault.address)
                              : format_text("byte {} of {} (address {:#x})", fault.offset, target.name, fault.address),
          fault.site.alignment);
    case FaultKind::kShared:
      return outside(fault, fault.variable.empty() ? "the block's shared memory" : "a shared array");
    case FaultKind::kLocal:
      return outside(fault, "the thread's local memory");
    case FaultKind::kHeap:
      return format_text("{} of heap memory ({:#x}) that is not allocated: an overrun, or a use after free",
                         action_of(fault), fault.address);
    case FaultKind::kBadFree:
      return format_text("free of {:#x}, which is not a live result of malloc", fault.address);
    case FaultKind::kBadCall:
      return format_text("call through a pointer ({:#x}) to no function of that signature", fault.address);
    case FaultKind::kStackOverflow:
      return "stack overflow: the recursion is too deep";
    case FaultKind::kAssert:
      return fault.expression.empty() ? "failed assert" : format_text("failed assert({})", fault.expression);
    case FaultKind::kTrap:
      break;
  }
  return "trap";
}

}  // namespace

std::string report(const Fault& fault, const images::Image& image, size_t kernel, std::span<const RegionLabel> labels) {
  const checks::SourceLine& source = fault.site.source;
  const std::string line = image.source_line(source.file, source.line);
  return format_text("{}, {}, thread {} of block {}: {}{}{}", image.kernels()[kernel].name, where(source, image),
                     triple(fault.thread), triple(fault.block), what(fault, target_of(fault, image, labels)),
                     line.empty() ? "" : "\n    ", line);
}

}  // namespace belay::launches
