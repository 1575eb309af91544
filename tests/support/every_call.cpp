#include "support/every_call.h"

#include <algorithm>
#include <span>

namespace belay::test {
namespace {

constexpr uint64_t kExtent = Objects::kExtent;

constexpr belay_device_info kDeviceInfo = BELAY_DEVICE_INFO_INIT;
constexpr belay_context_options kContextOptions = BELAY_CONTEXT_OPTIONS_INIT;
constexpr belay_memory_stats kMemoryStats = BELAY_MEMORY_STATS_INIT;
constexpr belay_span_info kSpanInfo = BELAY_SPAN_INFO_INIT;
constexpr belay_view_info kViewInfo = BELAY_VIEW_INFO_INIT;
constexpr belay_matmul_options kMatmulOptions = BELAY_MATMUL_OPTIONS_INIT;
constexpr belay_network_shape kNetworkShape = BELAY_NETWORK_SHAPE_INIT;
constexpr belay_population_info kPopulationInfo = BELAY_POPULATION_INFO_INIT;
constexpr belay_sequence_options kSequenceOptions = BELAY_SEQUENCE_OPTIONS_INIT;
constexpr belay_join_progress kJoinProgress = BELAY_JOIN_PROGRESS_INIT;
constexpr belay_kernel_info kKernelInfo = BELAY_KERNEL_INFO_INIT;
constexpr belay_grid kGrid = BELAY_GRID_INIT_COVERING(kExtent);

// Unlike other objects, this one would outlive the test's context.
belay_error* create_context(CallArguments& a) {
  belay_context* context = a.out<belay_context>();
  belay_error* error = belay_context_create(
      a.required("cpu"), a.in(kContextOptions, offsetof(belay_context_options, interrupt_check)), context);
  return error != nullptr ? error : belay_context_destroy(*context);
}

const belay_network_shape* shape_in(CallArguments& a) {
  belay_network_shape shape = kNetworkShape;
  shape.neurons = shape.inputs = shape.outputs = kExtent;
  shape.cell = a.enumerator(BELAY_CELL_SUMMED_GATE);
  return a.required(a.in(shape));
}

belay_error* create_network(CallArguments& a) {
  const belay_part_source parts[] = {{a.enumerator(BELAY_PART_CELL_STATE), a.source(kExtent)},
                                     {a.enumerator(BELAY_PART_U_IN), a.source(kExtent * kExtent)}};
  return belay_network_create(a.stream(), shape_in(a), a.required(parts), 2, a.out<belay_network>());
}

belay_mutation mutation_in(CallArguments& a) { return {a.enumerator(BELAY_MUTATION_INSERT_NEURON), 1, -1, 1, 0, 0}; }

belay_error* gather_population(CallArguments& a) {
  const belay_network networks[] = {a.network(), a.network()};
  return belay_population_gather(a.stream(), a.required(networks), 2, a.out<belay_population>());
}

belay_error* breed_population(CallArguments& a) {
  const belay_offspring offspring[] = {{2, mutation_in(a)}, {0, mutation_in(a)}};
  return belay_population_breed(a.stream(), a.population(), a.required(offspring), 2, 7, a.out<belay_population>());
}

// One input, and as many weights and outputs as a matrix has columns.
class OneLayer {
 public:
  explicit OneLayer(CallArguments& a) : layer_{kExtent, a.enumerator(BELAY_ACTIVATION_TANH), 0, 0} {}

  const belay_mlp* get(CallArguments& a) const {
    belay_mlp mlp = BELAY_MLP_INIT;
    mlp.inputs = 1;
    mlp.layers = a.required(&layer_);
    mlp.layer_count = 1;
    mlp.precision = a.enumerator(BELAY_PRECISION_FINE);
    return a.required(a.in(mlp));
  }

 private:
  belay_layer layer_;
};

belay_error* create_string_set(CallArguments& a) {
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.normalization = a.enumerator(BELAY_NORMALIZE_WORDS);
  const belay_string strings[] = {{a.required("jaw"), 3}, {a.required(""), 0}};
  return belay_string_set_create(a.stream(), a.enumerator(BELAY_UTF8), a.required(strings), 2, a.in(options),
                                 a.out<belay_string_set>());
}

const belay_match_query* query_in(CallArguments& a) {
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN);
  return a.required(a.in(query));
}

belay_error* search_string_set(CallArguments& a) {
  const belay_string strings[] = {{a.required("jaw"), 3}, {a.required(""), 0}};
  return belay_string_set_search(a.set(), a.enumerator(BELAY_UTF8), a.required(strings), 2, nullptr, query_in(a),
                                 a.out<belay_match_list>());
}

// The nodes and operands of the sum of two matrices, with a cast so that a node names a type.
class SumExpression {
 public:
  explicit SumExpression(CallArguments& a)
      : operands_{a.view(), a.other_view()},
        nodes_{{BELAY_OP_OPERAND, {0}, 0, 0},
               {BELAY_OP_OPERAND, {1}, 0, 0},
               {a.enumerator(BELAY_OP_ADD), {0, 1}, 0, 0},
               {BELAY_OP_CAST, {2}, a.enumerator(BELAY_F32), 0}} {}

  belay_expression get(CallArguments& a) const {
    return {a.required(nodes_), std::size(nodes_), a.required(operands_), std::size(operands_)};
  }

 private:
  // NOLINTBEGIN(modernize-use-default-member-init): they depend on the constructor's argument.
  belay_view operands_[2];
  belay_node nodes_[4];
  // NOLINTEND(modernize-use-default-member-init)
};

belay_error* create_module(CallArguments& a) {
  belay_module_options options = BELAY_MODULE_OPTIONS_INIT;
  options.checks = a.enumerator(BELAY_CHECKS_REQUIRED);
  const std::span<const char> source = Objects::kModuleSource;
  return belay_module_create(a.stream(), a.enumerator(BELAY_CODE_CUDA), a.required(source.data()), source.size(),
                             a.in(options, offsetof(belay_module_options, flags)), a.out<belay_module>());
}

belay_error* write_variable(CallArguments& a) {
  return belay_module_write(a.stream(), a.module(), a.required("factors"), a.source(kExtent));
}

belay_error* read_variable(CallArguments& a) {
  return belay_module_read(a.module(), a.required("factors"), a.sink(kExtent));
}

belay_error* launch_kernel(CallArguments& a) {
  belay_argument arguments[] = {belay_argument_span(a.span()), belay_argument_integer(kExtent)};
  arguments[1].kind = a.enumerator(arguments[1].kind);
  return belay_launch(a.stream(), a.kernel(), a.required(a.in(kGrid)), a.required(arguments), 2);
}

belay_batch batch_of(belay_view stack) { return {stack, 1, 0}; }

belay_view first_row_of(belay_view view) { return {view.matrix, BELAY_VIEW_SLICED, 0, 1, 0, kExtent}; }
belay_view first_column_of(belay_view view) { return {view.matrix, BELAY_VIEW_SLICED, 0, kExtent, 0, 1}; }

#define CALL(function, ...) {#function, [](CallArguments& a) { return function(__VA_ARGS__); }}
#define CALL_ACROSS_CONTEXTS(function, ...) {#function, [](CallArguments& a) { return function(__VA_ARGS__); }, true}

// belay_context_set_kernel_heap_bytes is left out, since it changes the whole process.
constexpr Call kCalls[] = {
    CALL(belay_device_get_count, a.out<uint64_t>()),
    CALL(belay_device_get, 0, a.out_struct(kDeviceInfo)),
    CALL(belay_device_find, a.required("cpu"), a.out_struct(kDeviceInfo)),

    {"belay_context_create", create_context},
    CALL(belay_context_get_device, a.context(), a.out_struct(kDeviceInfo)),
    CALL(belay_context_get_memory_stats, a.context(), a.out_struct(kMemoryStats)),
    CALL(belay_context_check_health, a.context()),
    CALL(belay_context_wait, a.context()),
    CALL(belay_context_trim, a.context()),

    CALL(belay_stream_create, a.context(), a.out<belay_stream>()),
    CALL(belay_stream_share, a.stream(), a.out<belay_stream>()),
    CALL(belay_stream_wait, a.stream()),
    CALL(belay_stream_run_after, a.stream(), a.event()),

    CALL(belay_event_record, a.stream(), a.out<belay_event>()),
    CALL(belay_event_record_all, a.context(), a.out<belay_event>()),
    CALL(belay_event_is_done, a.event(), a.out<bool>()),
    CALL(belay_event_wait, a.event()),
    CALL(belay_event_get_elapsed, a.event(), a.other_event(), a.out<int64_t>()),

    CALL(belay_buffer_create, a.stream(), a.enumerator(BELAY_F32), kExtent, a.out<belay_buffer>()),
    CALL(belay_buffer_share, a.span().buffer, a.out<belay_buffer>()),
    CALL(belay_span_slice, a.span(), 1, 1, a.out<belay_span>()),
    CALL(belay_span_get_info, a.span(), a.out_struct(kSpanInfo)),
    CALL(belay_buffer_write, a.stream(), a.span(), a.source(kExtent)),
    CALL(belay_buffer_read, a.span(), a.sink(kExtent)),
    CALL(belay_buffer_copy, a.stream(), a.span(), a.other_span()),

    CALL(belay_matrix_create, a.stream(), a.enumerator(BELAY_F32), kExtent, kExtent, a.out<belay_matrix>()),
    CALL(belay_matrix_share, a.view().matrix, a.out<belay_matrix>()),
    CALL(belay_view_slice_rows, a.view(), 1, 1, a.out<belay_view>()),
    CALL(belay_view_slice_columns, a.view(), 1, 1, a.out<belay_view>()),
    CALL(belay_view_get_info, a.view(), a.out_struct(kViewInfo)),
    CALL(belay_matrix_write, a.stream(), a.target(), a.source(kExtent* kExtent)),
    CALL(belay_matrix_read, a.view(), a.sink(kExtent* kExtent)),
    CALL(belay_matrix_copy, a.stream(), a.target(), a.view()),

    CALL(belay_matmul, a.stream(), a.view(), a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matmul_into, a.stream(), a.target(), a.view(), a.other_view(), a.in(kMatmulOptions)),
    CALL(belay_matmul_batch, a.stream(), batch_of(a.view()), batch_of(a.other_view()), a.out<belay_matrix>()),
    CALL(belay_matmul_batch_into, a.stream(), batch_of(a.target()), batch_of(a.view()), batch_of(a.other_view()),
         a.in(kMatmulOptions)),

    CALL(belay_evaluate, a.stream(), SumExpression(a).get(a), a.out<belay_matrix>()),
    CALL(belay_evaluate_into, a.stream(), a.target(), SumExpression(a).get(a)),
    CALL(belay_reduce, a.stream(), a.view(), a.enumerator(BELAY_REDUCE_SUM), a.enumerator(BELAY_PER_ROW),
         a.out<belay_matrix>()),
    CALL(belay_reduce_expression, a.stream(), SumExpression(a).get(a), a.enumerator(BELAY_REDUCE_SUM),
         a.enumerator(BELAY_PER_ROW), a.out<belay_matrix>()),
    CALL(belay_dot, a.stream(), first_row_of(a.view()), first_row_of(a.other_view()), a.out<belay_matrix>()),

    CALL(belay_matrix_fill, a.stream(), a.target(), 7),
    CALL(belay_matrix_fill_identity, a.stream(), a.target()),
    CALL(belay_matrix_fill_uniform, a.stream(), a.target(), 0, 1, 7),
    CALL(belay_matrix_fill_normal, a.stream(), a.target(), 0, 1, 7),
    CALL(belay_matrix_get, a.view(), 1, 2, a.out<double>()),
    CALL(belay_matrix_set, a.stream(), a.target(), 1, 2, 7),

    CALL_ACROSS_CONTEXTS(belay_matrix_clone, a.stream(), a.view(), a.out<belay_matrix>()),
    CALL_ACROSS_CONTEXTS(belay_buffer_clone, a.stream(), a.span(), a.out<belay_buffer>()),
    CALL(belay_matrix_reshape, a.view(), 1, kExtent* kExtent, a.out<belay_matrix>()),
    CALL(belay_buffer_reshape, a.span(), kExtent, 1, a.out<belay_matrix>()),
    CALL(belay_matrix_flatten, a.view(), a.out<belay_buffer>()),
    CALL(belay_matrix_gather_rows, a.stream(), a.view(), a.indices(), a.out<belay_matrix>()),
    CALL(belay_matrix_insert_rows, a.stream(), a.view(), 1, a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matrix_insert_columns, a.stream(), a.view(), 1, a.other_view(), a.out<belay_matrix>()),
    CALL(belay_matrix_remove_rows, a.stream(), a.view(), 1, 1, a.out<belay_matrix>()),
    CALL(belay_matrix_remove_columns, a.stream(), a.view(), 1, 1, a.out<belay_matrix>()),

    CALL(belay_compare_rows, a.stream(), a.view(), a.other_view(), a.enumerator(BELAY_VECTOR_COSINE),
         a.out<belay_matrix>()),
    CALL(belay_nearest_rows, a.stream(), a.view(), a.other_view(), a.enumerator(BELAY_VECTOR_COSINE), 2,
         a.out<belay_neighbors>()),

    CALL(belay_network_shape_get_weight_count, shape_in(a), a.out<uint64_t>()),
    {"belay_network_create", create_network},
    CALL(belay_network_share, a.network(), a.out<belay_network>()),
    CALL(belay_network_get_shape, a.network(), a.out_struct(kNetworkShape)),
    CALL(belay_network_get_part_length, a.network(), a.enumerator(BELAY_PART_U_IN), a.out<uint64_t>()),
    CALL(belay_network_write, a.stream(), a.network(), a.enumerator(BELAY_PART_U_IN), a.source(kExtent* kExtent)),
    CALL(belay_network_read, a.network(), a.enumerator(BELAY_PART_U_IN), a.sink(kExtent* kExtent)),
    CALL(belay_network_step_into, a.stream(), a.sink(kExtent), a.network(), a.source(kExtent)),
    CALL(belay_network_reset, a.stream(), a.network()),
    CALL(belay_network_run, a.stream(), a.network(), a.view(), a.out<belay_matrix>()),
    CALL(belay_network_mutate, a.stream(), a.network(), mutation_in(a), 7, a.out<belay_network>()),
    CALL(belay_network_save, a.network(), a.network_file()),
    CALL(belay_network_load, a.stream(), a.network_file(), a.out<belay_network>()),

    CALL(belay_population_create, a.stream(), shape_in(a), 1, a.out<belay_population>()),
    {"belay_population_gather", gather_population},
    CALL(belay_population_share, a.population(), a.out<belay_population>()),
    CALL(belay_population_get_info, a.population(), a.out_struct(kPopulationInfo)),
    CALL(belay_population_get_shape, a.population(), 1, a.out_struct(kNetworkShape)),
    CALL(belay_population_share_member, a.population(), 1, a.out<belay_network>()),
    CALL(belay_population_fill_uniform, a.stream(), a.population(), -1, 1, 7),
    CALL(belay_population_copy_weights, a.stream(), a.population(), a.out<belay_matrix>()),
    CALL(belay_population_set_weights, a.stream(), a.population(), a.weights()),
    CALL(belay_population_reset, a.stream(), a.population()),
    CALL(belay_population_step, a.stream(), a.population(), a.view(), a.out<belay_matrix>()),
    CALL(belay_population_step_into, a.stream(), a.target(), a.population(), a.view()),
    CALL(belay_population_run, a.stream(), a.population(), a.view(), a.out<belay_matrix>()),
    CALL(belay_population_errors, a.stream(), a.population(), a.view(), a.other_view(), a.in(kSequenceOptions),
         a.out<belay_matrix>()),
    {"belay_population_breed", breed_population},
    CALL(belay_population_save, a.population(), a.population_file()),
    CALL(belay_population_load, a.stream(), a.population_file(), a.out<belay_population>()),

    CALL(belay_mlp_get_weight_count, OneLayer(a).get(a), a.out<uint64_t>()),
    CALL(belay_mlp_errors, a.stream(), OneLayer(a).get(a), a.view(), first_column_of(a.other_view()), a.target(),
         a.enumerator(BELAY_LOSS_MEAN_SQUARE), a.out<belay_matrix>()),
    CALL(belay_mlp_predict, a.stream(), OneLayer(a).get(a), first_row_of(a.view()), first_column_of(a.other_view()),
         a.out<belay_matrix>()),

    {"belay_string_set_create", create_string_set},
    CALL(belay_string_set_share, a.set(), a.out<belay_string_set>()),
    CALL(belay_string_set_get_count, a.set(), a.out<uint64_t>()),
    CALL(belay_string_set_get_length, a.set(), 0, a.out<uint64_t>()),
    CALL(belay_string_set_read, a.set(), 0, a.sink(kExtent, BELAY_U32)),

    CALL(belay_distances, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_DISTANCE_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_distances_into, a.stream(), a.integer_target(), a.set(), a.other_set(),
         a.enumerator(BELAY_DISTANCE_LEVENSHTEIN)),
    CALL(belay_similarities, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_similarities_into, a.stream(), a.target(), a.set(), a.other_set(),
         a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN)),
    CALL(belay_paired_distances, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_DISTANCE_LEVENSHTEIN),
         a.out<belay_matrix>()),
    CALL(belay_paired_similarities, a.stream(), a.set(), a.other_set(), a.enumerator(BELAY_SIMILARITY_LEVENSHTEIN),
         a.out<belay_matrix>()),

    CALL(belay_find_matches, a.stream(), a.set(), a.other_set(), query_in(a), a.out<belay_match_list>()),
    CALL(belay_find_matches_within, a.stream(), a.set(), query_in(a), a.out<belay_match_list>()),
    {"belay_string_set_search", search_string_set},
    CALL(belay_match_list_get_count, a.match_list(), a.out<uint64_t>()),
    CALL(belay_match_list_read, a.match_list(), 0, 2, a.out<belay_match>()),
    CALL(belay_select_one_to_one, a.out<belay_match>(), 2, a.out<uint64_t>()),

    CALL(belay_join_create, a.stream(), a.set(), a.other_set(), query_in(a), a.out<belay_join>()),
    CALL(belay_join_create_within, a.stream(), a.set(), query_in(a), a.out<belay_join>()),
    CALL(belay_join_next, a.join(), a.out<belay_match_list>()),
    CALL(belay_join_get_progress, a.join(), a.out_struct(kJoinProgress)),

    {"belay_module_create", create_module},
    CALL(belay_module_share, a.module(), a.out<belay_module>()),
    CALL(belay_module_get_log, a.module(), a.out<char>(), 16, a.out<uint64_t>()),
    CALL(belay_module_get_kernel_count, a.module(), a.out<uint64_t>()),
    CALL(belay_module_find_kernel, a.module(), a.required("scale"), a.out<belay_kernel>()),
    CALL(belay_kernel_get_info, a.kernel(), a.out_struct(kKernelInfo)),
    CALL(belay_kernel_get_text, a.kernel(), a.enumerator(BELAY_KERNEL_SIGNATURE), a.out<char>(), 16, a.out<uint64_t>()),
    {"belay_module_write", write_variable},
    {"belay_module_read", read_variable},
    {"belay_launch", launch_kernel},
};

#undef CALL
#undef CALL_ACROSS_CONTEXTS

}  // namespace

bool Call::mentions(std::initializer_list<std::string_view> words) const {
  const std::string_view name = function;
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string_view::npos; });
}

Objects::Extras Call::extras() const {
  if (mentions({"_save", "_load"})) {
    return Objects::kWithFiles;
  }
  return mentions({"_module", "_kernel", "_launch"}) ? Objects::kWithModule : Objects::kNoExtras;
}

std::span<const Call> every_call() { return kCalls; }

}  // namespace belay::test
