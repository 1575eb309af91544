// Images of PTX, cubins and fatbins.
#include <algorithm>
#include <charconv>
#include <functional>

#include "compiler/compile_error.h"
#include "compiler/nvjitlink.h"
#include "user_kernels/images/contents.h"
#include "user_kernels/images/cubin.h"
#include "user_kernels/images/fatbin.h"
#include "user_kernels/images/limits.h"
#include "user_kernels/images/toolkit.h"
#include "user_kernels/ptx/limits.h"

namespace belay::images {
namespace {

using EntryKind = FatbinEntry::Kind;

// The parser's errors start with the line.
ptx::Module parse_with_diagnostic(const std::string& name, std::string_view text) {
  constexpr std::string_view kLine = "line ";
  try {
    return ptx::parse(text);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    compiler::Diagnostic diagnostic{name, 0, {}, error.what()};
    if (message.starts_with(kLine)) {
      std::from_chars(message.data() + kLine.size(), message.data() + message.size(), diagnostic.line);
    }
    diagnostic.source_line = compiler::line_of(text, diagnostic.line);
    const std::string_view complaint = diagnostic.line == 0 ? message : message.substr(message.find(": ") + 2);
    throw compiler::error_from("read as PTX", complaint, std::move(diagnostic));
  }
}

// PTX runs on later architectures too, unless it is for one like sm_90a. One like sm_100f is for a major version.
bool ptx_runs_on(const ptx::Module& module, int architecture) {
  if (module.target.ends_with('a')) {
    return module.architecture == architecture;
  }
  return module.target.ends_with('f') ? cubin_runs_on(module.architecture, architecture)
                                      : module.architecture <= architecture;
}

Contents contents_of_cubin(const std::string& name, std::string_view bytes, Target target,
                           std::string why_uncheckable) {
  CubinContents cubin = read_cubin(bytes);
  if (target.architecture == 0) {
    target.architecture = cubin.architecture;
  } else if (!cubin_runs_on(cubin.architecture, target.architecture)) {
    fail(BELAY_ERROR_ARGUMENT,
         "{} is a cubin for sm_{}, which does not run on this device's sm_{}; compile it for that, or use its PTX or "
         "source",
         name, cubin.architecture, target.architecture);
  }
  Contents contents;
  contents.name = name;
  contents.target = target;
  contents.inventory = std::move(cubin.inventory);
  contents.cubin = bytes;
  contents.why_uncheckable = std::move(why_uncheckable);
  return contents;
}

// Tries the forms of a fatbin's code in order of preference: PTX, which can be checked, and then a cubin. Compressed
// code is never used: nvJitLink could unpack it, but crashes if it is damaged.
class FatbinChooser {
 public:
  FatbinChooser(const std::string& name, std::string_view bytes, const Target& target)
      : name_(name), target_(target), entries_(read_fatbin(bytes)) {
    std::ranges::stable_sort(entries_, std::greater{}, &FatbinEntry::architecture);
  }

  Contents choose() {
    if (auto contents = from_ptx()) {
      return *std::move(contents);
    }
    if (find(EntryKind::kPtx, true) != nullptr && !ptx_failure_) {
      why_uncheckable_ = "its PTX is compressed; nvcc leaves it readable with --no-compress";
    }
    if (const FatbinEntry* cubin = find(EntryKind::kCubin, false)) {
      return contents_of_cubin(name_, cubin->bytes, target_, why_uncheckable_);
    }
    if (ptx_failure_) {
      std::rethrow_exception(ptx_failure_);
    }
    refuse();
  }

 private:
  [[nodiscard]] bool fits(const FatbinEntry& entry) const {
    return target_.architecture == 0 ||
           (entry.kind == EntryKind::kPtx ? entry.architecture <= target_.architecture
                                          : cubin_runs_on(entry.architecture, target_.architecture));
  }

  [[nodiscard]] const FatbinEntry* find(EntryKind kind, bool is_compressed) const {
    const auto found = std::ranges::find_if(entries_, [&](const FatbinEntry& entry) {
      return entry.kind == kind && entry.is_compressed == is_compressed && fits(entry);
    });
    return found == entries_.end() ? nullptr : &*found;
  }

  // The PTX may be too new for the assembler while a cubin beside it still runs. Assembling its header alone shows
  // that.
  std::optional<Contents> from_ptx() {
    for (const FatbinEntry& entry : entries_) {
      if (entry.kind != EntryKind::kPtx || entry.is_compressed || !fits(entry)) {
        continue;
      }
      try {
        const ptx::Module module = parse_with_diagnostic(name_, entry.bytes);
        Contents contents = contents_of_ptx(name_, entry.bytes, module, target_);
        compiler::assemble(tool_of<compiler::NvJitLink>(target_.toolkit),
                           {name_, module.header, contents.assembler_options, {}});
        return contents;
      } catch (const Error& error) {
        ptx_failure_ = std::current_exception();
        why_uncheckable_ = format_text("its PTX cannot be used: {}", compiler::line_of(error.what(), 1));
      }
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse() const {
    constexpr size_t kLongestList = 400;
    if (find(EntryKind::kCubin, true) != nullptr || find(EntryKind::kPtx, true) != nullptr) {
      fail(BELAY_ERROR_ARGUMENT,
           "the code in {} is compressed, so it cannot be inspected; nvcc leaves it readable with --no-compress",
           name_);
    }
    std::string list;
    for (const FatbinEntry& entry : entries_) {
      if (entry.kind != EntryKind::kOther && list.size() < kLongestList) {
        list += format_text("{}{} for sm_{}", list.empty() ? "" : ", ",
                            entry.kind == EntryKind::kPtx ? "PTX" : "a cubin", entry.architecture);
      }
    }
    if (list.empty()) {
      fail(BELAY_ERROR_ARGUMENT, "{} holds neither PTX nor a cubin", name_);
    }
    fail(BELAY_ERROR_ARGUMENT, "{} has no code that runs on this device's sm_{}; it has {}", name_,
         target_.architecture, list);
  }

  const std::string& name_;
  Target target_;
  std::vector<FatbinEntry> entries_;  // the newest architecture first
  std::string why_uncheckable_ = "it is a fatbin with no PTX for this device";
  std::exception_ptr ptx_failure_;
};

Format format_of(std::string_view bytes) {
  if (looks_like_cubin(bytes)) {
    return Format::kCubin;
  }
  return looks_like_fatbin(bytes) ? Format::kFatbin : Format::kPtx;
}

// Such as cudaCGGetIntrinsicHandle, which older releases of cooperative groups call.
bool is_of_device_runtime(const ptx::Function& function) {
  return !function.is_defined() && (function.name.starts_with("cuda") || function.name.starts_with("__cuda")) &&
         !function.name.starts_with("__cuda_syscall");  // which the driver supplies
}

}  // namespace

Contents contents_of_ptx(const std::string& name, std::string_view text, const ptx::Module& module,
                         const Target& target) {
  Contents contents;
  contents.name = name;
  contents.target = target;
  int& architecture = contents.target.architecture;
  if (architecture == 0) {
    architecture = ptx_runs_on(module, kDefaultArchitecture) ? kDefaultArchitecture : module.architecture;
  } else if (!ptx_runs_on(module, architecture)) {
    fail(BELAY_ERROR_ARGUMENT, "{} is PTX for {}, which does not run on this device's sm_{}", name, module.target,
         architecture);
  }
  if (module.address_bits != 64) {
    fail(BELAY_ERROR_ARGUMENT, "{} has 32-bit addresses; it needs \".address_size 64\"", name);
  }
  contents.inventory = inventory_of(module);
  contents.ptx = text.substr(0, text.find_last_not_of('\0') + 1);
  contents.needs_device_runtime = std::ranges::any_of(module.functions, is_of_device_runtime);
  contents.ptx_version = {module.version_major, module.version_minor};
  constexpr int kIndependentThreads = 70;  // from here on, a warp's threads no longer move in step
  contents.can_retarget = module.architecture >= kIndependentThreads || architecture < kIndependentThreads;

  // Checks keep ptxas from fusing some multiply-adds. So fusing is off for all code, or checks would change results.
  contents.assembler_options = {module.architecture == architecture ? format_text("-arch={}", module.target)
                                                                    : format_text("-arch=sm_{}", architecture),
                                "-Xptxas=--fmad=false"};
  if (module.is_debug) {
    contents.assembler_options.emplace_back("-g");
  }
  return contents;
}

Contents contents_of_code(const std::string& name, std::string_view bytes, const Target& target,
                          std::optional<Format> format) {
  if (bytes.empty()) {
    fail(BELAY_ERROR_ARGUMENT, "{} is empty", name);
  }
  const Format chosen = format.value_or(format_of(bytes));
  const uint64_t limit = chosen == Format::kPtx ? limits::kPtxBytes : limits::kBinaryBytes;
  if (bytes.size() > limit) {
    fail(BELAY_ERROR_LIMIT, "{} has {}, but the limit is {}", name, describe_bytes(bytes.size(), limit),
         describe_bytes(limit, bytes.size()));
  }
  if (chosen == Format::kCubin) {
    return contents_of_cubin(name, bytes, target, "it is a cubin, which has no PTX to rewrite");
  }
  if (chosen == Format::kFatbin) {
    return FatbinChooser(name, bytes, target).choose();
  }
  if (const size_t nul = bytes.find('\0');
      nul != std::string_view::npos && bytes.find_first_not_of('\0', nul) != std::string_view::npos) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not PTX, since byte {} is NUL{}", name, nul,
         format ? "" : ", and does not start as a cubin or a fatbin does");
  }
  return contents_of_ptx(name, bytes, parse_with_diagnostic(name, bytes), target);
}

}  // namespace belay::images
