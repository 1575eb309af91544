// What the rewriter knows about a module as a whole: who calls whom, and where its lines come from.
#pragma once

#include <string>
#include <vector>

#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/instructions.h"
#include "user_kernels/ptx/module.h"

namespace belay::checks {

struct Position {
  SourceLine source;
  bool is_in_toolkit = false;
};

class Program {
 public:
  struct Facts {
    std::vector<uint32_t> callees;  // every function that an indirect call may reach among them
    bool is_recursive = false;
    bool observes_other_threads = false;  // it, or anything that it reaches
  };

  explicit Program(const ptx::Module& module);

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] const Facts& facts(uint32_t function) const { return facts_[function]; }

  // The function itself first.
  [[nodiscard]] std::vector<uint32_t> reachable_from(uint32_t function) const;

  // What the call may reach, with aliases resolved.
  [[nodiscard]] std::vector<uint32_t> targets_of(const ptx::Function& caller, const Call& call) const;

  // The functions that a pointer may point to. Functions that can be called alike have the same shape.
  [[nodiscard]] const std::vector<uint32_t>& address_taken() const { return address_taken_; }
  [[nodiscard]] uint64_t shape_of(uint32_t function) const { return shapes_[function]; }
  [[nodiscard]] static uint64_t shape_of(const ptx::Signature& signature);

  // Whether calls pass it the hints of its pointers. They do not if it is recursive, since hints would use up the
  // stack, or if its address is taken, since every caller must agree on its parameters.
  [[nodiscard]] bool takes_hints(uint32_t function) const;

  // The signature that the operands of an indirect call imply.
  [[nodiscard]] static ptx::Signature signature_of(const ptx::Function& caller, const Call& call);

  [[nodiscard]] uint32_t resolve_alias(uint32_t function) const;
  [[nodiscard]] Position position_of(const ptx::Statement& statement) const;

  // Whether the module has memory whose bounds a lookup cannot know. The code that makes such memory is a gap, and
  // lookups then accept every address of that kind.
  [[nodiscard]] bool has_unknown_local() const { return has_unknown_local_; }
  [[nodiscard]] bool has_cluster_shared() const { return has_cluster_shared_; }

  [[nodiscard]] bool calls_malloc() const { return calls_malloc_; }
  [[nodiscard]] uint64_t largest_frame_bytes() const { return largest_frame_bytes_; }

 private:
  void survey(const ptx::Function& function);
  void connect(uint32_t function);

  const ptx::Module& module_;
  std::vector<Facts> facts_;
  std::vector<uint64_t> shapes_;
  std::vector<uint32_t> address_taken_;
  std::vector<bool> ends_function_;  // by location
  bool has_unknown_local_ = false;
  bool has_cluster_shared_ = false;
  bool calls_malloc_ = false;
  uint64_t largest_frame_bytes_ = 0;
};

// Its first statement that has a line of source, or else its first.
const ptx::Statement& first_located(const ptx::Function& function);

// A local variable that is declared after the first statement, and so too late to be linked into the list of frames.
bool is_late_local(const ptx::Variable& variable);

}  // namespace belay::checks
