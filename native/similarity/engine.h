// What a back end does for strings. Everything that reaches it has been validated and is not empty.
#pragma once

#include <variant>
#include <vector>

#include "core/context.h"
#include "core/view.h"
#include "kernels/pair_sinks.h"
#include "similarity/string_table.h"
#include "similarity/tokens.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::similarity {

using ScoreSinks = std::variant<kernels::ScoreSink, kernels::MatchSink>;
using EditSinks =
    std::variant<kernels::ScoreSink, kernels::MatchSink, kernels::DistanceSink<uint8_t>,
                 kernels::DistanceSink<uint16_t>, kernels::DistanceSink<uint32_t>, kernels::DistanceSink<uint64_t>>;

// Some rows of `texts` against all of `patterns`.
struct LevenshteinJob {
  const StringTable& texts;
  Rows rows;
  const StringTable& patterns;
  EditSinks sink;
  Access output;  // what the sink writes
};

struct MongeElkanJob {
  const Tokens& left;
  const Tokens& right;
  View token_scores;  // left vocabulary x right vocabulary; may be empty
  ScoreSinks sink;
  Access output;
};

class Engine : Immovable {
 public:
  virtual ~Engine() = default;

  virtual void run(Stream& stream, const LevenshteinJob& job) const = 0;
  virtual void run(Stream& stream, const MongeElkanJob& job) const = 0;
};

const Engine& cpu_engine();
const Engine& cuda_engine();

inline const Engine& engine_for(const Stream& stream) {
  return stream.context().is_host() ? cpu_engine() : cuda_engine();
}

// Every kernel that the CUDA engine may ask for.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::similarity
