#include "cuda/compiler.h"

#include <string_view>

#include "core/basics.h"
#include "core/error.h"
#include "cuda/compile_cache.h"
#include "cuda/kernel_sources.h"
#include "cuda/nvrtc.h"
#include "system/system.h"

namespace belay::cuda {
namespace {

// NVRTC recurses deeply enough to overflow a JVM thread's stack. Only the pages that it touches cost memory.
constexpr size_t kCompilerStackBytes = 256 * kMiB;

// Changes with the layout of an encoded Binary.
constexpr std::string_view kEncodingVersion = "1";

std::vector<std::string> options_for(const Nvrtc& nvrtc, int architecture) {
  // Kernels write fmaf where they want one, so that a result does not hang on the optimiser's choices.
  std::vector<std::string> options{format_text("--gpu-architecture=sm_{}", architecture), "--std=c++20", "--fmad=false",
                                   "--device-int128"};
  if (std::pair(nvrtc.major, nvrtc.minor) >= std::pair(12, 4)) {
    options.emplace_back("--modify-stack-limit=false");  // else it changes the whole process's limit
  }
  return options;
}

std::string cache_key(const Nvrtc& nvrtc, const Program& program, const std::vector<std::string>& options) {
  std::vector<std::string_view> inputs{kEncodingVersion, nvrtc.identity, program.source};
  for (const SourceFile& file : kernel_sources()) {
    inputs.insert(inputs.end(), {file.name, file.text});
  }
  inputs.insert(inputs.end(), options.begin(), options.end());
  inputs.insert(inputs.end(), program.kernels.begin(), program.kernels.end());
  return CompileCache::key_for(inputs);
}

// The symbols, each ended by NUL, and then the cubin.
std::string encode(const Binary& binary) {
  std::string encoded;
  for (const std::string& symbol : binary.symbols) {
    encoded += symbol + '\0';
  }
  return encoded + binary.cubin;
}

Binary decode(std::string_view encoded, size_t symbol_count) {
  Binary binary;
  while (binary.symbols.size() < symbol_count) {
    const size_t end = encoded.find('\0');
    binary.symbols.emplace_back(encoded.substr(0, end));
    encoded.remove_prefix(end + 1);
  }
  binary.cubin = encoded;
  return binary;
}

class Compilation : Immovable {
 public:
  Compilation(const Nvrtc& nvrtc, const std::string& source) : nvrtc_(nvrtc) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const SourceFile& file : kernel_sources()) {
      names.push_back(file.name);
      texts.push_back(file.text);
    }
    check(nvrtc_.create_program(&program_, source.c_str(), "program.cu", static_cast<int>(names.size()), texts.data(),
                                names.data()));
  }
  ~Compilation() { nvrtc_.destroy_program(&program_); }

  Binary run(const std::vector<std::string>& kernels, const std::vector<std::string>& options) {
    for (const std::string& kernel : kernels) {
      check(nvrtc_.add_name_expression(program_, kernel.c_str()));
    }
    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options) {
      arguments.push_back(option.c_str());
    }
    const nvrtcResult result = nvrtc_.compile_program(program_, static_cast<int>(arguments.size()), arguments.data());
    if (result != NVRTC_SUCCESS) {
      fail(BELAY_ERROR_COMPILE, "NVRTC {}.{} failed with {}:\n{}", nvrtc_.major, nvrtc_.minor,
           nvrtc_.get_error_string(result), fetch(nvrtc_.get_log_size, nvrtc_.get_log));
    }

    Binary binary{fetch(nvrtc_.get_cubin_size, nvrtc_.get_cubin), {}};
    for (const std::string& kernel : kernels) {
      const char* symbol = nullptr;
      check(nvrtc_.get_lowered_name(program_, kernel.c_str(), &symbol));
      binary.symbols.emplace_back(symbol);
    }
    return binary;
  }

 private:
  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS) {
      fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_COMPILE,
           "NVRTC failed with {}", nvrtc_.get_error_string(result));
    }
  }

  std::string fetch(nvrtcResult (*get_size)(nvrtcProgram, size_t*), nvrtcResult (*get)(nvrtcProgram, char*)) const {
    size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    check(get(program_, bytes.data()));
    return bytes;
  }

  const Nvrtc& nvrtc_;
  nvrtcProgram program_ = nullptr;
};

}  // namespace

Binary compile(const Nvrtc& nvrtc, const Program& program, int architecture) {
  const std::vector<std::string> options = options_for(nvrtc, architecture);
  const CompileCache cache = CompileCache::for_this_user();
  const std::string key = cache_key(nvrtc, program, options);
  if (const auto cached = cache.load(key)) {
    return decode(*cached, program.kernels.size());
  }
  Binary binary;
  system::run_with_stack(kCompilerStackBytes, [&] {
    system::name_this_thread("belay-compiler");
    binary = Compilation(nvrtc, program.source).run(program.kernels, options);
  });
  cache.store(key, encode(binary));
  return binary;
}

}  // namespace belay::cuda
