// Lending and borrowing, with Belay itself as the other library.
#include <string_view>
#include <vector>

#include "support/arrays.h"
#include "support/device_test.h"
#include "support/dlpack.h"

namespace belay::test {
namespace {

using testing::ElementsAre;

Matrix counting_up(size_t rows, size_t columns) {
  Matrix values(rows, columns, 0);
  for (size_t index = 0; index < rows * columns; ++index) {
    values(index / columns, index % columns) = static_cast<double>(index);
  }
  return values;
}

class ExchangeFixture : public DeviceTest {
 protected:
  DLManagedTensorVersioned* lend(belay_view view) {
    DLManagedTensorVersioned* tensor = nullptr;
    check(belay_matrix_lend(stream, view, nullptr, &tensor));
    return tensor;
  }

  belay_view borrow(DLManagedTensorVersioned* tensor) {
    belay_matrix matrix{};
    check(belay_matrix_borrow(stream, tensor, nullptr, &matrix));
    return belay_view_of(matrix);
  }

  // The address of 0, 1, 2 and so on, which stay until the context closes.
  float* numbers(size_t count = 64) {
    DLManagedTensorVersioned* tensor = lend(upload(stream, BELAY_F32, counting_up(1, count)));
    borrow(tensor);
    return static_cast<float*>(tensor->dl_tensor.data);
  }

  Matrix read_as(float* data, std::vector<int64_t> shape, std::vector<int64_t> strides = {}) {
    ForeignTensor tensor(data, on_gpu(), std::move(shape), std::move(strides));
    const belay_view view = borrow(&tensor.managed);
    const Matrix values = download(view);
    destroy(view);
    return values;
  }

  void expect_refused(ForeignTensor& tensor, const ErrorMatcher& failure) {
    belay_matrix matrix{};
    EXPECT_THAT(belay_matrix_borrow(stream, &tensor.managed, nullptr, &matrix), failure);
    EXPECT_EQ(tensor.deletions, 0);
  }
};

BELAY_DEVICE_SUITE(ExchangeTest, ExchangeFixture);

TEST_P(ExchangeTest, ALoanDescribesItsView) {
  const belay_view matrix = new_matrix(stream, BELAY_BF16, 5, 7);
  DLManagedTensorVersioned* whole = lend(matrix);
  DLManagedTensorVersioned* part = lend(transposed(sliced(matrix, {1, 2, 3, 4})));
  const DLTensor& tensor = part->dl_tensor;
  EXPECT_EQ(part->major, 1U);
  EXPECT_EQ(part->flags, 0U);
  EXPECT_EQ(tensor.data, static_cast<uint16_t*>(whole->dl_tensor.data) + 7 + 3);
  EXPECT_THAT(std::tuple(tensor.device_type, tensor.device_id), testing::FieldsAre(on_gpu() ? 2 : 1, 0));
  EXPECT_THAT(std::tuple(tensor.code, tensor.bits, tensor.lanes), testing::FieldsAre(4, 16, 1));
  EXPECT_THAT(std::vector(tensor.shape, tensor.shape + tensor.ndim), ElementsAre(4, 2));
  EXPECT_THAT(std::vector(tensor.strides, tensor.strides + tensor.ndim), ElementsAre(1, 7));
  part->deleter(part);
  whole->deleter(whole);
}

TEST_P(ExchangeTest, EveryTypeComesBackAsTheSameMemory) {
  for (belay_type type = BELAY_I8; type <= BELAY_BF16; ++type) {
    const belay_view matrix = upload(stream, type, counting_up(3, 4));
    DLManagedTensor* tensor = nullptr;
    belay_matrix borrowed{};
    check(belay_matrix_lend_unversioned(stream, transposed(matrix), nullptr, &tensor));
    check(belay_matrix_borrow_unversioned(stream, tensor, nullptr, &borrowed));
    EXPECT_EQ(info_of(belay_view_of(borrowed)).type, type);
    EXPECT_THAT(download(belay_view_of(borrowed)), Equals(counting_up(3, 4).transposed()));
    check(belay_matrix_fill(new_stream(context), belay_view_of(borrowed), 9));
    EXPECT_THAT(download(matrix), Equals(Matrix(3, 4, 9)));
  }
}

TEST_P(ExchangeTest, MemoryThatWasNeverWrittenIsLentAsZeros) {
  leave_nans_in_the_pool(stream, 64 * sizeof(float));
  EXPECT_THAT(download(borrow(lend(new_matrix(stream, BELAY_F32, 8, 8)))), Equals(Matrix(8, 8, 0)));
}

TEST_P(ExchangeTest, ALoanOutlivesItsMatrixAndItsContext) {
  const OpenContext lender = open_context();
  DLManagedTensorVersioned* tensor = nullptr;
  check(belay_matrix_lend(lender.stream, upload(lender.stream, BELAY_F32, counting_up(2, 3)), nullptr, &tensor));
  check(belay_context_destroy(lender.context));
  EXPECT_THAT(download(borrow(tensor)), Equals(counting_up(2, 3)));
}

TEST_P(ExchangeTest, ALoanHoldsItsMemoryUntilItsDeleterIsCalled) {
  const belay_view matrix = new_matrix(stream, BELAY_F32, 2, 3);
  DLManagedTensorVersioned* tensor = lend(matrix);
  destroy(matrix);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 24U);
  tensor->deleter(tensor);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(ExchangeTest, ATensorIsGivenBackOnceWhenNothingUsesItAnyMore) {
  ForeignTensor tensor(numbers(), on_gpu(), {2, 2});
  const uint64_t used = settled_memory_stats(context).used_bytes;
  const belay_view view = borrow(&tensor.managed);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, used);
  belay_stream recorder{};
  belay_recording recording{};
  check(belay_recording_begin(context, &recorder));
  check(belay_matrix_fill(recorder, view, 1));
  check(belay_recording_end(recorder, &recording));
  destroy(view);
  check(belay_replay(stream, recording, 1));
  EXPECT_EQ(tensor.deletions, 0);
  check(belay_recording_destroy(recording));
  EXPECT_EQ(tensor.deletions, 1);
  EXPECT_THAT(read_as(static_cast<float*>(tensor.managed.dl_tensor.data), {1, 5}), Equals(row_of({1, 1, 1, 1, 4})));
}

TEST_P(ExchangeTest, TakesEveryLayoutThatAViewCanHave) {
  float* const data = numbers();
  EXPECT_THAT(read_as(data + 5, {}), Equals(row_of({5})));
  EXPECT_THAT(read_as(data, {3}), Equals(counting_up(3, 1)));
  EXPECT_THAT(read_as(data, {3}, {4}), Equals(row_of({0, 4, 8}).transposed()));
  EXPECT_THAT(read_as(data, {1, 3}, {0, 4}), Equals(row_of({0, 4, 8})));
  EXPECT_THAT(read_as(data, {2, 2}, {5, 1}), Equals(Matrix::from_rows({{0, 1}, {5, 6}})));
  EXPECT_THAT(read_as(data, {2, 2}, {1, 5}), Equals(Matrix::from_rows({{0, 5}, {1, 6}})));
  EXPECT_THAT(read_as(data, {2, 3, 4}), Equals(counting_up(6, 4)));
  EXPECT_THAT(read_as(data, {2, 1, 2, 1}, {6, -7, 3, 0}), Equals(row_of({0, 3, 6, 9}).transposed()));
  EXPECT_THAT(read_as(nullptr, {0, 3}, {0, 0}), Equals(Matrix(0, 3, 0)));
}

TEST_P(ExchangeTest, RefusesStridesThatNoViewHas) {
  float* const data = numbers();
  for (const std::vector<int64_t>& strides : {std::vector<int64_t>{8, 2}, {0, 1}, {2, 1}, {1, 1}, {-4, 1}, {4, -1}}) {
    ForeignTensor tensor(data + 32, on_gpu(), {3, 4}, strides);
    expect_refused(tensor, FailsWith(BELAY_ERROR_SHAPE, "shape (3, 4) and strides ("));
  }
  ForeignTensor uneven(data, on_gpu(), {2, 2, 2}, {5, 2, 1});
  expect_refused(uneven, FailsWith(BELAY_ERROR_SHAPE, "strides (5, 2, 1)"));
}

TEST_P(ExchangeTest, RefusesWhatItCannotTakeAndLeavesItWithItsOwner) {
  float* const data = numbers();
  const auto spoiled = [&](auto spoil, const ErrorMatcher& failure) {
    ForeignTensor tensor(data, on_gpu(), {2, 2}, {2, 1});
    spoil(tensor.managed, tensor.managed.dl_tensor);
    expect_refused(tensor, failure);
  };
  spoiled([](auto& managed, auto&) { managed.major = 2; }, FailsWith(BELAY_ERROR_ARGUMENT, "DLPack 2"));
  spoiled([](auto& managed, auto&) { managed.flags = 1; }, FailsWith(BELAY_ERROR_ARGUMENT, "read-only"));
  spoiled([](auto&, auto& own) { own.code = 5; }, FailsWith(BELAY_ERROR_TYPE, "code 5"));
  spoiled([](auto&, auto& own) { own.lanes = 4; }, FailsWith(BELAY_ERROR_TYPE, "4 lanes"));
  spoiled([](auto&, auto& own) { own.byte_offset = 2; }, FailsWith(BELAY_ERROR_ARGUMENT, "not a multiple"));
  spoiled([](auto&, auto& own) { own.data = nullptr; }, FailsWith(BELAY_ERROR_ARGUMENT, "null"));
  spoiled([](auto&, auto& own) { own.byte_offset = 0 - reinterpret_cast<uint64_t>(own.data); },
          FailsWith(BELAY_ERROR_ARGUMENT, "beyond the end"));
  spoiled([](auto&, auto& own) { own.shape[0] = -2; }, FailsWith(BELAY_ERROR_SHAPE, "(-2, 2)"));
  spoiled([](auto&, auto& own) { own.shape[0] = INT64_MAX; }, FailsWith(BELAY_ERROR_LIMIT));
  spoiled([](auto&, auto& own) { own.strides[0] = INT64_MAX; }, FailsWith(BELAY_ERROR_LIMIT));
  spoiled([](auto&, auto& own) { own.device_type = 3 - own.device_type; }, FailsWith(BELAY_ERROR_WRONG_CONTEXT));
  spoiled([](auto&, auto& own) { own.device_type = 2, own.device_id = 7; },
          FailsWith(BELAY_ERROR_WRONG_CONTEXT, "cuda:7"));
}

// Belay's own allocations are aligned to far more than one element, which its wide loads must not rely on.
TEST_P(ExchangeTest, MemoryThatIsAlignedOnlyToItsElementsGivesTheSameResults) {
  constexpr int64_t kRows = 40;
  constexpr int64_t kColumns = 16;
  float* const data = numbers(kRows * kColumns + 1);
  ForeignTensor tensor(data + 1, on_gpu(), {kRows, kColumns});
  const belay_view odd = borrow(&tensor.managed);
  const auto results = [&](belay_view view) {
    belay_neighbors nearest{};
    belay_matrix sums{};
    belay_matrix sorted{};
    check(belay_nearest_rows(stream, sliced(view, {0, 1, 0, kColumns}), view, BELAY_VECTOR_DOT, 2, &nearest));
    check(belay_reduce(stream, view, BELAY_REDUCE_SUM, BELAY_PER_ROW, &sums));
    check(belay_sort(stream, view, BELAY_ORDER_DESCENDING, BELAY_PER_MATRIX, &sorted));
    const belay_view copy = new_matrix(stream, BELAY_F32, kColumns, kRows);
    check(belay_matrix_copy(stream, copy, transposed(view)));
    return std::vector{download(belay_view_of(nearest.scores)), download(belay_view_of(sums)),
                       download(belay_view_of(sorted)), download(copy),
                       download(multiply(stream, sliced(view, {0, 2, 0, 2}), sliced(view, {0, 2, 0, kColumns})))};
  };
  const std::vector<Matrix> expected = results(upload(stream, BELAY_F32, download(odd)));
  const std::vector<Matrix> actual = results(odd);
  for (size_t index = 0; index < expected.size(); ++index) {
    EXPECT_THAT(actual[index], Equals(expected[index])) << index;
  }
  destroy(odd);
}

TEST_P(ExchangeTest, ATargetMayBeTheSameMemoryAsAnOperandUnderAnotherHandle) {
  const belay_view matrix = upload(stream, BELAY_F32, counting_up(40, 40));
  check(belay_matrix_copy(stream, borrow(lend(matrix)), transposed(matrix)));
  EXPECT_THAT(download(matrix), Equals(counting_up(40, 40).transposed()));
}

TEST_P(ExchangeTest, SoMayOneOfAnotherWidth) {
  constexpr int64_t kCount = 4096;
  ForeignTensor narrow(numbers(2 * kCount), on_gpu(), {1, kCount});
  ForeignTensor wide(narrow.managed.dl_tensor.data, on_gpu(), {1, kCount});
  wide.managed.dl_tensor.bits = 64;
  const belay_view source = borrow(&narrow.managed);
  const belay_view target = borrow(&wide.managed);
  const belay_node nodes[] = {{BELAY_OP_OPERAND, {0}, 0, 0}, {BELAY_OP_CAST, {0}, BELAY_F64, 0}};
  check(belay_evaluate_into(stream, target, {nodes, std::size(nodes), &source, 1}));
  EXPECT_THAT(download(target), Equals(counting_up(1, kCount)));
  destroy(source);
  destroy(target);
}

TEST_P(ExchangeTest, PoisonIsReportedBeforeDataIsLent) {
  constexpr std::string_view kSource = "__global__ void overrun(float* values) { values[4] = 1; }";
  belay_module module{};
  belay_kernel kernel{};
  check(belay_module_create(stream, BELAY_CODE_CUDA, kSource.data(), kSource.size(), nullptr, &module));
  check(belay_module_find_kernel(module, "overrun", &kernel));
  const belay_view matrix = new_matrix(stream, BELAY_F32, 2, 2);
  const belay_grid grid = BELAY_GRID_INIT;
  const belay_argument argument = belay_argument_view(matrix);
  check(belay_launch(stream, kernel, &grid, &argument, 1));
  DLManagedTensorVersioned* tensor = nullptr;
  EXPECT_THAT(belay_matrix_lend(stream, matrix, nullptr, &tensor), FailsWith(BELAY_ERROR_KERNEL_FAULT, "overrun"));
  EXPECT_EQ(tensor, nullptr);
  EXPECT_THAT(belay_stream_wait(stream), FailsWith(BELAY_ERROR_KERNEL_FAULT));
  check(belay_matrix_fill(stream, matrix, 3));
  EXPECT_THAT(download(borrow(lend(matrix))), Equals(Matrix(2, 2, 3)));
}

}  // namespace
}  // namespace belay::test
