// The rules that hold for every function: a bad argument gives a typed error, changes nothing, and leaves the context
// usable. Each test puts one kind of fault into each argument of each function that can have it.
#include <vector>

#include "support/device_test.h"
#include "support/every_call.h"

namespace belay::test {
namespace {

class ArgumentFixture : public DeviceTest {
 protected:
  Objects new_objects() {
    const OpenContext opened = open_context();
    return {opened.context, opened.stream};
  }

  // For each call, how many of its arguments can have the fault.
  std::vector<size_t> count_sites(Fault fault) {
    const Objects objects = new_objects();
    std::vector<size_t> sites;
    for (const Call& call : every_call()) {
      CallArguments arguments(objects, fault);
      EXPECT_THAT(call.make(arguments), Succeeds()) << call.function;
      sites.push_back(arguments.sites());
    }
    return sites;
  }

  // With `mixing_contexts`, leaves out the calls that may mix them, and those that have only one handle.
  void expect_outcome(const Objects& objects, Fault fault, const ErrorMatcher& outcome,
                      const Objects* substitutes = nullptr, bool mixing_contexts = false) {
    const std::vector<size_t> sites = count_sites(fault);
    size_t calls_made = 0;
    for (size_t index = 0; index < sites.size(); ++index) {
      const Call& call = every_call()[index];
      if (mixing_contexts && (call.may_mix_contexts || sites[index] < 2)) {
        continue;
      }
      for (size_t site = 0; site < sites[index]; ++site, ++calls_made) {
        CallArguments arguments(objects, fault, site, substitutes);
        belay_error* error = call.make(arguments);
        EXPECT_TRUE(error == nullptr || arguments.outputs_are_untouched()) << call.function << ", site " << site;
        EXPECT_THAT(error, outcome) << call.function << ", site " << site;
      }
    }
    EXPECT_GT(calls_made, 0U);
  }

  void expect_refused(Fault fault, const ErrorMatcher& failure, const Objects* substitutes = nullptr,
                      bool mixing_contexts = false) {
    const Objects objects(context, stream);
    const std::vector<double> contents = objects.contents();
    const uint64_t allocations = settled_memory_stats(context).allocations;

    expect_outcome(objects, fault, failure, substitutes, mixing_contexts);

    EXPECT_EQ(objects.contents(), contents);
    EXPECT_EQ(settled_memory_stats(context).allocations, allocations);
    for (const Call& call : every_call()) {
      CallArguments arguments(objects);
      EXPECT_THAT(call.make(arguments), Succeeds()) << call.function << ", after the refusals";
    }
  }
};

BELAY_DEVICE_SUITE(ArgumentTest, ArgumentFixture);

TEST_P(ArgumentTest, RefusesNullPointers) {
  expect_refused(Fault::kNullPointer, FailsWith(BELAY_ERROR_ARGUMENT, "NULL"));
}

TEST_P(ArgumentTest, RefusesUnknownEnumerators) {
  expect_refused(Fault::kUnknownEnumerator, FailsWith(BELAY_ERROR_ARGUMENT, "9999"));
  expect_refused(Fault::kNegativeEnumerator, FailsWith(BELAY_ERROR_ARGUMENT, "-1"));
}

TEST_P(ArgumentTest, RefusesStructsThatAreTooSmall) {
  expect_refused(Fault::kStructOfSizeZero, FailsWith(BELAY_ERROR_ARGUMENT, "size"));
  expect_refused(Fault::kSmallerStruct, FailsWith(BELAY_ERROR_ARGUMENT, "size"));
}

TEST_P(ArgumentTest, AcceptsStructsOfALaterVersionWhoseNewMembersAreZero) {
  expect_outcome(Objects(context, stream), Fault::kLargerStruct, Succeeds());
}

TEST_P(ArgumentTest, AcceptsStructsOfTheFirstReleaseAndReadsNoFurther) {
  expect_outcome(Objects(context, stream), Fault::kStructOfFirstRelease, Succeeds());
}

TEST_P(ArgumentTest, RefusesOptionsOfALaterVersionThatAreInUse) {
  expect_refused(Fault::kLargerInputStructInUse, FailsWith(BELAY_ERROR_ARGUMENT));
}

TEST_P(ArgumentTest, RefusesTheZeroHandle) {
  Objects zeros = new_objects();
  zeros.ids.fill(0);
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_HANDLE), &zeros);
}

TEST_P(ArgumentTest, RefusesForgedHandles) {
  Objects forged = new_objects();
  for (uint64_t& id : forged.ids) {
    id = random.bits();
  }
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_HANDLE), &forged);
}

TEST_P(ArgumentTest, RefusesClosedHandles) {
  Objects closed(context, new_stream(context));
  closed.destroy_all_but_context();
  closed.ids[Objects::kContext] = open_context().context.id;
  check(belay_context_destroy({closed.ids[Objects::kContext]}));
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_HANDLE, "closed"), &closed);
}

TEST_P(ArgumentTest, RefusesHandlesOfAClosedContext) {
  const Objects orphans = new_objects();
  check(belay_context_destroy({orphans.ids[Objects::kContext]}));
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_HANDLE, "closed"), &orphans);
}

TEST_P(ArgumentTest, RefusesHandlesOfAnotherKind) {
  const Objects live(context, stream);
  Objects confused = live;
  confused.ids.fill(live.ids[Objects::kBuffer]);
  for (const Objects::Role role : {Objects::kBuffer, Objects::kOtherBuffer, Objects::kIndices}) {
    confused.ids[role] = live.ids[Objects::kMatrix];
  }
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_HANDLE, "buffer"), &confused);
}

TEST_P(ArgumentTest, RefusesToMixContexts) {
  const Objects foreign = new_objects();
  expect_refused(Fault::kHandle, FailsWith(BELAY_ERROR_WRONG_CONTEXT, "context"), &foreign, /*mixing_contexts=*/true);
}

TEST_P(ArgumentTest, RefusesTransfersOfAnotherType) {
  expect_refused(Fault::kTransferOfOtherType, FailsWith(BELAY_ERROR_TYPE, "i32"));
}

TEST_P(ArgumentTest, RefusesTransfersOfAnotherSize) {
  for (const Fault fault : {Fault::kTransferTooShort, Fault::kTransferTooLong, Fault::kTransferOfHugeCount,
                            Fault::kTransferOfWrongLineLength}) {
    expect_refused(fault, FailsWith(BELAY_ERROR_SHAPE));
  }
}

TEST_P(ArgumentTest, RefusesMalformedTransfers) {
  expect_refused(Fault::kTransferOfUnknownType, FailsWith(BELAY_ERROR_ARGUMENT, "type"));
  expect_refused(Fault::kTransferOfUnknownLayout, FailsWith(BELAY_ERROR_ARGUMENT, "layout"));
  expect_refused(Fault::kTransferWithUnknownFlag, FailsWith(BELAY_ERROR_ARGUMENT, "flag"));
  expect_refused(Fault::kTransferWithoutData, FailsWith(BELAY_ERROR_ARGUMENT, "NULL"));
  expect_refused(Fault::kTransferWithDataAndCallback, FailsWith(BELAY_ERROR_ARGUMENT, "callback"));
}

// Such a call may have done part of its work, so the objects' contents are not compared.
TEST_P(ArgumentTest, ReportsCallbacksThatFail) {
  const Objects objects(context, stream);
  const uint64_t allocations = settled_memory_stats(context).allocations;
  expect_outcome(objects, Fault::kFailingCallback, FailsWith(BELAY_ERROR_CALLBACK, "callback"));
  EXPECT_EQ(settled_memory_stats(context).allocations, allocations);
}

}  // namespace
}  // namespace belay::test
