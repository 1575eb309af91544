#include "user_kernels/checks/accesses.h"

#include <algorithm>
#include <map>
#include <optional>

#include "user_kernels/checks/comparisons.h"
#include "user_kernels/checks/layout.h"
#include "user_kernels/checks/lookahead.h"

namespace belay::checks {
namespace {

using ptx::Operand;
using ptx::Statement;

// A group's addresses are all live at once, so these bound what the checks add to the need for registers.
constexpr size_t kMostBasesPerGroup = 8;
constexpr size_t kMostAccessesPerGroup = 32;
constexpr size_t kLongestRun = 256;

// Accesses in straight-line code, which are all checked before the first.
struct Group {
  Group(Draft& draft, const Statement& first) : head(&first), lookahead(draft) {}

  const Statement* head;
  Lookahead lookahead;
  std::vector<TracedAccess> accesses;
  std::map<std::string, std::string> bases;  // the rewriter's register for each of the function's, and width
};

uint32_t query_for(const Access& access) {
  uint32_t spaces = kMayBeGlobal;
  if (access.needs_shared) {
    spaces = kMayBeShared;
  } else if (access.space == ptx::Space::kLocal) {
    spaces = kMayBeLocal;
  } else if (access.space == ptx::Space::kGeneric) {
    spaces = kMayBeGlobal | kMayBeShared | (access.action == Action::kAtomic ? 0U : uint32_t{kMayBeLocal});
  }
  return spaces | (access.action == Action::kRead ? 0U : uint32_t{kWrites}) |
         (access.alignment - 1) << kQueryAlignmentShift | access.bytes << kQueryBytesShift;
}

class AccessChecker {
 public:
  AccessChecker(Draft& draft, Anchors& anchors) : draft_(draft), code_(draft.code), anchors_(anchors) {}

  void run() {
    for (const Statement& statement : draft_.function.statements) {
      if (statement.kind == Statement::Kind::kInstruction) {
        check(statement);
      }
      if (group_ && (Lookahead::ends_run(statement) || static_cast<size_t>(&statement - group_->head) >= kLongestRun)) {
        close_group();
      }
      if (group_) {
        group_->lookahead.pass(statement);
      }
    }
    close_group();
  }

 private:
  void check(const Statement& statement) {
    const std::optional<std::vector<Access>> accesses = accesses_of(draft_.function, statement);
    if (!accesses || !std::ranges::all_of(*accesses, [&](const Access& access) { return can_check(access); })) {
      draft_.add_gap(statement, "the instruction " + spelling_of(statement));
      close_group();
      return;
    }
    for (const Access& access : *accesses) {
      const std::vector<Origin> origins = trace(access);
      TracedAccess traced{add_site(statement, access, origins),
                          access.action,
                          access.space,
                          access.bytes,
                          access.alignment,
                          origins,
                          {},
                          access.address->value,
                          {}};
      if (is_surely_good(access)) {
        continue;
      }
      if (!origins.empty() && statement.guard.empty() && access.prelude.empty()) {
        add_to_group(statement, access, std::move(traced));
      } else {
        close_group();
        check_alone(statement, access, std::move(traced));
      }
    }
  }

  [[nodiscard]] bool can_check(const Access& access) const {
    const Operand& base = access.address->items[0];
    if (base.kind == Operand::Kind::kRegister && !is_among(std::to_string(bits_of(base)), "16 32 64")) {
      return false;
    }
    return access.space != ptx::Space::kParam || !trace(access).empty();
  }

  [[nodiscard]] uint32_t bits_of(const Operand& reg) const {
    return 8 * static_cast<uint32_t>(draft_.function.variables[reg.index].bytes);
  }

  // An origin in another space than the instruction's is left to the look-up, which refuses it.
  [[nodiscard]] bool suits(const Origin& origin, const Access& access) const {
    if (origin.kind == Origin::Kind::kField) {
      return address_bits(access.space) == 64 && !access.needs_shared && draft_.has_room_for_bounds();
    }
    const ptx::Variable& variable = draft_.origins.variable(origin);
    if (access.space == ptx::Space::kGeneric) {
      return !access.needs_shared || variable.space == ptx::Space::kShared;
    }
    return access.space == variable.space || access.space == draft_.space_of(variable);
  }

  [[nodiscard]] std::vector<Origin> trace(const Access& access) const {
    std::vector<Origin> origins = draft_.origins.of(access.address->items[0]);
    if (!std::ranges::all_of(origins, [&](const Origin& origin) { return suits(origin, access); })) {
      origins.clear();
    }
    if (origins.empty() && access.space == ptx::Space::kShared) {
      origins.push_back({Origin::Kind::kSharedWindow});
    }
    return origins;
  }

  [[nodiscard]] bool is_surely_good(const Access& access) const {
    const std::optional<FixedAddress> fixed = draft_.origins.fixed_address(*access.address);
    if (!fixed || !access.prelude.empty() || !suits(fixed->variable, access)) {
      return false;
    }
    const ptx::Variable& variable = draft_.origins.variable(fixed->variable);
    const auto offset = static_cast<uint64_t>(fixed->offset);
    const bool is_in_its_space = variable.space == ptx::Space::kGlobal ||
                                 access.address->items[0].kind != Operand::Kind::kRegister ||
                                 fixed->is_generic == (access.space == ptx::Space::kGeneric);
    return is_in_its_space && permits(draft_.space_of(variable), access.action) && offset < variable.bytes &&
           access.bytes <= variable.bytes - offset && variable.alignment >= access.alignment &&
           offset % access.alignment == 0;
  }

  uint32_t add_site(const Statement& statement, const Access& access, const std::vector<Origin>& origins) {
    Site& site = draft_.add_site(statement, access.action);
    site.space = public_space(access.space);
    site.bytes = access.bytes;
    site.alignment = access.alignment;
    for (const Origin& origin : origins) {
      if (origin.kind == Origin::Kind::kField) {
        site.fields.push_back(origin.field());
      } else if (origin.kind != Origin::Kind::kSharedWindow) {
        site.variables.push_back(draft_.variable_index(origin));
      }
    }
    return site.id;
  }

  // Copies an address's base into a new register, which the cold block can name whatever block this is in.
  std::string load_base(const Access& access, const std::string& name) {
    const Operand& base = access.address->items[0];
    const uint32_t bits = address_bits(access.space);
    if (base.kind == Operand::Kind::kRegister) {
      return code_.compute(bits, format_text("mov.b{}", bits), code_.resize(name, bits_of(base), bits));
    }
    if (base.kind == Operand::Kind::kInteger) {
      return code_.compute(bits, format_text("mov.b{}", bits), 0);
    }
    const ptx::Variable& variable = base.kind == Operand::Kind::kVariable
                                        ? draft_.function.variables[base.index]
                                        : draft_.module.program.module().variables[base.index];
    return access.space == ptx::Space::kGeneric ? draft_.generic_address(variable)
                                                : code_.resize(code_.compute(64, "mov.u64", variable.name), 64, bits);
  }

  void add_to_group(const Statement& statement, const Access& access, TracedAccess traced) {
    const Operand& base = access.address->items[0];
    if (group_ && (!group_->lookahead.knows(base) || group_->accesses.size() == kMostAccessesPerGroup)) {
      close_group();
    }
    Group& group = group_ ? *group_ : group_.emplace(draft_, statement);
    const std::string name =
        base.kind == Operand::Kind::kRegister ? group.lookahead.fetch(base) : std::string(base.text);
    const std::string key = format_text("{} {}", name, space_name(access.space));
    if (!group.bases.contains(key) && group.bases.size() == kMostBasesPerGroup) {
      close_group();
      add_to_group(statement, access, std::move(traced));
      return;
    }
    std::string& own = group.bases[key];
    if (own.empty()) {
      own = load_base(access, name);
    }
    traced.base = own;
    group.accesses.push_back(std::move(traced));
  }

  void close_group() {
    if (group_) {
      compare_with_bounds(draft_, group_->accesses);
      draft_.flush_before(*group_->head);
      group_.reset();
    }
  }

  void check_alone(const Statement& statement, const Access& access, TracedAccess traced) {
    const Operand& base = access.address->items[0];
    const uint32_t bits = address_bits(access.space);
    traced.base = load_base(access, std::string(base.text));
    if (!access.prelude.empty()) {
      code_.add_text(access.prelude);
      traced.base =
          code_.compute(bits, format_text("add.s{}", bits), traced.base, code_.resize(std::string(kShift), 64, bits));
    }
    if (!access.prelude.empty() || !statement.guard.empty()) {
      traced.guard = code_.compute(1, "mov.pred", 0);
      code_.add("{}mov.pred {}, {}", guarded_by(statement.guard), traced.guard, access.prelude.empty() ? "1" : kWhen);
    }
    if (traced.origins.empty()) {
      std::string address = code_.compute(bits, format_text("add.s{}", bits), traced.base, traced.offset);
      if (bits == 32) {
        address =
            code_.compute(64, format_text("cvta.{}.u64", space_name(access.space)), code_.resize(address, 32, 64));
      }
      draft_.call(Helper::kLookUp, traced.guard, traced.site,
                  format_text("{}, {}, {}", address, bits == 64 ? anchors_.of(base) : "0", query_for(access)));
    } else {
      compare_with_bounds(draft_, {&traced, 1});
    }
    draft_.flush_before(statement);
  }

  Draft& draft_;
  Code& code_;
  Anchors& anchors_;
  std::optional<Group> group_;  // while there is one, the draft's code is what goes before its head
};

}  // namespace

void check_accesses(Draft& draft, Anchors& anchors) { AccessChecker(draft, anchors).run(); }

}  // namespace belay::checks
