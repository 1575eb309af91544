// The tasks that make and change a population's weights. Each item is a network.
#pragma once

#include "kernels/common/random.h"
#include "kernels/common/tasks.h"
#include "kernels/networks/any_elements.h"
#include "kernels/networks/network_layout.h"
#include "kernels/networks/noise.h"

namespace belay::kernels {

inline constexpr u64 kPieceFloats = u64{1} << 14;

// Gives a task its networks in pieces, so that a large network gets many threads without each small one getting as
// many. The population's memory is cut at each multiple of kPieceFloats. The first `networks` items run from each
// network's start to the next cut, and each of the others from a cut to the next cut or its network's end.
template <class Task>
struct InPieces {
  static constexpr const char* kName = Task::kNameInPieces;
  static constexpr const char* kFile = "networks/population_tasks.h";
  Task task;
  Members members;
  u64 networks;

  BELAY_SHARED void operator()(u64 item, Share share) const {
    u64 network = item;
    u64 first = 0;
    if (item >= networks) {
      const u64 cut = (item - networks + 1) * kPieceFloats;
      network = last_starting_before(cut);
      first = cut - start_of(network);
    }
    const u64 to_next_cut = kPieceFloats - (start_of(network) + first) % kPieceFloats;
    task(network, {first + share.first, share.step, first + lesser(share.end, to_next_cut)});
  }

 private:
  [[nodiscard]] BELAY_SHARED u64 start_of(u64 network) const {
    return members.table[network].offset - members.table[0].offset;
  }

  [[nodiscard]] BELAY_SHARED u64 last_starting_before(u64 position) const {
    u64 low = 0;
    for (u64 high = networks; high - low > 1;) {
      const u64 middle = (low + high) / 2;
      (start_of(middle) < position ? low : high) = middle;
    }
    return low;
  }
};

struct DrawWeights {
  static constexpr const char* kNameInPieces = "InPieces<DrawWeights>";
  Members members;
  UniformRange<float> range;
  Seed seed;

  BELAY_SHARED void operator()(u64 network, Share share) const {
    float* const weights = members.floats(network);
    share.each(members.layout(network).weight_count(),
               [&](u64 index) { weights[index] = range.draw(random_bits(seed, index, network).first); });
  }
};

struct ResetState {
  static constexpr const char* kName = "ResetState";
  static constexpr const char* kFile = "networks/population_tasks.h";
  Members members;
  AnyElements mask;  // a column; with no data, all are reset

  BELAY_SHARED void operator()(u64 network, Share share) const {
    if (mask.data != nullptr && mask.is_zero(network, 0)) {
      return;
    }
    const NetworkLayout layout = members.layout(network);
    float* const state = members.floats(network) + layout.hidden_state();
    share.each(layout.next_hidden_state() - layout.hidden_state(), [&](u64 index) { state[index] = 0; });
  }
};

struct GetWeights {
  static constexpr const char* kName = "GetWeights";
  static constexpr const char* kFile = "networks/population_tasks.h";
  Members members;
  Strided<float> rows;
  u64 columns;

  BELAY_SHARED void operator()(u64 network, Share share) const {
    const float* const weights = members.floats(network);
    const u64 count = members.layout(network).weight_count();
    share.each(columns, [&](u64 index) { rows(network, index) = index < count ? weights[index] : 0; });
  }
};

struct SetWeights {
  static constexpr const char* kNameInPieces = "InPieces<SetWeights>";
  Members members;
  Strided<const float> rows;

  BELAY_SHARED void operator()(u64 network, Share share) const {
    float* const weights = members.floats(network);
    share.each(members.layout(network).weight_count(), [&](u64 index) { weights[index] = rows(network, index); });
  }
};

// How a child comes from its parent. An insertion or removal shows as a difference between their layouts.
struct Lineage {
  const float* parent;
  NetworkLayout layout;  // the parent's
  u64 index;             // of what is inserted, removed or nudged
  bool nudges;
  UniformRange<float> range;
  Noise noise;
};

// Makes one child.
class ChildBuilder {
 public:
  BELAY_SHARED ChildBuilder(const Lineage& lineage, NetworkLayout layout, float* child, Seed seed, u64 network,
                            Share share)
      : lineage_(lineage), layout_(layout), child_(child), seed_(seed), network_(network), share_(share) {}

  BELAY_SHARED void run() const {
    const NetworkLayout& before = lineage_.layout;
    if (before.neurons == layout_.neurons && before.inputs == layout_.inputs && before.outputs == layout_.outputs) {
      const u64 weights = layout_.weight_count();
      share_.each(layout_.next_hidden_state(), [&](u64 index) {
        child_[index] = index < weights ? mutated(lineage_.parent[index], index) : lineage_.parent[index];
      });
    } else {
      reshape();
    }
    share_.each(layout_.size() - layout_.next_hidden_state(),
                [&](u64 index) { child_[layout_.next_hidden_state() + index] = 0; });
  }

 private:
  // An extent of the child's, and the same of the parent's.
  struct Axis {
    u64 after;
    u64 before;
  };

  [[nodiscard]] BELAY_SHARED RandomBits bits(u64 index) const { return random_bits(seed_, index, network_); }

  [[nodiscard]] BELAY_SHARED float mutated(float weight, u64 index) const {
    if (lineage_.nudges && index == lineage_.index) {
      return weight + lineage_.range.draw(bits(index).first);
    }
    return lineage_.noise.rate > 0 ? lineage_.noise.added_to(weight, bits(index)) : weight;
  }

  BELAY_SHARED void reshape() const {
    const NetworkLayout& before = lineage_.layout;
    const Axis neurons{layout_.neurons, before.neurons};
    const Axis inputs{layout_.inputs, before.inputs};
    const Axis outputs{layout_.outputs, before.outputs};
    const Axis one{1, 1};
    const u32 gates = gates_of(layout_.cell);

    inherit(NetworkLayout::input_weights(), NetworkLayout::input_weights(), gates, neurons, inputs);
    inherit(layout_.recurrent_weights(), before.recurrent_weights(), gates, neurons, neurons);
    inherit(layout_.readout(), before.readout(), 1, outputs, neurons);
    if (has_biases(layout_.cell)) {
      inherit(layout_.input_bias(), before.input_bias(), 2 * gates, neurons, one);  // the recurrent ones follow
      inherit(layout_.readout_bias(), before.readout_bias(), 1, outputs, one);
    }
    inherit(layout_.hidden_state(), before.hidden_state(), 2, neurons, one);  // c follows
  }

  // A run of `matrices` matrices, which starts at `to` in the child and at `from` in the parent.
  BELAY_SHARED void inherit(u64 to, u64 from, u32 matrices, Axis rows, Axis columns) const {
    const bool is_state = to == layout_.hidden_state();
    share_.each(matrices * rows.after * columns.after, [&](u64 index) {
      const u64 column = index % columns.after;
      const u64 row = index / columns.after % rows.after;
      const u64 matrix = index / columns.after / rows.after;
      if (is_new(rows, row) || is_new(columns, column)) {
        child_[to + index] = is_state ? 0 : lineage_.range.draw(bits(to + index).first);
      } else {
        const u64 parent_row = matrix * rows.before + in_parent(rows, row);
        child_[to + index] = lineage_.parent[from + parent_row * columns.before + in_parent(columns, column)];
      }
    });
  }

  [[nodiscard]] BELAY_SHARED bool is_new(Axis axis, u64 position) const {
    return axis.after > axis.before && position == lineage_.index;
  }
  [[nodiscard]] BELAY_SHARED u64 in_parent(Axis axis, u64 position) const {
    return position < lineage_.index ? position : position + axis.before - axis.after;
  }

  Lineage lineage_;
  NetworkLayout layout_;
  float* child_;
  Seed seed_;
  u64 network_;
  Share share_;
};

struct Breed {
  static constexpr const char* kNameInPieces = "InPieces<Breed>";
  Members children;
  const Lineage* lineages;
  Seed seed;

  BELAY_SHARED void operator()(u64 network, Share share) const {
    ChildBuilder(lineages[network], children.layout(network), children.floats(network), seed, network, share).run();
  }
};

}  // namespace belay::kernels
