// A parsed PTX module. Every view points into the text that was parsed, which must outlive it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace belay::ptx {

// An index that refers to nothing.
inline constexpr uint32_t kNone = ~uint32_t{0};

enum class Space : uint8_t { kGeneric, kGlobal, kShared, kLocal, kConst, kParam, kRegister, kTexture };

struct Type {
  // kOpaque is a texture, sampler or surface reference.
  enum class Kind : uint8_t { kBits, kUnsigned, kSigned, kFloat, kPredicate, kOpaque };

  Kind kind = Kind::kBits;
  uint32_t bytes = 0;
};

// A variable, parameter or register. A struct is an array of .b8, and compilers declare signed integers and pointers
// as unsigned, or everything as bits.
struct Variable {
  std::string_view name;
  Space space = Space::kGlobal;
  Type type;           // of one element
  uint64_t bytes = 0;  // 0 for an array of unstated length, such as dynamic shared memory
  uint32_t alignment = 1;
  bool is_array = false;
  bool is_pointer = false;       // it has the .ptr attribute, which few compilers write
  bool is_external = false;      // .extern
  std::string_view initializer;  // what follows its "="
  std::string initial_text;      // an array of bytes' initial value, up to its first NUL
  uint32_t declared_at = 0;      // in a body: the number of statements before it
};

struct Operand {
  enum class Kind : uint8_t {
    kRegister,        // Function::variables[index]
    kVariable,        // Function::variables[index], plus `value`
    kModuleVariable,  // Module::variables[index], plus `value`
    kFunction,        // Module::functions[index]
    kName,            // a label, a prototype or a special register
    kInteger,         // `value`
    kAddress,         // [items[0] + value]
    kList,            // {items} or (items)
    kOther,           // `items` are the names that it mentions
  };

  Kind kind = Kind::kOther;
  uint32_t index = kNone;
  int64_t value = 0;
  std::string_view text;
  std::vector<Operand> items;
};

// Visits each operand, and then its items at any depth.
template <class Visit>
void for_each_operand(std::span<const Operand> operands, const Visit& visit) {
  for (const Operand& operand : operands) {
    visit(operand);
    for_each_operand(operand.items, visit);
  }
}

// Those that the operands mention, once for each mention.
std::vector<uint32_t> registers_in(std::span<const Operand> operands);

// A .loc directive.
struct Location {
  uint32_t file = 0;  // a key of Module::files
  uint32_t line = 0;
  uint32_t inlined_at = kNone;  // in Module::locations, and before this one
};

struct Statement {
  enum class Kind : uint8_t { kInstruction, kLabel, kOpenBlock, kCloseBlock };

  Kind kind = Kind::kInstruction;
  std::string_view text;                    // from its guard to its semicolon
  std::string_view name;                    // the label, or an opcode such as "ld"
  std::vector<std::string_view> modifiers;  // such as ".global" and ".f32"
  std::vector<Operand> operands;
  std::string_view guard;  // such as "%p1" or "!%p1"; empty if it always runs
  uint32_t guard_register = kNone;
  uint32_t location = kNone;
  uint32_t line = 0;  // of the PTX

  [[nodiscard]] bool has(std::string_view modifier) const;
};

struct Signature {
  std::vector<Variable> results;
  std::vector<Variable> parameters;

  // With its parentheses. Where there is no list, an empty view at the place for one.
  std::string_view parameter_list;
};

// A .callprototype, which describes an indirect call.
struct Prototype {
  std::string_view name;
  Signature signature;
  uint32_t declared_at = 0;
};

// A .branchtargets.
struct BranchTable {
  std::string_view name;
  std::vector<std::string_view> labels;
};

struct Function : Signature {
  std::string_view name;  // as the linker sees it, so mangled unless extern "C"
  bool is_kernel = false;
  uint64_t max_threads = 0;        // per block, from .maxntid or .reqntid; 0 if it has neither
  uint64_t min_blocks = 1;         // per multiprocessor, from .minnctapersm
  std::string_view max_registers;  // the number after .maxnreg, if any
  bool counts_clusters = false;    // .blocksareclusters: a launch's grid is of clusters, not of blocks
  uint32_t alias_of = kNone;       // from .alias

  std::vector<std::string_view> other_parameter_lists;  // of its forward declarations

  std::string_view text;  // from its .entry or .func to the end of its body, if it has one
  std::string_view body;  // with its braces; empty if the function is only declared
  std::vector<Statement> statements;
  std::vector<Prototype> prototypes;
  std::vector<BranchTable> branch_tables;

  // Its parameters, then its results, then what the body declares. A name that two blocks declare is here twice.
  std::vector<Variable> variables;

  [[nodiscard]] bool is_defined() const { return !body.empty(); }
};

struct Module {
  int version_major = 0;
  int version_minor = 0;
  std::string_view target;  // such as "sm_90a"
  int architecture = 0;     // 90 for that
  bool is_debug = false;
  int address_bits = 32;

  std::vector<Function> functions;  // kernels too, in the order of their first declaration
  std::vector<Variable> variables;  // at module scope, in every space; the compiler's own too, such as "$str"

  std::vector<uint32_t> functions_in_initializers;  // such as those of virtual tables
  std::map<uint32_t, std::string> files;
  std::vector<Location> locations;

  std::string_view version_text;  // such as "9.0"
  std::string_view header;        // from the start of the text to the end of .address_size
};

// Throws BELAY_ERROR_COMPILE, with the line, for text that is not PTX or is beyond ptx/limits.h. It checks the grammar
// only: whether an instruction exists is for the assembler to say.
Module parse(std::string_view text);

// For a modifier such as ".f32".
std::optional<Type> type_named(std::string_view modifier);

// For a modifier such as ".global" or ".shared::cta".
std::optional<Space> space_named(std::string_view modifier);

}  // namespace belay::ptx
