// Turns what symbols and PTX say of types into the Types of a signature.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "system/host.h"
#include "user_kernels/images/mangling.h"
#include "user_kernels/images/signature.h"

namespace belay::images {

// Whose sizes `long` and `wchar_t` have. A mangled name does not say, and device code follows the host that compiles
// it.
enum class DataModel : uint8_t { kLinux, kWindows };

inline constexpr DataModel kOwnDataModel = system::kIsWindows ? DataModel::kWindows : DataModel::kLinux;

// Any named type but CUDA's vectors comes out as a struct of unknown size, since a name tells no more.
Type type_of(const Term& term, DataModel model = kOwnDataModel);

ElementType unsigned_of_width(uint64_t bytes);

// Whether a parameter of that type could take that many bytes.
bool can_have_size(const Type& type, uint64_t bytes);

// `parameters` have the sizes and kinds that the code declares. The symbol gives the name, and their types if it can.
// A `long` there is Linux's, which is how int64_t and size_t are mangled, unless the sizes show otherwise.
KernelInfo kernel_from_symbol(std::string_view symbol, std::vector<Parameter> parameters);

}  // namespace belay::images
