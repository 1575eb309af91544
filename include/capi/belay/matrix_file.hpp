// Matrices to and from NumPy's .npy files and safetensors files.
#ifndef BELAY_MATRIX_FILE_HPP
#define BELAY_MATRIX_FILE_HPP

#include <deque>
#include <filesystem>
#include <map>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "belay/matrix.hpp"
#include "belay/matrix_file.h"
#include "belay/texts.hpp"

namespace belay::inline v1 {

inline Matrix load_matrix(const Stream& stream, const std::filesystem::path& file) {
  return detail::make<Matrix>(belay_matrix_load, stream.raw(), detail::path_text(file).c_str(), nullptr);
}

inline Matrix load_matrix(const Stream& stream, const std::filesystem::path& file, const std::string& name) {
  return detail::make<Matrix>(belay_matrix_load, stream.raw(), detail::path_text(file).c_str(),
                              detail::terminated(name).c_str());
}

inline std::map<std::string, Matrix> load_matrices(const Stream& stream, const std::filesystem::path& file) {
  std::map<std::string, Matrix> all;
  const auto receive = [](void* user, const char* name, belay_matrix matrix) {
    try {
      Matrix& place = (*static_cast<std::map<std::string, Matrix>*>(user))[name];
      place = Matrix(matrix);
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  };
  check(belay_matrices_load(stream.raw(), detail::path_text(file).c_str(), receive, &all));
  return all;
}

inline void save_matrix(const std::filesystem::path& file, MatrixView source) {
  check(belay_matrix_save(source.raw(), detail::path_text(file).c_str()));
}

inline void save_matrices(const std::filesystem::path& file, List<std::pair<std::string, MatrixView>> sources) {
  std::deque<std::string> names;
  std::vector<belay_named_view> named;
  for (const auto& [name, view] : sources) {
    named.push_back({names.emplace_back(detail::terminated(name)).c_str(), view.raw()});
  }
  check(belay_matrices_save(named.data(), named.size(), detail::path_text(file).c_str()));
}

inline void save_matrix(const std::filesystem::path& file, const std::string& name, MatrixView source) {
  save_matrices(file, {{name, source}});
}

}  // namespace belay::inline v1

#endif
