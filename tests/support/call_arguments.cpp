#include "support/call_arguments.h"

#include <algorithm>
#include <cstring>

#include "support/errors.h"
#include "support/networks.h"
#include "support/sparse.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

constexpr int32_t kUnknown = 9999;
constexpr uint8_t kPattern = 0x3C;  // four of them are a small, ordinary float
constexpr size_t kExtraBytes = 16;

// Of a population's members, which a GPU runs by three different kernels.
constexpr std::array<size_t, Objects::kExtent> kMixedNeurons{33, 9, 3};

// Replaces the second and third. The first keeps its length.
Texts with_long_strings(Random& random, Texts texts) {
  texts[1] = random_text(random, U"abcdefg ", 70);
  texts[2] = random_text(random, U"abcdefg ", 20);
  return texts;
}

void append(std::vector<double>& values, const std::vector<double>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

std::vector<double> elements_of(const Matrix& matrix) { return {matrix.values().begin(), matrix.values().end()}; }

std::vector<double> all_parts_of(const Networks& networks) {
  std::vector<double> values;
  for (const GatedNetwork& network : networks) {
    for (const NetworkPart& part : kNetworkParts) {
      append(values, elements_of(network.*part.values));
    }
  }
  return values;
}

}  // namespace

Objects::Objects(belay_context context, belay_stream stream, Extras extras, Sizes sizes) {
  Random random;
  belay_device_info device = BELAY_DEVICE_INFO_INIT;
  check(belay_context_get_device(context, &device));
  are_on_gpu = device.kind != BELAY_DEVICE_CPU;
  ids[kContext] = context.id;
  ids[kStream] = stream.id;
  for (const Role role : {kEvent, kOtherEvent}) {
    belay_event event{};
    check(belay_event_record(stream, &event));
    ids[role] = event.id;
  }
  for (const Role role : {kBuffer, kOtherBuffer}) {
    ids[role] = upload_buffer(stream, BELAY_F32, random.uniform(1, kExtent)).buffer.id;
  }
  ids[kIndices] = upload_buffer(stream, BELAY_I32, row_of({2, 0, 1})).buffer.id;
  for (const Role role : {kMatrix, kOtherMatrix, kTarget}) {
    ids[role] = upload(stream, BELAY_F32, random.uniform(kExtent, kExtent)).matrix.id;
  }
  ids[kIndexMatrix] = upload(stream, BELAY_I32, row_of({2, 0, 1}).transposed()).matrix.id;
  ids[kIntegerTarget] = upload(stream, BELAY_I32, Matrix(kExtent, kExtent, -1.0)).matrix.id;
  ids[kSparseMatrix] =
      upload(stream, BELAY_F32, Triples{kExtent, kExtent, {{2, 1, 3}, {0, 1, 5}, {1, 0, 7}}}).matrix.id;
  ids[kNetwork] = upload(stream, random_network(random, kExtent, kExtent, kExtent)).id;
  Networks members;
  for (const Cell cell : kCells) {
    const size_t neurons = sizes == kMixed ? kMixedNeurons.at(members.size()) : kExtent;
    members.push_back(random_network(random, neurons, kExtent, kExtent, cell));
  }
  static_assert(std::size(kCells) == kExtent);
  ids[kPopulation] = upload(stream, members).id;
  const uint64_t weights = info_of(belay_population{ids[kPopulation]}).weights;
  ids[kWeights] = upload(stream, BELAY_F32, random.uniform(kExtent, weights)).matrix.id;
  ids[kParentIndices] = upload(stream, BELAY_I32, Matrix::from_rows({{2, BELAY_NO_MATE}, {0, 1}, {1, 2}})).matrix.id;
  ids[kKin] = upload(stream, Networks{random_network(random, 1, 1, 1), random_network(random, 1, 1, 1),
                                      random_network(random, 1, 1, 1)})
                  .id;
  if ((extras & kWithFiles) != 0) {
    folder = std::make_shared<ScratchFolder>();
    matrix_file = (folder->path() / "matrix.safetensors").string();
    check(belay_matrix_save(belay_view_of({ids[kMatrix]}), matrix_file.c_str()));
    network_file = (folder->path() / "network.safetensors").string();
    population_file = (folder->path() / "population.safetensors").string();
    check(belay_network_save({ids[kNetwork]}, network_file.c_str()));
    check(belay_population_save({ids[kPopulation]}, population_file.c_str()));
    mlp_file = (folder->path() / "mlp.safetensors").string();
    const belay_layer layer{1, BELAY_ACTIVATION_TANH, 0, 0};
    const belay_mlp mlp{sizeof mlp, kExtent, &layer, 1, BELAY_PRECISION_FINE, 0};
    check(belay_mlp_save(&mlp, sliced(belay_view_of({ids[kMatrix]}), {0, 1, 0, kExtent}), mlp_file.c_str()));
  }
  if ((extras & kWithModule) != 0) {
    belay_module module{};
    check(belay_module_create(stream, BELAY_CODE_CUDA, kModuleSource.data(), kModuleSource.size(), nullptr, &module));
    ids[kModule] = module.id;
    // On the CPU a module's variables get their memory at first use, which a test would take for a leak.
    const std::vector<float> zeros(kExtent);
    check(belay_module_write(stream, module, "factors", belay_source_of(BELAY_F32, zeros.data(), zeros.size())));
  }

  const auto sized = [&](const Texts& texts) { return sizes == kMixed ? with_long_strings(random, texts) : texts; };
  ids[kSet] = new_set(stream, sized({U"lip", U"rib", U"toe"})).id;
  ids[kOtherSet] = new_set(stream, sized({U"hip", U"ear", U"eye"})).id;

  const belay_match_query query = BELAY_MATCH_QUERY_INIT;
  belay_match_list list{};
  check(belay_find_matches(stream, {ids[kSet]}, {ids[kOtherSet]}, &query, &list));
  ids[kMatchList] = list.id;
  belay_join join{};
  check(belay_join_create(stream, {ids[kSet]}, {ids[kOtherSet]}, &query, &join));
  ids[kJoin] = join.id;

  const belay_search_index index = new_search_index(stream);
  add_to(index, {U"lip", U"rib", U"toe"});
  ids[kSearchIndex] = index.id;
  belay_hit_list hits{};
  check(belay_search_index_search(index, BELAY_UTF8, {"hip", 3}, &query, &hits));
  ids[kHitList] = hits.id;
}

std::vector<double> values_of(belay_buffer buffer) { return elements_of(download(belay_span_of(buffer))); }
std::vector<double> values_of(belay_matrix matrix) { return elements_of(download(belay_view_of(matrix))); }

std::vector<double> values_of(belay_sparse_matrix matrix) { return elements_of(download_values({matrix, 0})); }

std::vector<double> values_of(belay_neighbors neighbors) {
  std::vector<double> values = values_of(neighbors.indices);
  append(values, values_of(neighbors.scores));
  return values;
}

std::vector<double> values_of(belay_top top) { return values_of(belay_neighbors{top.indices, top.values}); }

std::vector<double> values_of(belay_eigensystem eigensystem) {
  return values_of(belay_top{eigensystem.values, eigensystem.vectors});
}

std::vector<double> values_of(belay_svd_factors factors) {
  std::vector<double> values = values_of(belay_top{factors.u, factors.vt});
  append(values, values_of(factors.singular_values));
  return values;
}

std::vector<double> values_of(belay_network network) { return all_parts_of(Networks{download(network)}); }
std::vector<double> values_of(belay_population population) { return all_parts_of(download(population)); }

std::vector<double> values_of(belay_match_list matches) {
  std::vector<double> values;
  for (const belay_match& match : download(matches)) {
    values.insert(values.end(), {static_cast<double>(match.left), static_cast<double>(match.right), match.score});
  }
  return values;
}

std::vector<double> Objects::contents() const {
  std::vector<double> contents;
  for (const Role role : {kBuffer, kOtherBuffer, kIndices}) {
    append(contents, values_of(belay_buffer{ids[role]}));
  }
  for (const Role role : {kIndexMatrix, kMatrix, kOtherMatrix, kTarget, kIntegerTarget, kWeights}) {
    append(contents, values_of(belay_matrix{ids[role]}));
  }
  append(contents, values_of(belay_population{ids[kPopulation]}));
  append(contents, values_of(belay_population{ids[kKin]}));
  append(contents, values_of(belay_network{ids[kNetwork]}));
  belay_join_progress progress = BELAY_JOIN_PROGRESS_INIT;
  check(belay_join_get_progress({ids[kJoin]}, &progress));
  contents.push_back(static_cast<double>(progress.strings_done));
  contents.push_back(static_cast<double>(size_of(belay_search_index{ids[kSearchIndex]})));
  return contents;
}

void Objects::destroy_all_but_context() const {
  for (const Role role : {kEvent, kOtherEvent}) {
    check(belay_event_destroy({ids[role]}));
  }
  for (const Role role : {kBuffer, kOtherBuffer, kIndices}) {
    check(belay_buffer_destroy({ids[role]}));
  }
  for (const Role role : {kIndexMatrix, kMatrix, kOtherMatrix, kTarget, kIntegerTarget, kWeights, kParentIndices}) {
    check(belay_matrix_destroy({ids[role]}));
  }
  for (const Role role : {kSet, kOtherSet}) {
    check(belay_string_set_destroy({ids[role]}));
  }
  check(belay_module_destroy({ids[kModule]}));
  check(belay_sparse_matrix_destroy({ids[kSparseMatrix]}));
  check(belay_network_destroy({ids[kNetwork]}));
  check(belay_population_destroy({ids[kPopulation]}));
  check(belay_population_destroy({ids[kKin]}));
  check(belay_join_destroy({ids[kJoin]}));
  check(belay_search_index_destroy({ids[kSearchIndex]}));
  check(belay_hit_list_destroy({ids[kHitList]}));
  check(belay_match_list_destroy({ids[kMatchList]}));
  check(belay_stream_destroy({ids[kStream]}));
}

bool CallArguments::outputs_are_untouched() const {
  return std::all_of(blocks_.begin(), blocks_.end(), [](const Block& block) { return block.now == block.before; });
}

std::vector<double> CallArguments::result() const {
  std::vector<double> values;
  for (const auto& result : results_) {
    append(values, result());
  }
  return values;
}

uint64_t CallArguments::handle(Objects::Role role) {
  used_.set(role);
  return strikes(Fault::kHandle) ? substitutes_->ids[role] : objects_.ids[role];
}

int32_t CallArguments::enumerator(int32_t value) {
  if (strikes(Fault::kUnknownEnumerator)) {
    return kUnknown;
  }
  return strikes(Fault::kNegativeEnumerator) ? -1 : value;
}

template <class Transfer, class Callback>
Transfer CallArguments::spoiled(Transfer transfer, Callback Transfer::* callback) {
  const Callback refuse = [](void*, uint64_t, uint64_t, auto*) { return false; };
  if (strikes(Fault::kTransferOfOtherType)) {
    transfer.type = BELAY_I32;
  } else if (strikes(Fault::kTransferOfUnknownType)) {
    transfer.type = kUnknown;
  } else if (strikes(Fault::kTransferTooShort)) {
    --transfer.count;
  } else if (strikes(Fault::kTransferTooLong)) {
    ++transfer.count;
  } else if (strikes(Fault::kTransferOfHugeCount)) {
    transfer.count += uint64_t{1} << 62;  // in bytes, it wraps round to the right size
  } else if (strikes(Fault::kTransferOfWrongLineLength)) {
    transfer.line_length = 2;
  } else if (strikes(Fault::kTransferOfUnknownLayout)) {
    transfer.layout = kUnknown;
  } else if (strikes(Fault::kTransferWithUnknownFlag)) {
    transfer.flags = uint64_t{1} << 40;
  } else if (strikes(Fault::kTransferWithoutData)) {
    transfer.data = nullptr;
  } else if (strikes(Fault::kTransferWithDataAndCallback)) {
    transfer.*callback = refuse;
  } else if (strikes(Fault::kFailingCallback)) {
    transfer.data = nullptr;
    transfer.*callback = refuse;
  }
  return transfer;
}

belay_source CallArguments::source(uint64_t count) {
  return spoiled(belay_source_of(BELAY_F32, new_block(), count), &belay_source::fill);
}

belay_sink CallArguments::sink(uint64_t count, belay_type type) {
  auto* const elements = static_cast<float*>(new_block());
  results_.emplace_back([=] { return std::vector<double>(elements, elements + count); });
  return spoiled(belay_sink_of(type, elements, count), &belay_sink::drain);
}

void* CallArguments::new_block() {
  Block& block = blocks_.emplace_back();
  block.before.fill(kPattern);
  block.now = block.before;
  return block.now.data();
}

void* CallArguments::new_struct(const void* value, size_t size, size_t first_size, bool is_input) {
  Block& block = blocks_.emplace_back();
  block.before.fill(kPattern);
  std::memcpy(block.before.data(), value, size);

  uint64_t claimed = size;
  if (strikes(Fault::kStructOfSizeZero)) {
    claimed = 0;
  } else if (strikes(Fault::kSmallerStruct)) {
    claimed = first_size - sizeof(uint64_t);
  } else if (first_size < size && strikes(Fault::kStructOfFirstRelease)) {
    std::memset(&block.before[first_size], kPattern, size - first_size);
    claimed = first_size;
  } else if (strikes(Fault::kLargerStruct)) {
    std::memset(&block.before[size], 0, kExtraBytes);
    claimed += kExtraBytes;
  } else if (is_input && strikes(Fault::kLargerInputStructInUse)) {
    std::memset(&block.before[size], 0, kExtraBytes - 1);  // so that the very last byte must be looked at
    claimed += kExtraBytes;
  }
  std::memcpy(block.before.data(), &claimed, sizeof(claimed));
  block.now = block.before;
  return block.now.data();
}

}  // namespace belay::test
