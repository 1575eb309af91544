#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "compiler/compile_error.h"
#include "user_kernels/images/image.h"

namespace belay::images {

inline constexpr Target kHopper{90, 0};

// Each test has a folder and a compile cache of its own.
class ModuleTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] size_t cache_entries() const;

 private:
  std::filesystem::path folder_;
};

Source source_of(std::string text);
std::shared_ptr<const Image> compile(const Source& source);
std::shared_ptr<const Image> compile(std::string text);

// One of the files that CMakeLists.txt makes from fixture.ptx.
std::string fixture(const std::string& name);

// Such as "const* f32x4 16" for a pointer to const float4: the levels, the kind or element, and the innermost size.
std::string summary(const Type& type);

// One for each parameter, with "; " between them.
std::string summaries(const Image& image, std::string_view kernel);

std::string signature(const Image& image, std::string_view kernel);

testing::AssertionResult contains(std::string_view text, std::initializer_list<std::string_view> parts);
testing::AssertionResult fails(belay_error_code code, std::initializer_list<std::string_view> parts,
                               const std::function<void()>& action);

// Throws if the action throws anything else, or nothing.
compiler::CompileError compile_error_of(const std::function<void()>& action);

std::string repeated(std::string_view text, size_t count);

}  // namespace belay::images
