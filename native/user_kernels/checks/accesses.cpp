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
constexpr size_t kMostAccessesPerGroup = 256;
constexpr size_t kMostDeferredLoads = 12;
constexpr size_t kLongestRun = 1024;

// Accesses in straight-line code, which are all checked before the first.
struct Group {
  Group(Draft& draft, const Statement& first) : head(&first), lookahead(draft) {}

  const Statement* head;
  Lookahead lookahead;
  std::vector<CheckedAccess> accesses;
  std::map<std::string, std::string> bases;  // the rewriter's register for each of the function's, and width
};

// Loads in straight-line code whose addresses depend on earlier loads, as in x[column[i]]. Each runs only if it is
// good, and one branch follows them all, so that the assembler can still issue them together.
struct DeferredLoads {
  std::vector<CheckedAccess> accesses;
  std::string any_bad;
};

class AccessChecker {
 public:
  AccessChecker(Draft& draft, Anchors& anchors) : draft_(draft), code_(draft.code), anchors_(anchors) {}

  void run() {
    for (const Statement& statement : draft_.function.statements) {
      const bool ends_run = Lookahead::ends_run(statement) || &statement == &draft_.function.statements.back();
      if (ends_run) {
        close_deferred(statement);
      }
      if (statement.kind == Statement::Kind::kInstruction) {
        check(statement, ends_run);
      }
      if (group_ && (ends_run || static_cast<size_t>(&statement - group_->head) >= kLongestRun)) {
        close_group();
      }
      if (group_) {
        group_->lookahead.pass(statement);
      }
    }
  }

 private:
  void check(const Statement& statement, bool ends_run) {
    const std::optional<std::vector<Access>> accesses =
        accesses_of(draft_.function, statement, draft_.module.options.architecture);
    if (!accesses || !std::ranges::all_of(*accesses, [&](const Access& access) { return can_check(access); })) {
      draft_.add_gap(statement, "the instruction " + spelling_of(statement));
      close_group();
      close_deferred(statement);
      return;
    }
    for (uint32_t index = 0; index < accesses->size(); ++index) {
      const Access access = with_known_stride((*accesses)[index]);
      if (access.action != Action::kRead) {
        close_deferred(statement);
      }
      CheckedAccess checked = describe(statement, access);
      if (is_surely_good(access) || draft_.is_proved(statement, index)) {
        continue;
      }
      if (checked.origins.empty()) {
        note_look_up(statement, access);
      }
      const bool is_conditional = !statement.guard.empty() || !access.condition.empty();
      const bool is_dependent = !deferred_.accesses.empty() || (group_ && !group_->lookahead.knows(access));
      if (is_dependent && !is_conditional && !ends_run && can_defer(statement, checked)) {
        close_group();
        defer(statement, access, std::move(checked));
        continue;
      }
      close_deferred(statement);
      if (is_conditional || !add_to_group(statement, access, checked)) {
        close_group();
        check_alone(statement, access, std::move(checked));
      }
    }
  }

  // Compilers put even a constant stride in a register.
  [[nodiscard]] Access with_known_stride(Access access) const {
    if (const std::optional<int64_t> stride =
            access.stride != nullptr ? draft_.origins.constant(*access.stride) : std::nullopt) {
      access.offset = wrapping_sum(access.offset, static_cast<int32_t>(*stride) * std::exchange(access.scale, 0));
      access.stride = nullptr;
    }
    return access;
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

  // An origin in another space than the instruction's is left to the lookup, which refuses it.
  [[nodiscard]] bool suits(const Origin& origin, const Access& access) const {
    if (origin.kind == Origin::Kind::kField) {
      return address_bits(access.space) == 64 && access.accepts(ptx::Space::kGlobal) && draft_.has_room_for_bounds();
    }
    const ptx::Variable& variable = draft_.origins.variable(origin);
    if (access.space == ptx::Space::kGeneric) {
      return access.accepts(variable.space);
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
    if (!fixed || access.stride != nullptr || !suits(fixed->variable, access)) {
      return false;
    }
    const ptx::Variable& variable = draft_.origins.variable(fixed->variable);
    const uint64_t offset = static_cast<uint64_t>(fixed->offset) + static_cast<uint64_t>(access.offset) -
                            static_cast<uint64_t>(access.address->value);
    const bool is_in_its_space = variable.space == ptx::Space::kGlobal ||
                                 access.address->items[0].kind != Operand::Kind::kRegister ||
                                 fixed->is_generic == (access.space == ptx::Space::kGeneric);
    return is_in_its_space && permits(public_space(draft_.space_of(variable)), access.action) &&
           offset < variable.bytes && access.bytes <= variable.bytes - offset &&
           variable.alignment >= access.alignment && offset % access.alignment == 0;
  }

  // Adds its site. Its base is yet to be set.
  CheckedAccess describe(const Statement& statement, const Access& access) {
    CheckedAccess checked;
    checked.access = access;
    checked.origins = trace(access);
    Site& site = draft_.add_site(statement, access.action);
    checked.site = site.id;
    site.space = public_space(access.space);
    site.needs_global = access.only == ptx::Space::kGlobal;
    site.bytes = access.bytes;
    site.alignment = access.alignment;
    site.element_bytes = std::min(type_of(statement).value_or(ptx::Type{{}, 1}).bytes, access.bytes);
    for (const Origin& origin : checked.origins) {
      if (origin.kind == Origin::Kind::kField) {
        site.fields.push_back(origin.field());
      } else if (origin.kind != Origin::Kind::kSharedWindow) {
        site.variables.push_back(draft_.variable_index(origin));
        site.array_start = draft_.origins.array_start(access.address->items[0]);
      }
    }
    return checked;
  }

  // Lists the access as a lookup, unless its pointer is derived from parameters that come with their hints.
  void note_look_up(const Statement& statement, const Access& access) {
    const Operand& base = access.address->items[0];
    Lookup look_up{draft_.module.program.position_of(statement).source, {}};
    bool is_loaded = base.kind != Operand::Kind::kRegister || bits_of(base) != 64;
    for (const auto& [reg, load] : is_loaded ? Anchors::Loads{} : anchors_.loads_behind(base.index)) {
      if (const std::optional<ParameterField> table = anchors_.table_of(*load)) {
        look_up.tables.push_back(*table);
      } else {
        is_loaded |= !draft_.origins.loaded_field(*load, 0) || !draft_.takes_hints();
      }
    }
    if (is_loaded) {
      look_up.tables.clear();
    }
    if (is_loaded || !look_up.tables.empty()) {
      draft_.findings.lookups.push_back(std::move(look_up));
    }
  }

  // Copies an address's base into a new register, which the cold block can name whatever block this is in.
  std::string load_base(const Access& access, const std::string& name, const std::string& stride) {
    const Operand& base = access.address->items[0];
    const uint32_t bits = address_bits(access.space);
    std::string own;
    if (base.kind == Operand::Kind::kRegister || base.kind == Operand::Kind::kInteger) {
      own = code_.compute(bits, format_text("mov.b{}", bits),
                          base.kind == Operand::Kind::kInteger ? "0" : code_.resize(name, bits_of(base), bits));
    } else {
      const ptx::Variable& variable = base.kind == Operand::Kind::kVariable
                                          ? draft_.function.variables[base.index]
                                          : draft_.module.program.module().variables[base.index];
      own = access.space == ptx::Space::kGeneric ? draft_.generic_address(variable)
                                                 : code_.resize(code_.compute(64, "mov.u64", variable.name), 64, bits);
    }
    return access.stride == nullptr
               ? own
               : code_.compute(bits, bits == 64 ? "mad.wide.s32" : "mad.lo.s32", stride, access.scale, own);
  }

  std::string load_base(const Access& access) {
    return load_base(access, std::string(access.address->items[0].text),
                     access.stride == nullptr ? "" : std::string(access.stride->text));
  }

  // `pointer` has the provenance of the access's address, at the place of its check.
  void add_provenance(CheckedAccess& checked, const Operand& pointer) {
    if (!checked.origins.empty()) {
      return;
    }
    checked.provenance = anchors_.of(pointer);
    if (pointer.kind == Operand::Kind::kRegister && checked.provenance.anchor != "0") {
      checked.learners.push_back(checked.provenance);
      for (const auto& [reg, load] : anchors_.loads_behind(pointer.index)) {
        if (const Provenance root = anchors_.of({Operand::Kind::kRegister, reg, 0, {}, {}});
            reg != pointer.index && root.anchor != "0") {
          checked.learners.push_back(root);
        }
      }
    }
  }

  // Returns false if not even a group of its own would do.
  bool add_to_group(const Statement& statement, const Access& access, CheckedAccess& checked) {
    const Operand& base = access.address->items[0];
    const auto fits = [&](const Group& group) {
      return group.lookahead.knows(access) && group.accesses.size() < kMostAccessesPerGroup &&
             (!checked.origins.empty() || group.lookahead.pointer_behind(base) != nullptr);
    };
    if (group_ && !fits(*group_)) {
      close_group();
    }
    Group& group = group_ ? *group_ : group_.emplace(draft_, statement);
    if (!fits(group)) {
      return false;
    }
    const std::string name = group.lookahead.fetch(base);
    const std::string stride = access.stride == nullptr ? "" : group.lookahead.fetch(*access.stride);
    const std::string key = format_text("{} {} {} {}", name, space_name(access.space), stride, access.scale);
    if (!group.bases.contains(key) && group.bases.size() == kMostBasesPerGroup) {
      close_group();
      return add_to_group(statement, access, checked);
    }
    std::string& own = group.bases[key];
    if (own.empty()) {
      own = load_base(access, name, stride);
    }
    checked.base = own;
    if (const Operand* const pointer = group.lookahead.pointer_behind(base)) {
      add_provenance(checked, *pointer);
    }
    group.accesses.push_back(std::move(checked));
    return true;
  }

  void close_group() {
    if (group_ && !group_->accesses.empty()) {
      compare_with_bounds(draft_, *group_->head, group_->accesses);
      draft_.flush_before(*group_->head);
    }
    group_.reset();
  }

  [[nodiscard]] bool can_defer(const Statement& statement, const CheckedAccess& checked) const {
    const std::vector<uint32_t> results = results_of(statement);
    const auto is_plain = [&](uint32_t reg) {
      return reg != ptx::kNone && reg != checked.access.address->items[0].index &&
             is_among(std::to_string(draft_.function.variables[reg].bytes), "2 4 8") &&
             draft_.function.variables[reg].bytes == draft_.function.variables[reg].type.bytes;
    };
    // A load from a T** table is not deferred, since the load of the entry's hint must wait for the check too.
    return statement.name == "ld" && !checked.origins.empty() && !anchors_.table_of(statement) &&
           std::ranges::all_of(results, is_plain);
  }

  void defer(const Statement& load, const Access& access, CheckedAccess checked) {
    if (deferred_.accesses.size() == kMostDeferredLoads) {
      close_deferred(load);
    }
    checked.base = load_base(access);
    const std::string is_bad = any_bad(draft_, {&checked, 1});
    deferred_.any_bad = deferred_.accesses.empty() ? is_bad : code_.compute(1, "or.pred", deferred_.any_bad, is_bad);
    deferred_.accesses.push_back(std::move(checked));
    for (const uint32_t reg : results_of(load)) {  // or the assembler would keep its old value alive
      const ptx::Variable& result = draft_.function.variables[reg];
      code_.add("mov.b{} {}, 0", 8 * result.bytes, result.name);
    }
    draft_.flush_before(load);
    draft_.edits.replace(load.text.substr(0, 0), format_text("@!{} ", is_bad));
  }

  void close_deferred(const Statement& next) {
    if (!deferred_.accesses.empty()) {
      branch_to_report(draft_, next, deferred_.any_bad, deferred_.accesses);
      draft_.flush_before(next);
      deferred_ = {};
    }
  }

  void check_alone(const Statement& statement, const Access& access, CheckedAccess checked) {
    checked.base = load_base(access);
    if (!access.condition.empty() || !statement.guard.empty()) {
      code_.add_text(access.condition);
      checked.guard = code_.compute(1, "mov.pred", 0);
      code_.add("{}mov.pred {}, {}", guarded_by(statement.guard), checked.guard,
                access.condition.empty() ? "1" : kWhen);
    }
    add_provenance(checked, access.address->items[0]);
    compare_with_bounds(draft_, statement, {&checked, 1});
    draft_.flush_before(statement);
  }

  Draft& draft_;
  Code& code_;
  Anchors& anchors_;
  std::optional<Group> group_;  // while there is one, the draft's code is what goes before its head
  DeferredLoads deferred_;      // empty while there is a group
};

}  // namespace

void check_accesses(Draft& draft, Anchors& anchors) { AccessChecker(draft, anchors).run(); }

}  // namespace belay::checks
