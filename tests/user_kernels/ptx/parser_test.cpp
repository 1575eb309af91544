#include <gtest/gtest.h>

#include <string>

#include "base/error.h"
#include "user_kernels/checks/support.h"
#include "user_kernels/ptx/limits.h"
#include "user_kernels/ptx/module.h"

namespace belay::test {
namespace {

std::string refusal_of(const std::string& text) {
  try {
    ptx::parse(text);
  } catch (const Error& error) {
    return error.code() == BELAY_ERROR_COMPILE ? error.what() : "another code";
  }
  return "accepted";
}

class PtxParser : public testing::Test {
 protected:
  const std::string text_ = read_file("fixture.ptx");
  const ptx::Module module_ = ptx::parse(text_);
  const ptx::Function& kernel_ = module_.functions.back();
};

TEST_F(PtxParser, ReadsTheHeader) {
  EXPECT_EQ(module_.version_major, 6);
  EXPECT_EQ(module_.target, "sm_52");
  EXPECT_EQ(module_.architecture, 52);
  EXPECT_EQ(module_.files.at(1), "forms.cu");
}

TEST_F(PtxParser, GivesEachParametersSizeAlignmentAndKind) {
  ASSERT_EQ(kernel_.parameters.size(), 3U);
  EXPECT_TRUE(kernel_.parameters[0].is_pointer);
  EXPECT_EQ(kernel_.parameters[0].alignment, 8U);
  EXPECT_EQ(kernel_.parameters[1].bytes, 16U);
  EXPECT_EQ(kernel_.parameters[2].type.kind, ptx::Type::Kind::kFloat);
  EXPECT_EQ(kernel_.max_threads, 128U);
}

TEST_F(PtxParser, SizesVariablesByTheirDimensionsOrInitialisers) {
  ASSERT_EQ(module_.variables.size(), 4U);
  EXPECT_EQ(module_.variables[0].bytes, 8U);
  EXPECT_EQ(module_.variables[1].initial_text, "hi");
  EXPECT_EQ(module_.variables[2].bytes, 48U);
  EXPECT_EQ(module_.variables[3].bytes, 0U);
}

TEST_F(PtxParser, ResolvesANameInItsOwnBlock) {
  const ptx::Operand& outer = kernel_.statements.at(4).operands.at(1);
  const ptx::Operand& inner = kernel_.statements.at(15).operands.at(1);
  EXPECT_EQ(outer.value, -8);
  EXPECT_EQ(outer.items.at(0).text, "%d2");
  EXPECT_EQ(inner.items.at(0).text, "%d2");
  EXPECT_NE(outer.items[0].index, inner.items[0].index);
}

TEST(PtxRefusal, NamesTheLineAndTheCause) {
  EXPECT_EQ(refusal_of("\n\nint main"), "line 3 of the PTX: expected '.version', but found 'int'");
  EXPECT_EQ(refusal_of(module_with("ld.u32 %r0, [%a;")), "line 12 of the PTX: expected ']', but found ';'");
  EXPECT_EQ(refusal_of(module_with("/* ")), "line 12 of the PTX: a comment is never closed");
}

TEST(PtxRefusal, NamesTheLimit) {
  const std::string nesting = "line 12 of the PTX: brackets may nest at most 64 deep";
  EXPECT_EQ(refusal_of(module_with(std::string(100'000, '{'))), nesting);
  EXPECT_EQ(refusal_of(module_with("mov.b64 " + std::string(100'000, '('))), nesting);
  EXPECT_EQ(refusal_of(std::string(limits::kPtxBytes + 1, ' ')),
            "the PTX has 67108865 bytes, but the limit is 67108864");
  EXPECT_EQ(refusal_of(module_with("", ".global .b8 huge[1099511627776][1099511627776];")),
            "line 4 of the PTX: expected an integer of at most 1, but found '1099511627776'");
}

}  // namespace
}  // namespace belay::test
