// Arguments that can be spoiled one at a time. A call is written once, with valid arguments that it draws from here:
//
//   belay_buffer_create(a.stream(), a.enumerator(BELAY_F32), 4, a.out<belay_buffer>())
//
// and can then be made with any kind of fault, in each argument that can have that fault.
#pragma once

#include <belay.h>

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch_folder.h"

namespace belay::test {

// One live object for each role that an argument can have. The same every time, so contents can be compared.
struct Objects {
  static constexpr uint64_t kExtent = 3;  // of every matrix, buffer, set, population and network dimension

  enum Role : size_t {
    kContext,
    kStream,
    kEvent,
    kOtherEvent,
    kBuffer,  // f32, as are the matrices unless they say otherwise
    kOtherBuffer,
    kIndices,      // an i32 buffer of the matrices' rows
    kIndexMatrix,  // the same, as a column
    kMatrix,
    kOtherMatrix,
    kTarget,
    kIntegerTarget,
    kWeights,        // a matrix that fits the population
    kParentIndices,  // an i32 matrix of two columns
    kSparseMatrix,   // with an entry in each row
    kNetwork,
    kPopulation,
    kKin,  // a population of one shape
    kSet,
    kOtherSet,
    kMatchList,
    kJoin,
    kSearchIndex,
    kHitList,
    kModule,  // of kModuleSource
    kRoles
  };

  // Objects that are slow to make, and that few calls need.
  enum Extras : uint8_t { kNoExtras = 0, kWithFiles = 1, kWithModule = 2, kAllExtras = kWithFiles | kWithModule };

  // kSmall misses some of a family's code. With kMixed the networks differ widely in size, and the strings have
  // several tokens.
  enum Sizes : uint8_t { kSmall, kMixed };

  static constexpr std::string_view kModuleSource = R"(
    __device__ float factors[3];
    __global__ void scale(float* values, int count) {
      if (threadIdx.x < count) values[threadIdx.x] *= factors[threadIdx.x];
    })";

  // `context` must be the stream's.
  Objects(belay_context context, belay_stream stream, Extras extras = kAllExtras, Sizes sizes = kSmall);

  // In one list: the values of the buffers, matrices and networks that calls write to, the join's progress and the
  // index's size.
  std::vector<double> contents() const;

  // Destroys everything but the context.
  void destroy_all_but_context() const;

  std::array<uint64_t, kRoles> ids{};
  bool are_on_gpu = false;

  // Where the matrix, the network, the population and a perceptron have been saved.
  std::shared_ptr<ScratchFolder> folder;
  std::string matrix_file;
  std::string network_file;
  std::string population_file;
  std::string mlp_file;
};

enum class Fault {
  kNone,
  kHandle,  // replaced by the substitute in the same role
  kNullPointer,
  kUnknownEnumerator,
  kNegativeEnumerator,
  kStructOfSizeZero,
  kSmallerStruct,  // than in any release
  kStructOfFirstRelease,
  kLargerStruct,  // with zeros in the extra members
  kLargerInputStructInUse,
  kTransferOfOtherType,
  kTransferOfUnknownType,
  kTransferTooShort,
  kTransferTooLong,
  kTransferOfHugeCount,
  kTransferOfWrongLineLength,
  kTransferOfUnknownLayout,
  kTransferWithUnknownFlag,
  kTransferWithoutData,
  kTransferWithDataAndCallback,
  kFailingCallback,
};

std::vector<double> values_of(belay_buffer buffer);
std::vector<double> values_of(belay_matrix matrix);
std::vector<double> values_of(belay_sparse_matrix matrix);
std::vector<double> values_of(belay_neighbors neighbors);
std::vector<double> values_of(belay_top top);
std::vector<double> values_of(belay_eigensystem eigensystem);
std::vector<double> values_of(belay_svd_factors factors);
std::vector<double> values_of(belay_network network);
std::vector<double> values_of(belay_population population);
std::vector<double> values_of(belay_match_list matches);

// Serves one call, and owns the memory that its arguments point to.
class CallArguments {
 public:
  static constexpr size_t kNowhere = SIZE_MAX;

  // The fault strikes only the argument at `site`, counted among those that can have it.
  explicit CallArguments(const Objects& objects, Fault fault = Fault::kNone, size_t site = kNowhere,
                         const Objects* substitutes = nullptr)
      : objects_(objects), substitutes_(substitutes), fault_(fault), site_(site) {}

  // After the call: how many of its arguments could have had the fault.
  size_t sites() const { return sites_; }
  bool outputs_are_untouched() const;

  // After the call: whether it was given that object.
  bool has_used(Objects::Role role) const { return used_.test(role); }

  // After a call that succeeded: all the values that it gave to the host, and those in the objects that it made.
  std::vector<double> result() const;

  belay_context context() { return {handle(Objects::kContext)}; }
  belay_stream stream() { return {handle(Objects::kStream)}; }
  belay_event event() { return {handle(Objects::kEvent)}; }
  belay_event other_event() { return {handle(Objects::kOtherEvent)}; }
  belay_span span() { return belay_span_of({handle(Objects::kBuffer)}); }
  belay_span other_span() { return belay_span_of({handle(Objects::kOtherBuffer)}); }
  belay_span indices() { return belay_span_of({handle(Objects::kIndices)}); }
  belay_view index_view() { return belay_view_of({handle(Objects::kIndexMatrix)}); }
  belay_view view() { return belay_view_of({handle(Objects::kMatrix)}); }
  belay_view other_view() { return belay_view_of({handle(Objects::kOtherMatrix)}); }
  belay_view target() { return belay_view_of({handle(Objects::kTarget)}); }
  belay_view integer_target() { return belay_view_of({handle(Objects::kIntegerTarget)}); }
  belay_view weights() { return belay_view_of({handle(Objects::kWeights)}); }
  belay_view parent_indices() { return belay_view_of({handle(Objects::kParentIndices)}); }
  belay_sparse_view sparse_view() { return {{handle(Objects::kSparseMatrix)}, 0}; }
  belay_population kin() { return {handle(Objects::kKin)}; }
  belay_network network() { return {handle(Objects::kNetwork)}; }
  belay_population population() { return {handle(Objects::kPopulation)}; }
  belay_string_set set() { return {handle(Objects::kSet)}; }
  belay_string_set other_set() { return {handle(Objects::kOtherSet)}; }
  belay_match_list match_list() { return {handle(Objects::kMatchList)}; }
  belay_join join() { return {handle(Objects::kJoin)}; }
  belay_search_index search_index() { return {handle(Objects::kSearchIndex)}; }
  belay_hit_list hit_list() { return {handle(Objects::kHitList)}; }
  belay_module module() { return {handle(Objects::kModule)}; }
  belay_kernel kernel() { return {module(), 0}; }

  const char* matrix_file() { return required(objects_.matrix_file.c_str()); }
  const char* network_file() { return required(objects_.network_file.c_str()); }
  const char* population_file() { return required(objects_.population_file.c_str()); }
  const char* mlp_file() { return required(objects_.mlp_file.c_str()); }

  int32_t enumerator(int32_t value);

  // Every seed comes from here, so that a direct call can use the seed that a later replay would.
  uint64_t seed() const { return 7 + replays_before_ * BELAY_REPLAY_SEED_STEP; }
  void draw_as_after(uint64_t replays) { replays_before_ = replays; }

  // Of f32, unless a type of the same size is given.
  belay_source source(uint64_t count);
  belay_sink sink(uint64_t count, belay_type type = BELAY_F32);

  // A pointer that may not be NULL.
  template <class T>
  T* required(T* pointer) {
    return strikes(Fault::kNullPointer) ? nullptr : pointer;
  }

  template <class T>
  T* out() {
    T* const output = static_cast<T*>(new_block());
    if constexpr (requires { values_of(*output); }) {
      results_.emplace_back([output] { return values_of(*output); });
    }
    return required(output);
  }

  // Structs that start with their size. An input may be NULL unless it is also passed through required().
  // `first_size` is that of the first release.
  template <class T>
  const T* in(const T& value, size_t first_size = sizeof(T)) {
    return static_cast<const T*>(new_struct(&value, sizeof(T), first_size, true));
  }

  template <class T>
  T* out_struct(const T& initial, size_t first_size = sizeof(T)) {
    return required(static_cast<T*>(new_struct(&initial, sizeof(T), first_size, false)));
  }

 private:
  using Bytes = std::array<uint8_t, 256>;

  struct Block {
    alignas(std::max_align_t) Bytes now;
    Bytes before;
  };

  bool strikes(Fault fault) { return fault == fault_ && sites_++ == site_; }
  uint64_t handle(Objects::Role role);
  void* new_block();
  void* new_struct(const void* value, size_t size, size_t first_size, bool is_input);

  template <class Transfer, class Callback>
  Transfer spoiled(Transfer transfer, Callback Transfer::* callback);

  const Objects& objects_;
  const Objects* substitutes_;
  Fault fault_;
  size_t site_;
  size_t sites_ = 0;
  uint64_t replays_before_ = 0;
  std::deque<Block> blocks_;
  std::bitset<Objects::kRoles> used_;
  std::vector<std::function<std::vector<double>()>> results_;
};

}  // namespace belay::test
