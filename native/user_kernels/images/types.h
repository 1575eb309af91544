// Turns what symbols and PTX say of types into the Types of a signature.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "user_kernels/images/mangling.h"
#include "user_kernels/images/signature.h"

namespace belay::images {

// Any named type but CUDA's vectors comes out as a struct of unknown size, since a name tells no more.
Type type_of(const Term& term);

ElementType unsigned_of_width(uint64_t bytes);

// Whether a parameter of that type could take that many bytes.
bool can_have_size(const Type& type, uint64_t bytes);

// `parameters` have the sizes and kinds that the code declares. The symbol gives the name, and their types if it can.
KernelInfo kernel_from_symbol(std::string_view symbol, std::vector<Parameter> parameters);

}  // namespace belay::images
