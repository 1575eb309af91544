#include "user_kernels/checks/draft.h"

#include <algorithm>
#include <utility>

#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

// Every launch copies them, and older toolkits allow only 4 KiB of parameters.
constexpr size_t kMostBounds = 128;

Variable describe(const ptx::Variable& variable) {
  return {std::string(variable.name), public_space(variable.space), variable.bytes, variable.initial_text};
}

}  // namespace

Space public_space(ptx::Space space) {
  switch (space) {
    case ptx::Space::kGlobal:
      return Space::kGlobal;
    case ptx::Space::kShared:
      return Space::kShared;
    case ptx::Space::kLocal:
      return Space::kLocal;
    case ptx::Space::kConst:
      return Space::kConstant;
    case ptx::Space::kParam:
      return Space::kParameter;
    default:
      return Space::kGeneric;
  }
}

std::string_view space_name(ptx::Space space) {
  static constexpr std::string_view kNames[] = {"", "global", "shared", "local", "const", "param"};
  return kNames[static_cast<size_t>(public_space(space))];
}

ModuleDraft::ModuleDraft(const ptx::Module& module) : program(module) {
  for (const ptx::Variable& variable : module.variables) {
    variables.push_back(describe(variable));
  }
}

Draft::Draft(ModuleDraft& whole, const ptx::Function& own)
    : module(whole), function(own), origins(whole.program.module(), own) {}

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
  const auto index = static_cast<size_t>(std::ranges::find(bounds, bound) - bounds.begin());
  if (index == bounds.size()) {
    bounds.push_back(bound);
  }
  return code.compute(
      64, "ld.param.b64",
      format_text("[{}+{}]", kLaunchParameter, sizeof(LaunchHeader) + index * sizeof(BoundValue) + offset));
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

void Draft::jump_to_fault(std::string_view guard, uint32_t site, uint32_t place) {
  const std::string label = code.new_label();
  code.add("{}bra {}", guarded_by(guard), label);
  cold += format_text(
      "{}:\n\tmov.b32 %belay$site, {};\n\tmov.b32 %belay$place, {};\n\tmov.b64 %belay$address, 0;\n"
      "\tmov.b64 %belay$base, 0;\n\tmov.b64 %belay$extent, 0;\n\tbra belay$fault;\n",
      label, site, place);
}

}  // namespace belay::checks
