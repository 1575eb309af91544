#include "user_kernels/launches/module.h"

#include <algorithm>
#include <set>

#include "backends/cuda/queue.h"
#include "base/error.h"
#include "compiler/compile_error.h"
#include "compiler/nvrtc.h"
#include "core/context.h"
#include "core/transfer.h"
#include "user_kernels/launches/grid.h"
#include "user_kernels/launches/type_rules.h"

namespace belay::launches {
namespace {

std::unique_ptr<LoadedCode> load(const Stream& stream, const images::Image& image, const images::Cubin& cubin) {
  std::unique_ptr<LoadedCode> code;
  stream.context().making_room(
      [&] { code = std::make_unique<LoadedCode>(cuda::CudaQueue::of(stream).gpu(), image, cubin); });
  return code;
}

ModuleSettings validated(ModuleSettings settings, const images::Image& image) {
  if (settings.checks < BELAY_CHECKS_REQUIRED || settings.checks > BELAY_CHECKS_OFF) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a kind of checks", settings.checks);
  }
  if (settings.time_limit && (settings.checks == BELAY_CHECKS_OFF || !image.why_uncheckable().empty())) {
    fail(BELAY_ERROR_ARGUMENT, "a time limit needs checks, and {} has none: {}", image.name(),
         settings.checks == BELAY_CHECKS_OFF ? "they are off" : image.why_uncheckable());
  }
  return settings;
}

std::string describe(const checks::SourceLine& source) {
  return format_text("line {} of {}", source.line, source.file.empty() ? "the PTX" : source.file);
}

// Several instructions of one line give one text.
std::vector<std::string> describe(std::span<const checks::Gap> gaps, const images::Image& image) {
  std::vector<std::string> texts;
  std::set<std::string> listed;
  for (const checks::Gap& gap : gaps) {
    constexpr size_t kLongestQuote = 120;
    const std::string line = image.source_line(gap.source.file, gap.source.line);
    const std::string quote = line.empty() || line.size() > kLongestQuote ? "" : format_text(" (`{}`)", line);
    if (std::string text = format_text("{}, at {}{}", gap.what, describe(gap.source), quote);
        listed.insert(text).second) {
      texts.push_back(std::move(text));
    }
  }
  return texts;
}

std::string first_of(const std::vector<std::string>& gaps) {
  return gaps.size() == 1 ? gaps.front() : format_text("{}, and {} more", gaps.front(), gaps.size() - 1);
}

}  // namespace

images::Target target_of(const Stream& stream) {
  if (stream.context().is_host()) {
    return {};
  }
  const cuda::Gpu& gpu = cuda::CudaQueue::of(stream).gpu();
  return {gpu.architecture(), gpu.nvrtc().major};
}

Module::Module(Stream& stream, std::shared_ptr<const images::Image> image, ModuleSettings settings)
    : image_(std::move(image)),
      settings_(validated(settings, *image_)),
      is_checked_(settings.checks != BELAY_CHECKS_OFF && image_->why_uncheckable().empty()),
      is_on_host_(stream.context().is_host()),
      cubin_(&choose_cubin()),
      tokens_(Allocation::on_device(stream, image_->variables().size() + 1, purposes::kModule)),
      proved_launches_(image_->kernels().size()) {
  if (is_on_host_) {
    interpreted_ = std::make_unique<InterpretedCode>(*image_, settings.checks_races);
  } else if (settings.checks_races) {
    fail(BELAY_ERROR_UNAVAILABLE, "a GPU cannot check {} for races; run it with race checks in a context on the CPU",
         image_->name());
  } else {
    code_ = load(stream, *image_, *cubin_);
  }
  // The tokens are marked as written here. Otherwise the first launch would zero them, and every other launch would
  // wait for that write.
  Work work(stream);
  work.declare(tokens_->whole(Access::kOverwrite));
  stream.wait(work.submit());
}

Module::~Module() {
  ignoring_failure([this] {
    for (const Submission& use : tokens_->pending_conflicts({0, tokens_->bytes()}, true)) {
      use.stream->wait(use.ticket);
    }
  });
}

// The CPU does not run the cubin, and needs only its plans and register counts.
const images::Cubin& Module::checked_cubin(checks::Options options) const {
  options.has_time_limit = settings_.time_limit.has_value();
  options.proves = !is_on_host_;
  return image_->checked(std::move(options));
}

// Checks cost registers. Where that would shrink a kernel's largest block, the kernel's registers are capped.
const images::Cubin& Module::choose_cubin() const {
  if (!is_checked_) {
    return image_->unchecked();
  }
  const images::Cubin& checked = checked_cubin({});
  checks::Options caps;
  for (size_t index = 0; index < checked.registers.size(); ++index) {
    const uint32_t fits = largest_block(checked.registers[index]);
    if (fits < largest_block(0)) {
      if (const uint32_t fitted = largest_block(image_->unchecked().registers[index]); fitted > fits) {
        caps.max_threads = std::max(caps.max_threads, fitted);
        caps.capped.insert(image_->kernels()[index].symbol);
      }
    }
  }
  return caps.capped.empty() ? checked : checked_cubin(std::move(caps));
}

const images::KernelInfo& Module::kernel(uint64_t index) const {
  if (index >= image_->kernels().size()) {
    fail(BELAY_ERROR_INDEX, "kernel {} was asked for, but {} has {}", index, image_->name(), image_->kernels().size());
  }
  return image_->kernels()[index];
}

const checks::KernelPlan* Module::plan(size_t kernel) const {
  return is_checked_ ? &cubin_->kernels[kernel].plan : nullptr;
}

const checks::ProvedForm* Module::proved_form(size_t kernel) const {
  if (!is_checked_) {
    return nullptr;
  }
  const std::optional<checks::ProvedForm>& proved = cubin_->kernels[kernel].proved;
  return proved ? &*proved : nullptr;
}

std::vector<std::string> Module::lookups(size_t kernel) const {
  const auto is_table = [&](checks::ParameterField field) {
    return field != checks::kWorkspaceField &&
           image_->kernels()[kernel].parameters[field.parameter].type.pointer_depth == 2;
  };
  std::vector<std::string> places;
  for (const checks::Lookup& look_up :
       is_checked_ ? std::span(plan(kernel)->lookups) : std::span<const checks::Lookup>{}) {
    if (look_up.tables.empty() || !std::ranges::all_of(look_up.tables, is_table)) {
      places.push_back(describe(look_up.source));
    }
  }
  return places;
}

std::vector<std::string> Module::unchecked_parts(size_t kernel) const {
  if (!is_checked_) {
    return {settings_.checks == BELAY_CHECKS_OFF ? "the module's checks are off" : image_->why_uncheckable()};
  }
  return describe(plan(kernel)->gaps, *image_);
}

std::vector<std::string> Module::gaps(size_t kernel) const {
  std::vector<std::string> gaps = unchecked_parts(kernel);
  if (const interpreter::Kernel* const lowered = interpreted_ ? interpreted_->kernel(kernel) : nullptr) {
    const std::set<std::string> listed(gaps.begin(), gaps.end());
    std::ranges::copy_if(describe(lowered->gaps, *image_), std::back_inserter(gaps),
                         [&](const std::string& gap) { return !listed.contains(gap); });
  }
  return gaps;
}

void Module::require_launchable(size_t kernel) const {
  const images::KernelInfo& info = image_->kernels()[kernel];
  if (interpreted_) {
    if (const std::vector<checks::Gap>& lacking = interpreted_->program().kernel(info.symbol).gaps; !lacking.empty()) {
      fail(BELAY_ERROR_UNAVAILABLE, "{} needs a GPU, since the CPU cannot run {}", info.name,
           first_of(describe(lacking, *image_)));
    }
  }
  if (settings_.checks == BELAY_CHECKS_REQUIRED && (!is_checked_ || !plan(kernel)->gaps.empty())) {
    fail(BELAY_ERROR_ARGUMENT,
         "{} cannot be checked in full: {}. To run it anyway, make its module with checks 'where possible' or 'off'",
         info.name, first_of(unchecked_parts(kernel)));
  }
}

// A module with variables always gets code(), since a second copy of the code would have its own copy of them.
const LoadedCode& Module::leanest_code(const Stream& stream, size_t kernel) const {
  if (!is_checked_ || !image_->variables().empty()) {
    return code();
  }
  // At 32 registers per thread a multiprocessor is already full of threads, and the module's other kernels may not
  // assemble with fewer.
  constexpr uint32_t kFewestRegisters = 32;
  const auto registers =
      static_cast<uint32_t>(round_up(std::max(image_->unchecked().registers[kernel], kFewestRegisters), 8));
  {
    const std::lock_guard lock(lean_mutex_);
    if (const auto known_code = lean_code_.find(registers); known_code != lean_code_.end()) {
      return *known_code->second;
    }
  }
  std::unique_ptr<LoadedCode> made;
  try {
    made = load(stream, *image_, checked_cubin({.max_registers = registers}));
  } catch (const compiler::CompileError&) {
    return code();  // another of the module's kernels needs more
  }
  const std::lock_guard lock(lean_mutex_);
  return *lean_code_.try_emplace(registers, std::move(made)).first->second;
}

void Module::declare_accesses(Work& work, size_t kernel) const {
  const checks::KernelPlan* const known_plan = plan(kernel);
  const bool may_reach_any = known_plan == nullptr || known_plan->looks_up || !known_plan->gaps.empty();
  const std::vector<images::VariableInfo>& variables = image_->variables();
  for (size_t index = 0; index < variables.size(); ++index) {
    if (may_reach_any || known_plan->named_variables.contains(variables[index].symbol)) {
      work.declare(
          access_to(index, variables[index].space == images::MemorySpace::kGlobal ? Access::kWrite : Access::kRead));
    }
  }
  work.declare(access_to(variables.size(), Access::kRead));
}

size_t Module::find_variable(std::string_view name, const HostArray& host) const {
  const size_t index = image_->find_variable(name);
  const images::VariableInfo& variable = image_->variables()[index];
  if (variable.type.is_pointer()) {
    fail(BELAY_ERROR_TYPE, "{} is a {}, and the host has no device addresses; pass the array as an argument",
         variable.name, variable.type.text);
  }
  if (!can_hold(variable.type, host.type())) {
    fail(BELAY_ERROR_TYPE, "{} is a {} and the host array holds {}", variable.name, variable.type.text,
         host.type().name());
  }
  if (variable.bytes % host.type().bytes() != 0) {
    fail(BELAY_ERROR_SHAPE, "{} has {} bytes, which is not a whole number of {} elements", variable.name,
         variable.bytes, host.type().name());
  }
  host.require_fit({variable.name, host.type(), 1, variable.bytes / host.type().bytes(), true});
  return index;
}

std::byte* Module::address_of(Stream& stream, const images::VariableInfo& variable) const {
  return interpreted_ ? interpreted_->variables(stream) + interpreted_->program().offset_of(variable.symbol)
                      : code().address_of(variable.symbol, variable.bytes);
}

void Module::write(Stream& stream, std::string_view variable, const Source& source) const {
  const size_t index = find_variable(variable, source);
  const images::VariableInfo& info = image_->variables()[index];
  std::byte* const address = address_of(stream, info);
  const auto staging = Allocation::for_staging(stream, info.bytes);
  source.copy_to(staging->address(), 0, info.bytes);
  Work work(stream);
  work.add({staging->whole(Access::kRead), access_to(index, Access::kOverwrite)},
           commands::Copy{address, staging->address(), info.bytes});
  work.submit();
}

void Module::read(std::string_view variable, const Sink& sink) const {
  const size_t index = find_variable(variable, sink);
  const images::VariableInfo& info = image_->variables()[index];
  const Access token = access_to(index, Access::kRead);
  const ReadingStream reading(*tokens_, token.range);
  Stream& stream = reading.get();
  const std::byte* const address = address_of(stream, info);
  const auto staging = Allocation::for_staging(stream, info.bytes);
  Work work(stream);
  work.add({token, staging->whole(Access::kOverwrite)}, commands::Copy{staging->address(), address, info.bytes});
  stream.wait(work.submit());
  staging->require_unpoisoned({0, info.bytes});
  sink.copy_from(staging->address(), 0, info.bytes);
}

}  // namespace belay::launches
