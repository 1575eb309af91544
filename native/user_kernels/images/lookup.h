// Finds a kernel or a variable by the name that a person would write. Image::find_kernel states the rules.
#pragma once

#include <cstddef>
#include <string_view>

#include "user_kernels/images/contents.h"

namespace belay::images {

size_t look_up_kernel(const Contents& contents, std::string_view name);
size_t look_up_variable(const Contents& contents, std::string_view name);

}  // namespace belay::images
