// What the threads of a warp or of a block do together.
#include <algorithm>
#include <bit>

#include "user_kernels/interpreter/instructions/accesses.h"

namespace belay::interpreter {
namespace {

// What a lane gets from a collective: a value, and a predicate.
struct Answer {
  uint64_t value;
  bool predicate = false;
};

void emit_active_lanes(Lowering& in, Row target) {
  in.emit([=](Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](uint32_t lane) { warp.write(target).at[lane] = lanes; });
  });
}

// The mask is the last operand. Before sm_70 there was none, and whichever lanes were there took part.
Row take_members(Lowering& in) {
  if (in.accept(".sync")) {
    return in.input(in.operand_count() - 1, kU32);
  }
  const Row active = in.temporary();
  emit_active_lanes(in, active);
  return active;
}

void emit_collective(Lowering& in, Row offered, std::function<Answer(const Warp&, uint32_t lane)> answer_for) {
  const Row members = take_members(in);
  const std::vector<Row> targets = in.output_pair(0);
  const auto effect = [=, answer_for = std::move(answer_for)](Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](uint32_t lane) {
      const Answer answer = answer_for(warp, lane);
      warp.write(targets.back()).at[lane] = answer.predicate ? 1 : 0;
      warp.write(targets.front()).at[lane] = answer.value;
    });
  };
  in.emit({.kind = Instruction::Kind::kCollective, .sources = {members, offered}, .effect = effect});
}

// Those of the lane's members whose offer passes the test.
template <class Test>
Mask members_where(const Warp& warp, uint32_t lane, const Test& test) {
  Mask passed = 0;
  for_each_lane(warp.members(lane), [&](uint32_t other) { passed |= Mask{test(warp.offered(other))} << other; });
  return passed;
}

void lower_shuffle(Lowering& in) {
  const std::string_view mode = in.take(".up .down .bfly .idx");
  Lowering::require(!mode.empty());
  const std::vector<Row> rows = in.sources(std::array{in.type(), kU32, kU32});
  emit_collective(in, rows[0], [mode = mode[1], b = rows[1], c = rows[2]](const Warp& warp, uint32_t lane) {
    const auto own = static_cast<int>(lane);
    const auto distance = static_cast<int>(warp.read(b).at[lane] % kWarpSize);
    const auto segment = static_cast<int>((warp.read(c).at[lane] >> 8) % kWarpSize);
    const int limit = (own & segment) | (static_cast<int>(warp.read(c).at[lane] % kWarpSize) & ~segment);
    int source = (own & segment) | (distance & ~segment);
    if (mode != 'i') {
      source = mode == 'b' ? own ^ distance : own + (mode == 'u' ? -distance : distance);
    }
    const bool is_inside = mode == 'u' ? source >= limit : source <= limit;
    const uint32_t chosen = is_inside ? static_cast<uint32_t>(source) : lane;
    // A lane that takes no part has no value. A GPU mostly gives 0, on which a kernel should not rely.
    const uint64_t absent = warp.block().races() == nullptr ? 0 : 0x01010101 * static_cast<uint64_t>(kUndefinedByte);
    return Answer{has_lane(warp.members(lane), chosen) ? warp.offered(chosen) : absent, is_inside};
  });
}

void lower_vote(Lowering& in) {
  const std::string_view mode = in.take(".all .any .uni .ballot");
  Lowering::require(!mode.empty());
  in.type();
  emit_collective(in, in.input(1, kPredicate), [mode](const Warp& warp, uint32_t lane) {
    const Mask ayes = members_where(warp, lane, [](uint64_t vote) { return vote % 2 != 0; });
    if (mode == ".ballot") {
      return Answer{ayes};
    }
    return Answer{mode == ".any" ? ayes != 0 : ayes == warp.members(lane) || (mode == ".uni" && ayes == 0)};
  });
}

void lower_match(Lowering& in) {
  const bool needs_all = in.take(".any .all") == ".all";
  const Scalar& type = in.type();
  emit_collective(in, in.input(1, type), [=](const Warp& warp, uint32_t lane) {
    const Mask alike =
        members_where(warp, lane, [&](uint64_t value) { return type.extend(value ^ warp.offered(lane)) == 0; });
    const bool are_all_alike = alike == warp.members(lane);
    return Answer{needs_all && !are_all_alike ? 0 : alike, are_all_alike};
  });
}

void lower_reduce(Lowering& in) {
  const std::string_view operation = in.take(".add .min .max .and .or .xor");
  const Scalar& type = in.type();
  Lowering::require(!operation.empty() && type.format == nullptr);
  const Formula combine = update_of(operation, type);
  emit_collective(in, in.input(1, type), [combine](const Warp& warp, uint32_t lane) {
    uint64_t result = warp.offered(lane);
    for_each_lane(warp.members(lane) & ~(Mask{1} << lane),
                  [&](uint32_t other) { result = combine(result, warp.offered(other), 0, 0); });
    return Answer{result};
  });
}

void lower_elect(Lowering& in) {
  emit_collective(in, {}, [](const Warp& warp, uint32_t lane) {
    const uint32_t leader = first_lane(warp.members(lane));
    return Answer{leader, leader == lane};
  });
}

// What a barrier with a vote gives each thread.
Effect vote_effect(Lowering& in) {
  const std::string_view mode = in.take(".popc .and .or");
  Lowering::require(!mode.empty());
  in.type();
  return [mode, target = in.output(0)](Warp& warp, Mask lanes) {
    const Block& block = warp.block();
    const uint32_t all_or_any = (mode == ".and" ? block.votes() == block.voters() : block.votes() != 0) ? 1 : 0;
    const uint32_t result = mode == ".popc" ? block.votes() : all_or_any;
    for_each_lane(lanes, [&](uint32_t lane) { warp.write(target).at[lane] = result; });
  };
}

// bar{.sync|.arrive} barrier{, threads}, or bar.red result, barrier{, threads}, vote
void lower_barrier(Lowering& in) {
  if (in.accept(".warp")) {
    in.emit({.kind = Instruction::Kind::kCollective, .sources = {take_members(in)}});
    return;
  }
  in.accept(".cta");
  const bool is_aligned = in.accept(".aligned") || in.name() == "bar";
  const std::string_view mode = in.take(".sync .arrive .red");
  Lowering::require(!mode.empty());
  const size_t first = mode == ".red" ? 1 : 0;
  const Row barrier = in.input(first, kU32);
  const Row threads = in.operand_count() > 2 * first + 1 ? in.input(first + 1, kU32) : Row{};
  const Row vote = mode == ".red" ? in.input(in.operand_count() - 1, kPredicate) : Row{};
  // Only barrier 0, that of __syncthreads, must be reached through one instruction. Warp-specialised code reaches the
  // other barriers from different places.
  const bool is_the_first = barrier.bank == Row::kConstant && barrier.index == 0;
  Instruction& emitted = in.emit({.kind = mode == ".arrive" ? Instruction::Kind::kArrival : Instruction::Kind::kBarrier,
                                  .is_aligned = is_aligned && is_the_first,
                                  .sources = {barrier, threads, vote}});
  if (mode == ".red") {
    emitted.effect = vote_effect(in);
  }
}

void lower_active_mask(Lowering& in) {
  in.type();
  emit_active_lanes(in, in.output(0));
}

constexpr Opcode kCollectiveOpcodes[] = {
    {"shfl", lower_shuffle},           {"vote", lower_vote},   {"match", lower_match},
    {"redux", lower_reduce},           {"elect", lower_elect}, {"bar barrier", lower_barrier},
    {"activemask", lower_active_mask},
};

}  // namespace

std::span<const Opcode> collective_opcodes() { return kCollectiveOpcodes; }

}  // namespace belay::interpreter
