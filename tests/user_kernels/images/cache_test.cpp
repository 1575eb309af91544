#include "support.h"

namespace belay::images {
namespace {

using Cache = ModuleTest;

namespace fs = std::filesystem;

constexpr const char* kKernel = "\nextern \"C\" __global__ void k(Real x) {}";

std::string type_in(const Source& source) { return compile(source)->kernels().at(0).parameters.at(0).type.text; }

TEST_F(Cache, SparesASecondCompilation) {
  const Source source = source_of("__global__ void k(int* p) { int unused; *p = 1; }");
  const auto first = compile(source);
  const std::string cubin = first->unchecked().bytes;
  ASSERT_EQ(cache_entries(), 3);

  // Storing replaces a file, which would leave these links with the only name of the old one.
  for (const auto& entry : fs::directory_iterator(folder() / "cache")) {
    fs::create_hard_link(entry.path(), folder() / entry.path().filename());
  }
  const auto second = compile(source);
  EXPECT_EQ(second->unchecked().bytes, cubin);
  EXPECT_TRUE(contains(second->log(), {"kernel.cu(1)", "unused"}));
  for (const auto& entry : fs::directory_iterator(folder() / "cache")) {
    EXPECT_EQ(fs::hard_link_count(entry.path()), 2);
  }
}

TEST_F(Cache, SurvivesDamagedEntries) {
  const Source source = source_of(std::string("typedef int Real;") + kKernel);
  compile(source);
  for (const auto& entry : fs::directory_iterator(folder() / "cache")) {
    fs::resize_file(entry.path(), entry.file_size() / 2);
  }
  EXPECT_EQ(type_in(source), "int");
}

TEST_F(Cache, NoticesDefinesAndHeadersInMemory) {
  Source source = source_of(std::string("#include \"real.h\"") + kKernel);
  source.headers = {{"real.h", "typedef TYPE Real;"}};
  source.defines = {"TYPE=int"};
  EXPECT_EQ(type_in(source), "int");
  source.defines = {"TYPE=char"};
  EXPECT_EQ(type_in(source), "char");
  source.headers[0].text = "typedef TYPE* Real;";
  EXPECT_EQ(type_in(source), "char*");
}

TEST_F(Cache, NoticesAnEditedFileHoweverItIsIncluded) {
  const std::string file = folder() / "lib/real.h";
  write("lib/outer.h", "#include \"../lib/real.h\"\n");
  for (const std::string& directive : std::vector<std::string>{
           "#include <lib/real.h>", "#include \"lib/outer.h\"", "#include \"memory.h\"", "#include \"" + file + "\"",
           "# /**/ inc\\\nlude /**/ <lib/real.h>", "#define NAME <lib/real.h>\n#include NAME", ""}) {
    Source source = source_of(directive + kKernel);
    source.headers = {{"memory.h", "#include <lib/real.h>\n"}};
    source.options = {"-I" + folder().string()};
    if (directive.empty()) {
      source.options.emplace_back("--pre-include=lib/real.h");
    }
    write("lib/real.h", "typedef long Real;");
    const auto written = fs::last_write_time(file);
    EXPECT_EQ(type_in(source), "long") << directive;
    write("lib/real.h", "typedef char Real;");
    fs::last_write_time(file, written);  // and its size is the same
    EXPECT_EQ(type_in(source), "char") << directive;
  }
}

TEST_F(Cache, NoticesAFileThatAppears) {
  write("second/real.h", "#if __has_include(<extra.h>)\ntypedef char Real;\n#else\ntypedef int Real;\n#endif\n");
  Source source = source_of(std::string("#include <real.h>") + kKernel);
  source.include_folders = {folder() / "first", folder() / "second"};
  EXPECT_EQ(type_in(source), "int");
  write("second/extra.h", "");
  EXPECT_EQ(type_in(source), "char");
  write("first/real.h", "typedef float Real;");
  EXPECT_EQ(type_in(source), "float");
}

}  // namespace
}  // namespace belay::images
