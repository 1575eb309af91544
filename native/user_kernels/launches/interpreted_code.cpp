#include "user_kernels/launches/interpreted_code.h"

#include "base/error.h"
#include "core/work.h"
#include "user_kernels/launches/module.h"

namespace belay::launches {

InterpretedCode::InterpretedCode(const images::Image& image, bool checks_races)
    : image_(image), checks_races_(checks_races) {
  if (!image.ptx().empty()) {
    program_.emplace(image.ptx());
  }
}

const interpreter::Kernel* InterpretedCode::kernel(size_t index) const {
  return program_ ? &program_->kernel(image_.kernels()[index].symbol) : nullptr;
}

const interpreter::Program& InterpretedCode::program() const {
  if (!program_) {
    fail(BELAY_ERROR_UNAVAILABLE,
         "{} holds only a GPU's machine code, and the CPU runs kernels from PTX; load its source or the output of "
         "nvcc -ptx, or use a GPU",
         image_.name());
  }
  return *program_;
}

std::byte* InterpretedCode::variables(Stream& stream) const {
  const interpreter::Program& own = program();
  const std::lock_guard lock(mutex_);
  if (!variables_) {
    const auto memory = Allocation::on_device(stream, own.variable_bytes(), purposes::kModule);
    Work work(stream);
    work.zero(*memory, {0, memory->bytes()});
    work.add({}, commands::HostLoop{[&own, memory](ThreadPool&) { own.initialize(memory->address()); }});
    work.submit();
    variables_ = memory;
  }
  return variables_->address();
}

}  // namespace belay::launches
