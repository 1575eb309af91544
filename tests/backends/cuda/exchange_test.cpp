// Sharing memory with a library that calls the driver itself. The fake finds any race between the two.
#include <atomic>
#include <vector>

#include "backends/cuda/driver_function.h"
#include "backends/cuda/fixture.h"
#include "backends/cuda/process.h"
#include "support/concurrency.h"
#include "support/dlpack.h"

namespace belay::test {
namespace {

constexpr int64_t kWords = 8;
constexpr size_t kBytes = kWords * sizeof(uint32_t);

void* pointer_to(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

// Has a device's primary context current while it lives, and a stream in it.
class OtherLibrary {
 public:
  explicit OtherLibrary(int device = 0) {
    CUcontext context = nullptr;
    BELAY_DRIVER(cuDevicePrimaryCtxRetain, 7000)(&context, device);
    BELAY_DRIVER(cuCtxPushCurrent, 4000)(context);
    BELAY_DRIVER(cuStreamCreate, 2000)(&stream, CU_STREAM_NON_BLOCKING);
  }
  OtherLibrary(const OtherLibrary&) = delete;
  OtherLibrary& operator=(const OtherLibrary&) = delete;

  ~OtherLibrary() {  // NOLINT(bugprone-exception-escape): the constructor has found the driver
    CUcontext popped = nullptr;
    BELAY_DRIVER(cuStreamDestroy, 4000)(stream);
    BELAY_DRIVER(cuCtxPopCurrent, 4000)(&popped);
  }

  static void* allocate() {
    CUdeviceptr address = 0;
    BELAY_DRIVER(cuMemAlloc, 3020)(&address, kBytes);
    return pointer_to(address);
  }
  static void free(void* address) { BELAY_DRIVER(cuMemFree, 3020)(reinterpret_cast<CUdeviceptr>(address)); }

  static void set(void* address, uint8_t value, CUstream on) {
    BELAY_DRIVER(cuMemsetD8Async, 3020)(reinterpret_cast<CUdeviceptr>(address), value, kBytes, on);
  }

  CUstream stream = nullptr;
};

belay_error* lend(belay_stream stream, belay_view view, CUstream their_stream, DLManagedTensorVersioned** tensor) {
  const belay_exchange_options options{sizeof options, their_stream};
  return belay_matrix_lend(stream, view, &options, tensor);
}

Words words_of(belay_view view) {
  Words words(kWords);
  check(belay_matrix_read(view, sink_of(words)));
  return words;
}

class ForeignMemoryTest : public FakeGpuTest {
 public:
  belay_error* try_borrowing(ForeignTensor& tensor, CUstream their_stream) {
    tensor.managed.dl_tensor.code = 1;
    const belay_exchange_options options{sizeof options, their_stream};
    return belay_matrix_borrow(stream, &tensor.managed, &options, &borrowed.matrix);
  }

  belay_view copy_of(belay_view source) {
    const belay_view copy = new_matrix(stream, BELAY_U32, 1, kWords);
    check(belay_matrix_copy(new_stream(context), copy, source));
    return copy;
  }

  // The other library and Belay take turns, and neither waits.
  void expect_turns_in_order(belay_view shared, void* address, CUstream their_stream) {
    std::vector<belay_view> copies;
    for (uint8_t turn = 1; turn <= 3; ++turn) {
      OtherLibrary::set(address, turn, their_stream);
      copies.push_back(copy_of(shared));
    }
    for (uint32_t turn = 3; turn >= 1; --turn) {
      EXPECT_EQ(words_of(copies[turn - 1]), Words(kWords, turn * 0x01010101));
    }
  }

  belay_view borrowed{};
};

TEST_F(ForeignMemoryTest, EveryUseOfBorrowedMemoryIsOrderedWithItsOwnersStream) {
  const OtherLibrary other;
  for (CUstream their_stream : {other.stream, CU_STREAM_LEGACY}) {
    void* const address = OtherLibrary::allocate();
    ForeignTensor tensor(address, true, {1, kWords});
    check(try_borrowing(tensor, their_stream));
    expect_turns_in_order(borrowed, address, their_stream);
    copy_of(borrowed);
    destroy(borrowed);
    OtherLibrary::free(address);
  }
}

TEST_F(ForeignMemoryTest, SoIsEveryUseOfLentMemoryAndThenItsReuse) {
  const OtherLibrary other;
  const belay_view matrix = new_matrix(stream, BELAY_U32, 1, kWords);
  DLManagedTensorVersioned* tensor = nullptr;
  check(lend(stream, matrix, other.stream, &tensor));
  expect_turns_in_order(matrix, tensor->dl_tensor.data, other.stream);

  destroy(matrix);
  OtherLibrary::set(tensor->dl_tensor.data, 7, other.stream);
  tensor->deleter(tensor);
  EXPECT_EQ(words_of(new_matrix(stream, BELAY_U32, 1, kWords)), Words(kWords, 0));
}

TEST_F(ForeignMemoryTest, SharingCopiesNothingAndCostsNothingOnceItHasEnded) {
  const belay_view matrix = new_matrix(stream, BELAY_U32, 1, kWords);
  const belay_view copy = new_matrix(stream, BELAY_U32, 1, kWords);
  DLManagedTensorVersioned* tensor = nullptr;
  check(belay_matrix_lend(stream, matrix, nullptr, &tensor));
  check(belay_matrix_borrow(stream, tensor, nullptr, &borrowed.matrix));
  destroy(borrowed);
  EXPECT_EQ(fake::take_copied_bytes(), 0U);
  take_calls();
  check(belay_matrix_copy(stream, copy, matrix));
  EXPECT_EQ(take_calls(), (fake::Counts{{"cuMemcpyAsync", 1}}));
}

TEST_F(ForeignMemoryTest, RefusesAddressesThatTheDriverDoesNotVouchFor) {
  const OtherLibrary other;
  void* const live = OtherLibrary::allocate();
  void* const freed = OtherLibrary::allocate();
  OtherLibrary::free(freed);
  void* pinned = nullptr;
  BELAY_DRIVER(cuMemHostAlloc, 2020)(&pinned, kBytes, 0);
  Words host(kWords);

  const auto borrowing = [&](void* address, CUstream their_stream = nullptr) {
    ForeignTensor tensor(address, true, {1, kWords});
    return try_borrowing(tensor, their_stream);
  };
  EXPECT_THAT(borrowing(host.data()), FailsWith(BELAY_ERROR_ARGUMENT, "a host address"));
  EXPECT_THAT(borrowing(freed), FailsWith(BELAY_ERROR_ARGUMENT, "freed"));
  EXPECT_THAT(borrowing(pinned), FailsWith(BELAY_ERROR_ARGUMENT, "page-locked"));
  EXPECT_THAT(borrowing(static_cast<uint32_t*>(live) + 1),
              FailsWith(BELAY_ERROR_SHAPE, "span 32 bytes, but the allocation ends 28 bytes after"));
  EXPECT_THAT(borrowing(live, CU_STREAM_PER_THREAD), FailsWith(BELAY_ERROR_ARGUMENT, "per-thread"));
  BELAY_DRIVER(cuMemFreeHost, 2000)(pinned);
  OtherLibrary::free(live);
}

TEST_F(ForeignMemoryTest, MemoryThatItsOwnerHasFreedIsRefusedAtItsNextUse) {
  const OtherLibrary other;
  void* const address = OtherLibrary::allocate();
  ForeignTensor tensor(address, true, {1, kWords});
  check(try_borrowing(tensor, nullptr));
  OtherLibrary::free(address);
  Words words(kWords);
  EXPECT_THAT(belay_matrix_read(borrowed, sink_of(words)), FailsWith(BELAY_ERROR_HANDLE, "freed by its owner"));
  EXPECT_THAT(belay_matrix_write(stream, borrowed, source_of(words)), FailsWith(BELAY_ERROR_HANDLE, "freed"));
  destroy(borrowed);
}

TEST_F(ForeignMemoryTest, BelaysOwnMemoryCanBeBorrowedOnlyWhileItIsLent) {
  const belay_view matrix = new_matrix(stream, BELAY_U32, 1, kWords);
  DLManagedTensorVersioned* lent = nullptr;
  check(lend(stream, matrix, nullptr, &lent));
  ForeignTensor tensor(lent->dl_tensor.data, true, {1, kWords});
  ForeignTensor longer(lent->dl_tensor.data, true, {2, kWords});
  EXPECT_THAT(try_borrowing(longer, nullptr), FailsWith(BELAY_ERROR_ARGUMENT, "no open loan covers"));
  check(try_borrowing(tensor, nullptr));
  lent->deleter(lent);
  destroy(matrix);
  Words words(kWords);
  EXPECT_THAT(belay_matrix_read(borrowed, sink_of(words)), FailsWith(BELAY_ERROR_HANDLE, "freed by its owner"));
  destroy(borrowed);
  EXPECT_THAT(try_borrowing(tensor, nullptr), FailsWith(BELAY_ERROR_ARGUMENT, "no open loan covers"));
}

TEST_F(ForeignMemoryTest, AStreamMayBeDestroyedWithItsLoanWhileAnotherThreadUsesTheMatrix) {
  const belay_view matrix = new_matrix(stream, BELAY_U32, 1, kWords);
  const belay_view source = new_matrix(stream, BELAY_U32, 1, kWords);
  std::atomic<int> loans_left = 300;
  run_on_threads(2, [&](size_t thread) {
    const belay_stream own = new_stream(context);
    while (loans_left > 0) {
      if (thread == 0) {
        check(belay_matrix_copy(own, matrix, source));
        check(belay_stream_wait(own));
        continue;
      }
      const OtherLibrary other;
      DLManagedTensorVersioned* tensor = nullptr;
      --loans_left;
      check(lend(own, matrix, other.stream, &tensor));
      tensor->deleter(tensor);
    }
  });
  EXPECT_THAT(fake::take_problems(), testing::IsEmpty());
}

TEST(ForeignDeviceTest, RefusesTheMemoryAndTheStreamsOfAnotherDevice) {
  in_new_process([] {
    fake::install({{}, {}});
    belay_context context{};
    check(belay_context_create("cuda:0", nullptr, &context));
    const belay_stream stream = new_stream(context);
    const OtherLibrary other(1);
    ForeignTensor tensor(OtherLibrary::allocate(), true, {1, kWords});
    belay_matrix matrix{};
    EXPECT_THAT(belay_matrix_borrow(stream, &tensor.managed, nullptr, &matrix),
                FailsWith(BELAY_ERROR_WRONG_CONTEXT, "is on cuda:1, but the context is on cuda:0"));
    DLManagedTensorVersioned* lent = nullptr;
    EXPECT_THAT(lend(stream, new_matrix(stream, BELAY_F32, 1, 1), other.stream, &lent),
                FailsWith(BELAY_ERROR_ARGUMENT, "stream is not on cuda:0"));
  });
}

}  // namespace
}  // namespace belay::test
