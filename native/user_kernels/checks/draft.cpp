#include "user_kernels/checks/draft.h"

#include <algorithm>
#include <utility>

#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

// Room for the accesses that were accepted just before the limit on bounds was reached.
constexpr uint32_t kSpareBounds = 32;

Variable describe(const ptx::Variable& variable) {
  return {std::string(variable.name), public_space(variable.space), variable.bytes, variable.initial_text};
}

}  // namespace

std::string_view space_name(ptx::Space space) {
  static constexpr std::string_view kNames[] = {"", "global", "shared", "local", "const", "param"};
  return kNames[static_cast<size_t>(public_space(space))];
}

ModuleDraft::ModuleDraft(const ptx::Module& module, Options given) : program(module), options(std::move(given)) {
  for (const ptx::Variable& variable : module.variables) {
    variables.push_back(describe(variable));
  }
}

bool ModuleDraft::has_room_for_launch(const ptx::Function& kernel) const {
  constexpr uint64_t kMostHiddenBytes =
      sizeof(LaunchHeader) + (kMostBounds + kSpareBounds) * sizeof(BoundValue) + kInlineEntries * sizeof(TableEntry);
  const ptx::Module& module = program.module();
  const bool allows_many =
      can_address_parameters() && std::pair(module.version_major, module.version_minor) >= std::pair(8, 1);
  uint64_t bytes = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    bytes = round_up(bytes, parameter.alignment) + parameter.bytes;
  }
  return round_up(bytes, alignof(LaunchHeader)) + kMostHiddenBytes <= (allows_many ? 32'764 : 4096);
}

std::string Copy::name_of(const ptx::Module& module, uint32_t function) const {
  const std::string_view name = module.functions[function].name;
  return kernel == ptx::kNone ? std::string(name) : format_text("{}$belay$proved{}", name, kernel);
}

std::string launch_variable_of(std::string_view entry) { return format_text("{}${}", kLaunchParameter, entry); }

Draft::Draft(ModuleDraft& whole, const Copy& of_copy, uint32_t own, Edits& own_edits)
    : module(whole),
      copy(of_copy),
      index(own),
      function(whole.program.module().functions[own]),
      has_launch_parameter(function.is_kernel && whole.has_room_for_launch(function)),
      edits(own_edits),
      origins(whole.program.module(), function) {
  size_t depth = 0;
  for (const ptx::Statement& statement : function.statements) {
    is_nested_.push_back(depth > 0);
    depth += statement.kind == ptx::Statement::Kind::kOpenBlock ? 1 : 0;
    depth -= statement.kind == ptx::Statement::Kind::kCloseBlock ? 1 : 0;
  }
}

Site& Draft::add_site(const ptx::Statement& statement, Action action) {
  Position position = module.program.position_of(statement);
  Site& site = findings.sites.emplace_back();
  site.id = module.sites++;
  site.source = std::move(position.source);
  site.is_in_toolkit = position.is_in_toolkit;
  site.action = action;
  return site;
}

void Draft::add_gap(const ptx::Statement& statement, std::string what) {
  findings.gaps.push_back({module.program.position_of(statement).source, std::move(what)});
}

bool Draft::has_room_for_bounds() const { return findings.bounds.size() < kMostBounds; }

std::string Draft::load_bound(const Bound& bound, size_t offset) {
  std::vector<Bound>& bounds = findings.bounds;
  const auto place = static_cast<size_t>(std::ranges::find(bounds, bound) - bounds.begin());
  if (place == bounds.size()) {
    bounds.push_back(bound);
  }
  return load_from_launch(sizeof(LaunchHeader) + place * sizeof(BoundValue) + offset);
}

std::string Draft::load_from_launch(size_t offset) {
  std::string value = code.new_register(64);
  code.add_text(format_text("\t{}\n", checks::load_from_launch(has_launch_parameter, value, offset)));
  return value;
}

uint32_t Draft::variable_index(const Origin& origin) {
  if (origin.kind == Origin::Kind::kModuleVariable) {
    return origin.index;
  }
  const auto [known, is_new] = variable_indices_.emplace(origin.index, static_cast<uint32_t>(module.variables.size()));
  if (is_new) {
    const ptx::Variable& variable = origins.variable(origin);
    module.variables.push_back(describe(variable));
    module.variables.back().space = public_space(space_of(variable));
  }
  return known->second;
}

ptx::Space Draft::space_of(const ptx::Variable& variable) const {
  return variable.space == ptx::Space::kParam && !function.is_kernel ? ptx::Space::kLocal : variable.space;
}

std::string Draft::generic_address(const ptx::Variable& variable) {
  return code.compute(64, format_text("cvta.{}.u64", space_name(space_of(variable))),
                      code.compute(64, "mov.u64", variable.name));
}

std::string Draft::scope(std::string_view caller) {
  passes_scope = true;
  return scope_arguments(caller);
}

void Draft::call(Helper helper, std::string_view guard, uint32_t site, std::string_view arguments) {
  code.add("{}call {}, ({}, {}, {})", guarded_by(guard), findings.helpers.use(helper), scope(), site, arguments);
}

// The added code goes among the cold blocks, unless the statement is within braces, whose labels cannot be named from
// outside.
void Draft::add_detour(std::string_view guard, const ptx::Statement& statement, FunctionRef<void()> add_code) {
  const std::string detour = code.new_label();
  const std::string onward = code.new_label();
  const bool is_nested = is_nested_[static_cast<size_t>(&statement - function.statements.data())];
  code.add("{}bra {}", guarded_by(guard), detour);
  if (is_nested) {
    code.add("bra {}", onward);
  }
  std::string hot = code.take();
  code.add_text(detour + ":\n");
  add_code();
  code.add("bra {}", onward);
  (is_nested ? hot : cold) += code.take();
  code.add_text(hot + onward + ":\n");
}

void Draft::jump_to_fault(std::string_view guard, uint32_t site, uint32_t place, std::string_view word) {
  fault_blocks.insert(kUsualValues);
  const std::string label = code.new_label();
  code.add("{}bra {}", guarded_by(guard), label);
  cold += format_text(
      "{}:\n\tmov.b32 %belay$site, {};\n\tmov.b32 %belay$place, {};\n\tcvt.u64.u32 %belay$address, {};\n"
      "\tmov.b64 %belay$base, 0;\n\tmov.b64 %belay$extent, 0;\n\tbra belay$fault;\n",
      label, site, place, word);
}

}  // namespace belay::checks
