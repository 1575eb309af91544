// Checks on the matrices that networks take.
#pragma once

#include <string_view>

#include "core/view.h"
#include "kernels/networks/any_elements.h"

namespace belay::networks {

// `name` is a plural, such as "the inputs". require_columns also refuses any number of columns but `expected`; its
// message says "`owner` has `expected` `noun`".
void require_f32(const View& matrix, std::string_view name);
void require_columns(const View& matrix, std::string_view name, uint64_t expected, std::string_view owner,
                     std::string_view noun);

void require_row_for_each(const View& targets, const View& inputs);

// The matrix itself, or a copy if its rows are not contiguous.
View with_contiguous_rows(Work& work, const View& matrix);

View new_floats(Work& work, uint64_t rows, uint64_t columns);

kernels::AnyElements any_elements(const View& matrix);

}  // namespace belay::networks
