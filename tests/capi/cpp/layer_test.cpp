// One file, since most of the time that it takes to compile goes on the headers.
#include <gmock/gmock.h>
#include <belay.hpp>

#include <array>
#include <cmath>
#include <functional>
#include <list>

#include "support/device_test.h"
#include "support/environment.h"
#include "support/scratch_folder.h"

namespace belay {
namespace {

using testing::HasSubstr;
using Floats = std::vector<float>;
using Ints = std::vector<int32_t>;
using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;

static_assert(!std::is_copy_constructible_v<Matrix> && std::is_nothrow_move_constructible_v<Matrix>);
static_assert(std::is_nothrow_move_assignable_v<Context> && std::is_nothrow_copy_constructible_v<Error>);
static_assert(!std::is_constructible_v<Matrix, belay_buffer> && !std::is_convertible_v<belay_matrix, Matrix>);
static_assert(!std::is_convertible_v<const Floats&, Sink> && !std::is_convertible_v<std::string, Source>);
static_assert(!std::is_convertible_v<float*, Argument> && !std::is_convertible_v<Floats, Argument>);
static_assert(!std::is_convertible_v<Distance, Similarity>);
static_assert(element_type_of<int8_t>() == ElementType::kI8 && element_type_of<uint16_t>() == ElementType::kU16);
static_assert(element_type_of<long long>() == ElementType::kI64 && element_type_of<double>() == ElementType::kF64);

Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

ErrorCode code_of(const std::function<void()>& action) { return error_of(action).code(); }

Floats floats(MatrixView values) { return values.to_vector<float>(); }

Pairs pairs(const std::vector<Match>& matches) {
  Pairs indices;
  indices.reserve(matches.size());
  for (const Match& found : matches) {
    indices.emplace_back(found.left, found.right);
  }
  return indices;
}

class LayerFixture : public test::DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) {
      context_ = Context::open(Device::of(device()));
      s_ = context_.new_stream();
      a_ = matrix(s_, 2, 3, Floats{1, 2, 3, 4, 5, 6});
    }
  }

  uint64_t allocations() const {
    context_.wait();
    return context_.memory_stats().allocations;
  }

  Context context_;
  Stream s_;
  Matrix a_;
  test::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "saved.safetensors";
};

BELAY_DEVICE_SUITE(CppTest, LayerFixture);

TEST(CppDeviceTest, TheCpuIsLastAndAnUnknownIdIsNamed) {
  EXPECT_EQ(Device::all().back().id(), Device::cpu().id());
  EXPECT_FALSE(Device::cpu().is_gpu());
  EXPECT_TRUE(Device::best().is_usable());
  EXPECT_THAT(error_of([] { Device::of("abacus"); }).what(), HasSubstr("abacus"));
  EXPECT_EQ(code_of([] { Device::of(std::string_view("cpu\0x", 5)); }), ErrorCode::kArgument);
  EXPECT_TRUE(version().starts_with("1."));
}

TEST_P(CppTest, AnOwnerFreesWhatItHoldsOnceWhenItEndsOrIsAssignedTo) {
  const uint64_t before = allocations();
  {
    Matrix first = zeros(s_, ElementType::kF32, 4, 4);
    Matrix second = zeros(s_, ElementType::kF32, 2, 2);
    Matrix& same = first;
    first = std::move(same);
    EXPECT_EQ(allocations(), before + 2);
    second = std::move(first);
    EXPECT_EQ(allocations(), before + 1);

    const Matrix shared = second.share();
    const Matrix adopted(second.release());
    EXPECT_FALSE(second);
    EXPECT_EQ(adopted.rows() + shared.rows(), 8U);
  }
  EXPECT_EQ(allocations(), before);
}

TEST_P(CppTest, WhatOutlivesItsMatrixOrContextThrows) {
  const MatrixView view = a_.transpose();
  const Matrix other = copy_of(s_, a_);
  a_.close();
  EXPECT_EQ(code_of([&] { view.rows(); }), ErrorCode::kHandle);
  EXPECT_EQ(code_of([&] { a_.rows(); }), ErrorCode::kHandle);
  context_.close();
  EXPECT_EQ(code_of([&] { other.rows(); }), ErrorCode::kHandle);
}

TEST_P(CppTest, AnErrorHasTheCodeAndTheMessage) {
  const Error error = error_of([&] { matmul(s_, a_, a_); });
  EXPECT_EQ(error.code(), ErrorCode::kShape);
  EXPECT_THAT(error.what(), HasSubstr("2x3"));
  EXPECT_EQ(error_of([&] { a_.to_double(); }).log(), "");
}

TEST_P(CppTest, AContextKeepsItsOptionsAndTimesItsWork) {
  const Context small = Context::open(context_.device(), {.memory_limit_bytes = 1 << 20, .cpu_threads = 1});
  EXPECT_EQ(small.memory_stats().limit_bytes, 1U << 20);
  EXPECT_EQ(code_of([&] { buffer(small.new_stream(), ElementType::kU8, 2 << 20); }), ErrorCode::kOutOfMemory);
  small.check_health();
  small.trim();

  const Event start = mark(context_);
  start.wait();
  fill(s_, a_, 1);
  const Event end = mark(s_.share());
  run_after(context_.new_stream(), end);
  EXPECT_GE(end.since(start), start.since(end));
  EXPECT_TRUE(end.is_done());
}

TEST_P(CppTest, ATransferTakesItsTypeAndCountFromTheRange) {
  const int16_t shorts[] = {1, -2, 3};
  const Buffer values = buffer(s_, shorts);
  assign(s_, values.slice(0, 2), values.slice(1, 2));
  EXPECT_EQ(copy_of(s_, values).to_vector<int16_t>(), (std::vector<int16_t>{-2, 3, 3}));
  EXPECT_EQ(code_of([&] { values.to_vector<uint16_t>(); }), ErrorCode::kType);
  EXPECT_EQ(code_of([&] { write(s_, a_, {1.0F, 2.0F}); }), ErrorCode::kShape);
  EXPECT_EQ(buffer(s_, Floats{}).to_vector<float>(), Floats{});

  std::array<float, 6> by_column{};
  a_.read(Sink(by_column).column_major());
  EXPECT_EQ(by_column, (std::array<float, 6>{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(floats(matrix(s_, 2, 3, Source(by_column).column_major())), floats(a_));
  a_.slice_rows(1, 1).slice_columns(1, 2).read(std::span(by_column).first(2));
  EXPECT_EQ(by_column, (std::array<float, 6>{5, 6, 2, 5, 3, 6}));
}

TEST_P(CppTest, MatricesAreFilledAndRearranged) {
  set(s_, a_, 0, 2, 9);
  EXPECT_EQ(a_.get(0, 2), 9);
  EXPECT_EQ(floats(identity(s_, ElementType::kF32, 2)), (Floats{1, 0, 0, 1}));
  EXPECT_NEAR(mean(s_, uniform(s_, ElementType::kF32, 30, 30, 4, 6, 1)).to_double(), 5, 0.2);
  EXPECT_NEAR(mean(s_, normal(s_, ElementType::kF32, 30, 30, 7, 1, 1)).to_double(), 7, 0.2);

  const Matrix sevens = constant(s_, ElementType::kF32, 2, 3, 7);
  EXPECT_EQ(floats(remove_rows(s_, insert_rows(s_, a_, 2, sevens), 0, 3)), (Floats{7, 7, 7}));
  EXPECT_EQ(floats(remove_columns(s_, insert_columns(s_, a_, 1, sevens), 2, 3)), (Floats{1, 7, 9, 4, 7, 6}));
  EXPECT_EQ(floats(gather_rows(s_, reshape(flatten(a_), 3, 2), buffer(s_, {2, 0}))), (Floats{5, 6, 1, 2}));
  EXPECT_EQ(reshape(a_, 6, 1).rows(), 6U);
  EXPECT_EQ(floats(matrix(s_, ElementType::kF16, 1, 1, {2049.0F})), (Floats{2048}));
}

TEST_P(CppTest, SystemsAreSolved) {
  const Matrix gram = matmul(s_, a_, a_.transpose());
  const Matrix sums = matmul(s_, gram, column(s_, {1.0F, 2.0F}));
  EXPECT_EQ(floats(solve(s_, gram, sums)), (Floats{1, 2}));
  EXPECT_EQ(floats(solve(s_, MatrixBatch(gram, 1), MatrixBatch(sums, 1), Factorization::kCholesky)), (Floats{1, 2}));
  if (!test::is_gpu_simulated()) {
    EXPECT_EQ(floats(least_squares(s_, gram, sums)), (Floats{1, 2}));
    EXPECT_NEAR(eigen_symmetric(s_, gram).values.get(0, 1), 90.40267, 1e-4);
    EXPECT_NEAR(svd(s_, a_).singular_values.get(0, 0), 9.508032, 1e-5);
  }
}

TEST_P(CppTest, MatricesAreOrderedAndIndexed) {
  const Matrix falling = arg_sort(s_, a_, Order::kDescending, Per::kRow);
  EXPECT_EQ(floats(gather(s_, a_, falling, Per::kRow)), (Floats{3, 2, 1, 6, 5, 4}));
  EXPECT_EQ(floats(top_k(s_, a_, 2).values), (Floats{6, 5}));
  EXPECT_EQ(floats(cumulative_sum(s_, sort(s_, a_))), (Floats{1, 3, 6, 10, 15, 21}));
  EXPECT_EQ(floats(quantiles(s_, a_, {0.5, 1})), (Floats{3.5, 6}));
  EXPECT_EQ(histogram(s_, a_, 2, 0, 4).get(1, 0), 3);
  EXPECT_EQ(floats(gather_rows(s_, a_.transpose(), indices_where(s_, range(s_, 3) & 1))), (Floats{2, 5}));
  EXPECT_EQ(floats(rows_where(s_, a_, range(s_, ElementType::kF32, 1, -1, -1))), (Floats{1, 2, 3}));
  EXPECT_EQ(sum(s_, shift_left(permutation(s_, 4, 1), 1)).to_double(), 12);

  scatter_add_rows(s_, a_, buffer(s_, {0, 0}), a_);
  scatter(s_, a_, uniform_integers(s_, ElementType::kU8, 1, 1, 5, 6, 1), column(s_, {9.0F}));
  const Matrix last = gather_columns(s_, a_, buffer(s_, {2}));
  EXPECT_EQ(floats(concatenate_columns(s_, {last, a_})), (Floats{12, 6, 9, 12, 9, 4, 5, 9}));
}

TEST_P(CppTest, SparseMatricesAreMadeAndMultiplied) {
  const SparseMatrix sparse = sparse_matrix(s_, 3, 2, buffer(s_, {2, 0}), buffer(s_, {0, 1}), column(s_, {3.0F, 2.0F}));
  EXPECT_EQ(sparse.transpose().columns(), 3U);
  EXPECT_EQ(sparse.share().entry_count(), 2U);
  EXPECT_EQ(row_indices(s_, sparse).get(1, 0), 2);
  EXPECT_EQ(column_indices(s_, sparse).get(1, 0), 0);
  EXPECT_EQ(floats(sparse.values()), (Floats{2, 3}));
  EXPECT_EQ(floats(to_dense(s_, sparse.with_values(column(s_, {7.0F, 8.0F})))), (Floats{0, 7, 0, 0, 8, 0}));
  EXPECT_EQ(floats(matmul(s_, sparse, a_)), (Floats{8, 10, 12, 0, 0, 0, 3, 6, 9}));

  const Matrix product = matmul(s_, a_, sparse);
  EXPECT_EQ(floats(product), (Floats{9, 2, 18, 8}));
  EXPECT_EQ(floats(sampled_matmul(s_, sparse, a_.transpose(), product)), (Floats{34, 135}));
  matmul_into(s_, product, a_, sparse, 1, 1);
  matmul_into(s_, product, sparse.transpose(), a_.transpose(), -1, 1);
  EXPECT_EQ(floats(product), (Floats{9, -14, 34, 8}));
}

TEST_P(CppTest, MatricesAreSavedAndLoaded) {
  save_matrix(folder_.path() / "a.npy", a_);
  save_matrix(folder_.path() / "named", "a", load_matrix(s_, folder_.path() / "a.npy"));
  save_matrices(folder_.path() / "both",
                {{"a", load_matrix(s_, folder_.path() / "named", "a")}, {"t", a_.transpose()}});
  EXPECT_EQ(floats(load_matrices(s_, folder_.path() / "both").at("a")), floats(a_));
}

TEST_P(CppTest, ProductsTakeViewsBatchesAndScales) {
  const Matrix product = matmul(s_, a_, a_.transpose());
  matmul_into(s_, product, a_, a_.transpose(), 3, -1);
  EXPECT_EQ(floats(product), (Floats{28, 64, 64, 154}));
  EXPECT_EQ(floats(matmul(s_, a_, a_.transpose(), ProductPrecision::kTf32)), (Floats{14, 32, 32, 77}));

  const MatrixBatch rows(a_, 2);
  const Matrix squares = matmul(s_, rows, rows.transpose());
  matmul_into(s_, MatrixBatch(squares, 2), rows, rows.transpose(), 3, -1);
  EXPECT_EQ(floats(squares), (Floats{28, 154}));

  EXPECT_EQ(dot(s_, a_.slice_rows(0, 1), column(s_, {1.0F, 0.0F, 1.0F})).to_double(), 4);
  EXPECT_EQ(floats(compare_rows(s_, a_, a_, VectorMetric::kDot)), (Floats{14, 32, 32, 77}));
  const auto [indices, scores] = nearest_rows(s_, a_, a_, VectorMetric::kDot, 1);
  EXPECT_EQ(indices.to_vector<int64_t>(), (std::vector<int64_t>{1, 1}));
  EXPECT_EQ(floats(scores), (Floats{32, 77}));
}

TEST_P(CppTest, ExpressionsMixMatricesViewsAndNumbers) {
  const MatrixView top = a_.slice_rows(0, 1);
  EXPECT_EQ(floats(evaluate(s_, (10 - a_ * top) / 2 + -top)), (Floats{3.5, 1, -2.5, 2, -2, -7}));
  EXPECT_EQ(evaluate(s_, cast(select(less_than(a_, 3), 0, clamp(pow(a_, 2), 10, 20)), ElementType::kI32))
                .to_vector<int32_t>()[4],
            20);
  assign(s_, a_, a_.slice_rows(1, 1));
  EXPECT_EQ(floats(a_), (Floats{4, 5, 6, 4, 5, 6}));
  assign(s_, a_.slice_columns(0, 1), a_.slice_columns(2, 1));
  EXPECT_EQ(floats(a_), (Floats{6, 5, 6, 6, 5, 6}));
}

TEST_P(CppTest, AnExpressionKeepsItsTemporariesAndSharesItsParts) {
  Expr doubled = matmul(s_, a_, a_.transpose());
  for (int i = 0; i < 40; ++i) {
    doubled = doubled + doubled;
  }
  EXPECT_EQ(belay::detail::ExprAccess::arrays(doubled).nodes.size(), 41U);
  EXPECT_EQ(evaluate(s_, doubled).get(0, 0), std::ldexp(14.0, 40));
  EXPECT_EQ(belay::detail::ExprAccess::arrays(a_ * a_).operands.size(), 1U);

  for (int i = 0; i < 300; ++i) {
    doubled = -doubled;
  }
  EXPECT_EQ(code_of([&] { evaluate(s_, doubled); }), ErrorCode::kLimit);
}

TEST_P(CppTest, ReductionsTakeMatricesAndExpressions) {
  EXPECT_EQ(floats(sum(s_, a_, Per::kRow)), (Floats{6, 15}));
  EXPECT_EQ(floats(max(s_, a_, Per::kColumn)), (Floats{4, 5, 6}));
  EXPECT_EQ(min(s_, a_).to_double(), 1);
  EXPECT_EQ(arg_min(s_, abs(a_ - 3)).to_double(), 2);
  EXPECT_EQ(arg_max(s_, a_).to_double(), 5);
  EXPECT_EQ(count_non_finite(s_, 1 / (a_ - 3)).to_double(), 1);
  EXPECT_NEAR(norm(s_, a_).to_double(), std::sqrt(91), 1e-5);
}

// With no other weights every gate is 1, so after t steps each neuron's h is s(t).
constexpr float kFirstState = 0.7310586F;
constexpr float kSecondState = 0.8807971F;
constexpr NetworkShape kShape{.cell = Cell::kSummedGate, .neurons = 2, .inputs = 3, .outputs = 1};

TEST_P(CppTest, ARecordingIsReplayedAndEndsItsRecorderOnAnException) {
  const Matrix count = column(s_, {0.0F});
  const Recording recording = record(context_, [&](const Stream& step) { assign(step, count, count + 1); });
  replay(s_, recording);
  replay(s_, recording.share(), 4);
  EXPECT_EQ(code_of([&] { record(context_, [&](const Stream&) { floats(count); }); }), ErrorCode::kArgument);
  EXPECT_EQ(floats(count), Floats{5});
}

TEST_P(CppTest, ANetworkStepsMutatesAndIsSaved) {
  const Network net = network(s_, kShape, {{NetworkPart::kReadout, {1.0F, 2.0F}}});
  EXPECT_EQ(net.shape(), kShape);
  EXPECT_EQ(net.to_vector(NetworkPart::kWeights).size(), kShape.weight_count());
  EXPECT_NEAR(step(s_, net, {1.0F, 2.0F, 3.0F}).at(0), 3 * kFirstState, 1e-4);
  reset(s_, net);
  write(s_, net.share(), NetworkPart::kReadout, {3.0F, 1.0F});
  EXPECT_NEAR(run(s_, net, a_).get(1, 0), 4 * kSecondState, 1e-4);

  mutate(s_, net, Mutation::insert_neuron(1, 5, 5), 1).save(file_);
  EXPECT_EQ(load_network(s_, file_).to_vector(NetworkPart::kReadout), (Floats{3, 5, 1}));
  EXPECT_EQ(code_of([&] { load_network(s_, folder_.path() / "absent"); }), ErrorCode::kIo);
}

TEST_P(CppTest, APopulationRunsBreedsAndIsSaved) {
  const NetworkShape gru{Cell::kGru, 1, 2, 1};
  const Population all = population(s_, {kShape, gru});
  EXPECT_EQ((std::array{all.size(), all.inputs(), all.outputs(), all.weight_count()}),
            (std::array<uint64_t, 4>{2, 3, 1, kShape.weight_count()}));
  fill_uniform(s_, all, 2, 3, 1);
  EXPECT_NEAR(weights(s_, all).get(1, 0), 2.5, 0.5);
  set_weights(s_, all, zeros(s_, ElementType::kF32, 2, all.weight_count()));
  write(s_, all.member(0), NetworkPart::kReadout, {1.0F, 0.0F});

  const Matrix outputs = step(s_, all, a_);
  step_into(s_, outputs, all, a_);
  EXPECT_NEAR(outputs.get(0, 0), kSecondState, 1e-4);
  reset(s_, all);
  EXPECT_NEAR(run(s_, all, a_).get(0, 0), kFirstState, 1e-4);
  EXPECT_EQ(errors(s_, all, a_, column(s_, {2.0F, 3.0F}), 1).get(1, 0), 9);

  const std::vector<Offspring> offspring{{.parent = 1}, {0, Mutation::remove_input(2)}};
  breed(s_, all, offspring, 1).save(file_);
  const Population children = load_population(s_, file_);
  EXPECT_EQ(children.shape(0), gru);
  const std::array<Network, 1> chosen{children.member(1)};
  EXPECT_EQ(population_of(s_, chosen).share().inputs(), 2U);
}

TEST_P(CppTest, APerceptronPredictsAndIsScored) {
  const Mlp mlp = Mlp::with_inputs(3).biased_layer(1, Activation::relu()).layer(1, Activation::bipolar_sigmoid(2));
  EXPECT_EQ(mlp.weight_count(), 5U);
  const Matrix vector = matrix(s_, 1, 5, Floats{1, 0, 0, -3, 0.5});
  EXPECT_NEAR(predict(s_, mlp.with_coarse_activations(), vector, a_).get(1, 0), std::tanh(0.5), 2e-3);
  EXPECT_NEAR(errors(s_, mlp, vector, a_, column(s_, {2.0F, 0.0F}), Loss::kMeanSquare).to_double(),
              (4 + std::pow(std::tanh(0.5), 2)) / 2, 1e-4);
}

TEST_P(CppTest, ParentsAreSelectedAndBredAndAPerceptronStepsAndIsSaved) {
  const Matrix parents = select_parents(s_, column(s_, {1.0F, 2.0F}), Selection::truncation(1).with_elites(1), 0);
  EXPECT_EQ(parents.to_vector<int64_t>(), (std::vector<int64_t>{1, kNoMate, 1, 1}));
  const Mlp mlp = Mlp::with_inputs(2).biased_layer(1, Activation::relu());
  EXPECT_EQ(floats(step(s_, mlp, a_, a_.slice_columns(0, 2))), (Floats{8, 47}));
  breed_into(s_, a_, a_, parents, Crossover::kUniform, Mutation::none(), 0);
  mlp.save(a_.slice_rows(0, 1), file_);
  const LoadedMlp loaded = load_mlp(s_, file_);
  EXPECT_EQ(floats(predict(s_, loaded.mlp, loaded.weights, matrix(s_, 1, 2, Floats{1, 1}))), Floats{15});
}

TEST_P(CppTest, StringsComeFromAnyRangeInEitherEncoding) {
  const Normalization words = Normalization::words().splitting_camel_case().dropping_accents();
  EXPECT_EQ(strings(s_, std::list<std::string>{"x", "caféNoir"}, words).get(1), U"cafe noir");
  EXPECT_EQ(strings(s_, std::array{u"\U0001F600"}, Normalization::none()).get(0), U"\U0001F600");
  EXPECT_EQ(strings(s_, u8"é", Normalization::none()).share().get(0), U"é");
  EXPECT_EQ(strings(s_, {std::string_view(), std::string_view("a\0b", 3)}, words).get(1), U"a b");
  EXPECT_EQ(strings(s_, std::vector<std::string>(), words).size(), 0U);
  EXPECT_THAT(error_of([&] { strings(s_, {"a", "b"}, words, {1}); }).what(), HasSubstr("2 strings but 1 group"));
}

TEST_P(CppTest, StringSetsAreComparedAsMatrices) {
  const StringSet left = strings(s_, {"abcd", "ab"}, Normalization::none());
  const StringSet right = strings(s_, {"abdc", "abcd"}, Normalization::none());
  const Matrix edits = distances(s_, left, right, Distance::kLevenshtein);
  EXPECT_EQ(edits.to_vector<int32_t>(), (Ints{2, 0, 2, 2}));
  distances_into(s_, edits, left, right, Distance::kOsa);
  EXPECT_EQ(edits.to_vector<int32_t>(), (Ints{1, 0, 2, 2}));
  EXPECT_EQ(paired_distances(s_, left, right, Distance::kOsa).to_vector<int32_t>(), (Ints{1, 2}));

  const Matrix scores = similarities(s_, left, right, Similarity::kLevenshtein);
  EXPECT_EQ(floats(scores), (Floats{0.5, 1, 0.5, 0.5}));
  similarities_into(s_, scores, left, right, Similarity::kOsa);
  EXPECT_EQ(floats(scores), (Floats{0.75, 1, 0.5, 0.5}));
  EXPECT_EQ(floats(paired_similarities(s_, left, right, Similarity::kOsa)), (Floats{0.75, 0.5}));
}

TEST_P(CppTest, StringSetsAreMatchedSearchedAndJoined) {
  const StringSet left = strings(s_, {"abcd", "abce"}, Normalization::none());
  const StringSet right = strings(s_, {"wxyz", "abce", "abcd"}, Normalization::none());
  const MatchQuery close = MatchQuery(Similarity::kLevenshtein).at_least(0.7);
  const std::vector<Match> all = match(s_, left, right, close);
  EXPECT_EQ(pairs(all), (Pairs{{0, 2}, {0, 1}, {1, 1}, {1, 2}}));
  EXPECT_EQ(pairs(one_to_one(all)), (Pairs{{0, 2}, {1, 1}}));
  EXPECT_EQ(pairs(match_within(s_, right, close)), (Pairs{{1, 2}}));
  EXPECT_EQ(pairs(search(right, "abcd", close.best(1))), (Pairs{{0, 2}}));
  EXPECT_EQ(pairs(search(strings(s_, {"ab", "ab"}, Normalization::none(), {7, 8}), "ab", {8}, close)), (Pairs{{0, 1}}));
  EXPECT_EQ(code_of([&] { match(s_, left, right, close.with_max_matches(3)); }), ErrorCode::kLimit);
  EXPECT_EQ(code_of([&] { std::ignore = close.best(0); }), ErrorCode::kArgument);

  const Join batches = join(s_, left, right, close);
  EXPECT_EQ(batches.progress(), 0);
  std::vector<Match> joined;
  while (!batches.is_done()) {
    const std::vector<Match> batch = batches.next_batch();
    joined.insert(joined.end(), batch.begin(), batch.end());
  }
  EXPECT_EQ(pairs(joined), pairs(all));
  EXPECT_EQ(batches.match_count(), 4U);
  EXPECT_EQ(batches.progress(), 1);
  EXPECT_FALSE(join_within(s_, right, close).is_done());
}

TEST_P(CppTest, QueriesLimitEditsAndIgnoreBlanksAndIndexPairsAreScored) {
  const StringSet set = strings(s_, {"Smith, John", "", "jon smith", "?"}, Normalization::words().sorting_tokens());
  const MatchQuery close = MatchQuery(Similarity::kOsa).within_edits(1);
  EXPECT_EQ(pairs(match_within(s_, set, close)), (Pairs{{0, 2}, {1, 3}}));
  EXPECT_EQ(pairs(match_within(s_, set, close.ignoring_blanks())), (Pairs{{0, 2}}));
  EXPECT_EQ(paired_distances(s_, set, set, {0, 1}, {2, 0}, Distance::kOsa).to_vector<int32_t>(), (std::vector{1, 10}));
  EXPECT_EQ(paired_similarities(s_, set, set, {0}, {0}, Similarity::kNgramCosine).to_vector<float>(),
            std::vector{1.0F});
  EXPECT_EQ(code_of([&] { paired_distances(s_, set, set, {0, 1}, {2}, Distance::kOsa); }), ErrorCode::kShape);
}

TEST_P(CppTest, RecordsAreMatchedAndClustered) {
  const StringSet names = strings(s_, {"anna", "bert", "anne"}, Normalization::none());
  const StringSet towns = strings(s_, {"york", "york", ""}, Normalization::none());
  const std::vector fields{RecordField(names).weighted(3), RecordField(towns, Similarity::kJaro)};
  const MatchQuery close = MatchQuery(Similarity::kLevenshtein).at_least(0.7);
  EXPECT_EQ(clusters(match_records_within(s_, fields, close), 3), (std::vector<uint32_t>{0, 1, 0}));
  EXPECT_EQ(pairs(join_records_within(s_, fields, close).next_batch()), (Pairs{{0, 2}}));
  EXPECT_EQ(pairs(match_records(s_, fields, close.best(1))), (Pairs{{0, 0}, {1, 1}, {2, 2}}));
  EXPECT_EQ(join_records(s_, {RecordField(names, towns)}, close).next_batch().size(), 0U);
}

TEST_P(CppTest, ASearchIndexChanges) {
  const SearchIndex index = search_index(s_, Normalization::words());
  EXPECT_EQ(index.add({"York", "Yorke"}), 0U);
  EXPECT_EQ(index.add("Cork"), 2U);
  EXPECT_TRUE(index.remove(0));
  EXPECT_EQ(index.size(), 2U);
  const std::vector<Hit> hits = index.search("york", MatchQuery(Similarity::kLevenshtein).best(1));
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].id, 1U);
  EXPECT_EQ(hits[0].score, 0.8F);
}

TEST_P(CppTest, ACompileErrorCarriesItsPlace) {
  const Error error = error_of([&] { compile(s_, ModuleSource::cuda("\nint x = src.charAt(0);").with_name("my.cu")); });
  EXPECT_EQ(error.code(), ErrorCode::kCompile);
  EXPECT_EQ(error.file(), "my.cu");
  EXPECT_EQ(error.line(), 2U);
  EXPECT_THAT(std::string(error.source_line()), HasSubstr("charAt"));
}

struct Shift {
  int32_t by;
  const float* from;
};

constexpr std::string_view kKernels = R"(
#include "shift.h"
__device__ float offset;
template <int Step> __global__ void scale(float* v, float k, unsigned long long n) {
  if (threadIdx.x < COUNT && n == ~0ULL) v[threadIdx.x] = v[threadIdx.x] * k + Step + offset;
}
__global__ void move(float** rows, Shift shift, float* scratch, const float* none) {
  rows[1][0] = shift.from[shift.by] + scratch[0] + (none == nullptr);
})";

TEST_P(CppTest, ALaunchPassesEachArgumentAsItsOwnType) {
  const KernelModule module = compile(s_, ModuleSource::cuda(kKernels)
                                              .with_header("shift.h", "struct Shift { int by; const float* from; };")
                                              .with_define("COUNT", "2")
                                              .with_instance("scale<10>"));
  const Kernel scale = module.kernel("scale<10>");
  EXPECT_EQ(module.kernels().at(0).name(), "move");
  EXPECT_THAT(scale.signature(), testing::EndsWith("n)"));
  EXPECT_EQ(scale.parameter_count(), 3U);
  EXPECT_EQ(module.kernel("move").gaps().size(), 0U);
  EXPECT_EQ(module.share().log(), "");

  const Grid grid = Grid::of(1, 32);
  EXPECT_EQ(code_of([&] { launch(s_, scale, grid, a_, 2.0, UINT64_MAX); }), ErrorCode::kType);
  EXPECT_THAT(error_of([&] { launch(s_, scale, grid, a_, 2.0F, -1); }).what(), HasSubstr("-1"));
  write(s_, module, "offset", {100.0F});
  launch(s_, scale, grid, a_, 2.0F, UINT64_MAX);

  const Buffer from = buffer(s_, {7.0F, 8.0F});
  const std::vector<Argument> arguments{
      Argument::table({a_.slice_rows(0, 1), a_.slice_rows(1, 1)}),
      Argument::structure(Shift{1, nullptr}, {{offsetof(Shift, from), Argument::read_only(from)}}),
      Argument::scratch_bytes(4), nullptr};
  launch(s_, module.kernel("move"), Grid::blocks(1), arguments);
  EXPECT_EQ(floats(a_), (Floats{112, 114, 3, 9, 5, 6}));
  Floats offset(1);
  module.read("offset", offset);
  EXPECT_EQ(offset, Floats{100});
}

TEST_P(CppTest, AFutureCarriesAFault) {
  const KernelModule module = compile(s_, "__global__ void overrun(float* v) { v[6] = 1; }");
  s_.when_done().get();
  launch(s_, module.kernel("overrun"), Grid::blocks(1), a_);
  EXPECT_EQ(code_of([&] { s_.when_done().get(); }), ErrorCode::kKernelFault);
}

TEST_P(CppTest, WhatIsLentCanBeBorrowed) {
  const Matrix row = borrow(s_, lend(s_, a_.slice_rows(1, 1)));
  const Matrix same = borrow(s_, lend_unversioned(s_, row));
  assign(s_, same, -row);
  EXPECT_EQ(floats(a_), (Floats{1, 2, 3, -4, -5, -6}));
}

TEST_P(CppTest, AProfileHasRowsATableAndATrace) {
  const Profile taken = profile(context_, [&] { floats(a_); });
  const std::vector<Profile::Row> rows = taken.rows();
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].name, "matrix_read");
  EXPECT_EQ(rows[1].activity, Activity::kDownload);
  EXPECT_EQ(rows[1].bytes, 24U);
  EXPECT_THAT(taken.table(), HasSubstr("24 bytes"));
  EXPECT_THAT(taken.trace(), HasSubstr("traceEvents"));
}

TEST_P(CppTest, AKernelStopsAtItsTimeLimitAndListsItsLookups) {
  context_.reserve_kernel_stack_bytes(2048);
  const ModuleSource source = ModuleSource::cuda(
      "__global__ void spin(volatile float* v) { while (v[0] == 1) v[1] = 1 - v[1]; }\n"
      "__global__ void follow(const unsigned long long* at) { *(float*)at[0] = 1; }");
  EXPECT_EQ(code_of([&] { return source.with_time_limit({}); }), ErrorCode::kArgument);
  const KernelModule module = compile(s_, source.with_time_limit(std::chrono::milliseconds(50)));
  const Kernel spin = module.kernel("spin");
  EXPECT_THAT(spin.lookups(), testing::IsEmpty());
  EXPECT_THAT(module.kernel("follow").lookups(), testing::ElementsAre(HasSubstr("line 2")));
  EXPECT_EQ(spin.proved_launches(), 0U);

  launch(s_, spin, Grid::blocks(1), a_);
  EXPECT_THAT(error_of([&] { s_.wait(); }).what(), HasSubstr("time limit of 0.05 s"));
}

}  // namespace
}  // namespace belay
