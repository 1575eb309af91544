#include "user_kernels/checks/comparisons.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

constexpr int64_t kWidestSpan = int64_t{1} << 24;

// Each distinct span takes a bound, so merging stops well before the bounds run out.
constexpr size_t kMostBoundsForMerging = 48;

struct Extent {
  std::string base;
  std::string bytes;  // a register or a number
};

uint32_t query_for(const Access& access) {
  uint32_t spaces = kMayBeGlobal;
  if (access.only == ptx::Space::kShared) {
    spaces = kMayBeShared;
  } else if (access.space == ptx::Space::kLocal) {
    spaces = kMayBeLocal;
  } else if (access.space == ptx::Space::kGeneric && access.only != ptx::Space::kGlobal) {
    spaces = kMayBeGlobal | kMayBeShared | (access.action == Action::kAtomic ? 0U : uint32_t{kMayBeLocal});
  }
  return spaces | (access.action == Action::kRead ? 0U : uint32_t{kWrites}) |
         (access.alignment - 1) << kQueryAlignmentShift | access.bytes << kQueryBytesShift;
}

std::string key_of(const Origin& origin, ptx::Space space) {
  return format_text("{} {} {}", static_cast<int>(origin.kind), origin.index, space_name(space));
}

class Comparer {
 public:
  explicit Comparer(Draft& draft) : draft_(draft), code_(draft.code) {}

  // A predicate: whether any of them is bad.
  std::string any_bad(std::span<const CheckedAccess> accesses) {
    std::string is_bad = any_misaligned(accesses);
    for (const CheckedAccess& span : merge(accesses)) {
      is_bad = combine("or.pred", is_bad, span.origins.empty() ? misses_hint(span) : is_outside(span));
    }
    const std::string& guard = accesses[0].guard;
    return guard.empty() ? is_bad : combine("and.pred", is_bad, guard);
  }

  // It returns only if the access is good, and may then jump to `passed`.
  void look_up(const CheckedAccess& checked, const std::string& passed) {
    const std::string& anchor = checked.provenance.anchor;
    const bool is_wide = address_bits(checked.access.space) == 64;
    const std::string address = generic_address_of(checked);
    try_heap(checked, address, passed);
    draft_.findings.helpers.use(Helper::kLookup);
    code_.add_text(call_look_up(format_text("{}, {}, {}, {}, {}", draft_.scope(), checked.site, address,
                                            is_wide ? anchor : "0", query_for(checked.access))));
    if (checked.learners.empty()) {
      return;
    }
    // The lookup ignores an anchor that is not the start of an argument. Such a pointer must not be given a hint that
    // starts elsewhere.
    std::string is_found = code_.compute(1, "setp.eq.u64", anchor, 0);
    is_found = code_.compute(1, "setp.eq.or.u64", anchor, "%belay$base", is_found);
    is_found = code_.compute(1, "setp.ne.and.u64", "%belay$extent", 0, is_found);
    for (const Provenance& learner : checked.learners) {
      const std::string learns = code_.compute(1, "setp.eq.and.u64", learner.anchor, anchor, is_found);
      code_.add("@{} mov.b64 {}, %belay$base", learns, learner.start);
      code_.add("@{} mov.b64 {}, %belay$extent", learns, learner.extent);
    }
  }

  // Hands the host what it needs to find the first bad one, and ends the thread. All are traced.
  void report(std::span<const CheckedAccess> accesses) {
    std::map<std::string, uint32_t> indices;
    const auto index_of = [&](const std::string& key, uint32_t bits, FunctionRef<std::string()> compute) {
      const auto [known, is_new] = indices.emplace(key, static_cast<uint32_t>(indices.size()));
      if (is_new) {
        code_.add("mov.b64 {}, {}", value_register(known->second), code_.resize(compute(), bits, 64));
      }
      return known->second;
    };
    for (const CheckedAccess& checked : accesses) {
      const ptx::Space space = checked.access.space;
      GroupMember member{accesses[0].site,
                         index_of(checked.base, address_bits(space), [&] { return checked.base; }),
                         checked.access.offset,
                         {}};
      for (const Origin& origin : checked.origins) {
        if (origin.kind == Origin::Kind::kField) {
          continue;
        }
        GroupMember::Memory& memory = member.memories.emplace_back();
        memory.place =
            origin.kind == Origin::Kind::kSharedWindow ? kInShared : kFirstVariable + draft_.variable_index(origin);
        memory.start =
            index_of(key_of(origin, space), address_bits(space), [&] { return extent_of(origin, space).base; });
        if (is_dynamic(origin)) {
          memory.bytes = index_of(key_of(origin, space) + " bytes", 32, [&] { return extent_of(origin, space).bytes; });
        }
      }
      draft_.site(checked.site).member = std::move(member);
    }
    const auto values = static_cast<uint32_t>(round_up(indices.size(), kUsualValues));
    for (auto index = static_cast<uint32_t>(indices.size()); index < values; ++index) {
      code_.add("mov.b64 {}, 0", value_register(index));
    }
    code_.add("mov.b32 %belay$site, {}", accesses[0].site);
    code_.add("mov.b32 %belay$place, {}", uint32_t{kInGroup});
    code_.add("bra {}", fault_label(values));
    draft_.fault_blocks.insert(values);
  }

  // How many values that would take.
  [[nodiscard]] size_t values_for(std::span<const CheckedAccess> accesses) const {
    std::map<std::string, size_t> counts;
    for (const CheckedAccess& checked : accesses) {
      counts[checked.base] = 1;
      for (const Origin& origin : checked.origins) {
        if (origin.kind != Origin::Kind::kField) {
          counts[key_of(origin, checked.access.space)] = is_dynamic(origin) ? 2 : 1;
        }
      }
    }
    return std::accumulate(counts.begin(), counts.end(), size_t{0},
                           [](size_t sum, const auto& own) { return sum + own.second; });
  }

 private:
  std::string combine(std::string_view operation, const std::string& left, const std::string& right) {
    return left.empty() ? right : code_.compute(1, operation, left, right);
  }

  std::string address_of(const CheckedAccess& checked) {
    const uint32_t bits = address_bits(checked.access.space);
    return checked.access.offset == 0
               ? checked.base
               : code_.compute(bits, format_text("add.s{}", bits), checked.base, checked.access.offset);
  }

  std::string generic_address_of(const CheckedAccess& checked) {
    const std::string address = address_of(checked);
    return address_bits(checked.access.space) == 64
               ? address
               : code_.compute(64, format_text("cvta.{}.u64", space_name(checked.access.space)),
                               code_.resize(address, 32, 64));
  }

  // Only where the module allocates, since each use adds to the time of compiling.
  void try_heap(const CheckedAccess& checked, const std::string& address, const std::string& passed) {
    const Access& access = checked.access;
    if (!draft_.module.program.calls_malloc() || (query_for(access) & kMayBeGlobal) == 0 ||
        access.bytes != access.alignment || access.bytes > kGranuleBytes) {
      return;
    }
    const std::string heap = draft_.load_from_launch(offsetof(LaunchHeader, heap_state));
    const std::string onward = code_.new_label();
    const std::string is_anchored = code_.compute(1, "setp.ne.u64", checked.provenance.anchor, 0);
    code_.add("@{} bra {}", code_.compute(1, "setp.eq.or.u64", heap, 0, is_anchored), onward);
    code_.add_text(jump_if_in_heap(address, access.bytes, heap,
                                   draft_.load_from_launch(offsetof(LaunchHeader, heap_mask)), passed) +
                   onward + ":\n");
  }

  std::string misses_hint(const CheckedAccess& span) {
    constexpr uint32_t kMemories = kMayBeGlobal | kMayBeShared | kMayBeLocal;
    const uint32_t query = query_for(span.access);
    const uint64_t forbidden = uint64_t{(~query & kMemories) | (query & kWrites)} << kHintFlagShift;
    const Provenance& hint = span.provenance;
    const std::string bytes = code_.compute(64, "and.b64", hint.extent, (uint64_t{1} << kHintFlagShift) - 1);
    const std::string limit = code_.compute(64, "sub.s64", bytes, span.access.bytes - 1);
    std::string misses = code_.compute(1, "setp.ne.u64", code_.compute(64, "and.b64", hint.extent, forbidden), 0);
    misses = code_.compute(1, "setp.lt.or.s64", limit, 0, misses);
    return code_.compute(1, "setp.ge.or.u64", code_.compute(64, "sub.s64", generic_address_of(span), hint.start), limit,
                         misses);
  }

  [[nodiscard]] std::vector<CheckedAccess> merge(std::span<const CheckedAccess> accesses) const {
    std::vector<CheckedAccess> spans;
    for (const CheckedAccess& checked : accesses) {
      const auto absorbs = [&](CheckedAccess& span) {
        if (span.base != checked.base || span.access.space != checked.access.space || span.origins != checked.origins ||
            (span.origins.empty() &&
             (span.access.only != checked.access.only || span.provenance.start != checked.provenance.start)) ||
            std::max(span.access.offset, checked.access.offset) >= kWidestSpan ||
            std::min(span.access.offset, checked.access.offset) <= -kWidestSpan) {
          return false;
        }
        const int64_t end =
            std::max(span.access.offset + span.access.bytes, checked.access.offset + checked.access.bytes);
        span.access.offset = std::min(span.access.offset, checked.access.offset);
        span.access.bytes = static_cast<uint32_t>(end - span.access.offset);
        span.access.action = std::max(span.access.action, checked.access.action);
        return true;
      };
      if (draft_.findings.bounds.size() >= kMostBoundsForMerging || std::ranges::none_of(spans, absorbs)) {
        spans.push_back(checked);
      }
    }
    return spans;
  }

  // The low bits of all addresses of one alignment are tested at once. Empty if all are single bytes.
  std::string any_misaligned(std::span<const CheckedAccess> accesses) {
    std::map<uint32_t, std::string> low_bits;
    std::set<std::string> seen;
    for (const CheckedAccess& checked : accesses) {
      const int64_t residue = checked.access.offset & (checked.access.alignment - 1);
      if (checked.access.alignment == 1 ||
          !seen.insert(format_text("{} {} {}", checked.base, checked.access.alignment, residue)).second) {
        continue;
      }
      std::string low = code_.resize(checked.base, address_bits(checked.access.space), 32);
      low = residue == 0 ? low : code_.compute(32, "add.s32", low, residue);
      std::string& all = low_bits[checked.access.alignment];
      all = all.empty() ? low : code_.compute(32, "or.b32", all, low);
    }
    std::string is_bad;
    for (const auto& [alignment, all] : low_bits) {
      const std::string residue = code_.compute(32, "and.b32", all, alignment - 1);
      is_bad = combine("or.pred", is_bad, code_.compute(1, "setp.ne.u32", residue, 0));
    }
    return is_bad;
  }

  std::string is_outside(const CheckedAccess& span) {
    const uint32_t bits = address_bits(span.access.space);
    const std::string address = address_of(span);
    std::string is_bad;
    for (const Origin& origin : span.origins) {
      const auto [base, limit] = bounds_of(origin, span);
      const std::string offset = code_.compute(bits, format_text("sub.s{}", bits), address, base);
      is_bad = combine("and.pred", is_bad, code_.compute(1, format_text("setp.ge.u{}", bits), offset, limit));
    }
    return is_bad;
  }

  [[nodiscard]] bool is_dynamic(const Origin& origin) const {
    return origin.kind == Origin::Kind::kSharedWindow || draft_.origins.variable(origin).bytes == 0;
  }

  // Not for a field. A dynamic extent's bytes are a register of 32 bits.
  Extent extent_of(const Origin& origin, ptx::Space space) {
    if (origin.kind == Origin::Kind::kSharedWindow) {
      draft_.uses_shared_end = true;
      return {code_.compute(32, "and.b32", "%belay$shared_end", ~kSharedOffsetMask),
              code_.compute(32, "and.b32", "%belay$shared_end", kSharedOffsetMask)};
    }
    const ptx::Variable& variable = draft_.origins.variable(origin);
    return {space == ptx::Space::kGeneric
                ? draft_.generic_address(variable)
                : code_.resize(code_.compute(64, "mov.u64", variable.name), 64, address_bits(space)),
            is_dynamic(origin) ? code_.compute(32, "mov.u32", "%dynamic_smem_size") : std::to_string(variable.bytes)};
  }

  // The two halves of a BoundValue.
  std::pair<std::string, std::string> bounds_of(const Origin& origin, const CheckedAccess& span) {
    if (origin.kind == Origin::Kind::kField) {
      const Bound bound{origin.field(), span.access.action == Action::kRead ? Bound::Use::kRead : Bound::Use::kWrite,
                        span.access.bytes};
      return {draft_.load_base(bound), draft_.load_limit(bound)};
    }
    const Extent extent = extent_of(origin, span.access.space);
    if (is_dynamic(origin)) {
      const std::string limit =
          code_.compute(32, "max.s32", code_.compute(32, "sub.s32", extent.bytes, span.access.bytes - 1), 0);
      return {extent.base, code_.resize(limit, 32, address_bits(span.access.space))};
    }
    const ptx::Variable& variable = draft_.origins.variable(origin);
    const bool fits =
        permits(public_space(draft_.space_of(variable)), span.access.action) && span.access.bytes <= variable.bytes;
    return {extent.base, std::to_string(fits ? variable.bytes - span.access.bytes + 1 : 0)};
  }

  Draft& draft_;
  Code& code_;
};

}  // namespace

std::string any_bad(Draft& draft, std::span<const CheckedAccess> accesses) { return Comparer(draft).any_bad(accesses); }

void branch_to_report(Draft& draft, const ptx::Statement& next, const std::string& is_bad,
                      std::span<const CheckedAccess> accesses) {
  Code& code = draft.code;
  Comparer comparer(draft);
  const auto is_traced = [](const CheckedAccess& checked) { return !checked.origins.empty(); };

  // Each part is one access to look up, or as many traced ones as one report can hold.
  const auto first_part = [&](std::span<const CheckedAccess> rest) {
    std::span part =
        rest.first(std::max<size_t>(1, static_cast<size_t>(std::ranges::find_if_not(rest, is_traced) - rest.begin())));
    while (comparer.values_for(part) > kReportedValues) {
      part = part.first(part.size() / 2);
    }
    return part;
  };
  draft.add_detour(is_bad, next, [&] {
    for (std::span rest = accesses; !rest.empty();) {
      const std::span part = first_part(rest);
      rest = rest.subspan(part.size());
      const std::string passed = code.new_label();
      if (part.size() < accesses.size()) {
        code.add("@!{} bra {}", comparer.any_bad(part), passed);
      }
      if (is_traced(part[0])) {
        comparer.report(part);
      } else {
        comparer.look_up(part[0], passed);
      }
      code.add_text(passed + ":\n");
    }
  });
}

}  // namespace belay::checks
