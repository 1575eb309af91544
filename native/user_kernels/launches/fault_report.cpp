#include "user_kernels/launches/fault_report.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "user_kernels/images/arrays.h"
#include "user_kernels/images/mangling.h"

namespace belay::launches {
namespace {

// Such as "8 x 5".
std::string joined(const std::vector<uint64_t>& extents) {
  std::string text;
  for (const uint64_t extent : extents) {
    text += format_text("{}{}", text.empty() ? "" : " x ", extent);
  }
  return text;
}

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

// A variable that is declared inside a function is named without the function's prefix.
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

// Such as "read of v[4]", or "16-byte read of v[4]" if the access is wider than an element. `extents` are the
// dimensions of a multidimensional array.
std::string access_to(const Fault& fault, const RegionLabel& target, int64_t start = 0,
                      std::span<const uint64_t> extents = {}) {
  const auto take = [](int64_t& rest, uint64_t unsigned_size) {
    const auto size = static_cast<int64_t>(unsigned_size);
    const int64_t remainder = (rest % size + size) % size;
    rest = rest / size - (rest % size < 0 ? 1 : 0);
    return remainder;
  };
  int64_t index = fault.offset - start;
  take(index, target.element_bytes);
  std::string inner;
  for (size_t dimension = extents.size(); dimension > 1; --dimension) {
    inner.insert(0, format_text("[{}]", take(index, extents[dimension - 1])));
  }
  const std::string width = fault.site.bytes > target.element_bytes ? format_text("{}-byte ", fault.site.bytes) : "";
  return format_text("{}{} of {}[{}]{}", width, action_of(fault), target.name, index, inner);
}

std::string outside_shared(const Fault& fault, RegionLabel target, const images::Image& image) {
  if (fault.variable.empty()) {
    return format_text("{} outside the block's shared memory", action_of(fault));
  }
  const checks::SourceLine& source = fault.site.source;
  const images::ArrayDeclaration array =
      images::find_array(images::tokenize(image.source_text(source.file)), source.line, target.name)
          .value_or(images::ArrayDeclaration{});
  uint64_t rest = fault.extent;
  for (const uint64_t extent : array.extents) {
    rest = rest % extent == 0 ? rest / extent : 0;
  }
  if (!array.extents.empty() && rest != 0) {
    target.element_bytes = rest;
    return format_text("{}, but the shared array {} has {} elements", access_to(fault, target, 0, array.extents),
                       target.name, joined(array.extents));
  }
  target.element_bytes *= array.lanes;
  return format_text("{}, but the shared array {} has {} elements of {} bytes{}", access_to(fault, target), target.name,
                     fault.extent / target.element_bytes, target.element_bytes,
                     fault.extent == 0 ? "; an extern array gets its size from the grid's shared bytes" : "");
}

// The interpreter's faults name no site, so the array's offset in the frame comes from the plan's sites on that line.
std::string outside_local(const Fault& fault, const Launched& launched) {
  const checks::SourceLine& source = fault.site.source;
  std::set<int64_t> starts;
  for (const checks::Site& site :
       launched.plan != nullptr ? std::span(launched.plan->sites) : std::span<const checks::Site>{}) {
    if (site.array_start && site.source.line == source.line && site.source.file == source.file &&
        site.action == fault.site.action) {
      starts.insert(*site.array_start);
    }
  }
  const std::optional<images::ArrayDeclaration> array =
      images::find_local_array(images::tokenize(launched.image->source_text(source.file)), source.line,
                               fault.site.action != checks::Action::kRead);
  if (!array || starts.size() != 1 || fault.extent == 0 || fault.site.action == checks::Action::kAtomic) {
    return format_text("{} outside the thread's local memory", action_of(fault));
  }
  return format_text(
      "{}, which is outside the thread's local memory",
      access_to(fault, {array->name, uint64_t{fault.element_bytes} * array->lanes}, *starts.begin(), array->extents));
}

std::string access_of(const Fault& fault, const RegionLabel& target) {
  if (!target.name.empty()) {
    return access_to(fault, target);
  }
  const bool is_local = fault.site.space == checks::Space::kLocal;
  return format_text("{} of byte {} of {}", action_of(fault), fault.offset,
                     is_local ? "the function's local arrays" : "a block from malloc");
}

// Where the other thread is, in the report of a missed barrier or a wrong mask.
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

std::string what(const Fault& fault, const Launched& launched) {
  const images::Image& image = *launched.image;
  const RegionLabel target = target_of(fault, image, launched.labels);
  switch (fault.kind) {
    case FaultKind::kOutOfBounds: {
      const uint64_t count = fault.extent / target.element_bytes;
      return format_text("{}, but {} has {} element{}", access_to(fault, target), target.name, count,
                         count == 1 ? "" : "s");
    }
    case FaultKind::kReadOnly:
      return format_text("{}, but {} is read-only", access_to(fault, target), target.name);
    case FaultKind::kNull:
      return format_text("{} through a null pointer (address {:#x}), which a failed malloc also returns",
                         action_of(fault), fault.address);
    case FaultKind::kWild:
      return format_text("{} through a wild pointer ({:#x}), which is outside all the memory that the launch was given",
                         action_of(fault), fault.address);
    case FaultKind::kMisaligned:
      return format_text(
          "misaligned {} of {} bytes at {}, which is not a multiple of {}", action_of(fault), fault.site.bytes,
          target.name.empty() ? format_text("address {:#x}", fault.address)
                              : format_text("byte {} of {} (address {:#x})", fault.offset, target.name, fault.address),
          fault.site.alignment);
    case FaultKind::kShared:
      return outside_shared(fault, target, image);
    case FaultKind::kLocal:
      return outside_local(fault, launched);
    case FaultKind::kNotGlobal:
      return "atomic update of a vector in shared or local memory; vector atomics work only in global memory, so "
             "update each element separately";
    case FaultKind::kTimeLimit:
      return format_text("still running when the module's time limit of {} s had passed",
                         std::chrono::duration<double>(launched.time_limit.value_or(std::chrono::seconds(0))).count());
    case FaultKind::kInterrupted:
      return "still running when the host thread that waited for it was interrupted";
    case FaultKind::kHeap:
      return format_text("{} of heap memory ({:#x}) that is not allocated: an overrun, or a use after free",
                         action_of(fault), fault.address);
    case FaultKind::kBadFree:
      return format_text("free of {:#x}, which is not a live result of malloc", fault.address);
    case FaultKind::kBadCall:
      return format_text("call through a pointer ({:#x}) to no function of that signature", fault.address);
    case FaultKind::kStackOverflow:
      return "stack overflow: the recursion is too deep; if it is not endless, reserve a larger stack for kernels";
    case FaultKind::kAssert:
      return fault.expression.empty() ? "failed assert" : format_text("failed assert({})", fault.expression);
    case FaultKind::kMissedBarrier:
      if (fault.other && !fault.other->has_ended && fault.other->source == fault.site.source) {
        return format_text(
            "a barrier that not all threads reach: thread {} is at this line in another loop iteration or call",
            triple(fault.other->thread));
      }
      return format_text("a barrier that not all threads reach: {}",
                         fault.other ? elsewhere(*fault.other, image) : "it counts more threads than arrive at it");
    case FaultKind::kWrongMask:
      return wrong_mask(fault, image);
    case FaultKind::kDeadlock:
      return "deadlock: this loop waits for a change in memory, and every other thread is also waiting or has ended";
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
  const bool is_own =
      image.source_line(fault.site.source.file, fault.site.source.line).find("__trap") != std::string::npos;
  return launched.lacks_cooperation && !is_own
             ? "trap in a grid-wide sync, which needs a launch whose grid is cooperative()"
             : "trap";
}

}  // namespace

std::string report(const Fault& fault, const Launched& launched) {
  const images::Image& image = *launched.image;
  const checks::SourceLine& source = fault.site.source;
  std::string text =
      format_text("{}, {}, thread {} of block {}: {}", image.kernels()[launched.kernel].name, where(source, image),
                  triple(fault.thread), triple(fault.block), what(fault, launched));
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
