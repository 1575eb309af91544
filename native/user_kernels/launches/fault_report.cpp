#include "user_kernels/launches/fault_report.h"

#include <algorithm>

#include "base/text.h"
#include "user_kernels/images/mangling.h"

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

const char* action_of(checks::Action action) {
  if (action == checks::Action::kAtomic) {
    return "atomic update";
  }
  return action == checks::Action::kWrite ? "write" : "read";
}

const char* action_of(const Fault& fault) { return action_of(fault.site.action); }

// A function's own variable is named without the function.
std::string name_in_source(const std::string& symbol) {
  const std::string name = images::Symbol(symbol).name();
  const size_t colon = name.rfind(':');
  return colon == std::string::npos ? name : name.substr(colon + 1);
}

// What the access was aimed at. Only the module's own variables have a known element size.
RegionLabel target_of(const Fault& fault, const images::Image& image, std::span<const RegionLabel> labels) {
  if (fault.region) {
    return labels[*fault.region];
  }
  const auto variable = std::ranges::find(image.variables(), fault.variable, &images::VariableInfo::symbol);
  if (variable == image.variables().end()) {
    return {name_in_source(fault.variable), fault.element_bytes};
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

std::string access_of(const Fault& fault, const RegionLabel& target) {
  if (!target.name.empty()) {
    return access_to(fault, target);
  }
  const bool is_local = fault.site.space == checks::Space::kLocal;
  return format_text("{} of byte {} of {}", action_of(fault), fault.offset,
                     is_local ? "the function's local arrays" : "a block from malloc");
}

// What the second thread of a missed barrier or a wrong mask does.
std::string elsewhere(const checks::Party& other, const images::Image& image) {
  return format_text("thread {} {} {}{}", triple(other.thread), other.has_ended ? "went past it to" : "waits at",
                     where(other.source, image), other.has_ended ? ", and ended" : "");
}

std::string wrong_mask(const Fault& fault, const images::Image& image) {
  if (fault.other) {
    return format_text("the warp mask {:#x} names lanes that do not come here with that mask: {}", fault.mask,
                       elsewhere(*fault.other, image));
  }
  return fault.mask == UINT32_MAX
             ? "this instruction needs all 32 lanes of the warp, and some have ended or do not exist"
             : format_text("the warp mask {:#x} leaves out this thread's own lane", fault.mask);
}

std::string what(const Fault& fault, const RegionLabel& target, const images::Image& image) {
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
      return outside(fault, fault.variable.empty() ? "the block's shared memory" : "the shared array " + target.name);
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
    case FaultKind::kMissedBarrier:
      if (fault.other && !fault.other->has_ended && fault.other->source.line == fault.site.source.line) {
        return format_text(
            "a barrier that not all threads reach: thread {} is at another turn of the loop, or another call",
            triple(fault.other->thread));
      }
      return format_text("a barrier that not all threads reach: {}",
                         fault.other ? elsewhere(*fault.other, image) : "it counts more threads than come to it");
    case FaultKind::kWrongMask:
      return wrong_mask(fault, image);
    case FaultKind::kDeadlock:
      return "deadlock: this loop waits for a change in memory, and every other thread waits too or has ended";
    case FaultKind::kRace: {
      const checks::Party other = fault.other.value_or(checks::Party{});
      return format_text("{} races with the {} at {} by thread {} of block {}", access_of(fault, target),
                         action_of(other.action), where(other.source, image), triple(other.thread),
                         triple(other.block));
    }
    case FaultKind::kUndefined:
      return format_text("{}, which nothing has written yet", access_of(fault, target));
    case FaultKind::kTrap:
      break;
  }
  return "trap";
}

}  // namespace

std::string report(const Fault& fault, const images::Image& image, size_t kernel, std::span<const RegionLabel> labels) {
  const checks::SourceLine& source = fault.site.source;
  std::string text =
      format_text("{}, {}, thread {} of block {}: {}", image.kernels()[kernel].name, where(source, image),
                  triple(fault.thread), triple(fault.block), what(fault, target_of(fault, image, labels), image));
  const auto quote = [&](const checks::SourceLine& own) {
    const std::string line = image.source_line(own.file, own.line);
    text += line.empty() ? "" : "\n    " + line;
  };
  quote(source);
  if (fault.other && (fault.other->source.line != source.line || fault.other->source.file != source.file)) {
    quote(fault.other->source);
  }
  return text;
}

}  // namespace belay::launches
