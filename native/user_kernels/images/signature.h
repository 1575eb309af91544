// What is known of a module's kernels and variables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/element_type.h"

namespace belay::images {

// What is left of a type once its pointers, array extents and qualifiers are taken off.
enum class TypeKind {
  kNumber,    // one of Belay's element types; char is i8
  kBool,      // its element is u8
  kEnum,      // its element is the underlying type
  kVector,    // CUDA's float4 and its like: `lanes` elements
  kVoid,      // behind a pointer only
  kStruct,    // a struct, union or class, __half, __int128, or whatever else Belay cannot look into
  kFunction,  // behind a pointer only

  // Where there are only sizes and kinds:
  kInteger,  // an integer of either sign, a bool, an enum or, at 8 bytes, a pointer; its element is the unsigned type
  kUnknown,  // nothing but the size is known
};

struct Type {
  std::string text;  // "const float*"; with only sizes and kinds, PTX's ".u64" or "8 bytes"

  // 0 for a value, 1 for T*, 2 for T**. A reference counts as a pointer, and a pointer to an array as one to its
  // elements. For each level, `is_const` says whether what it points at is const: {false, true} for const T**.
  uint32_t pointer_depth = 0;
  std::vector<bool> is_const;

  // These describe the innermost type: the T of T**.
  TypeKind kind = TypeKind::kUnknown;
  std::optional<ElementType> element;  // empty for kVoid, kStruct, kFunction and kUnknown
  uint32_t lanes = 1;
  uint64_t innermost_bytes = 0;  // 0 where it is not known, as of an incomplete struct

  [[nodiscard]] bool is_pointer() const { return pointer_depth > 0; }
};

struct Parameter {
  std::string name;  // empty unless the source gives it beyond doubt
  Type type;
  uint32_t bytes = 0;      // of the parameter itself: 8 for a pointer
  uint32_t alignment = 0;  // in a cubin, the greatest that its offset and size allow
  uint32_t offset = 0;     // among the kernel's parameters
};

enum class SignatureOrigin {
  kCompiler,
  kMangledName,  // a pointer's struct has no size, and a named type passed by value has the kind that kSizes gives
  kSizes,        // PTX's .f types are kNumber, .u and .s kInteger, and arrays kStruct; the rest is kUnknown
};

struct KernelInfo {
  std::string name;    // "physics::step<float, 4>"; without anonymous namespaces
  std::string symbol;  // for cuModuleGetFunction
  SignatureOrigin origin = SignatureOrigin::kSizes;
  std::vector<Parameter> parameters;
  std::vector<std::string> requested_as;  // an instance's spellings in Source::instances
};

enum class MemorySpace { kGlobal, kConstant };

struct VariableInfo {
  std::string name;    // "physics::gravity"
  std::string symbol;  // for cuModuleGetGlobal
  MemorySpace space = MemorySpace::kGlobal;
  uint64_t bytes = 0;
  Type type;  // of an array, its text has the extents and the rest describes one element; kUnknown without source
};

// "scale(float* v, float k, int n)".
std::string describe(const KernelInfo& kernel);

// "float*, float, int".
std::string parameter_types(const KernelInfo& kernel);

}  // namespace belay::images
