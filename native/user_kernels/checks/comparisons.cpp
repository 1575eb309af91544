#include "user_kernels/checks/comparisons.h"

#include <algorithm>
#include <map>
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

class Comparer {
 public:
  explicit Comparer(Draft& draft) : draft_(draft), code_(draft.code) {}

  // A predicate: whether any of them is bad.
  std::string any_bad(std::span<const TracedAccess> accesses) {
    std::string is_bad = any_misaligned(accesses);
    for (const TracedAccess& span : merge(accesses)) {
      is_bad = combine("or.pred", is_bad, is_outside(span));
    }
    const std::string& guard = accesses[0].guard;
    return guard.empty() ? is_bad : combine("and.pred", is_bad, guard);
  }

  // Sets what the fault block reports. Of several variables it takes the nearest; the host knows the regions.
  void describe(const TracedAccess& access) {
    const uint32_t bits = address_bits(access.space);
    code_.add("mov.b32 %belay$site, {}", access.site);
    code_.add("mov.b32 %belay$place, {}",
              uint32_t{access.origins[0].kind == Origin::Kind::kSharedWindow ? kInShared : kNowhere});
    code_.add("mov.b64 %belay$address, {}", code_.resize(address_of(access), bits, 64));
    code_.add("mov.b64 %belay$base, 0");
    code_.add("mov.b64 %belay$extent, 0");
    std::string nearest = "-1";
    for (const Origin& origin : access.origins) {
      if (origin.kind == Origin::Kind::kField || origin.kind == Origin::Kind::kSharedWindow) {
        continue;
      }
      const Extent extent = extent_of(origin, access.space);
      const std::string base = code_.resize(extent.base, bits, 64);
      const std::string bytes = is_dynamic(origin) ? code_.resize(extent.bytes, 32, 64) : extent.bytes;
      const std::string after = code_.compute(64, "max.u64", "%belay$address", base);
      const std::string before =
          code_.compute(64, "min.u64", "%belay$address", code_.compute(64, "add.u64", base, bytes));
      const std::string distance = code_.compute(64, "sub.u64", after, before);
      const std::string is_nearer = code_.compute(1, "setp.le.u64", distance, nearest);
      nearest = code_.compute(64, "min.u64", distance, nearest);
      code_.add("@{} mov.b32 %belay$place, {}", is_nearer, kFirstVariable + draft_.variable_index(origin));
      code_.add("@{} mov.b64 %belay$base, {}", is_nearer, base);
      code_.add("@{} mov.b64 %belay$extent, {}", is_nearer, bytes);
    }
  }

 private:
  std::string combine(std::string_view operation, const std::string& left, const std::string& right) {
    return left.empty() ? right : code_.compute(1, operation, left, right);
  }

  std::string address_of(const TracedAccess& access) {
    const uint32_t bits = address_bits(access.space);
    return access.offset == 0 ? access.base
                              : code_.compute(bits, format_text("add.s{}", bits), access.base, access.offset);
  }

  [[nodiscard]] std::vector<TracedAccess> merge(std::span<const TracedAccess> accesses) const {
    std::vector<TracedAccess> spans;
    for (const TracedAccess& access : accesses) {
      const auto absorbs = [&](TracedAccess& span) {
        if (span.base != access.base || span.space != access.space || span.origins != access.origins ||
            std::max(span.offset, access.offset) >= kWidestSpan ||
            std::min(span.offset, access.offset) <= -kWidestSpan) {
          return false;
        }
        const int64_t end = std::max(span.offset + span.bytes, access.offset + access.bytes);
        span.offset = std::min(span.offset, access.offset);
        span.bytes = static_cast<uint32_t>(end - span.offset);
        span.action = std::max(span.action, access.action);
        return true;
      };
      if (draft_.findings.bounds.size() >= kMostBoundsForMerging || std::ranges::none_of(spans, absorbs)) {
        spans.push_back(access);
      }
    }
    return spans;
  }

  // The low bits of all addresses of one alignment are tested at once. Empty if all are single bytes.
  std::string any_misaligned(std::span<const TracedAccess> accesses) {
    std::map<uint32_t, std::string> low_bits;
    std::set<std::string> seen;
    for (const TracedAccess& access : accesses) {
      const int64_t residue = access.offset & (access.alignment - 1);
      if (access.alignment == 1 ||
          !seen.insert(format_text("{} {} {}", access.base, access.alignment, residue)).second) {
        continue;
      }
      std::string low = code_.resize(access.base, address_bits(access.space), 32);
      low = residue == 0 ? low : code_.compute(32, "add.s32", low, residue);
      std::string& all = low_bits[access.alignment];
      all = all.empty() ? low : code_.compute(32, "or.b32", all, low);
    }
    std::string is_bad;
    for (const auto& [alignment, all] : low_bits) {
      const std::string residue = code_.compute(32, "and.b32", all, alignment - 1);
      is_bad = combine("or.pred", is_bad, code_.compute(1, "setp.ne.u32", residue, 0));
    }
    return is_bad;
  }

  std::string is_outside(const TracedAccess& span) {
    const uint32_t bits = address_bits(span.space);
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
  std::pair<std::string, std::string> bounds_of(const Origin& origin, const TracedAccess& span) {
    if (origin.kind == Origin::Kind::kField) {
      const Bound bound{origin.field(), span.action == Action::kRead ? Bound::Use::kRead : Bound::Use::kWrite,
                        span.bytes};
      return {draft_.load_base(bound), draft_.load_limit(bound)};
    }
    const Extent extent = extent_of(origin, span.space);
    if (is_dynamic(origin)) {
      const std::string limit =
          code_.compute(32, "max.s32", code_.compute(32, "sub.s32", extent.bytes, span.bytes - 1), 0);
      return {extent.base, code_.resize(limit, 32, address_bits(span.space))};
    }
    const ptx::Variable& variable = draft_.origins.variable(origin);
    const bool fits = permits(draft_.space_of(variable), span.action) && span.bytes <= variable.bytes;
    return {extent.base, std::to_string(fits ? variable.bytes - span.bytes + 1 : 0)};
  }

  Draft& draft_;
  Code& code_;
};

}  // namespace

bool permits(ptx::Space space, Action action) {
  return action == Action::kRead || space == ptx::Space::kGlobal || space == ptx::Space::kShared ||
         (space == ptx::Space::kLocal && action == Action::kWrite);
}

void compare_with_bounds(Draft& draft, std::span<const TracedAccess> accesses) {
  Code& code = draft.code;
  Comparer comparer(draft);
  const std::string label = code.new_label();
  code.add("@{} bra {}", comparer.any_bad(accesses), label);
  const std::string hot = code.take();

  code.add_text(label + ":\n");
  for (size_t index = 0; index + 1 < accesses.size(); ++index) {
    const std::string next = code.new_label();
    code.add("@!{} bra {}", comparer.any_bad(accesses.subspan(index, 1)), next);
    comparer.describe(accesses[index]);
    code.add_text(format_text("\tbra belay$fault;\n{}:\n", next));
  }
  comparer.describe(accesses.back());
  code.add("bra belay$fault");
  draft.flush_to_cold();
  code.add_text(hot);
}

}  // namespace belay::checks
