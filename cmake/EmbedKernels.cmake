# A script: writes OUTPUT, the C++ definition of kernel_sources(), from FILES (relative to ROOT).
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${ROOT}/${name}" text)
  string(APPEND entries "    {\"${name}\", R\"belay_kernel(${text})belay_kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from kernels/.
#include \"compiler/kernel_sources.h\"

std::span<const belay::compiler::SourceFile> belay::compiler::kernel_sources() {
  static constexpr SourceFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
