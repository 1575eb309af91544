#include "support.h"

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace belay::images {

namespace fs = std::filesystem;

void ModuleTest::SetUp() {
  std::string pattern = fs::temp_directory_path() / "belay-modules-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
  setenv("BELAY_CACHE_DIR", (folder_ / "cache").c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs
}

void ModuleTest::TearDown() { fs::remove_all(folder_); }

void ModuleTest::write(const std::string& name, std::string_view text) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name) << text;
}

size_t ModuleTest::cache_entries() const {
  std::error_code absent;
  return static_cast<size_t>(std::distance(fs::directory_iterator(folder_ / "cache", absent), {}));
}

Source source_of(std::string text) {
  Source source;
  source.text = std::move(text);
  return source;
}

std::shared_ptr<const Image> compile(const Source& source) { return Image::from_source(source, kHopper); }
std::shared_ptr<const Image> compile(std::string text) { return compile(source_of(std::move(text))); }

std::string fixture(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(fs::path(BELAY_FIXTURES) / name, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string summary(const Type& type) {
  constexpr std::array kKinds{"", "bool ", "enum ", "", "void", "struct", "function", "integer ", "unknown"};
  std::string text;
  for (uint32_t level = 0; level < type.pointer_depth; ++level) {
    text += type.is_const.at(level) ? "const* " : "* ";
  }
  text += kKinds.at(static_cast<size_t>(type.kind));
  text += type.element ? type.element->name() : "";
  text += type.kind == TypeKind::kVector ? format_text("x{}", type.lanes) : "";
  return format_text("{} {}", text, type.innermost_bytes);
}

std::string summaries(const Image& image, std::string_view kernel) {
  std::string text;
  for (const Parameter& parameter : image.kernels()[image.find_kernel(kernel)].parameters) {
    text += (text.empty() ? "" : "; ") + summary(parameter.type);
  }
  return text;
}

std::string signature(const Image& image, std::string_view kernel) {
  return describe(image.kernels()[image.find_kernel(kernel)]);
}

testing::AssertionResult contains(std::string_view text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (text.find(part) == std::string_view::npos) {
      return testing::AssertionFailure() << "\"" << part << "\" is not in: " << text;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult fails(belay_error_code code, std::initializer_list<std::string_view> parts,
                               const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() != code) {
      return testing::AssertionFailure() << "the code is " << error.code() << ": " << error.what();
    }
    return contains(error.what(), parts);
  }
  return testing::AssertionFailure() << "it succeeded";
}

compiler::CompileError compile_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const compiler::CompileError& error) {
    return error;
  }
  throw std::logic_error("it compiled");
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) {
    all += text;
  }
  return all;
}

}  // namespace belay::images
