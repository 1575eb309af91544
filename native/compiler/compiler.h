// The one way to get device code: through NVRTC, nvJitLink and the disk cache, on a thread with a large stack. It needs
// no GPU. Everywhere, an `architecture` of 90 is sm_90, and code that does not compile throws a CompileError.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace belay::compiler {

struct Nvrtc;
struct NvJitLink;

// Belay's own kernels go straight to a cubin.

struct Program {
  std::string source;                // may include anything under kernels/
  std::vector<std::string> kernels;  // C++ names, such as "belay::copy_rows<unsigned>"
};

struct Binary {
  std::string cubin;
  std::vector<std::string> symbols;  // of the program's kernels, in their order
};

Binary compile(const Nvrtc& nvrtc, const Program& program, int architecture);

// Users' kernels take two steps, so that their PTX can be rewritten in between.

struct Header {
  std::string name;  // as it is included
  std::string text;
};

struct Unit {
  std::string name;  // for messages; it is not a place to look for headers
  std::string text;
  std::vector<Header> headers;
  std::vector<std::string> options;      // the architecture among them
  std::vector<std::string> expressions;  // each names a kernel or a variable, and instantiates it if need be

  // A digest of every file that the text might include. If those cannot be determined, there is none and the result is
  // not cached.
  std::optional<std::string> digest_of_files;

  // Asked after compiling: a result is not cached under a digest that may no longer describe it.
  std::function<bool()> files_are_unchanged;
};

struct Translation {
  std::string ptx;
  std::vector<std::string> symbols;  // of the unit's expressions, in their order
  std::string log;                   // warnings
};

Translation translate(const Nvrtc& nvrtc, const Unit& unit);

struct Assembly {
  std::string name;  // for messages
  std::string_view ptx;
  std::vector<std::string> options;  // nvJitLink's, the architecture among them
  std::filesystem::path library;     // a static one to link with; may be empty
};

// These give a cubin. The first assembles the PTX as a whole program, as nvcc does. It is empty if that fails, or the
// assembly needs a library or debug information.
//
// nvJitLink makes only relocatable code, which is slower: calls follow the full ABI, and shared arrays have no known
// alignment. But it takes everything, and its errors have the PTX's own line numbers.
std::optional<std::string> assemble_whole(const Nvrtc& nvrtc, const Assembly& assembly);
std::string assemble(const NvJitLink& linker, const Assembly& assembly);

}  // namespace belay::compiler
