// The fake driver's modules and kernels. Everything here needs the lock that call() takes.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <list>
#include <memory>
#include <string>

#include "backends/cuda/fake/machine.h"
#include "core/command.h"

namespace belay::fake {

struct Code;

class Function {
 public:
  Function(std::shared_ptr<const Code> code, std::string symbol);

  [[nodiscard]] uint64_t max_threads() const;
  [[nodiscard]] uint64_t static_shared_bytes() const;
  [[nodiscard]] uint64_t blocks_per_multiprocessor(uint64_t threads, uint64_t shared_bytes) const;

  void allow_shared_bytes(uint64_t bytes);

  // The task has its own copy of the parameters.
  [[nodiscard]] Task launch(const Grid& grid, void* const* parameters) const;

 private:
  [[nodiscard]] uint32_t registers() const;

  std::shared_ptr<const Code> code_;  // null for a stand-in
  std::string symbol_;
  uint64_t most_dynamic_bytes_;
};

class Module : Immovable {
 public:
  struct Variable {
    uint64_t address;
    uint64_t bytes;
  };

  explicit Module(const char* cubin);
  ~Module();

  Function& function(const char* symbol) { return functions_.emplace_back(code_, symbol); }
  Variable variable(const char* symbol);

 private:
  std::shared_ptr<const Code> code_;
  std::list<Function> functions_;
  uint64_t variables_ = 0;  // the address of them all; 0 until it is needed
};

// What the first kernel that faulted did; null if none has. It is set once, so it needs no lock after the fault.
const char* why_lost();

uint64_t get_limit(CUlimit limit);
CUresult set_limit(CUlimit limit, uint64_t value);

}  // namespace belay::fake
