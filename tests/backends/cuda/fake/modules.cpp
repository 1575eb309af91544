#include "backends/cuda/fake/modules.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "backends/cuda/fake/compilers.h"
#include "backends/cuda/fake/machine.h"
#include "backends/cuda/fake/misuse.h"
#include "backends/cuda/fake/stand_ins.h"
#include "base/text.h"
#include "user_kernels/images/cubin.h"
#include "user_kernels/interpreter/heap.h"
#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/interpreter/program.h"
#include "user_kernels/launches/grid.h"

namespace belay::fake {

struct Code {
  explicit Code(const char* cubin)
      : ptx(cubin + bytes_before_ptx(cubin)),
        program(ptx, interpreter::SharedLayout::kPacked),
        registers(images::read_cubin({cubin, bytes_before_ptx(cubin)}).registers) {}

  std::string ptx;
  interpreter::Program program;
  decltype(images::CubinContents::registers) registers;
  std::shared_ptr<std::byte> variables;
};

namespace {

constexpr uint64_t kSharedBytesWithoutAsking = 48 * kKiB;
constexpr uint64_t kStandInVariableBytes = 256;
constexpr uint64_t kMultiprocessorRegisters = 65'536;
constexpr double kInstructionsPerCycle = 4;  // of a multiprocessor, each for a whole warp
constexpr double kWatchdogSeconds = 2;

// As on a GPU, a kernel can reach every allocation.
std::vector<checks::Region> all_memory() {
  std::vector<checks::Region> regions;
  for (const auto& [address, block] : machine().memory().blocks()) {
    regions.push_back({address, block->bytes.size(), true, {}, {}});
  }
  return regions;
}

std::string& reason_for_loss() {
  static auto* const reason = new std::string;
  return *reason;
}

void lose_device(CUresult result, const std::string& symbol, const std::string& why) {
  if (reason_for_loss().empty()) {
    reason_for_loss() = symbol + ": " + why;
    note_fault(result);
  }
}

void run(const Code& code, const std::string& symbol, const Grid& grid, std::vector<std::vector<std::byte>> parameters,
         const Card& card) {
  const interpreter::Kernel& kernel = code.program.kernel(symbol);
  if (kernel.allocates) {
    interpreter::Heap::instance().prepare();
  }
  std::vector<void*> addresses(parameters.size());
  std::ranges::transform(parameters, addresses.begin(), [](std::vector<std::byte>& own) { return own.data(); });
  ThreadPool threads(1);
  const auto [fault, instructions] =
      interpreter::run({kernel, grid, addresses, all_memory(), code.variables.get(), false}, threads);

  const auto busy =
      static_cast<double>(std::min<uint64_t>(grid.block_count(), static_cast<uint64_t>(card.multiprocessors)));
  const double seconds =
      static_cast<double>(instructions) / (kInstructionsPerCycle * busy * 1e3 * card.clock_kilohertz);
  machine().spend(seconds);
  if (fault) {
    lose_device(CUDA_ERROR_ILLEGAL_ADDRESS, symbol,
                format_text("fault {} at line {} of {}, address {:#x}", static_cast<int>(fault->kind),
                            fault->site.source.line, fault->site.source.file, fault->address));
  } else if (card.has_watchdog && seconds > kWatchdogSeconds) {
    lose_device(CUDA_ERROR_LAUNCH_TIMEOUT, symbol, format_text("it took {} s", seconds));
  }
}

uint64_t& stack_bytes() {
  static uint64_t bytes = kKiB;
  return bytes;
}

uint64_t& heap_bytes() {
  static uint64_t bytes = 8 * kMiB;
  return bytes;
}

}  // namespace

Function::Function(std::shared_ptr<const Code> code, std::string symbol)
    : code_(std::move(code)),
      symbol_(std::move(symbol)),
      most_dynamic_bytes_(kSharedBytesWithoutAsking - static_shared_bytes()) {}

uint32_t Function::registers() const { return code_ ? code_->registers.at(symbol_) : 32; }

uint64_t Function::max_threads() const {
  const uint64_t bound = code_ ? code_->program.kernel(symbol_).max_threads : 0;
  return std::min<uint64_t>(launches::largest_block(registers()), bound == 0 ? UINT64_MAX : bound);
}

uint64_t Function::static_shared_bytes() const {
  return code_ ? code_->program.kernel(symbol_).static_shared_bytes : 0;
}

uint64_t Function::blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes) const {
  const Card& card = current_card();
  const uint64_t lanes = round_up(threads, interpreter::kWarpSize);
  return std::min({card.resident_blocks, card.resident_threads / lanes,
                   kMultiprocessorRegisters / (lanes * round_up(std::max(registers(), 1U), 8)),
                   card.shared_bytes / std::max<uint64_t>(static_shared_bytes() + shared_bytes, 1)});
}

void Function::allow_shared_bytes(uint64_t bytes) {
  require(static_shared_bytes() + bytes <= current_card().shared_bytes, "more shared memory than the card has");
  most_dynamic_bytes_ = bytes;
}

Task Function::launch(const Grid& grid, void* const* parameters) const {
  const Card& card = current_card();
  require(grid.block_count() > 0 && grid.block_threads() > 0, "an empty launch");
  require(grid.block_threads() <= max_threads() && grid.shared_bytes <= most_dynamic_bytes_,
          "a block that is too large");
  require(
      !grid.is_cooperative || grid.block_count() <= blocks_per_multiprocessor(grid.block_threads(), grid.shared_bytes) *
                                                        static_cast<uint64_t>(card.multiprocessors),
      "a cooperative grid that does not fit");
  if (!code_) {
    require(!simulated_card(), "a cubin that carries no PTX");
    return [symbol = symbol_, enqueue = stand_in(symbol_, parameters[0])](CUstream stream) {
      note_launch(symbol);
      enqueue(stream);
    };
  }

  const interpreter::Kernel& kernel = code_->program.kernel(symbol_);
  if (!kernel.gaps.empty()) {
    throw Misuse("the interpreter lacks " + kernel.gaps.front().what);
  }
  std::vector<std::vector<std::byte>> copies;
  for (const interpreter::Placement& parameter : kernel.parameters) {
    const auto* const first = static_cast<const std::byte*>(parameters[copies.size()]);
    copies.emplace_back(first, first + parameter.bytes);
  }
  return [=, code = code_, symbol = symbol_](CUstream stream) {
    note_launch(symbol);
    machine().enqueue(stream, symbol, {},
                      [=](const std::vector<std::byte*>&) { run(*code, symbol, grid, copies, card); });
  };
}

Module::Module(const char* cubin) {
  require(std::memcmp(cubin, images::elf::kMagic.data(), images::elf::kMagic.size()) == 0, "the image is not a cubin");
  if (bytes_before_ptx(cubin) == 0) {
    return;
  }
  const auto code = std::make_shared<Code>(cubin);
  if (const uint64_t bytes = code->program.variable_bytes(); bytes > 0) {
    variables_ = machine().allocate(Place::kDevice, bytes);
    require(variables_ != 0, "no room for a module's variables");
    code->variables = machine().memory().resolve({variables_, bytes});
    std::fill_n(code->variables.get(), bytes, std::byte{0});
    code->program.initialize(code->variables.get());
  }
  code_ = code;
}

Module::~Module() {
  if (variables_ != 0) {
    machine().free(Place::kDevice, variables_);
  }
}

// All of a stand-in's variables share their memory.
Module::Variable Module::variable(const char* symbol) {
  if (code_) {
    return {variables_ + code_->program.offset_of(symbol),
            std::ranges::find(code_->program.variables(), symbol, &interpreter::Placement::symbol)->bytes};
  }
  if (variables_ == 0) {
    variables_ = machine().allocate(Place::kDevice, kStandInVariableBytes);
  }
  return {variables_, kStandInVariableBytes};
}

const char* why_lost() { return reason_for_loss().empty() ? nullptr : reason_for_loss().c_str(); }

uint64_t get_limit(CUlimit limit) { return limit == CU_LIMIT_STACK_SIZE ? stack_bytes() : heap_bytes(); }

CUresult set_limit(CUlimit limit, uint64_t value) {
  if (limit == CU_LIMIT_STACK_SIZE) {
    stack_bytes() = value;
    return CUDA_SUCCESS;
  }
  heap_bytes() = interpreter::Heap::instance().resize(value);
  return heap_bytes() == value ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace belay::fake
