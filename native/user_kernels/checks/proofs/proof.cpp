#include "user_kernels/checks/proofs/proof.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "user_kernels/checks/proofs/walk.h"

namespace belay::proofs {
namespace {

constexpr size_t kMostRemembered = 4096;

// Proofs may take 1 / kShareOfTime of the elapsed time. Unused budget accumulates for at most kLongestSaving.
constexpr int kShareOfTime = 20;
constexpr std::chrono::milliseconds kLongestSaving{400};

constexpr int64_t kWidestAlignment = 32;  // that any access needs
constexpr int64_t kLanes = 32;

// For any input that is not of a parameter.
Given given_by_grid(const Input& input, const Grid& grid) {
  switch (input.kind) {
    case Input::Kind::kThread:
    case Input::Kind::kThreads:
      return {.value = grid.threads.at(input.index)};
    case Input::Kind::kBlock:
    case Input::Kind::kBlocks:
      return {.value = grid.blocks.at(input.index)};
    case Input::Kind::kVariable:
      return {Given::Kind::kArray, 0, static_cast<int64_t>(input.bytes == 0 ? grid.shared_bytes : input.bytes),
              std::clamp<int64_t>(input.alignment, 1, 1024)};
    default:
      return {.value = kLanes};
  }
}

Given given_by_region(const checks::Region& region, bool is_writable) {
  return {is_writable ? Given::Kind::kArray : Given::Kind::kReadOnlyArray,
          static_cast<int64_t>(region.address % kWidestAlignment), static_cast<int64_t>(region.bytes),
          kWidestAlignment};
}

// A table counts as read-only, so that a kernel which changes one is not proved.
Given given_by_argument(const Input& input, bool is_table, std::span<void* const> parameters,
                        std::span<const checks::Region> regions) {
  for (const checks::Region& region : regions) {
    if (region.field == checks::ParameterField{input.index, input.offset} && !region.entry &&
        input.bytes == sizeof region.address && region.address != 0) {
      return given_by_region(region, region.writable && !is_table);
    }
  }
  Given given;
  std::memcpy(&given.value, static_cast<const std::byte*>(parameters[input.index]) + input.offset, input.bytes);
  return given;
}

// What all of a table's rows have in common. A number, which tells nothing, if some are null.
Given given_by_rows(const Input& input, std::span<const checks::Region> regions) {
  Given rows{Given::Kind::kArray, 0, INT64_MAX, kWidestAlignment};
  uint64_t entries = 0;
  uint64_t table_bytes = 0;
  for (const checks::Region& region : regions) {
    if (region.field.parameter == input.index && !region.entry) {
      table_bytes = region.bytes;
    } else if (region.field.parameter == input.index && region.address != 0) {
      const Given row = given_by_region(region, region.writable);
      rows = {std::max(rows.kind, row.kind), 0, std::min(rows.bytes, row.bytes), std::gcd(rows.alignment, row.value)};
      ++entries;
    }
  }
  return entries != 0 && entries * sizeof(uint64_t) == table_bytes ? rows : Given{};
}

// ---- Picking the accesses

// Sample launches, in which no array is too short. An access that is unbounded even in these will never be proved.
constexpr Grid kSampleGrid{{3, 3, 3}, {1024, 32, 4}, 48 * kKiB, false};
constexpr Range kSampleOffsets{-(Wide{1} << 30), Wide{1} << 30};
constexpr int64_t kSampleArrayBytes = 64 * kKiB;  // for an address that depends on memory

template <class Visit>
void for_each_step(const Outline& outline, const Visit& visit) {
  for (const Block& block : outline.blocks) {
    std::ranges::for_each(block.steps, visit);
  }
}

// PTX declares pointers and 64-bit integers alike, so only their use tells them apart. By input.
std::vector<bool> find_pointers(const Outline& outline) {
  std::vector<uint32_t> copied(outline.bits.size(), kNone);  // by slot: the input that it is a copy of
  std::vector<bool> is_converted(outline.inputs.size());
  std::vector<bool> is_calculated_with(outline.inputs.size());
  for_each_step(outline, [&](const Step& step) {
    const Operation operation = step.operation;
    if (operation == Operation::kInput) {
      copied[step.result] = step.index;
    }
    for (const Source& source : step.sources) {
      const uint32_t input = source.slot == kNone ? kNone : copied[source.slot];
      if (input == kNone) {
        continue;
      }
      if (operation == Operation::kMove || (operation == Operation::kExtend && step.format.bits == 64)) {
        copied[step.result] = input;
      } else if (operation == Operation::kFromGeneric || operation == Operation::kRow) {
        is_converted[input] = true;
      } else if (operation != Operation::kAdd && operation != Operation::kSelect && operation != Operation::kEqual) {
        is_calculated_with[input] = true;
      }
    }
  });
  std::vector<bool> is_pointer;
  is_pointer.reserve(outline.inputs.size());
  for (size_t input = 0; input < outline.inputs.size(); ++input) {
    is_pointer.push_back(outline.inputs[input].bytes == sizeof(uint64_t) &&
                         (is_converted[input] || !is_calculated_with[input]));
  }
  return is_pointer;
}

// By goal: whether its address is computed from something that the outline does not know.
std::vector<bool> find_data_dependence(const Outline& outline) {
  std::vector<bool> of_slots(outline.bits.size());
  std::vector<bool> of_goals(outline.goals.size());
  const auto depends = [&](const Source& source) { return source.slot != kNone && of_slots[source.slot]; };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for_each_step(outline, [&](const Step& step) {
      if (step.operation == Operation::kAccess) {
        of_goals[step.index] = depends(step.sources[0]);
      } else if (!of_slots[step.result] && step.operation != Operation::kRow &&
                 (step.operation == Operation::kAny || depends(step.sources[0]) || depends(step.sources[1]))) {
        of_slots[step.result] = has_grown = true;
      }
    });
  }
  return of_goals;
}

// Round sizes suit loops that need multiples, odd ones reach the remainder loops, and small ones suit shifts.
enum class Sizes : uint8_t { kRound, kOdd, kSmall };

std::vector<Given> sample_givens(const Outline& outline, Sizes sizes) {
  const std::vector<bool> is_pointer = find_pointers(outline);
  std::vector<Given> givens;
  for (const Input& input : outline.inputs) {
    if (input.kind < Input::Kind::kParameter) {
      givens.push_back(given_by_grid(input, kSampleGrid));
    } else if (input.kind == Input::Kind::kRow || is_pointer[givens.size()]) {
      const bool is_table = input.kind == Input::Kind::kParameter && outline.tables.contains(input.index);
      givens.push_back(
          {is_table ? Given::Kind::kReadOnlyArray : Given::Kind::kArray, 0, kSampleArrayBytes, kWidestAlignment});
    } else {
      const uint32_t odd = 119 - 8 * ((input.index + input.offset / 4) % 14);
      givens.push_back({.value = sizes == Sizes::kOdd ? odd : (sizes == Sizes::kRound ? 64 : 7)});
    }
  }
  return givens;
}

// By goal.
std::vector<bool> find_provable(const Outline& outline) {
  const std::vector<bool> depends_on_data = find_data_dependence(outline);
  const auto allowed_offsets = [&](uint32_t goal, const Reach& reach) {
    return std::optional(depends_on_data[goal] ? Range{0, reach.bytes - outline.goals[goal].access.bytes}
                                               : kSampleOffsets);
  };
  std::set<AccessId> reached;
  std::set<AccessId> bounded;
  bool has_ended = false;
  for (const Sizes sizes : {Sizes::kRound, Sizes::kOdd, Sizes::kSmall}) {
    const std::optional<std::vector<GoalResult>> results =
        walk(outline, sample_givens(outline, sizes), allowed_offsets);
    if (!results) {
      continue;
    }
    has_ended = true;
    std::map<AccessId, bool> is_bounded;
    for (const GoalResult& result : *results) {
      is_bounded.emplace(outline.goals[result.goal].id, true).first->second &= result.is_allowed;
    }
    for (const auto& [id, always] : is_bounded) {
      reached.insert(id);
      if (always) {
        bounded.insert(id);
      }
    }
  }
  for (size_t goal = 0; goal < outline.goals.size(); ++goal) {
    if (depends_on_data[goal]) {
      reached.insert(outline.goals[goal].id);  // so that it is not picked merely because no sample reached it
    }
  }
  std::vector<bool> is_provable;
  is_provable.reserve(outline.goals.size());
  for (const Goal& goal : outline.goals) {
    is_provable.push_back(bounded.contains(goal.id) || (has_ended && !reached.contains(goal.id)));
  }
  return is_provable;
}

// The bounds of a table's rows can be trusted only if every store that may write to a table is proved not to.
bool keeps_tables(const Outline& outline, const std::vector<bool>& is_provable) {
  for (size_t goal = 0; goal < outline.goals.size() && !outline.tables.empty(); ++goal) {
    if (!is_provable[goal] && outline.goals[goal].may_write_table) {
      return false;
    }
  }
  return true;
}

Proof::Prepared prepare_outline(const std::optional<Outline>& whole) {
  const std::optional<Outline> all_goals =
      whole ? sliced(*whole, std::vector(whole->goals.size(), true)) : std::nullopt;
  const std::vector<bool> is_provable = all_goals ? find_provable(*all_goals) : std::vector<bool>{};
  const bool is_useful = whole && std::ranges::count(is_provable, true) > 0 && keeps_tables(*whole, is_provable);
  std::optional<Outline> needed = is_useful ? sliced(*whole, is_provable) : std::nullopt;
  if (!needed) {
    return {};
  }
  Proof::Prepared prepared{nullptr, {}, needed->inlined};
  for (size_t goal = 0; goal < is_provable.size(); ++goal) {
    if (is_provable[goal]) {
      prepared.settled.insert(needed->goals[goal].id);
    }
  }
  prepared.proof = std::make_shared<Proof>(*std::move(needed));
  return prepared;
}

}  // namespace

Proof::Prepared Proof::prepare(const checks::Program& program, uint32_t kernel, const checks::Options& options) {
  std::set<uint32_t> tables;
  for (const auto& [symbol, parameter] : options.tables) {
    if (symbol == program.module().functions[kernel].name) {
      tables.insert(parameter);
    }
  }
  if (!tables.empty()) {
    Prepared prepared = prepare_outline(outline_of(program, kernel, options.architecture, std::move(tables)));
    const auto is_seen = [&](uint32_t function) {
      return function == kernel || prepared.functions.contains(function) ||
             !program.module().functions[function].is_defined();
    };
    if (prepared.proof && std::ranges::all_of(program.reachable_from(kernel), is_seen)) {
      return prepared;
    }
  }
  return prepare_outline(outline_of(program, kernel, options.architecture, {}));
}

std::vector<Given> Proof::givens_of(const Grid& grid, std::span<void* const> parameters,
                                    std::span<const checks::Region> regions) const {
  std::vector<Given> givens;
  givens.reserve(outline_.inputs.size());
  for (const Input& input : outline_.inputs) {
    if (input.kind == Input::Kind::kParameter) {
      givens.push_back(given_by_argument(input, outline_.tables.contains(input.index), parameters, regions));
    } else {
      givens.push_back(input.kind == Input::Kind::kRow ? given_by_rows(input, regions) : given_by_grid(input, grid));
    }
  }
  return givens;
}

bool Proof::holds_for(const Grid& grid, std::span<void* const> parameters,
                      std::span<const checks::Region> regions) const {
  std::vector<Given> givens = givens_of(grid, parameters, regions);
  std::unique_lock lock(mutex_);
  if (const auto known = launches_.find(givens); known != launches_.end()) {
    return known->second;
  }
  const Clock::time_point start = Clock::now();
  if (start < paid_until_) {
    return false;
  }
  lock.unlock();
  const bool holds = holds_for(givens);
  lock.lock();
  paid_until_ = std::max(paid_until_, start - kLongestSaving) + kShareOfTime * (Clock::now() - start);
  if (launches_.size() == kMostRemembered) {
    launches_.clear();
  }
  launches_.emplace(std::move(givens), holds);
  return holds;
}

bool Proof::holds_for(std::span<const Given> givens) const {
  const auto allowed_offsets = [&](uint32_t goal, const Reach& reach) {
    return reach.is_aligned ? std::optional(Range{0, reach.bytes - outline_.goals[goal].access.bytes}) : std::nullopt;
  };
  const std::optional<std::vector<GoalResult>> results = walk(outline_, givens, allowed_offsets);
  return results && std::ranges::all_of(*results, &GoalResult::is_allowed);
}

}  // namespace belay::proofs
