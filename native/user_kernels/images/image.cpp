#include "user_kernels/images/image.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "compiler/compile_error.h"
#include "compiler/nvjitlink.h"
#include "compiler/nvrtc.h"
#include "user_kernels/images/contents.h"
#include "user_kernels/images/cubin.h"
#include "user_kernels/images/includes.h"
#include "user_kernels/images/lookup.h"
#include "user_kernels/images/toolkit.h"

namespace belay::images {
namespace {

std::filesystem::path device_runtime(const compiler::NvJitLink& linker, const std::string& module) {
  const std::string file = compiler::file_name(compiler::NvidiaLibrary::kDeviceRuntime);
  auto library = compiler::find_static_library(linker.folder, file);
  if (!library) {
    fail(BELAY_ERROR_UNAVAILABLE, "{} calls CUDA's device runtime, which was not found; {}", module,
         compiler::toolkit_remedy(linker.major, file));
  }
  return *std::move(library);
}

// `name` names the PTX in messages. A non-zero `max_registers` replaces the user's own cap.
std::string assemble(const Contents& contents, const std::string& name, std::string_view ptx,
                     uint32_t max_registers = 0) {
  std::vector<std::string> options = contents.assembler_options;
  if (max_registers != 0) {
    std::erase_if(options, [](const std::string& option) { return option.starts_with("-maxrregcount="); });
    options.push_back(format_text("-maxrregcount={}", max_registers));
  }
  const auto& linker = tool_of<compiler::NvJitLink>(contents.target.toolkit);
  const compiler::Assembly assembly{name, ptx, options,
                                    contents.needs_device_runtime ? device_runtime(linker, contents.name) : ""};
  constexpr int kPtxBehindCuda = 4;  // CUDA 13.0 has PTX 9.0
  const auto& nvrtc = tool_of<compiler::Nvrtc>(linker.major);
  if (contents.can_retarget && contents.ptx_version <= std::pair(nvrtc.major - kPtxBehindCuda, nvrtc.minor)) {
    if (std::optional<std::string> cubin = compiler::assemble_whole(nvrtc, assembly)) {
      return *std::move(cubin);
    }
  }
  try {
    return compiler::assemble(linker, assembly);
  } catch (const compiler::CompileError& error) {
    if (contents.texts.empty() || error.diagnostic().log.find("Unsupported .version") == std::string::npos) {
      throw;
    }
    fail(BELAY_ERROR_UNAVAILABLE, "the nvJitLink in {} is older than NVRTC, and cannot read its PTX; {}",
         linker.folder.string(), compiler::toolkit_remedy(linker.major, "nvJitLink and NVRTC, from the same release"));
  }
}

Cubin cubin_from(const Contents& contents, std::string bytes, std::span<const checks::CheckedKernel> checked = {}) {
  auto registers = read_cubin(bytes).registers;
  Cubin cubin{std::move(bytes), {}, {}};
  for (const KernelInfo& kernel : contents.inventory.kernels) {
    uint32_t& count = cubin.registers.emplace_back(registers[kernel.symbol]);
    const auto own =
        std::ranges::find(checked, kernel.symbol, [](const checks::CheckedKernel& one) { return one.plan.name; });
    if (own != checked.end()) {
      cubin.kernels.push_back(*own);
      count = std::max(count, own->proved && own->proved->plan ? registers[own->proved->name] : 0);
    } else if (!checked.empty()) {
      fail(BELAY_ERROR_INTERNAL, "the checks have no plan for {}", kernel.name);
    }
  }
  return cubin;
}

}  // namespace

class Image::Cubins {
 public:
  using Key = std::optional<checks::Options>;  // empty if it is unchecked

  const Cubin& get(const Key& key, FunctionRef<Cubin()> make) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    changed_.wait(lock, [&] { return !entry.is_being_made; });
    if (entry.cubin) {
      return *entry.cubin;
    }
    entry.is_being_made = true;
    lock.unlock();

    std::unique_ptr<const Cubin> cubin;
    std::exception_ptr failure;
    try {
      cubin = std::make_unique<Cubin>(make());
    } catch (...) {
      failure = std::current_exception();
    }

    lock.lock();
    entry = {false, std::move(cubin)};
    changed_.notify_all();
    if (failure) {
      std::rethrow_exception(failure);
    }
    return *entry.cubin;
  }

 private:
  struct Entry {
    bool is_being_made = false;
    std::unique_ptr<const Cubin> cubin;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Key, Entry> entries_;  // never erased
};

std::shared_ptr<const Image> Image::from_source(const Source& source, const Target& target) {
  return std::make_shared<Image>(contents_of_source(source, target));
}

std::shared_ptr<const Image> Image::from_code(const std::string& name, std::string_view bytes, const Target& target,
                                              std::optional<Format> format) {
  return std::make_shared<Image>(contents_of_code(name, bytes, target, format));
}

Image::Image(Contents contents) : cubins_(std::make_unique<Cubins>()) {
  contents.inventory.sort_by_name();
  contents_ = std::make_unique<Contents>(std::move(contents));
}

Image::~Image() = default;

const std::string& Image::name() const { return contents_->name; }
int Image::architecture() const { return contents_->target.architecture; }
const std::string& Image::log() const { return contents_->log; }
const std::string& Image::ptx() const { return contents_->ptx; }
const std::vector<KernelInfo>& Image::kernels() const { return contents_->inventory.kernels; }
const std::vector<VariableInfo>& Image::variables() const { return contents_->inventory.variables; }
const std::string& Image::why_uncheckable() const { return contents_->why_uncheckable; }

size_t Image::find_kernel(std::string_view name) const { return look_up_kernel(*contents_, name); }
size_t Image::find_variable(std::string_view name) const { return look_up_variable(*contents_, name); }

std::string_view Image::source_text(const std::string& file) const {
  const auto& texts = contents_->texts;
  const auto text = texts.find(texts.empty() || texts.contains(file) ? file : file_key(file));
  return text == texts.end() ? std::string_view() : text->second;
}

std::string Image::source_line(const std::string& file, uint32_t line) const {
  return std::string(compiler::line_of(file.empty() ? ptx() : source_text(file), line));
}

const Cubin& Image::unchecked() const {
  return cubins_->get(std::nullopt, [&] {
    const std::string ptx_name = contents_->texts.empty() ? name() : "the PTX of " + name();
    return cubin_from(*contents_, ptx().empty() ? contents_->cubin : assemble(*contents_, ptx_name, ptx()));
  });
}

const Cubin& Image::checked(checks::Options options) const {
  if (!why_uncheckable().empty()) {
    fail(BELAY_ERROR_ARGUMENT, "{} cannot be checked: {}", name(), why_uncheckable());
  }
  options.architecture = architecture();
  for (const KernelInfo& kernel : kernels()) {
    for (uint32_t index = 0; index < kernel.parameters.size(); ++index) {
      if (kernel.parameters[index].type.pointer_depth == 2) {
        options.tables.emplace(kernel.symbol, index);
      }
    }
  }
  return cubins_->get(options, [&] {
    const checks::Rewritten rewritten = checks::rewrite(ptx(), options);
    try {
      return cubin_from(*contents_,
                        assemble(*contents_, "the checked PTX of " + name(), rewritten.ptx, rewritten.max_registers),
                        rewritten.kernels);
    } catch (const compiler::CompileError&) {
      static_cast<void>(unchecked());  // if the user's PTX is at fault, this throws with its own line numbers
      throw;
    }
  });
}

}  // namespace belay::images
