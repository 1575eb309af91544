#include "fuzz/random_call.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <stdexcept>

#include "support/call_arguments.h"
#include "support/host_array.h"

namespace belay::test {
namespace {

struct Enumeration {
  std::string_view type;
  int32_t first;
  int32_t last;
};

constexpr Enumeration kEnumerations[] = {
    {"belay_activation", BELAY_ACTIVATION_LINEAR, BELAY_ACTIVATION_BIPOLAR_SIGMOID},
    {"belay_argument_kind", BELAY_ARGUMENT_NULL, BELAY_ARGUMENT_STRUCT},
    {"belay_cell", BELAY_CELL_SUMMED_GATE, BELAY_CELL_GRU},
    {"belay_checks", BELAY_CHECKS_REQUIRED, BELAY_CHECKS_OFF},
    {"belay_code_format", BELAY_CODE_CUDA, BELAY_CODE_COMPILED},
    {"belay_crossover", BELAY_CROSSOVER_NONE, BELAY_CROSSOVER_BLEND},
    {"belay_distance", BELAY_DISTANCE_LEVENSHTEIN, BELAY_DISTANCE_INDEL},
    {"belay_encoding", BELAY_UTF8, BELAY_UTF16},
    {"belay_factorization", BELAY_FACTORIZATION_LU, BELAY_FACTORIZATION_CHOLESKY},
    {"belay_kernel_text", BELAY_KERNEL_NAME, BELAY_KERNEL_LOOKUPS},
    {"belay_layout", BELAY_ROW_MAJOR, BELAY_COLUMN_MAJOR},
    {"belay_loss", BELAY_LOSS_HALF_SUM_OF_SQUARES, BELAY_LOSS_MEAN_SQUARE},
    {"belay_mutation_kind", BELAY_MUTATION_NONE, BELAY_MUTATION_REMOVE_OUTPUT},
    {"belay_network_part", BELAY_PART_HIDDEN_STATE, BELAY_PART_WEIGHTS},
    {"belay_normalization", BELAY_NORMALIZE_NONE, 2 * BELAY_NORMALIZE_SORT_TOKENS - 1},
    {"belay_op", BELAY_OP_NEGATE, BELAY_OP_BIT_COUNT},
    {"belay_order", BELAY_ORDER_ASCENDING, BELAY_ORDER_DESCENDING},
    {"belay_per", BELAY_PER_MATRIX, BELAY_PER_COLUMN},
    {"belay_precision", BELAY_PRECISION_FINE, BELAY_PRECISION_COARSE},
    {"belay_product_precision", BELAY_PRODUCT_FULL, BELAY_PRODUCT_TF32},
    {"belay_profile_text", BELAY_PROFILE_TABLE, BELAY_PROFILE_TRACE},
    {"belay_reduction", BELAY_REDUCE_SUM, BELAY_REDUCE_COUNT_NON_ZERO},
    {"belay_selection_kind", BELAY_SELECTION_TRUNCATION, BELAY_SELECTION_TOURNAMENT},
    {"belay_similarity", BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_NGRAM_COSINE},
    {"belay_type", BELAY_I8, BELAY_BF16},
    {"belay_vector_metric", BELAY_VECTOR_DOT, BELAY_VECTOR_EUCLIDEAN},
};

constexpr uint8_t kUnwritten = 0x3C;

// Consumes the error.
bool succeeded(belay_error* error) {
  belay_error_destroy(error);
  return error == nullptr;
}

}  // namespace

void RandomCall::start_parameter() {
  const std::string_view declaration = remaining_.substr(0, remaining_.find(", "));
  remaining_.remove_prefix(std::min(declaration.size() + 2, remaining_.size()));
  follows_pointer_ = type_.ends_with('*');
  type_ = declaration.substr(0, declaration.rfind(' '));
  name_ = declaration.substr(type_.size() + 1);
}

std::vector<RandomCall::Given> RandomCall::new_handles() const {
  std::vector<Given> handles;
  for (const Block& block : outputs_) {
    for (size_t index = 0; index < block.handle_count; ++index) {
      handles.push_back({reinterpret_cast<const uint64_t*>(block.now.data())[index], block.kind});
    }
  }
  return handles;
}

bool RandomCall::outputs_are_untouched() const {
  return std::ranges::all_of(outputs_, [](const Block& block) { return block.now == block.before; });
}

uint64_t RandomCall::extent() {
  if (one_in(8)) {
    const int bits = one_of({16, 24, 31, 32, 47, 48, 61, 62, 63});
    return one_in(8) ? UINT64_MAX - random_.between(0, 2) : (uint64_t{1} << bits) + random_.between(0, 2) - 1;
  }
  return one_in(2) ? Objects::kExtent : one_of<uint64_t>({0, 0, 1, 1, 1, 2, 4, 9, 17, 33, 130});
}

double RandomCall::number() {
  using Limits = std::numeric_limits<double>;
  return one_in(8) ? one_of({Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(),
                             Limits::lowest(), Limits::denorm_min(), 0x1p31, 0x1p63, 0x1p64, -0.0})
                   : one_of({0.0, 0.25, 0.5, 1.0, 1.0, 2.0, -1.0});
}

int32_t RandomCall::enumerator(std::string_view type) {
  const auto* const known = std::ranges::find(kEnumerations, type, &Enumeration::type);
  if (known == std::end(kEnumerations)) {
    throw std::logic_error("kEnumerations lacks " + std::string(type));
  }
  if (one_in(48)) {
    return one_of({known->first - 1, known->last + 1, -1, INT32_MIN, INT32_MAX});
  }
  if (type == "belay_type" && !one_in(3)) {
    return one_of<int32_t>({BELAY_F32, BELAY_F32, BELAY_F64});
  }
  return known->first + static_cast<int32_t>(random_.between(0, static_cast<size_t>(known->last - known->first)));
}

uint64_t RandomCall::handle(std::string_view kind) {
  std::vector<uint64_t> fitting;
  std::vector<uint64_t> of_kind;
  for (const HandleModel::Record& record : model_.records()) {
    if (record.kind == kind) {
      of_kind.push_back(record.id);
      if (record.is_open && record.context == home_) {
        fitting.push_back(record.id);
      }
    }
  }
  const auto any_of = [&](const std::vector<uint64_t>& ids) { return ids[random_.between(0, ids.size() - 1)]; };

  uint64_t id = 0;
  if (!fitting.empty() && !one_in(depth_ == 0 ? 16 : 128)) {
    id = any_of(fitting);
  } else if (!one_in(2)) {
    id = any_of(of_kind);  // likely to be closed, or of another context
  } else {
    const uint64_t of_any_kind = model_.records()[random_.between(0, model_.records().size() - 1)].id;
    const uint64_t near_miss = any_of(of_kind) ^ (uint64_t{1} << random_.between(32, 63));
    id = one_of<uint64_t>({of_any_kind, of_any_kind, near_miss, random_.bits(), 0});
  }
  if (depth_ == 0) {
    handles_.push_back({id, kind});
  }
  return id;
}

void* RandomCall::new_output(size_t struct_bytes, size_t handle_count) {
  if (one_in(48)) {
    return nullptr;
  }
  Block& block = outputs_.emplace_back();
  block.kind = handle_count > 1 ? "belay_matrix" : type_.substr(0, type_.size() - 1);
  block.handle_count = handle_count;
  block.now.fill(kUnwritten);
  if (struct_bytes != 0) {
    const uint64_t size = struct_size(struct_bytes);
    std::memcpy(block.now.data(), &size, sizeof size);
  }
  block.before = block.now;
  return block.now.data();
}

void RandomCall::draw(uint64_t& value) {
  if (depth_ > 0) {
    value = one_in(8) ? random_.bits() : random_.between(0, 1);  // a group's key
  } else if (follows_pointer_ && name_ == "bytes") {
    value = Objects::kModuleSource.size();
  } else if (follows_pointer_ && (name_.ends_with("count") || name_ == "capacity")) {
    value = array_count();
  } else if (name_ == "times") {
    value = random_.between(0, 3);  // any number is valid, and takes that long
  } else {
    value = name_ == "index" || name_ == "first" || name_ == "row" || name_ == "column" ? index() : extent();
  }
}

void RandomCall::draw(const char*& text) {
  if (name_ == "path") {
    path_ = folder_ / one_of({"network.safetensors", "population.safetensors", "mlp.safetensors", "matrix.safetensors",
                              "new", "missing/file", ""});
    text = path_.c_str();
  } else if (one_in(4)) {
    text = one_of({"", "cpu:", "cuda:99999999999999999999", "::<", "\xFF\xFE"});
  } else {
    text = name_ == "variable" ? "factors" : name_ == "name" ? "scale" : "cpu";
  }
  text = one_in(32) ? nullptr : text;
}

// Damaged code has fuzzers of its own.
void RandomCall::draw(const void*& code) { code = one_in(16) ? nullptr : Objects::kModuleSource.data(); }

void RandomCall::draw(belay_span& span) {
  span = {{handle("belay_buffer")}, flags(BELAY_SPAN_SLICED), index(), extent()};
  if (belay_span_info info = BELAY_SPAN_INFO_INIT; succeeded(belay_span_get_info(span, &info))) {
    element_type_ = info.type;
    element_count_ = info.count;
  }
}

void RandomCall::draw(belay_view& view) {
  view = {{handle("belay_matrix")}, flags(BELAY_VIEW_SLICED | BELAY_VIEW_TRANSPOSED), index(), 1, index(), 1};
  if (one_in(3)) {  // else few would be vectors
    view = {view.matrix, view.flags | BELAY_VIEW_SLICED, 0, one_in(2) ? 1 : extent(), 0, extent()};
  } else if (name_ == "parent_indices" || one_in(name_ == "targets" ? 2 : 8)) {
    // or pairs of parents, or a perceptron's outputs
    view = {view.matrix, BELAY_VIEW_SLICED, 0, Objects::kExtent, 0, name_ == "parent_indices" ? 2U : 1U};
  }
  if (belay_view_info info = BELAY_VIEW_INFO_INIT; succeeded(belay_view_get_info(view, &info))) {
    element_type_ = info.type;
    element_count_ = info.rows * info.columns;
  }
  const bool holds_indices = name_ == "indices" || name_ == "row_indices" || name_ == "column_indices";
  if (holds_indices && is_floating(element_type_) && !one_in(16)) {  // else few would get past their type
    handles_.pop_back();
    draw(view);
  }
}

void RandomCall::draw(belay_named_view& named) {
  named.name = one_of<const char*>({"scale", "a", "b", "c", "d", "e", "", "\xFF", nullptr});
  draw(named.view);
}

// It keeps no matrix, since the model would not know of it.
void RandomCall::draw(belay_receive_matrix_fn& receive) {
  receive = one_of<belay_receive_matrix_fn>(
      {nullptr, [](void*, const char*, belay_matrix) { return false; },
       [](void*, const char*, belay_matrix matrix) { return succeeded(belay_matrix_destroy(matrix)); }});
}

void RandomCall::draw(belay_done_fn& done) {
  done = one_of<belay_done_fn>({nullptr, [](void*, belay_error* error) { belay_error_destroy(error); }});
}

// Belay cannot check the size of host memory, so `elements` is large enough for every layout that it accepts.
void RandomCall::draw(DLTensor& tensor) {
  constexpr size_t kDimensions = 3;
  static std::array<double, 1024> elements{};
  auto* const numbers = reinterpret_cast<int64_t*>(inputs_.emplace_back().now.data());
  for (size_t index = 0; index < kDimensions; ++index) {
    numbers[index] = one_of<int64_t>({3, 3, 3, 1, 2, 0, -1, INT64_MAX});
    numbers[kDimensions + index] = one_of<int64_t>({1, 1, 3, 4, 9, 0, -1, INT64_MAX, INT64_MIN});
  }
  tensor = {elements.data(),
            one_in(16) ? 2 : 1,
            0,
            one_of({-1, 0, 1, 2, 2, 2, 3}),
            one_of<uint8_t>({0, 1, 2, 2, 2, 4, 5}),
            one_of<uint8_t>({8, 16, 32, 32, 32, 64}),
            1,
            numbers,
            one_in(2) ? nullptr : numbers + kDimensions,
            one_of<uint64_t>({0, 0, 1, 8})};
}

// Belay looks for a deleter long after the call, and these never have one.
void RandomCall::draw(DLManagedTensorVersioned*& managed) {
  static DLManagedTensorVersioned own;
  own = {one_in(16) ? 2U : 1U, 0, nullptr, nullptr, flags(1), {}};
  draw(own.dl_tensor);
  managed = one_in(32) ? nullptr : &own;
}

void RandomCall::draw(DLManagedTensor*& managed) {
  static DLManagedTensor own{};
  draw(own.dl_tensor);
  managed = one_in(32) ? nullptr : &own;
}

void RandomCall::draw(belay_batch& batch) {
  draw(batch.stack);
  batch.count = one_in(4) ? extent() : 1;
  batch.flags = flags(BELAY_BATCH_TRANSPOSED);
}

void RandomCall::draw(belay_kernel& kernel) { kernel = {{handle("belay_module")}, one_in(8) ? extent() : 0}; }

// An array that is too long for a block is given as a callback.
template <class Transfer>
void RandomCall::draw_transfer(Transfer& transfer) {
  transfer.type = one_in(6) ? enumerator("belay_type") : element_type_;
  transfer.layout = enumerator("belay_layout");
  transfer.count = one_in(4) ? extent() : element_count_;
  transfer.line_length = one_in(8) ? extent() : 0;
  transfer.flags = flags(BELAY_TRANSFER_CONCURRENT);
  Block& block = inputs_.emplace_back();
  std::ranges::generate(block.now, [bits = one_in(2) ? random_.bits() : 0]() mutable {
    bits = std::rotl(bits, 7);
    return static_cast<uint8_t>(bits);
  });
  if (transfer.count <= block.now.size() / sizeof(double) && !one_in(4)) {
    transfer.data = block.now.data();
  } else if (!one_in(8)) {
    transfer.user = &block;  // the callback fails without it
  }
}

void RandomCall::draw(belay_source& source) {
  draw_transfer(source);
  if (source.data == nullptr) {
    source.fill = [](void* user, uint64_t, uint64_t count, void* staging) {
      std::memset(staging, 0, count);  // every type has at least a byte for each
      return user != nullptr;
    };
  }
}

void RandomCall::draw(belay_sink& sink) {
  if (name_ == "sink" && !handles_.empty() && handles_.front().kind == "belay_string_set") {
    element_type_ = BELAY_U32;
  }
  draw_transfer(sink);
  if (sink.data == nullptr) {
    sink.drain = [](void* user, uint64_t, uint64_t, const void*) { return user != nullptr; };
  }
}

// Mostly a tree, in which each node uses the one before.
void RandomCall::draw(belay_expression& expression) {
  auto* const nodes = reinterpret_cast<belay_node*>(inputs_.emplace_back().now.data());
  for (uint32_t at = 0; at < kArrayLength; ++at) {
    belay_node& node = nodes[at];
    const auto leaf = one_of<belay_op>({BELAY_OP_OPERAND, BELAY_OP_OPERAND, BELAY_OP_SCALAR});
    node.op = at == 0 || one_in(16) ? leaf : one_in(8) ? BELAY_OP_CAST : enumerator("belay_op");
    // Inputs that an operation does not take must be 0, so most nodes set only the first, or the first two.
    for (uint32_t& input : std::span(node.inputs).first(one_of<size_t>({1, 1, 2, 3}))) {
      input = one_in(64) ? static_cast<uint32_t>(extent()) : std::max(at, 1U) - 1;
    }
    node.type = node.op == BELAY_OP_CAST || one_in(32) ? enumerator("belay_type") : 0;
    node.value = node.op == BELAY_OP_SCALAR ? number() : 0;
  }
  expression = {nodes, array_count(), new_array<belay_view>(), one_in(2) ? 1 : array_count()};
}

void RandomCall::draw(belay_mutation& mutation) {
  mutation = {enumerator("belay_mutation_kind"), index(), one_in(4) ? number() : -1, number(), number(), number()};
  if (one_in(2)) {
    mutation = {BELAY_MUTATION_ADD_NOISE, 0, 0, 0, 0.5, 1};
  }
}

void RandomCall::draw(belay_offspring& offspring) {
  offspring.parent = index();
  draw(offspring.mutation);
}

void RandomCall::draw(belay_part_source& part) {
  part.part = enumerator("belay_network_part");
  draw(part.source);
}

// A length holds for either encoding.
void RandomCall::draw(belay_string& string) {
  constexpr size_t kLongest = sizeof(Block::Bytes) / 2;
  Block::Bytes& bytes = inputs_.emplace_back().now;
  const std::string_view alphabet = one_in(32) ? "a \xD8\xDC\xC3\xA9\xF0" : "abcABC  -";
  std::ranges::generate(bytes, [&] { return alphabet[random_.between(0, alphabet.size() - 1)]; });
  string = {one_in(256) ? nullptr : bytes.data(), random_.between(0, one_in(4) ? kLongest : 6)};
}

void RandomCall::draw(belay_argument& argument) {
  argument.kind =
      one_in(2) ? one_of<int32_t>({BELAY_ARGUMENT_SPAN, BELAY_ARGUMENT_INTEGER}) : enumerator("belay_argument_kind");
  argument.flags = static_cast<uint32_t>(flags(BELAY_ARGUMENT_FLAG_READ_ONLY | BELAY_ARGUMENT_FLAG_UNSIGNED));
  argument.offset = one_in(16) ? extent() : 0;
  if (argument.kind == BELAY_ARGUMENT_SPAN) {
    draw(argument.value.span);
  } else if (argument.kind == BELAY_ARGUMENT_VIEW) {
    draw(argument.value.view);
  } else if (argument.kind == BELAY_ARGUMENT_STRINGS) {
    argument.value.strings = {handle("belay_string_set")};
  } else if (argument.kind == BELAY_ARGUMENT_TABLE || argument.kind == BELAY_ARGUMENT_STRUCT) {
    const belay_argument* const members = depth_ > 2 ? nullptr : new_array<belay_argument>();
    argument.value.compound = {members, array_count(), inputs_.emplace_back().now.data(), 8 * array_count()};
  } else {
    argument.value.scratch_bytes = extent();
  }
}

void RandomCall::draw(belay_layer& layer) {
  layer = {extent(), enumerator("belay_activation"), static_cast<uint32_t>(flags(BELAY_LAYER_BIASED)),
           one_in(8) ? number() : 0};
}

void RandomCall::draw(belay_context_options& options) {
  options = {struct_size(sizeof options),
             one_of<uint64_t>({1, 4096, kMemoryLimit}),
             extent(),
             nullptr,
             nullptr,
             nullptr,
             nullptr};
}

void RandomCall::draw(const belay_context_options*& options) { options = new_array<belay_context_options>(); }

void RandomCall::draw(belay_matmul_options& options) {
  options = {struct_size(sizeof options), number(), number(), one_in(4) ? enumerator("belay_product_precision") : 0, 0};
}

void RandomCall::draw(belay_sequence_options& options) { options = {struct_size(sizeof options), index()}; }

void RandomCall::draw(belay_selection& selection) {
  selection = {struct_size(sizeof selection), extent(), index(), enumerator("belay_selection_kind"), 0};
}

void RandomCall::draw(belay_string_set_options& options) {
  constexpr uint64_t kSteps = 2 * BELAY_NORMALIZE_SORT_TOKENS - 1;
  options = {struct_size(sizeof options), one_in(4) ? new_array<uint64_t>() : nullptr,
             static_cast<belay_normalization>(flags(kSteps)), one_in(64) ? 1U : 0U};
}

void RandomCall::draw(belay_module_options& options) {
  options = BELAY_MODULE_OPTIONS_INIT;
  options.size = struct_size(sizeof options);
  options.define_count = one_in(16) ? extent() : 0;  // of a list that is NULL
  options.checks = enumerator("belay_checks");
}

void RandomCall::draw(belay_match_query& query) {
  query = {struct_size(sizeof query),
           number() / 2,
           one_in(2) ? extent() : 0,
           one_in(4) ? extent() : 0,
           enumerator("belay_similarity"),
           one_in(64) ? 1U : 0U,
           0,
           0};
  query.flags = static_cast<belay_match_flags>(flags(BELAY_MATCH_WITHIN_EDITS | BELAY_MATCH_IGNORE_BLANKS));
  query.max_edits = (query.flags & BELAY_MATCH_WITHIN_EDITS) != 0 || one_in(64) ? static_cast<uint32_t>(extent()) : 0;
}

void RandomCall::draw(belay_record_field& field) {
  const belay_string_set left{handle("belay_string_set")};
  field = {left, one_in(4) ? belay_string_set{handle("belay_string_set")} : left, one_in(4) ? number() : 1,
           one_in(2) ? enumerator("belay_similarity") : 0, one_in(128) ? 1U : 0U};
}

void RandomCall::draw(belay_match& match) {
  const double score = one_in(32) ? std::nan("") : static_cast<double>(random_.between(0, 4)) / 4;
  match = {static_cast<uint32_t>(index()), static_cast<uint32_t>(index()), static_cast<float>(score)};
}

// An array's stride is its first size, so that must be true.
void RandomCall::draw(belay_network_shape& shape) {
  const uint64_t size = name_ == "shapes" ? sizeof shape : struct_size(sizeof shape);
  shape = {size, extent(), extent(), extent(), enumerator("belay_cell"), one_in(64) ? 1U : 0U};
}

void RandomCall::draw(belay_mlp& mlp) {
  mlp = {struct_size(sizeof mlp), extent(), new_array<belay_layer>(), array_count(), enumerator("belay_precision"), 0};
  if (one_in(2)) {  // one that the usual matrices fit
    auto* const layer = new_array<belay_layer>();
    layer->neurons = 1;
    mlp = {sizeof mlp, Objects::kExtent, layer, 1, mlp.precision, 0};
  }
}

void RandomCall::draw(belay_grid& grid) {
  grid = {struct_size(sizeof grid),
          {extent(), extent(), extent()},
          {extent(), extent(), extent()},
          extent(),
          flags(BELAY_GRID_COVERING | BELAY_GRID_COOPERATIVE)};
}

// There is room for every pair of the largest sets.
void RandomCall::draw(belay_match*& matches) {
  static_assert(kArrayLength * kArrayLength * sizeof(belay_match) <= sizeof(Block::Bytes));
  matches = static_cast<belay_match*>(new_output(0, 0));
  if (matches != nullptr) {
    for (size_t at = 0; at < kArrayLength; ++at) {
      draw(matches[at]);
    }
    outputs_.back().before = outputs_.back().now;
  }
}

}  // namespace belay::test
