// Draws the arguments of one call of any function, from its parameters' types and names. Most are plausible, so that
// calls get deep into the library, and the rest are anything that a caller could pass without lying about a pointer.
#pragma once

#include <belay.h>

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "fuzz/handle_model.h"
#include "support/dlpack.h"
#include "support/random.h"

namespace belay::test {

template <class T>
concept AnyHandle = requires(T handle) { handle.id + 1; } && sizeof(T) == sizeof(uint64_t);

class RandomCall {
 public:
  // No context gets more, so that a wild size is refused rather than waited for.
  static constexpr uint64_t kMemoryLimit = 4 << 20;

  // Handles are mostly of the context `home`. Files go to `folder`.
  RandomCall(Random& random, const HandleModel& model, uint64_t home, const std::filesystem::path& folder)
      : random_(random), model_(model), home_(home), folder_(folder) {}

  // `parameters` is the text between the declaration's brackets.
  template <class... Parameters>
  belay_error* make(belay_error* (*function)(Parameters...), std::string_view parameters) {
    remaining_ = parameters;
    return std::apply(function, std::tuple<Parameters...>{next<Parameters>()...});  // braces go from left to right
  }

  // A loan ends at once, since the model would not know of it.
  template <class Managed>
  belay_error* make(belay_error* (*lend)(belay_stream, belay_view, const belay_exchange_options*, Managed**),
                    std::string_view parameters) {
    remaining_ = parameters;
    Managed* tensor = nullptr;
    belay_error* const error =
        std::apply(lend, std::tuple{next<belay_stream>(), next<belay_view>(), nullptr, one_in(48) ? nullptr : &tensor});
    if (error == nullptr) {
      tensor->deleter(tensor);
    }
    return error;
  }

  // The handles among the parameters, in order. Those inside arrays are left out, since they may go unused.
  struct Given {
    uint64_t id;
    std::string_view kind;
  };
  [[nodiscard]] const std::vector<Given>& handles() const { return handles_; }

  // After the call.
  [[nodiscard]] std::vector<Given> new_handles() const;
  [[nodiscard]] bool outputs_are_untouched() const;

 private:
  static constexpr size_t kArrayLength = 8;

  struct Block {
    using Bytes = std::array<uint8_t, 1024>;
    alignas(std::max_align_t) Bytes now{};
    Bytes before{};
    std::string_view kind;  // of the handles that it is to receive
    size_t handle_count = 0;
  };

  template <class T>
  T next() {
    start_parameter();
    T value{};
    draw(value);
    return value;
  }

  void start_parameter();
  bool one_in(size_t count) { return random_.between(1, count) == 1; }

  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[random_.between(0, values.size() - 1)];
  }

  uint64_t extent();
  uint64_t index() { return one_in(4) ? extent() : random_.between(0, 2); }
  uint64_t flags(uint64_t known) { return one_in(32) ? random_.bits() : one_in(4) ? random_.bits() & known : 0; }
  uint64_t array_count() { return one_in(2) ? random_.between(0, kArrayLength) : one_of<uint64_t>({1, 1, 2, 3}); }
  uint64_t struct_size(size_t size) {
    return one_in(64) ? one_of<uint64_t>({0, size - 1, size + 8, UINT64_MAX}) : size;
  }
  double number();
  int32_t enumerator(std::string_view type);
  uint64_t handle(std::string_view kind);
  void* new_output(size_t struct_bytes, size_t handle_count);

  template <class Transfer>
  void draw_transfer(Transfer& transfer);

  void draw(uint64_t& value);
  void draw(uint32_t& value) { value = static_cast<uint32_t>(one_in(8) ? index() : random_.between(0, 2)); }
  void draw(int64_t& value) { value = static_cast<int64_t>(one_in(2) ? extent() : 0 - extent()); }
  void draw(int32_t& value) { value = enumerator(type_); }
  void draw(double& value) { value = number(); }
  void draw(const char*& text);
  void draw(const void*& code);
  void draw(belay_span& span);
  void draw(belay_view& view);
  void draw(belay_named_view& named);
  void draw(belay_receive_matrix_fn& receive);
  void draw(void*& user) { user = nullptr; }
  void draw(belay_done_fn& done);
  void draw(belay_exchange_options& options) { options = {struct_size(sizeof options), one_in(16) ? this : nullptr}; }
  void draw(DLTensor& tensor);
  void draw(DLManagedTensorVersioned*& managed);
  void draw(DLManagedTensor*& managed);
  void draw(belay_batch& batch);
  void draw(belay_sparse_view& view) { view = {{handle("belay_sparse_matrix")}, flags(BELAY_SPARSE_TRANSPOSED)}; }
  void draw(belay_kernel& kernel);
  void draw(belay_source& source);
  void draw(belay_sink& sink);
  void draw(belay_expression& expression);
  void draw(belay_mutation& mutation);
  void draw(belay_offspring& offspring);
  void draw(belay_part_source& part);
  void draw(belay_string& string);
  void draw(belay_record_field& field);
  void draw(belay_match& match);
  void draw(belay_argument& argument);
  void draw(belay_layer& layer);
  void draw(belay_network& network) { network = {handle("belay_network")}; }
  void draw(belay_context_options& options);
  void draw(belay_matmul_options& options);
  void draw(belay_sequence_options& options);
  void draw(belay_selection& selection);
  void draw(belay_string_set_options& options);
  void draw(belay_module_options& options);
  void draw(belay_match_query& query);
  void draw(belay_network_shape& shape);
  void draw(belay_mlp& mlp);
  void draw(belay_grid& grid);
  void draw(const belay_context_options*& options);
  void draw(belay_match*& matches);

  template <AnyHandle Handle>
  void draw(Handle& value) {
    value = {handle(type_)};
  }

  // An input may be one struct or an array of them, so there is always room for an array.
  template <class T>
  void draw(const T*& input) {
    input = one_in(32) ? nullptr : new_array<T>();
  }

  template <class T>
  void draw(T*& output) {
    constexpr bool kStartsWithSize = requires { output->size; };
    constexpr bool kHoldsHandles = AnyHandle<T> || std::is_same_v<T, belay_neighbors> || std::is_same_v<T, belay_top> ||
                                   std::is_same_v<T, belay_eigensystem> || std::is_same_v<T, belay_svd_factors>;
    output = static_cast<T*>(new_output(kStartsWithSize ? sizeof(T) : 0, kHoldsHandles ? sizeof(T) / 8 : 0));
  }

  template <class T>
  T* new_array() {
    static_assert(kArrayLength * sizeof(T) <= sizeof(Block::Bytes));
    T* const elements = reinterpret_cast<T*>(inputs_.emplace_back().now.data());
    ++depth_;
    for (size_t element = 0; element < kArrayLength; ++element) {
      draw(elements[element]);
    }
    --depth_;
    return elements;
  }

  Random& random_;
  const HandleModel& model_;
  const uint64_t home_;
  const std::filesystem::path& folder_;

  // Of the declaration.
  std::string_view remaining_;
  std::string_view type_;
  std::string_view name_;
  bool follows_pointer_ = false;
  int depth_ = 0;  // of arrays

  // Of the latest matrix or buffer, so that a transfer often fits it.
  belay_type element_type_ = BELAY_F32;
  uint64_t element_count_ = 3;

  std::vector<Given> handles_;
  std::deque<Block> inputs_;
  std::deque<Block> outputs_;
  std::string path_;
};

}  // namespace belay::test
