// The element-wise functions, worked out in quadruple precision and then rounded.
#pragma once

#include <functional>
#include <string_view>

namespace belay::reference {

enum class Precision { kSingle, kDouble };

// Ignores the arguments that it does not need. The others must be numbers of its precision.
using Function = std::function<double(double a, double b, double c)>;

// By the operation's name in lower case, such as "less_equal". Throws if there is none.
Function function_named(std::string_view name, Precision precision);

}  // namespace belay::reference
