// Loads, stores, copies and fences.
#include <algorithm>
#include <array>
#include <cstring>

#include "base/element_type.h"
#include "user_kernels/interpreter/instructions/accesses.h"

namespace belay::interpreter {
namespace {

using checks::Action;

// A compare-and-swap loop starts with a plain read of its word. That read is at worst stale, so it is not a race.
bool primes_an_atomic(const Lowering& in) {
  constexpr std::ptrdiff_t kReach = 64;
  const ptx::Statement& load = in.statement();
  const std::span later(&load, std::to_address(in.function().statements.end()));
  return std::any_of(
      later.begin(), later.begin() + std::min(kReach, std::ssize(later)), [&](const ptx::Statement& own) {
        return own.name == "atom" && own.operands.size() > 1 && own.operands[1].text == load.operands[1].text;
      });
}

template <class T>
Effect load_effect(const Access& access, Ordering ordering, Address address, std::vector<Row> targets) {
  const auto read = [](std::byte* place) {
    return static_cast<uint64_t>(word_at<T>(place).load(std::memory_order_relaxed));  // with its sign, if it has one
  };
  return [=, targets = std::move(targets)](Warp& warp, Mask lanes) {
    if (targets.size() == 1) {
      Lanes& target = warp.write(targets[0]);
      access_memory(warp, lanes, access, address,
                    [&target, read](uint32_t lane, std::byte* place) { target.at[lane] = read(place); });
    } else {
      access_memory(warp, lanes, access, address, [&](uint32_t lane, std::byte* place) {
        for (size_t index = 0; index < targets.size(); ++index) {
          warp.write(targets[index]).at[lane] = read(place + index * sizeof(T));
        }
      });
    }
    ordering.after(warp);
    if (ordering.is_strong) {
      warp.note_poll();
    }
  };
}

void lower_load(Lowering& in) {
  Ordering ordering = Ordering::take(in);
  // These go past the caches that are not coherent, and so serve as volatile reads.
  ordering.is_strong = in.accept(".cv") || ordering.is_strong;
  if (in.statement().has(".cg")) {
    in.emit([](Warp& warp, Mask) { warp.note_poll(); });
  }
  in.accept_hints();
  const Scalar& type = in.type();
  const std::vector<Row> targets = in.outputs(0);
  Lowering::require(targets.size() == take_vector_length(in));
  const Address address = in.address(1);
  Access access = access_of(Action::kRead, in.space(), type.bytes(), targets.size());
  access.is_strong = ordering.is_strong || primes_an_atomic(in);
  with_unsigned_of_width(type.bytes(), [&]<class T>(T) {
    using Signed = std::conditional_t<sizeof(T) < sizeof(uint64_t), std::make_signed_t<T>, T>;
    in.emit((type.is_signed ? load_effect<Signed> : load_effect<T>)(access, ordering, address, targets));
  });
}

template <class T>
Effect store_effect(const Access& access, Ordering ordering, Address address, std::vector<Row> sources) {
  return [=, sources = std::move(sources)](Warp& warp, Mask lanes) {
    ordering.before(warp, lanes);
    access_memory(warp, lanes, access, address, [&](uint32_t lane, std::byte* place) {
      for (const Row source : sources) {
        word_at<T>(place).store(static_cast<T>(warp.read(source).at[lane]), std::memory_order_relaxed);
        place += sizeof(T);
      }
    });
  };
}

void lower_store(Lowering& in) {
  const Ordering ordering = Ordering::take(in);
  in.accept_hints();
  const Scalar& type = in.type();
  const std::vector<Row> sources = in.inputs(1, type);
  Lowering::require(sources.size() == take_vector_length(in));
  const Address address = in.address(0);
  Access access = access_of(Action::kWrite, in.space(), type.bytes(), sources.size());
  access.is_strong = ordering.is_strong;
  with_unsigned_of_width(type.bytes(), [&]<class T>(T) {
    in.emit(store_effect<T>(access, ordering, address, sources)).is_store = access.space != ptx::Space::kLocal;
  });
}

// The part of the source that is not read counts as zeros.
Effect copy_effect(const Access& write, Address target, Address source, Row source_bytes) {
  return [=](Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](uint32_t lane) {
      std::array<std::byte, 16> bytes{};
      Access read = write;
      read.action = Action::kRead;
      read.space = ptx::Space::kGlobal;
      read.bytes = std::min(write.bytes, static_cast<uint32_t>(warp.read(source_bytes).at[lane]));
      const Mask own = Mask{1} << lane;
      access_memory(warp, read.bytes == 0 ? 0 : own, read, source,
                    [&](uint32_t, std::byte* place) { std::memcpy(bytes.data(), place, read.bytes); });
      access_memory(warp, own, write, target,
                    [&](uint32_t, std::byte* place) { std::memcpy(place, bytes.data(), write.bytes); });
    });
  };
}

// A copy is made at once, so there is nothing to commit or to wait for.
void lower_asynchronous_copy(Lowering& in) {
  Lowering::require(in.accept(".async"));
  if (in.accept(".mbarrier")) {
    lower_arrival_of_copies(in);
    return;
  }
  if (const std::string_view step = in.take(".commit_group .wait_group .wait_all"); !step.empty()) {
    if (step == ".wait_group") {
      in.operand(0);
    }
    return;
  }
  const size_t operands = in.operand_count() - (in.statement().has(".L2::cache_hint") ? 1 : 0);
  in.accept_hints();
  Lowering::require(in.space() == ptx::Space::kShared && in.space() == ptx::Space::kGlobal);
  const auto bytes = static_cast<uint64_t>(in.operand(2).value);
  Lowering::require(bytes == 4 || bytes == 8 || bytes == 16);
  Row source_bytes = operands > 3 ? in.input(3, kU32) : in.constant(bytes);
  if (operands > 3 && in.operand(3).kind != ptx::Operand::Kind::kInteger &&
      (in.operand(3).kind != ptx::Operand::Kind::kRegister ||
       in.function().variables[in.operand(3).index].type.kind == ptx::Type::Kind::kPredicate)) {
    source_bytes =
        in.compute(in.temporary(), {source_bytes}, [=](uint64_t ignores) { return ignores % 2 != 0 ? 0 : bytes; });
  }
  const Address target = in.address(0);
  in.emit(
      copy_effect(access_of(Action::kWrite, ptx::Space::kShared, 4, bytes / 4), target, in.address(1), source_bytes));
}

void lower_fence(Lowering& in) {
  Ordering::take(in);
  in.emit([](Warp& warp, Mask lanes) {
    fence(warp, lanes);
    warp.note_poll();
  });
}

void lower_cache_advice(Lowering& in) {
  in.space();
  in.accept(".L1 .L2");
  in.accept_hints();
  for (size_t index = 0; index < in.operand_count(); ++index) {
    in.operand(index);
  }
}

void lower_sleep(Lowering& in) {
  in.input(0, in.type());
  in.emit([](Warp& warp, Mask) { warp.note_poll(); });
}

constexpr Opcode kMemoryOpcodes[] = {
    {"ld ldu", lower_load},
    {"st", lower_store},
    {"cp", lower_asynchronous_copy},
    {"fence membar", lower_fence},
    {"prefetch prefetchu applypriority", lower_cache_advice},
    {"nanosleep", lower_sleep},
};

}  // namespace

std::span<const Opcode> memory_opcodes() { return kMemoryOpcodes; }

}  // namespace belay::interpreter
