// Training rows as text: numbers separated by white space, inputs then targets. Blank lines are skipped.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

// A mistake in the arguments or in a file.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Returns the numbers row by row, or throws an InputError that names the line and the cause.
std::vector<float> read_rows(const std::string& path, size_t inputs, size_t targets);
