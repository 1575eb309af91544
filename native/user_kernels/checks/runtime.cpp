#include "user_kernels/checks/runtime.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "user_kernels/checks/helper_sources.h"
#include "user_kernels/checks/layout.h"

namespace belay::checks {
namespace {

struct ScopeField {
  std::string_view name;
  uint32_t bits;
};

constexpr ScopeField kScope[] = {
    {"context", 64}, {"frames", 32}, {"shared_end", 32}, {"stack_floor", 32}, {"caller", 32}};

struct HelperText {
  std::string_view name;
  std::string_view result;
  std::string_view leading;   // parameters before the scope
  std::string_view trailing;  // and after the site
  std::string_view file;      // in helpers/
};

// In the order of Helper.
constexpr HelperText kHelpers[] = {
    {"belay$look_up", "(.param .align 16 .b8 result[16]) ", "",
     ", .param .b64 address, .param .b64 anchor, .param .b32 query", "look_up.ptx"},
    {"belay$check_callee", "", "", ", .param .b64 pointer, .param .b64 shape", "check_callee.ptx"},
    {"belay$malloc", "(.param .b64 result) ", ".param .b64 bytes, ", "", "malloc.ptx"},
    {"belay$aligned_malloc", "(.param .b64 result) ", ".param .b64 bytes, .param .b64 alignment, ", "", "malloc.ptx"},
    {"belay$free", "", ".param .b64 pointer, ", "", "free.ptx"},
    {"belay$printf", "(.param .b32 result) ", ".param .b64 format, .param .b64 arguments, ", "", "printf.ptx"},
};

constexpr std::string_view kIsLate = "belay$is_late";

using Substitutions = std::vector<std::pair<std::string_view, std::string>>;

#define BELAY_OFFSET(type, field) {#type "::" #field, std::to_string(offsetof(type, field))}
#define BELAY_VALUE(value) {#value, std::to_string(value)}

Substitutions constants() {
  constexpr uint32_t kByteQuery = 1 << kQueryBytesShift | kMayBeGlobal | kMayBeShared | kMayBeLocal;
  return {BELAY_OFFSET(FaultRecord, site),
          BELAY_OFFSET(FaultRecord, place),
          BELAY_OFFSET(FaultRecord, thread),
          BELAY_OFFSET(FaultRecord, block),
          BELAY_OFFSET(FaultRecord, caller),
          BELAY_OFFSET(FaultRecord, is_interrupted),
          BELAY_OFFSET(LaunchHeader, heap_state),
          BELAY_OFFSET(LaunchHeader, heap_mask),
          BELAY_OFFSET(LaunchHeader, grid_workspace),
          BELAY_OFFSET(LaunchHeader, table),
          BELAY_OFFSET(LaunchHeader, table_offset),
          BELAY_OFFSET(LaunchHeader, table_entries),
          BELAY_OFFSET(TableEntry, start),
          BELAY_OFFSET(TableEntry, end),
          BELAY_OFFSET(TableEntry, reach),
          BELAY_OFFSET(HeapHeader, inverted_start),
          BELAY_OFFSET(HeapHeader, end),
          BELAY_OFFSET(FrameNode, start),
          BELAY_OFFSET(FrameNode, bytes),
          BELAY_OFFSET(FrameNode, next),
          BELAY_OFFSET(FrameNode, is_writable),
          BELAY_VALUE(sizeof(TableEntry)),
          BELAY_VALUE(sizeof(HeapHeader)),
          BELAY_VALUE(kGranuleShift),
          BELAY_VALUE(kGranuleBytes),
          BELAY_VALUE(kGranuleBytes - 1),
          BELAY_VALUE(kFirstGranule),
          BELAY_VALUE(kFirstGranule - 1),
          BELAY_VALUE(kNowhere),
          BELAY_VALUE(kAnchored),
          BELAY_VALUE(kInShared),
          BELAY_VALUE(kInLocal),
          BELAY_VALUE(kInHeap),
          BELAY_VALUE(kFirstVariable),
          BELAY_VALUE(kGridWorkspaceBytes),
          BELAY_VALUE(kHintFlagShift),
          BELAY_VALUE(kWrites),
          BELAY_VALUE(kMayBeGlobal),
          BELAY_VALUE(kMayBeShared),
          BELAY_VALUE(kMayBeLocal),
          BELAY_VALUE(kQueryAlignmentShift),
          BELAY_VALUE(kQueryBytesShift),
          BELAY_VALUE(1 << kQueryBytesShift),
          BELAY_VALUE(kByteQuery),
          BELAY_VALUE(kNoFrame),
          BELAY_VALUE(kSharedOffsetMask)};
}

#undef BELAY_OFFSET
#undef BELAY_VALUE

// The file's text, with each `name` in backticks replaced.
std::string expand(std::string_view file, Substitutions substitutions) {
  std::string_view text = std::ranges::find(helper_sources(), file, &compiler::SourceFile::name)->text;
  const Substitutions shared = constants();
  substitutions.insert(substitutions.end(), shared.begin(), shared.end());
  std::string result;
  for (size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
    const size_t close = text.find('`', open + 1);
    const std::string_view name = text.substr(open + 1, close - open - 1);
    const auto found = std::ranges::find(substitutions, name, &Substitutions::value_type::first);
    result += text.substr(0, open);
    result += substitutions.at(static_cast<size_t>(found - substitutions.begin())).second;
    text.remove_prefix(close + 1);
  }
  return result += text;
}

// A table, because with a comparison for each variable the assembler would load every address into its own register.
std::string variable_table(const ptx::Module& module) {
  std::string table = "\n.global .align 8 .u64 belay$variable_table[] = {";
  for (const ptx::Variable& variable : module.variables) {
    const bool is_global = variable.space == ptx::Space::kGlobal;
    const bool is_listed = (is_global || variable.space == ptx::Space::kConst) && variable.bytes != 0 &&
                           variable.type.kind != ptx::Type::Kind::kOpaque;
    table += is_listed ? format_text("generic({}), {}, {},\n", variable.name, variable.bytes, is_global ? 1 : 0)
                       : "0, 0, 0,\n";
  }
  return table + "0};\n";
}

std::string callee_tests(const Program& program) {
  std::string tests;
  for (const uint32_t function : program.address_taken()) {
    tests += expand("callee_test.ptx", {{"name", std::string(program.module().functions[function].name)},
                                        {"shape", std::to_string(program.shape_of(function))}});
  }
  return tests;
}

Substitutions substitutions_for(const Program& program, Helper helper) {
  switch (helper) {
    case Helper::kLookup:
      return {{"end of the variables", std::to_string(kFirstVariable + program.module().variables.size())},
              {"cluster", program.has_cluster_shared()
                              ? "\tisspacep.shared::cluster %p, %address;\n\t@%p bra belay$without_hint;\n"
                              : ""},
              {"unknown local", program.has_unknown_local() ? "\t@%is_local bra belay$without_hint;\n" : ""}};
    case Helper::kCheckCallee:
      return {{"callees", callee_tests(program)}};
    case Helper::kMalloc:
      return {{"allocate", "call (%pointer), malloc, (%bytes);"}};
    case Helper::kAlignedMalloc:
      return {{"allocate",
               "ld.param.b64 %left, [belay$alignment];\n"
               "\tcall (%pointer), __cuda_syscall_aligned_malloc, (%bytes, %left);"}};
    default:
      return {{"scope", scope_arguments("%belay$caller")}};
  }
}

// Parameters get the reserved prefix, so that none hides a variable of the module.
std::string prefixed(std::string_view parameters) {
  std::string result(parameters);
  for (size_t type = result.find(".b"); type != std::string::npos; type = result.find(".b", type + 1)) {
    result.insert(result.find(' ', type) + 1, "belay$");
  }
  return result;
}

std::string signature_of(const HelperText& helper) {
  return format_text(".func {}{}({}{}, .param .b32 belay$site{})", prefixed(helper.result), helper.name,
                     prefixed(helper.leading), scope_parameters(true), prefixed(helper.trailing));
}

}  // namespace

std::string_view Helpers::use(Helper helper) {
  bits_ |= 1U << static_cast<uint32_t>(helper);
  if (helper == Helper::kPrintf) {
    use(Helper::kLookup);
  }
  return helper == Helper::kIsLate ? kIsLate : kHelpers[static_cast<size_t>(helper)].name;
}

std::string scope_parameters(bool with_names) {
  std::string list;
  for (const ScopeField& field : kScope) {
    list += format_text("{}.param .b{} {}", list.empty() ? "" : ", ", field.bits,
                        with_names ? format_text("belay${}", field.name) : "_");
  }
  return list;
}

std::string scope_arguments(std::string_view caller) {
  return format_text("%belay$context, %belay$frames, %belay$shared_end, %belay$stack_floor, {}", caller);
}

std::string call_look_up(std::string_view arguments) {
  return format_text(
      "\t{{\n\t.param .align 16 .b8 belay$hint[16];\n\tcall (belay$hint), belay$look_up, ({});\n"
      "\tld.param.v2.b64 {{%belay$base, %belay$extent}}, [belay$hint];\n\t}}\n",
      arguments);
}

std::string jump_if_in_heap(const std::string& address, uint32_t bytes, const std::string& heap,
                            const std::string& mask, const std::string& label) {
  return expand(
      "in_heap.ptx",
      {{"address", address}, {"bytes", std::to_string(bytes)}, {"heap", heap}, {"mask", mask}, {"label", label}});
}

std::string scope_declarations() {
  std::string text = format_text(
      "\t.reg .b32 %belay$site, %belay$place;\n\t.reg .b64 %belay$address, %belay$base, %belay$extent, "
      "%belay$value<{}>;\n",
      kReportedValues);
  for (const ScopeField& field : kScope) {
    text += format_text("\t.reg .b{} %belay${};\n", field.bits, field.name);
  }
  return text;
}

std::string load_scope() {
  std::string text;
  for (const ScopeField& field : kScope) {
    text += format_text("\tld.param.b{0} %belay${1}, [belay${1}];\n", field.bits, field.name);
  }
  return text;
}

std::string load_from_launch(bool has_parameter, std::string_view target, size_t offset) {
  return has_parameter ? format_text("ld.param.b64 {}, [{}+{}];", target, kLaunchParameter, offset)
                       : format_text("ld.b64 {}, [%belay$context+{}];", target, offset);
}

std::string value_register(uint32_t index) {
  static constexpr std::string_view kNames[] = {"address", "base", "extent"};
  return index < kUsualValues ? format_text("%belay${}", kNames[index]) : format_text("%belay$value{}", index);
}

std::string fault_label(uint32_t values) {
  return values == kUsualValues ? "belay$fault" : format_text("belay$fault{}", values);
}

std::string fault_block(bool has_launch_parameter, uint32_t values) {
  std::string stores;
  for (uint32_t index = 0; index < values; ++index) {
    stores += format_text("  st.global.u64 [%target+{}], {};\n",
                          offsetof(FaultRecord, values) + index * sizeof(uint64_t), value_register(index));
  }
  return expand(
      "fault.ptx",
      {{"label", fault_label(values)},
       {"store values", stores},
       {"load stop word", load_from_launch(has_launch_parameter, "%target", offsetof(LaunchHeader, stop_word))},
       {"load record", load_from_launch(has_launch_parameter, "%target", offsetof(LaunchHeader, record))}});
}

std::string declare_helpers(const Program& program, const Helpers& helpers) {
  // All dynamic shared arrays start at one address, after the static ones.
  uint32_t alignment = 1;
  for (const ptx::Variable& variable : program.module().variables) {
    if (variable.space == ptx::Space::kShared && variable.bytes == 0) {
      alignment = std::max(alignment, variable.alignment);
    }
  }
  std::string text = format_text("\n.extern .shared .align {} .b8 {}[];\n", alignment, kDynamicShared);
  for (size_t index = 0; index < std::size(kHelpers); ++index) {
    if (helpers.has(static_cast<Helper>(index))) {
      text += signature_of(kHelpers[index]) + ";\n";
    }
  }
  return helpers.has(Helper::kIsLate) ? text + expand("is_late.ptx", {}) : text;
}

std::string define_helpers(const Program& program, const Helpers& helpers) {
  std::string text = helpers.has(Helper::kLookup) ? variable_table(program.module()) : "";
  for (size_t index = 0; index < std::size(kHelpers); ++index) {
    if (const auto helper = static_cast<Helper>(index); helpers.has(helper)) {
      text += format_text("\n{}\n{{\n{}{}{}{}{}}}\n", signature_of(kHelpers[index]), scope_declarations(), load_scope(),
                          expand("helper_start.ptx", {}),
                          expand(kHelpers[index].file, substitutions_for(program, helper)), fault_block(false));
    }
  }
  return text;
}

}  // namespace belay::checks
