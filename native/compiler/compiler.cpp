#include "compiler/compiler.h"

#include <algorithm>

#include "base/basics.h"
#include "base/error.h"
#include "compiler/compile_cache.h"
#include "compiler/compile_error.h"
#include "compiler/file_aliases.h"
#include "compiler/fork_guard.h"
#include "compiler/kernel_sources.h"
#include "compiler/libraries.h"
#include "compiler/nvjitlink.h"
#include "compiler/nvrtc.h"
#include "core/profiling/spans.h"
#include "system/file.h"
#include "system/system.h"

namespace belay::compiler {
namespace {

// NVRTC recurses deeply enough to overflow a JVM thread's stack. Only the pages that it touches cost memory.
constexpr size_t kCompilerStackBytes = 256 * kMiB;

// Changes with the layout of a cache entry, or with what is done to the compilers' output.
constexpr std::string_view kEncodingVersion = "2";

enum class Output { kPtx, kCubin };

void run_on_compiler_thread(const std::string& name, const std::function<void()>& work) {
  const profiling::CompileSpan span(name);
  const ForkGuard guard;
  system::run_with_stack(kCompilerStackBytes, [&] {
    system::name_this_thread("belay-compiler");
    work();
  });
}

std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& string : strings) {
    pointers.push_back(string.c_str());
  }
  return pointers;
}

std::string without_terminator(std::string text) {
  text.resize(std::min(text.size(), text.find('\0')));
  return text;
}

// What NVRTC gives: a Translation, though its code may be a cubin.
struct Compiled {
  std::string code;
  std::vector<std::string> symbols;
  std::string log;
};

// The log and the symbols, each ended by NUL, and then the code.
std::string encode(const Compiled& compiled) {
  std::string encoded = compiled.log + '\0';
  for (const std::string& symbol : compiled.symbols) {
    encoded += symbol + '\0';
  }
  return encoded + compiled.code;
}

Compiled decode(std::string_view encoded, size_t symbol_count) {
  const auto next = [&] {
    std::string field(encoded.substr(0, encoded.find('\0')));
    encoded.remove_prefix(field.size() + 1);
    return field;
  };
  Compiled compiled{{}, {}, next()};
  while (compiled.symbols.size() < symbol_count) {
    compiled.symbols.push_back(next());
  }
  compiled.code = encoded;
  return compiled;
}

class Compilation : Immovable {
 public:
  Compilation(const Nvrtc& nvrtc, const Unit& unit) : nvrtc_(nvrtc), unit_(unit), aliases_(unit) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const Header& header : unit.headers) {
      names.push_back(header.name.c_str());
      texts.push_back(header.text.c_str());
    }
    check(nvrtc_.create_program(&program_, aliases_.text().c_str(), FileAliases::placeless_name(),
                                static_cast<int>(names.size()), texts.data(), names.data()));
  }
  ~Compilation() { nvrtc_.destroy_program(&program_); }

  Compiled run(Output output) {
    for (const std::string& expression : unit_.expressions) {
      check(nvrtc_.add_name_expression(program_, expression.c_str()));
    }
    std::vector<const char*> options = c_strings(aliases_.options());
    if (nvrtc_.is_at_least(12, 4)) {
      options.push_back("--modify-stack-limit=false");  // else it changes the whole process's limit
    }
    if (nvrtc_.is_at_least(12, 9)) {
      options.push_back("--no-cache");  // else it starts the driver, to use a second cache
    }
    const nvrtcResult result = nvrtc_.compile_program(program_, static_cast<int>(options.size()), options.data());

    Compiled compiled{{}, {}, aliases_.restore_log(without_terminator(fetch(nvrtc_.get_log_size, nvrtc_.get_log)))};
    if (result != NVRTC_SUCCESS && result != NVRTC_ERROR_OUT_OF_MEMORY && !compiled.log.empty()) {
      throw error_from_nvrtc(format_text("NVRTC {}.{}", nvrtc_.major, nvrtc_.minor), compiled.log,
                             [this](std::string_view file) { return text_of(file); });
    }
    check(result);

    compiled.code = output == Output::kCubin ? fetch(nvrtc_.get_cubin_size, nvrtc_.get_cubin) : fetch_ptx();
    for (const std::string& expression : unit_.expressions) {
      const char* symbol = nullptr;
      check(nvrtc_.get_lowered_name(program_, expression.c_str(), &symbol));
      compiled.symbols.emplace_back(symbol);
    }
    return compiled;
  }

 private:
  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS) {
      fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? BELAY_ERROR_OUT_OF_MEMORY : BELAY_ERROR_COMPILE,
           "NVRTC failed with {}", nvrtc_.get_error_string(result));
    }
  }

  // Empty for a file on disk.
  [[nodiscard]] std::string_view text_of(std::string_view file) const {
    const auto header = std::ranges::find(unit_.headers, file, &Header::name);
    if (header != unit_.headers.end()) {
      return header->text;
    }
    return file == unit_.name ? unit_.text : std::string_view();
  }

  std::string fetch(nvrtcResult (*get_size)(nvrtcProgram, size_t*), nvrtcResult (*get)(nvrtcProgram, char*)) const {
    size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    if (size > 0) {
      check(get(program_, bytes.data()));
    }
    return bytes;
  }

  [[nodiscard]] std::string fetch_ptx() const {
    return aliases_.restore_ptx(without_terminator(fetch(nvrtc_.get_ptx_size, nvrtc_.get_ptx)));
  }

  const Nvrtc& nvrtc_;
  const Unit& unit_;
  FileAliases aliases_;
  nvrtcProgram program_ = nullptr;
};

// Each list ends with a NUL, which no item holds, so that an item cannot pass for one of the next list.
std::string cache_key(const Nvrtc& nvrtc, const Unit& unit, Output output, std::string_view digest_of_files) {
  constexpr std::string_view kEndOfList("\0", 1);
  std::vector<std::string_view> inputs{kEncodingVersion, output == Output::kPtx ? "ptx" : "cubin",
                                       nvrtc.identity,   digest_of_files,
                                       unit.name,        unit.text};
  for (const Header& header : unit.headers) {
    inputs.insert(inputs.end(), {header.name, header.text});
  }
  inputs.push_back(kEndOfList);
  inputs.insert(inputs.end(), unit.options.begin(), unit.options.end());
  inputs.push_back(kEndOfList);
  inputs.insert(inputs.end(), unit.expressions.begin(), unit.expressions.end());
  return CompileCache::key_for(inputs);
}

Compiled run_nvrtc(const Nvrtc& nvrtc, const Unit& unit, Output output) {
  const std::optional<std::string>& digest = unit.digest_of_files;
  const CompileCache cache = digest ? CompileCache::for_this_user() : CompileCache(std::nullopt);
  const std::string key = cache_key(nvrtc, unit, output, digest.value_or(""));
  if (const auto cached = cache.load(key)) {
    return decode(*cached, unit.expressions.size());
  }
  Compiled compiled;
  const bool is_built_in = output == Output::kCubin && !unit.expressions.empty();
  run_on_compiler_thread(is_built_in ? unit.expressions.front() : unit.name,
                         [&] { compiled = Compilation(nvrtc, unit).run(output); });
  if (digest && unit.files_are_unchanged()) {
    cache.store(key, encode(compiled));
  }
  return compiled;
}

class Link : Immovable {
 public:
  Link(const NvJitLink& linker, const Assembly& assembly) : linker_(linker), assembly_(assembly) {}
  ~Link() {
    if (handle_ != nullptr) {
      linker_.destroy(&handle_);
    }
  }

  std::string run() {
    std::vector<const char*> options = c_strings(assembly_.options);
    if (std::pair(linker_.major, linker_.minor) >= std::pair(12, 9)) {
      options.push_back("-no-cache");  // as for NVRTC
    }
    check(linker_.create(&handle_, static_cast<uint32_t>(options.size()), options.data()));

    const std::string ptx(assembly_.ptx);  // it is read up to a NUL, whatever size is given
    check(linker_.add_data(handle_, NVJITLINK_INPUT_PTX, ptx.c_str(), ptx.size(), assembly_.name.c_str()));
    std::vector<std::byte> library;  // read here, since nvJitLink cannot open every path on Windows
    if (!assembly_.library.empty()) {
      const system::InputFile file(assembly_.library.string());
      library.resize(file.size());
      file.read(0, library);
      check(linker_.add_data(handle_, NVJITLINK_INPUT_LIBRARY, library.data(), library.size(), file.path().c_str()));
    }
    check(linker_.complete(handle_));

    size_t size = 0;
    check(linker_.get_cubin_size(handle_, &size));
    std::string cubin(size, '\0');
    check(linker_.get_cubin(handle_, cubin.data()));
    return cubin;
  }

 private:
  void check(nvJitLinkResult result) const {
    if (result == NVJITLINK_SUCCESS) {
      return;
    }
    std::string log;
    if (size_t size = 0; handle_ != nullptr && linker_.get_log_size(handle_, &size) == NVJITLINK_SUCCESS && size > 0) {
      log.resize(size);
      linker_.get_log(handle_, log.data());
      log = without_terminator(std::move(log));
    }
    throw error_from_assembler(format_text("nvJitLink {}.{}", linker_.major, linker_.minor),
                               log.empty() ? format_text("failed with code {}", static_cast<int>(result)) : log,
                               assembly_.name, assembly_.ptx);
  }

  const NvJitLink& linker_;
  const Assembly& assembly_;
  nvJitLinkHandle handle_ = nullptr;
};

}  // namespace

Binary compile(const Nvrtc& nvrtc, const Program& program, int architecture) {
  // Kernels write fmaf where they want one, so that a result does not depend on the optimiser's choices.
  Unit unit{.name = "program.cu",
            .text = program.source,
            .headers = {},
            .options = {format_text("--gpu-architecture=sm_{}", architecture), "--std=c++20", "--fmad=false",
                        "--device-int128"},
            .expressions = program.kernels,
            .digest_of_files = "",
            .files_are_unchanged = [] { return true; }};
  for (const SourceFile& file : kernel_sources()) {
    unit.headers.push_back({file.name, file.text});
  }
  try {
    Compiled compiled = run_nvrtc(nvrtc, unit, Output::kCubin);
    return {std::move(compiled.code), std::move(compiled.symbols)};
  } catch (const CompileError& error) {
    // The source is Belay's, so the message will go into a bug report, which needs the whole log.
    throw CompileError(format_text("{}\n{}", error.what(), error.diagnostic().log), error.diagnostic());
  }
}

Translation translate(const Nvrtc& nvrtc, const Unit& unit) {
  Compiled compiled = run_nvrtc(nvrtc, unit, Output::kPtx);
  return {std::move(compiled.code), std::move(compiled.symbols), std::move(compiled.log)};
}

// NVRTC has the whole-program assembler, but takes only C++. So the PTX goes in as the inline assembly of an empty
// kernel, which first closes that kernel, and at its end opens another for the final brace to close.
std::optional<std::string> assemble_whole(const Nvrtc& nvrtc, const Assembly& assembly) {
  constexpr std::string_view kLastOfHeader = "\n.address_size 64\n";
  constexpr std::string_view kEndOfLiteral = ")belay\"";
  const size_t header = assembly.ptx.find(kLastOfHeader);
  if (header == std::string_view::npos || assembly.ptx.find(kEndOfLiteral) != std::string_view::npos ||
      !assembly.library.empty() || std::ranges::count(assembly.options, "-g") != 0) {
    return std::nullopt;
  }
  Unit unit{.name = assembly.name,
            .text = format_text("extern \"C\" __global__ void __belay_before() {{ asm volatile(R\"belay(ret; }}\n{}\n"
                                ".entry __belay_after() {{{}); }}",
                                assembly.ptx.substr(header + kLastOfHeader.size()), kEndOfLiteral),
            .headers = {},
            .options = assembly.options,
            .expressions = {},
            .digest_of_files = "",
            .files_are_unchanged = [] { return true; }};
  std::ranges::replace(unit.options, std::string("-lineinfo"), std::string("-Xptxas=-lineinfo"));
  try {
    return run_nvrtc(nvrtc, unit, Output::kCubin).code;
  } catch (const CompileError&) {
    return std::nullopt;
  }
}

std::string assemble(const NvJitLink& linker, const Assembly& assembly) {
  const std::string library = assembly.library.empty() ? "" : file_identity(assembly.library);
  std::vector<std::string_view> inputs{kEncodingVersion, "assembly", linker.identity, assembly.ptx, library};
  inputs.insert(inputs.end(), assembly.options.begin(), assembly.options.end());
  const std::string key = CompileCache::key_for(inputs);

  const CompileCache cache = CompileCache::for_this_user();
  if (auto cached = cache.load(key)) {
    return *std::move(cached);
  }
  std::string cubin;
  run_on_compiler_thread(assembly.name, [&] { cubin = Link(linker, assembly).run(); });
  cache.store(key, cubin);
  return cubin;
}

}  // namespace belay::compiler
